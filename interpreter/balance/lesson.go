package balance

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A lesson is the examples from which one combatant learns one list: his actions, or his answers to one choice.
type lesson struct {
	moves    []string // each as the start of a line
	terms    []term
	vars     [][]*program.Var // that each term reads
	examples []example
}

// tactic checks some lines.
func (s *study) tactic(texts ...string) (*program.Tactic, error) {
	var lines []dsl.Line
	for _, text := range texts {
		line, problems := dsl.ParseTacticLine(&dsl.Source{Name: "plan", Text: text})
		if err := problems.Err(); err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return s.rules.Checked.Tactic(lines, nil)
}

// addTerms keeps those of some terms that the checker allows in a line's condition, which rules out any that roll.
func (s *study) addTerms(l *lesson, texts []string) {
	for _, text := range texts {
		tactic, err := s.tactic(l.moves[0] + " when (" + text + ") == (" + text + ")")
		if err != nil {
			continue
		}
		when, vars := (*program.Expr)(nil), []*program.Var{tactic.Actor}
		if len(tactic.Chooses) > 0 {
			when, vars = tactic.Chooses[0].When, append(vars, tactic.Chooses[0].Choice.Params...)
		} else {
			when, vars = tactic.Lines[0].When, append(vars, cmp.Or(tactic.Lines[0].Foe, &program.Var{Type: tactic.Actor.Type}))
		}
		if e := when.Args[0]; slices.Contains([]program.Kind{program.Int, program.Bool, program.Member}, e.Type.Kind) {
			l.terms, l.vars = append(l.terms, term{text, e}), append(l.vars, vars)
		}
	}
}

// read evaluates the terms. One that fails is marked, for fit to leave out.
func (l *lesson) read(fight *game.Fight, args ...int64) []int64 {
	values := make([]int64, len(l.terms))
	for i, t := range l.terms {
		if fight.Try(func() { values[i] = fight.Evaluate(t.expr, l.vars[i], args...) }) != nil {
			values[i] = unreadable
		}
	}
	return values
}

const unreadable = math.MinInt64

// fit returns a list of at most some lines. The examples' weights are divided by how many samples they came from.
func (l *lesson) fit(most, samples int) []line {
	if len(l.examples) == 0 {
		return nil
	}
	examples, terms := slices.Clone(l.examples), slices.Clone(l.terms)
	for i := range examples {
		examples[i].weight /= float64(samples)
		for _, values := range examples[i].terms {
			for t, value := range values {
				if value == unreadable {
					terms[t].expr = &program.Expr{Type: program.Type{Kind: program.Dice}}
				}
			}
		}
	}
	return newFitter(l.moves, terms, examples).fit(most)
}

// A pupil is a combatant for whom a plan is written.
type pupil struct {
	lesson  // of his actions
	who     int
	foes    []int
	actions []*program.Action // for each foe in turn, one for each move
	choices []line            // his choose lines
}

// newPupil takes as his moves those that some strategies make most, each maneuver as it is, and a pass.
// A tactic can aim only at one foe.
func (s *study) newPupil(who int, teachers ...*strategy) *pupil {
	const mostMoves = 32
	p := &pupil{who: who}
	for other, entrant := range s.start.Entrants {
		if entrant.Side != s.start.Entrants[who].Side {
			p.foes = append(p.foes, other)
		}
	}
	deeds, uses := map[string]arena.Deed{}, map[string]float64{}
	for _, deed := range plainDeeds(s.rules.Program) {
		deeds[spell(deed, onFoe)], uses[spell(deed, onFoe)] = deed, math.Inf(1)
	}
	for _, teacher := range teachers {
		for at, position := range teacher.sample.positions {
			for _, choice := range teacher.sample.choices[at][who] {
				for _, deed := range choice.Deeds {
					if targets := len(deed.Maneuver.Params); targets == 0 || targets == 1 && slices.Contains(p.foes, int(deed.Args[1])) {
						move := spell(deed, onFoe)
						deeds[move], uses[move] = deed, uses[move]+position.visits
					}
				}
			}
		}
	}
	ranked := slices.SortedStableFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(a, b))
	})
	p.moves = append(ranked[:min(len(ranked), len(s.rules.Program.Maneuvers)+mostMoves)], "pass")
	for _, foe := range p.foes {
		for _, move := range p.moves {
			p.actions = append(p.actions, actionOf(deeds[move], who, foe))
		}
	}
	s.addTerms(&p.lesson, termsAbout(s.rules.Program, "foe"))
	return p
}

func onFoe(int64) string { return "foe" }

// plainDeeds lists the maneuvers that a line can make without giving any option. Their actors and targets are placeholders.
func plainDeeds(rules *program.Program) (deeds []arena.Deed) {
	for _, m := range rules.Maneuvers {
		needsOption := slices.ContainsFunc(m.Options, func(o *program.Option) bool { return o.Default == nil })
		if len(m.Params) <= 1 && !m.ByGM && !needsOption {
			deeds = append(deeds, arena.Deed{Maneuver: m, Args: slices.Repeat([]int64{arena.Default}, len(m.Vars()))})
		}
	}
	return deeds
}

