package saved

import (
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Restore gives the saved fight's machine under some rules. Its error lists the parts that don't fit them.
func (f *File) Restore(rules *core.Ruleset) (*vm.Machine, *core.Roster, error) {
	r := &restorer{File: f, program: rules.Program}
	if play := playOf(rules.Program); f.Rules.Play != play {
		r.errorf("/rules/play", "this fight was played in %q, and these rules are played in %s", f.Rules.Play, play)
	}
	staged, err := rules.Stage(r.encounter())
	if err := slices.Concat(r.problems, core.Problems(err)).Err(); err != nil {
		return nil, nil, err
	}
	r.m, r.roster = staged.Machine, staged.Roster
	state, _ := hex.DecodeString(f.Generator)
	if len(f.Generator) != 2*len(state) || r.m.Generator.UnmarshalBinary(append([]byte(generatorMark), state...)) != nil {
		r.errorf("/generator", "the generator takes 32 hexadecimal digits")
	}
	progress := r.progress()
	if err := r.problems.Err(); err != nil {
		return nil, nil, err
	}
	return r.m, r.roster, r.m.Try(func() { r.m.Restore(progress) })
}

type restorer struct {
	*File
	program  *program.Program
	m        *vm.Machine
	roster   *core.Roster
	problems dsl.Diagnostics
}

func (r *restorer) errorf(path, format string, args ...any) *dsl.Diagnostic {
	problem := dsl.Errorf(r.At(path), format, args...)
	r.problems = append(r.problems, problem)
	return problem
}

// misfit reports a part that these rules have no place for.
func (r *restorer) misfit(path, format string, args ...any) {
	r.errorf(path, format, args...).WithHint("open the fight under the rules that it was saved with, or take this entry out")
}

func (r *restorer) text(path string, value any) encounter.Text {
	if value == nil {
		value = ""
	}
	return encounter.Text{Text: fmt.Sprint(value), Span: r.At(path)}
}

func (r *restorer) values(path string, values Values) (list []encounter.Value) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var one encounter.Combatant
		if one.Set(r.text(path+"/"+name, name), r.text(path+"/"+name, values[name])); one.Values == nil {
			r.misfit(path+"/"+name, "%q is not the name of a value", name)
		}
		list = append(list, one.Values...)
	}
	return list
}

// encounter is the part of the save that an encounter file could hold, so that it is checked in the same way.
func (r *restorer) encounter() *encounter.Encounter {
	e := &encounter.Encounter{Span: r.At("")}
	for i, c := range r.Combatants {
		at := fmt.Sprint("/combatants/", i)
		combatant := &encounter.Combatant{
			ID: r.text(at+"/id", c.ID), Name: r.text(at+"/name", c.Name), Side: r.text(at+"/side", c.Side), Tactic: r.text(at+"/tactic", c.Tactic),
			Values: append(r.values(at+"/stats", c.Stats), r.values(at+"/state", c.State)...),
		}
		if c.Lines != nil {
			combatant.Lines = []encounter.Text{}
			for j, line := range *c.Lines {
				combatant.Lines = append(combatant.Lines, r.text(fmt.Sprint(at, "/tacticLines/", j), line))
			}
		}
		e.Combatants = append(e.Combatants, combatant)
	}
	for i, relation := range r.Relations {
		at := fmt.Sprint("/relations/", i)
		e.Relations = append(e.Relations, &encounter.Relation{
			Name: r.text(at+"/name", relation.Name), First: r.text(at+"/who", relation.Who), Second: r.text(at+"/with", relation.With),
			Values: r.values(at+"/fields", relation.Fields),
		})
	}
	return e
}

func (r *restorer) who(path, id string) int {
	who, err := r.roster.Find(id)
	for _, problem := range core.Problems(err) {
		r.errorf(path, "%s", problem.Message).Hint = problem.Hint
	}
	return who
}

func (r *restorer) count(path string, n, low, high int64) {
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

func (r *restorer) progress() vm.Progress {
	round := r.Round
	p := vm.Progress{Unsettled: r.Unsettled, Over: r.Over, Round: round.Number, UnderWay: round.UnderWay, Passed: round.TurnsBegun, Reorder: round.Reorder, Turn: -1}
	inTurns := round.UnderWay && !r.program.Play.Rounds
	seats := 0
	if inTurns {
		seats = len(r.Combatants)
	}
	r.count("/round/number", int64(round.Number), 0, vm.MostRounds)
	r.count("/round/turnsBegun", int64(round.TurnsBegun), 0, int64(seats))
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
		p.Durations = append(p.Durations, r.duration(fmt.Sprint("/durations/", i), d))
	}
	for i, remembered := range round.Remembered {
		p.Memories = append(p.Memories, r.memory(fmt.Sprint("/round/remembered/", i), remembered))
	}
	return p
}

