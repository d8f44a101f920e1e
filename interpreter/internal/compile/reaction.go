package compile

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// spoiling is what a "spoil" statement needs: a flag to set, which makes the maneuver lapse, and the end of its rule to jump to.
type spoiling struct {
	spoiled asm.Operand
	stop    *asm.Label
}

// ruleBody compiles a rule's statements. One that makes maneuvers is marked as running meanwhile, so that those cannot trigger it again.
func (b *Builder) ruleBody(t *program.Trigger) {
	if t.Makes {
		b.Store(grade.At(b.Rules.Running[t.Rule], zero), one)
		defer b.Store(grade.At(b.Rules.Running[t.Rule], zero), zero)
	}
	b.Block(func(stop *asm.Label) {
		defer with(&b.spoiling.stop, stop)()
		b.statements(t.Body)
	})
}

// react compiles the rules before a maneuver, and goes to a label if it lapses.
func (p Maneuver) react(args []asm.Operand, lapsed *asm.Label) {
	m := p.m
	defer with(&p.spoiling.spoiled, p.Local(0, asm.Boolean))()
	for i, t := range m.Before {
		p.Triggers(m.Before[i:i+1], nobody)
		p.Block(func(unspoiled *asm.Label) {
			p.JumpIf(p.spoiling.spoiled, false, unspoiled)
			p.Note(func(r *Runtime, v []int64) { r.Log.Lapse(m, v, "spoiled by "+dsl.Words(t.Name), t.Span) }, args...)
			p.Jump(lapsed)
		})
	}
	if !p.facts.Simultaneous { // otherwise the rules' changes have yet to land
		p.Recheck(args, lapsed)
	}
}

// Recheck goes to a label if a maneuver that was legal no longer is, and records that it lapses.
func (p Maneuver) Recheck(args []asm.Operand, lapsed *asm.Label) {
	m := p.m
	p.Block(func(legal *asm.Label) {
		p.Block(func(refused *asm.Label) {
			p.vetInMidStep(Again, args, nil, refused)
			p.Jump(legal)
		})
		p.Note(func(r *Runtime, v []int64) { r.Log.Lapse(m, v, r.Refusal.Reason, r.Refusal.Span) }, args...)
		p.Jump(lapsed)
	})
}

// vetInMidStep is Vet for all the arguments. If there is a list of options, those that are nil there take their defaults.
func (p Maneuver) vetInMidStep(how Scrutiny, args []asm.Operand, options []*program.Expr, refused *asm.Label) []asm.Operand {
	combatants := 1 + len(p.m.Params)
	return p.Vet(args[:combatants], Vetting{
		Scrutiny: how, Refused: refused, SetsRefusal: p.Code.Mode.Explain || p.Code.Mode.Cover,
		Option: func(at int) (asm.Operand, bool) { return args[combatants+at], options == nil || options[at] != nil },
	})
}

// make compiles a do. It is always a call, since the maneuver may lead back here.
func (b *Builder) make(s *program.Stmt) {
	a, parts := s.Action, b.facts.Maneuvers[s.Action.Maneuver]
	args := make([]asm.Operand, 0, len(parts.Vars))
	b.purely(func() {
		args = append(append(args, b.Value(a.Actor)), b.values(a.Args)...)
		for _, option := range a.Options {
			x := zero
			switch {
			case option == nil:
			case option.Op == program.Const:
				x = b.Value(option)
			default: // it is kept from being a constant, or a recursion that adds to it would be specialized without end
				x = b.Local(0, b.Code.BoundsOfType(option.Type))
				b.Assign(x, b.Value(option))
			}
			args = append(args, x)
		}
	})
	// Rules that answer each other can make very many maneuvers, so these count as work even in unrolled code.
	b.Emit(vm.Instr{Op: vm.Charge, K: makingWork + parts.Traits.Work})
	traits := neverInlined
	traits.Rolls = true
	defer with(&b.outOfTurn, true)()
	ended := b.Invoke(Subroutine{Name: s, Traits: traits, Params: parts.Vars, Result: program.Type{Kind: program.Int},
		Body: func(b *Builder, args []asm.Operand) asm.Operand { return b.Maneuver(a.Maneuver).made(args, a.Options) },
	}, args...)
	if last, tracked := b.vars[s.Var]; tracked {
		b.Assign(last, ended)
	}
}

// makingWork is the work of testing and starting a maneuver, in source operations.
const makingWork = 200

// made compiles a maneuver that the rules make. It returns the value of Maneuver.ended, which is 0 if it was illegal or lapsed.
func (p Maneuver) made(args []asm.Operand, options []*program.Expr) asm.Operand {
	m, ended := p.m, p.Local(0, asm.Anything)
	p.ended = &ended
	p.Block(func(done *asm.Label) {
		p.Block(func(refused *asm.Label) {
			p.Steps(p.vetInMidStep(OutOfTurn, args, options, refused))
			p.Jump(done)
		})
		p.Note(func(r *Runtime, v []int64) { r.Log.NotMade(m, int(v[0]), r.Refusal.Reason, r.Refusal.Span) }, args[0])
	})
	return ended
}

// jumpIfReached goes to a label if the last do reached a mark. In the rules, last says how that ended.
func (b *Builder) jumpIfReached(last *program.Var, mark program.Mark, to *asm.Label) {
	if last == nil {
		b.JumpIf(b.Load(grade.At(b.Rules.Happened, asm.Const(int64(b.Rules.Marks[mark])))), true, to)
		return
	}
	b.Spend(len(b.Rules.Outcomes))
	for i, o := range b.Rules.Outcomes {
		if mark == (program.Mark{Span: o.Step.Span, Maneuver: o.Maneuver.Name}) {
			b.JumpEqual(b.vars[last], asm.Const(int64(i+1)), true, to)
		}
	}
}
