package saved

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Restored is a saved fight under some rules.
type Restored struct {
	Fight  *game.Fight
	Roster *core.Roster
	// Dropped describes each part of the save that the rules have no place for, unless it was at its default.
	Dropped []string
}

// Restore builds the saved fight under some rules. A part that doesn't fit them is dropped, unless they have
// the fingerprint of those that it was saved under: the save must then be damaged, which is an error.
func (f *File) Restore(rules *core.Ruleset, fingerprint string) (*Restored, error) {
	r := &restorer{File: f, rules: rules, program: rules.Program, sameRules: f.Rules.Fingerprint == fingerprint}
	if play := playOf(rules.Program); f.Rules.Play != play {
		return nil, r.errorf("/rules/play", "this fight was played in %q, and these rules are played in %s", f.Rules.Play, play)
	}
	if err := r.buildFight(); err != nil {
		return nil, err
	}
	state, _ := hex.DecodeString(f.Generator)
	if len(f.Generator) != 2*len(state) || r.fight.Generator.UnmarshalBinary(append([]byte(generatorMark), state...)) != nil {
		r.errorf("/generator", "the generator takes 32 hexadecimal digits")
	}
	progress := r.progress()
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return &Restored{r.fight, r.roster, r.dropped}, r.fight.Try(func() { r.fight.Restore(progress) })
}

type restorer struct {
	*File
	rules     *core.Ruleset
	program   *program.Program
	sameRules bool

	cells    map[string]state.Cell // see cell
	fight    *game.Fight
	roster   *core.Roster
	problems dsl.Diagnostics
	dropped  []string
}

func (r *restorer) errorf(path, format string, args ...any) *dsl.Diagnostic {
	problem := dsl.Errorf(r.At(path), format, args...)
	r.problems = append(r.problems, problem)
	return problem
}

// drop leaves out a part that these rules have no place for, and lists it if its loss is notable.
func (r *restorer) drop(path string, notable bool, format string, args ...any) {
	if r.sameRules {
		r.errorf(path, "these rules have no place for "+format, args...).WithHint("correct this entry, or take it out")
	} else if notable {
		r.dropped = append(r.dropped, fmt.Sprintf(format, args...))
	}
}

func (r *restorer) text(path string, value any) encounter.Text {
	return encounter.Text{Text: spell(value), Span: r.At(path)}
}

