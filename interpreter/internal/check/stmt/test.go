package stmt

import (
	"cmp"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Test checks a test, with a resolver of its own.
func Test(r *names.Resolver, d *dsl.Test) *program.Test {
	s := expr.NewSite(r)
	checked := &program.Test{Decl: names.DeclOf(&d.Head), Scene: scene(s, d.Body)}
	for _, stmt := range d.Body {
		s = s.WithOwnSummary() // each line is compiled on its own
		switch d := stmt.(type) {
		case *dsl.Given, *dsl.GivenPair:
		case *dsl.Let:
			value := s.WithoutDice("a test's let").Any(d.Value)
			l := s.Scope.Define(&d.Head, value.Type)
			l.Expansion, l.Summary = value, *s.Summary
		case *dsl.Do:
			line := &program.TestLine{Kind: program.Act, Span: d.Span, Actions: actions(s, d.Actions), Rolling: Totals(d.Actions...)}
			checked.Lines, r.Acted = append(checked.Lines, line), true
		case *dsl.Expect:
			checked.Lines = append(checked.Lines, expect(s.WithoutDice("an expect"), d))
		default:
			checked.Lines = append(checked.Lines, &program.TestLine{Kind: program.SetScene, Span: d.Where(), Stmt: new(body).statement(s, d)})
		}
		r.LimitSize(&dsl.Head{Span: stmt.Where(), Keyword: "this", Name: dsl.Name{Text: "line"}}, *s.Summary)
	}
	return checked
}

func actions(s *expr.Site, written []*dsl.Action) []*program.Action {
	checked := make([]*program.Action, len(written))
	for i, a := range written {
		if checked[i] = Action(s, a); len(written) > 1 && checked[i].Effect != nil {
			s.Log.Errorf(a.Span, `an effect cannot be joined to other actions with "and"`).WithHint(`give it a "do" of its own`)
		}
	}
	if len(written) > 1 {
		s.Names.NeedRounds(written[1].Span, `joining actions with "and"`, `give each action a "do" of its own`)
	}
	return checked
}

func expect(s *expr.Site, d *dsl.Expect) *program.TestLine {
	line := &program.TestLine{Kind: program.Expect, Span: d.Span}
	if d.Figure != nil {
		line.About, _ = d.Figure.Rat().Float64()
		line.Within = 1e-9 // room for the error of floating-point sums
		if d.About {
			line.Within = math.Pow10(-d.Figure.Places) / 2
		}
	}
	switch d.Kind {
	case dsl.ExpectTrue:
		line.Value = s.Typed(d.Value, types.Bool)
	case dsl.ExpectOutcome:
		line.Value = s.Reached(d.Outcome.Span, s.Names.Outcomes(d.Outcome))
	case dsl.ExpectChance:
		line.Kind, line.Value = program.ExpectChance, s.Typed(d.Value, types.Bool)
		if line.About < 0 || line.About > 100 {
			s.Log.Errorf(d.Figure.Span, "no chance is %s%%", report.Excerpt(d.Figure)).WithHint("write a figure from 0%% to 100%%")
		}
	case dsl.ExpectMean:
		line.Kind, line.Value = program.ExpectMean, s.Number(d.Value)
	case dsl.ExpectRefused:
		line.Kind, line.Actions, line.By = program.ExpectRefused, actions(s, d.Actions), d.By.Text
		refusal(s.Names, line.Actions[len(line.Actions)-1], d.By)
	}
	return line
}

// refusal checks that an action could be refused, and for the reason that is named.
func refusal(r *names.Resolver, action *program.Action, by dsl.Name) {
	if action.Effect != nil {
		r.Log.Errorf(action.Span, "an effect is never refused").WithHint("name a combatant and a maneuver")
	}
	if action.Maneuver == nil || by.Text == "" {
		return
	}
	m := r.Symbols[action.Maneuver.Name].Maneuver
	reasons := m.PartNames("option")
	for _, requirement := range m.Requires {
		reasons = append(reasons, requirement.Name)
	}
	switch known := slices.Contains(reasons, by.Text); {
	case !known && by.Text == "actions": // it costs more than is left
	case !known:
		r.MissingPart(m.Head, "requirement, forbid or option", by, reasons)
	case m.ByName[by.Text] != nil:
		r.NoteReference(by.Span, m.ByName[by.Text].Header())
	default:
		r.NoteReference(by.Span, r.Symbols[by.Text].Head)
	}
}

// scene checks a test's givens, and makes the combatants' names known.
func scene(s *expr.Site, lines []dsl.Stmt) program.Scene {
	scene := program.Scene{Shared: s.Names.Program.Preset}
	var ids []string
	var pairs []*dsl.GivenPair
	taken, sides := map[string]bool{}, map[string]string{} // by dsl.Fold; a side keeps its first spelling
	afterOther := false
	for _, stmt := range lines {
		given, isCombatant := stmt.(*dsl.Given)
		pair, isPair := stmt.(*dsl.GivenPair)
		if afterOther && (isPair || isCombatant && !taken[dsl.Fold(given.Name.Text)]) {
			s.Log.Errorf(stmt.Where(), `every "given" comes first in a test`).WithHint("move this line to the top")
		}
		afterOther = !isCombatant && !isPair
		switch {
		case isPair:
			pairs = append(pairs, pair)
		case !isCombatant:
		case taken[dsl.Fold(given.Name.Text)]:
			s.Log.Errorf(given.Name.Span, "%s is given twice", given.Name.Text).
				WithHint("put all of a combatant's values on one line, with commas between them")
		case len(ids) == limits.Combatants:
			s.Log.Abandon(dsl.Errorf(given.Span, "this test has too many combatants: the limit is %d", limits.Combatants).WithHint("leave some out"))
		default:
			e := entrant(s.Fixed("a value in a given"), given)
			e.Side = cmp.Or(sides[dsl.Fold(e.Side)], e.Side)
			sides[dsl.Fold(e.Side)], taken[dsl.Fold(e.ID)] = e.Side, true
			ids, scene.Entrants = append(ids, e.ID), append(scene.Entrants, e)
		}
	}
	s.Names.IDs, s.Names.Positions = ids, program.PositionsOf(ids)
	scene.Pairs = pairSettings(s, pairs)
	return scene
}

func entrant(s *expr.Site, given *dsl.Given) program.Entrant {
	id, seen := given.Name.Text, map[string]bool{}
	e := program.Entrant{ID: id, Name: id, Side: id, Span: given.Span}
	var byMember []program.Setting // they go last, so that they win over a value for all members
	for _, setting := range given.With {
		s.Log.Once(seen, setting.Span, setting.Name, setting.Key.Text)
		switch setting.Name.Text {
		case "side":
			e.Side = label(s.Log, setting).Text
		case "name":
			e.Name = label(s.Log, setting).Text
		case "tactic":
			if sym := s.Names.Global(label(s.Log, setting), "tactic"); sym != nil {
				e.Tactic = sym.Tactic
			}
		default:
			switch sym := s.Names.Global(setting.Name, "stat", "state"); {
			case sym == nil:
			case !sym.OwnedBy(1):
				s.Scope.NotOfOne(setting.Name, sym.Field)
			case setting.Key.Text == "":
				e.Values = append(e.Values, s.Setting(setting, sym))
			default:
				byMember = append(byMember, s.Setting(setting, sym))
			}
		}
	}
	e.Values = append(e.Values, byMember...)
	return e
}

// label returns the value of a setting that takes a name rather than an expression.
func label(log *report.Log, setting *dsl.Setting) dsl.Name {
	switch value := setting.Value.(type) {
	case *dsl.Ref, *dsl.Number:
		return names.Word(value)
	case *dsl.String:
		if dsl.Fold(value.Value) != "" {
			return dsl.Name{Span: value.Span, Text: value.Value}
		}
	}
	log.Errorf(setting.Value.Where(), "%s must be a name", setting.Name.Text).WithHint("write one word, or several in quotes")
	return names.Word(setting.Value)
}

// pairSettings checks lines such as "given distance(ada, bob) = 3".
func pairSettings(s *expr.Site, givens []*dsl.GivenPair) (pairs []program.PairSetting) {
	seen := map[program.PairSetting]bool{}
	for _, given := range givens {
		switch read := s.Any(given.Stat); {
		case read.Type == types.Unknown:
		case read.Op != program.Read:
			s.Log.Errorf(given.Stat.Span, "%q is not a stat of a pair", given.Stat.Name.Text).WithHint(`a relation begins with "start"`)
		case !types.IsConst(read.Args[0]) || !types.IsConst(read.Args[1]) || read.Args[0].Value == read.Args[1].Value:
			s.Log.Errorf(given.Stat.Span, "this must name two different combatants").WithHint(`use the names of two other "given" lines`)
		default:
			pair := program.PairSetting{Setting: program.Setting{Field: read.Field}, Who: [2]int{int(read.Args[0].Value), int(read.Args[1].Value)}}
			if seen[pair] {
				s.Log.Errorf(given.Span, "%s is given twice", report.Quote(given.Stat)).WithHint("keep one of the two")
			}
			seen[pair] = true
			pair.Value = s.Fixed("a value in a given").Typed(given.Value, read.Type)
			pairs = append(pairs, pair)
		}
	}
	return pairs
}