func (r *restorer) turn(p *vm.Progress, turn *Turn) {
	p.Turn, p.Actions, p.Again = r.who("/round/turn/who", turn.Who), turn.Actions, turn.HadExtra
	r.count("/round/turn/actions", int64(turn.Actions), 0, vm.MostActions)
	for i, use := range turn.FreeUses {
		path := fmt.Sprint("/round/turn/freeUses/", i)
		at := slices.IndexFunc(r.program.Maneuvers, func(m *program.Maneuver) bool {
			return m.Free && dsl.Fold(m.Name) == dsl.Fold(use.Maneuver) && len(m.Params) > 0 == (use.Target != "")
		})
		if at < 0 {
			r.misfit(path+"/maneuver", "these rules have no free maneuver %q that is made in this way", use.Maneuver)
			continue
		}
		made := vm.FreeUse{Maneuver: r.program.Maneuvers[at]}
		if use.Target != "" {
			made.Target = r.who(path+"/target", use.Target)
		}
		p.FreeUses = append(p.FreeUses, made)
	}
}

func (r *restorer) timedCell(name string) (vm.Cell, bool) {
	for _, plane := range r.m.Rules().Planes {
		for slot := 0; plane.Timer != nil && slot < plane.Width; slot++ {
			if c := (vm.Cell{Plane: plane, Slot: slot}); dsl.Fold(c.Name()) == dsl.Fold(name) {
				return c, true
			}
		}
	}
	return vm.Cell{}, false
}

func (r *restorer) duration(path string, d Duration) vm.Duration {
	before := len(r.problems)
	c, timed := r.timedCell(d.Field)
	if c.Who[0] = r.who(path+"/who", d.Who); timed && c.Plane.Relation != nil {
		c.Who[1] = r.who(path+"/with", d.With)
	}
	clock := slices.Index(clocks(), d.Until)
	timer := vm.Timer{Clock: program.Clock(max(clock, 0)), Ticks: d.Count}
	if timer.Clock != program.RoundEnds {
		timer.Who = r.who(path+"/of", d.Of)
	}
	switch r.count(path+"/count", d.Count, 1, vm.MostTicks); {
	case len(r.problems) > before:
	case clock < 0:
		r.errorf(path+"/until", "a duration cannot last until %q", d.Until).WithHint("choose from %q", clocks())
	case !timed || !c.Plane.Counts(timer, c.Who):
		r.misfit(path+"/field", "%s has a duration on %s, until the %s, which these rules would never end", d.Who, d.Field, d.Until)
	case !r.m.Exists(c):
		r.misfit(path+"/field", "there is a duration on %s from %s to %s, but no such relation", d.Field, d.Who, d.With)
	}
	return vm.Duration{Cell: c, Timer: timer}
}

func (r *restorer) memory(path string, remembered Remembered) vm.Memory {
	f := r.function(remembered.Define, func(f *program.Function) bool { return f.Once && len(f.Params) == len(remembered.Args) })
	if f == nil {
		r.misfit(path+"/define", "these rules have no define %q that is once per round and takes these arguments", remembered.Define)
		return vm.Memory{}
	}
	memory := vm.Memory{Function: f}
	for i, param := range f.Params {
		memory.Args = append(memory.Args, r.value(fmt.Sprint(path, "/args/", i), param.Name, param.Type, remembered.Args[i]))
		if n := memory.Args[i]; param.Type.Kind == program.Int && (n < -limits.RoundKey || n > limits.RoundKey) {
			r.misfit(fmt.Sprint(path, "/args/", i), "%s cannot take %d: the limit is %d either side of 0", f.Name, n, limits.RoundKey)
		}
	}
	if remembered.Value != nil || f.Type.Kind != program.Member {
		memory.Value = r.value(path+"/value", f.Name, f.Type, remembered.Value)
	}
	return memory
}

func (r *restorer) value(path, name string, t program.Type, written any) int64 {
	text := r.text(path, written)
	if t.Kind == program.Combatant {
		return int64(r.who(path, text.Text))
	}
	constant, problem := encounter.ParseValue(name, text, t)
	if problem != nil {
		r.problems = append(r.problems, problem)
		return 0
	}
	return constant.Value
}