func spell(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func (r *restorer) who(path, id string) int {
	who, err := r.roster.Find(id)
	for _, problem := range dsl.Problems(err) {
		r.errorf(path, "%s", problem.Message).Hint = problem.Hint
	}
	return who
}

func (r *restorer) checkRange(path string, n, low, high int64) {
	if n < low || n > high {
		r.errorf(path, "this must be from %d to %d, not %d", low, high, n)
	}
}

func (r *restorer) function(name string, fits func(*program.Function) bool) *program.Function {
	for _, f := range r.program.Functions {
		if fits(f) && dsl.Fold(f.Name) == dsl.Fold(name) {
			return f
		}
	}
	return nil
}

func (r *restorer) progress() game.Progress {
	round := r.Round
	p := game.Progress{Unsettled: r.Unsettled, Over: r.Over, Round: round.Number, UnderWay: round.UnderWay, Passed: round.TurnsBegun,
		Reorder: round.Reorder, Turn: -1}
	p.Hosted = r.Hosted
	inTurns := round.UnderWay && !r.program.Play.Rounds
	seats := 0
	if inTurns {
		seats = len(r.Combatants)
	}
	r.checkRange("/round/number", int64(round.Number), 0, game.MostRounds)
	r.checkRange("/round/turnsBegun", int64(round.TurnsBegun), 0, int64(seats))
	for i, id := range round.Order {
		p.Seats = append(p.Seats, r.who(fmt.Sprint("/round/order/", i), id))
	}
	if n := len(r.Combatants); len(p.Seats) != n || len(slices.Compact(slices.Sorted(slices.Values(p.Seats)))) != n {
		r.errorf("/round/order", "the order must name each combatant once")
	}
	// A defeat follows from the state, so one that these rules lack is simply worked out again.
	for _, c := range r.Combatants {
		p.Defeats = append(p.Defeats, r.function(c.Defeat, func(f *program.Function) bool { return f.Kind == program.Defeat }))
	}
	if round.Turn != nil && !inTurns {
		r.errorf("/round/turn", "a turn can be open only in a round of turns that is under way")
	} else if round.Turn != nil {
		r.turn(&p, round.Turn)
	}
	for i, d := range r.Durations {
		if duration, fits := r.duration(fmt.Sprint("/durations/", i), d); fits {
			p.Durations = append(p.Durations, duration)
		}
	}
	for i, remembered := range round.Remembered {
		if memory, fits := r.memo(remembered); fits {
			p.Memos = append(p.Memos, memory)
		} else {
			r.drop(fmt.Sprint("/round/remembered/", i), false, "this round's value of %s", remembered.Define)
		}
	}
	return p
}

func (r *restorer) turn(p *game.Progress, turn *Turn) {
	p.Turn, p.Actions, p.Again = r.who("/round/turn/who", turn.Who), turn.Actions, turn.HadExtra
	p.Idle = turn.Idle && r.rules.Rules.Facts.IdleTurns
	r.checkRange("/round/turn/actions", int64(turn.Actions), 0, game.MostActions)
	for i, use := range turn.FreeUses {
		path := fmt.Sprint("/round/turn/freeUses/", i)
		at := slices.IndexFunc(r.program.Maneuvers, func(m *program.Maneuver) bool {
			return m.Free && dsl.Fold(m.Name) == dsl.Fold(use.Maneuver) && len(m.Params) > 0 == (use.Target != "")
		})
		if at < 0 {
			r.drop(path+"/maneuver", false, "the free use of %s", use.Maneuver)
			continue
		}
		made := game.FreeUse{Maneuver: r.program.Maneuvers[at]}
		if use.Target != "" {
			made.Target = r.who(path+"/target", use.Target)
		}
		p.FreeUses = append(p.FreeUses, made)
	}
}

func (r *restorer) duration(path string, d Duration) (duration game.Duration, fits bool) {
	before := len(r.problems)
	c, known := r.cell(d.Field)
	label := d.Field
	if d.Who != "" {
		c.Who[0], label = r.who(path+"/who", d.Who), d.Who+"'s "+d.Field
	}
	known = known && (c.Plane.Shape == state.Global) == (d.Who == "")
	if known && c.Plane.Relation != nil {
		c.Who[1] = r.who(path+"/with", d.With)
	}
	clock := slices.Index(Clocks, d.Until)
	timer := state.Timer{Clock: program.Clock(max(clock, 0)), Ticks: d.Count}
	if timer.Clock != program.RoundEnds {
		timer.Who = r.who(path+"/of", d.Of)
	}
	r.checkRange(path+"/count", d.Count, 1, state.MostTicks)
	switch {
	case len(r.problems) > before:
	case clock < 0:
		r.errorf(path+"/until", "a duration cannot last until %q", d.Until).WithHint("choose from %q", Clocks)
	case !known || !r.fight.State.Exists(c): // what it timed has been dropped, and listed
		r.drop(path+"/field", false, "the duration of %s", label)
	case c.Plane.Timer == nil || !c.Expires(timer):
		r.drop(path+"/field", true, "the duration of %s, which will no longer end by itself", label)
	default:
		return game.Duration{Cell: c, Timer: timer}, true
	}
	return duration, false
}

// memo reads a value that holds for the round. One that no longer fits is worked out again when it is needed.
func (r *restorer) memo(remembered Remembered) (memo game.Memo, fits bool) {
	f := r.function(remembered.Define, func(f *program.Function) bool { return f.Once && len(f.Params) == len(remembered.Args) })
	if f == nil {
		return memo, false
	}
	memo.Function = f
	for i, param := range f.Params {
		arg, fits := r.value(param.Type, remembered.Args[i])
		if !fits || param.Type.Kind == program.Int && (arg < -limits.RoundKey || arg > limits.RoundKey) {
			return memo, false
		}
		memo.Args = append(memo.Args, arg)
	}
	if remembered.Value == nil && f.Type.Kind == program.Member {
		return memo, true
	}
	memo.Value, fits = r.value(f.Type, remembered.Value)
	return memo, fits
}

func (r *restorer) value(t program.Type, written any) (raw int64, fits bool) {
	if t.Kind == program.Combatant {
		who, err := r.roster.Find(spell(written))
		return int64(who), err == nil
	}
	constant, problem := encounter.ParseValue("", encounter.Text{Text: spell(written)}, t)
	if problem != nil {
		return 0, false
	}
	return constant.Value, true
}