// actionOf returns a deed as one combatant would do it to another. The zero deed is a pass.
func actionOf(deed arena.Deed, who, foe int) *program.Action {
	constant := func(t program.Type, raw int64) *program.Expr {
		return &program.Expr{Op: program.Const, Type: t, Value: raw}
	}
	action := &program.Action{Actor: constant(program.Type{Kind: program.Combatant}, int64(who)), Maneuver: deed.Maneuver}
	if deed.Maneuver == nil {
		return action
	}
	if len(deed.Maneuver.Params) > 0 {
		action.Args = []*program.Expr{constant(action.Actor.Type, int64(foe))}
	}
	action.Options = make([]*program.Expr, len(deed.Maneuver.Options))
	for i, value := range deed.Options() {
		if value != arena.Default {
			action.Options[i] = constant(deed.Maneuver.Options[i].Var.Type, value)
		}
	}
	return action
}

// teach gives some pupils an example for each of their decisions in a sample, as a strategy values their moves.
func (s *study) teach(pupils []*pupil, positions []position, teacher *strategy) error {
	examples, owners := make([]example, len(positions)), make([]*pupil, len(positions))
	err := s.inspect(positions, func(at int, fight *game.Fight) error {
		if i := slices.IndexFunc(pupils, func(p *pupil) bool { return p.who == fight.Turn() }); i >= 0 {
			owners[at], examples[at] = pupils[i], pupils[i].example(fight, teacher)
			examples[at].weight = positions[at].visits
		}
		return nil
	})
	for at, p := range owners {
		if p != nil {
			p.examples = append(p.examples, examples[at])
		}
	}
	return err
}

func (p *pupil) example(fight *game.Fight, teacher *strategy) example {
	values, highest := fault.Must(teacher.Values(fight, p.who, p.actions)), 0.0
	for _, value := range values {
		if value > highest {
			highest = value
		}
	}
	e := example{terms: make([][]int64, len(p.foes)), regrets: make([][]float32, len(p.foes))}
	e.fallback = float32(highest - values[len(values)-1])
	for i, foe := range p.foes {
		if fight.Defeat(foe) == nil {
			e.terms[i] = p.read(fight, int64(p.who), int64(foe))
			for _, value := range values[i*len(p.moves):][:len(p.moves)] {
				e.regrets[i] = append(e.regrets[i], float32(highest-value))
			}
		}
	}
	return e
}

// chooseLines fits lines to the answers that some strategies gave for a combatant.
func (s *study) chooseLines(who int, teachers ...*strategy) (lines []line) {
	const mostForOne, mostInAll = 2, 4
	for _, choice := range s.rules.Program.Functions {
		var seen []answer
		var weights []float64
		var given []int64
		for _, teacher := range teachers {
			for _, fight := range teacher.sample.fights {
				for _, a := range fight.answers {
					if a.Choice == choice && a.Args[0] == int64(who) {
						seen, weights, given = append(seen, a), append(weights, 1/float64(len(teacher.sample.fights))), append(given, a.Given)
					}
				}
			}
		}
		if seen != nil {
			l := s.choiceLesson(choice, slices.Compact(slices.Sorted(slices.Values(given))), seen, weights)
			lines = append(lines, l.fit(min(mostForOne, mostInAll-len(lines)), len(teachers))...)
		}
	}
	return lines
}

func (s *study) choiceLesson(choice *program.Function, answers []int64, seen []answer, weights []float64) *lesson {
	l, fight := &lesson{}, s.scratch()
	for _, answer := range answers {
		l.moves = append(l.moves, "choose "+choice.Name+" = "+choice.Type.Format(answer))
	}
	var params, others []string
	for _, param := range choice.Params[1:] {
		if param.Type.Kind == program.Combatant {
			others = append(others, param.Name)
		} else if param.Type.Kind != program.Pool {
			params = append(params, param.Name)
		}
	}
	s.addTerms(l, append(params, termsAbout(s.rules.Program, others...)...))
	for i, a := range seen {
		highest := slices.Max(slices.Collect(maps.Values(a.Values)))
		regret := func(answer int64) float32 {
			if value, allowed := a.Values[answer]; allowed {
				return float32(highest - value)
			}
			return float32(math.NaN())
		}
		e := example{weight: weights[i], regrets: [][]float32{nil}}
		e.terms = [][]int64{l.read(load(fight, a.cells), slices.Insert(slices.Clone(a.Args), 0, a.Args[0])...)}
		for _, answer := range answers {
			e.regrets[0] = append(e.regrets[0], regret(answer))
		}
		if _, allowed := a.Values[a.Default]; allowed {
			e.fallback = regret(a.Default)
			l.examples = append(l.examples, e)
		}
	}
	return l
}
