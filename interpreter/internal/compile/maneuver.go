package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Maneuver compiles the parts of one maneuver. Its arguments are always the actor, the targets and then the options.
type Maneuver struct {
	*Builder
	m     *program.Maneuver
	parts *analysis.Maneuver
	ended *asm.Operand // if set, a Local that takes the outcome's position in Rules.Outcomes, counted from 1
}

// Maneuver starts on m.
func (b *Builder) Maneuver(m *program.Maneuver) Maneuver {
	return Maneuver{Builder: b, m: m, parts: b.facts.Maneuvers[m]}
}

// Perform compiles the maneuver, which has been found legal, as a subroutine.
func (p Maneuver) Perform(args []asm.Operand) {
	m, traits := p.m, p.parts.Traits
	traits.Rolls = true // so that the enumerator remembers it, by the few cells that it reads
	p.Invoke(Subroutine{Name: m, Traits: traits, Params: p.parts.Vars, Body: func(b *Builder, args []asm.Operand) asm.Operand {
		b.Maneuver(m).Steps(args)
		return zero
	}}, args...)
}

// Steps is Perform, always in place.
func (p Maneuver) Steps(args []asm.Operand) {
	m := p.m
	p.bind(p.parts.Vars, args)
	p.Span = m.Span
	p.Note(func(r *Runtime, v []int64) { r.Log.OpenAction(m, v) }, args...)
	p.Block(func(done *asm.Label) {
		if len(m.Before) > 0 {
			p.react(args, done)
		}
		for at, step := range m.Steps {
			if step.Kind != program.OutcomeStep {
				p.workOut(at)
				continue
			}
			p.Block(func(next *asm.Label) {
				p.unless(step.Value, next)
				p.outcome(step)
				p.Jump(done)
			})
		}
	})
	p.noteClose()
}

// workOut compiles the step at a position, which is a let or a score.
func (p Maneuver) workOut(at int) {
	step := p.m.Steps[at]
	if step.Kind == program.LetStep {
		p.let(&step.Decl, step.Var, step.Value)
		return
	}
	defer with(&p.purpose, step.Name)()
	s := scoring{Builder: p.Builder, t: step.Var.Type, roller: p.vars[p.m.Actor]}
	p.vars[step.Var] = p.Keep(s.score(&step.Decl, p.vars[p.parts.Owners[at]], step.Value, step.Modifiers))
}

func (p Maneuver) outcome(step *program.Step) {
	p.Note(func(r *Runtime, _ []int64) { r.Log.Outcome(step) })
	p.cover(step.Span)
	p.happen(program.Mark{Span: step.Span, Maneuver: p.m.Name})
	index := p.Rules.outcomeIndex[Outcome{p.m, step}]
	if p.ended != nil {
		p.Assign(*p.ended, asm.Const(int64(index+1)))
	}
	if p.Code.Mode.Tally {
		if p.outOfTurn {
			index += len(p.Rules.Outcomes)
		}
		p.Do(func(r *Runtime, v []int64) { r.Tallies = append(r.Tallies, int32(index*r.State.N)+int32(v[0])) }, p.vars[p.m.Actor])
	}
	p.statements(step.Body)
	p.Triggers(step.Triggers, nobody)
}

// Cost is how many actions the maneuver takes. One that is worked out as less than none takes none.
func (p Maneuver) Cost(args []asm.Operand) asm.Operand {
	if p.m.Cost == nil {
		return asm.Truth(!p.m.Free)
	}
	return p.Max(p.PureValue(p.m.Cost, p.parts.Vars[:len(args)], args...), zero)
}

// FreeUse is the cell that says whether the maneuver, if it is free, has been made on its target in the open turn.
func (p Maneuver) FreeUse(args []asm.Operand) (used grade.Ref, kept bool) {
	used = grade.At(p.Rules.FreeUses[p.m], zero)
	if len(p.m.Params) > 0 {
		used.Index = args[1]
	}
	return used, used.Plane != nil
}
