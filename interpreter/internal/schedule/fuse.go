package schedule

import (
	"fmt"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Going from step to step costs more than most steps do. Where the same steps follow each other many times, those that
// turns.next lists are therefore fused: compiled as one procedure.

// A fusion is several steps as one procedure.
type fusion struct {
	proc *vm.Proc
	last Step
}

// fuses reports whether steps may be fused. A fight that is played may be taken up again after it has ended,
// so its state must always say how far it has got. A turn that may never end is left to a caller who can stop it.
func (t *turns) fuses() bool {
	facts := t.Rules().Facts
	return t.Code().Specialized() && t.Code().Mode.Use != compile.Playing && !facts.EndlessTurns && !facts.ComparesClocks
}

func (t *turns) Auto() vm.Call {
	step := t.Next(Anyone)
	if !t.fuses() || step.Kind != BeginTurn && (step.Kind != StartRound || !t.Code().FixedOrder()) {
		return t.Start(step)
	}
	at, n := t.position(), t.State.N
	if t.fusions == nil {
		t.fusions = make([]fusion, (n+1)*n)
	}
	fused := &t.fusions[int(at.place)*n+step.Who]
	if fused.proc == nil {
		*fused = t.fuse(at, t.rests)
	}
	t.enter(fused.last)
	return vm.Call{Proc: fused.proc}
}

func (t *turns) WholeRound() *vm.Proc {
	if t.wholeRound == nil && t.fuses() && t.Code().FixedOrder() {
		t.wholeRound = t.fuse(position{open: program.Nobody}, func(at position) bool { return at.place == 0 }).proc
	}
	return t.wholeRound
}

// fuse compiles the steps from a position to the first at which done holds.
func (t *turns) fuse(at position, done func(position) bool) (fused fusion) {
	var steps []Step
	var tactics []*program.Tactic
	for len(steps) == 0 || !done(at) {
		fused.last, at = t.next(at, Anyone)
		steps, tactics = append(steps, Step{Kind: fused.last.Kind, Who: fused.last.Who}), append(tactics, t.TacticOf(fused.last.Who))
	}
	fused.proc = t.Code().Plain(fmt.Sprint(steps), func(b *compile.Builder) {
		b.Block(func(over *asm.Label) {
			for i, step := range steps {
				turn{b, asm.Const(int64(step.Who)), over}.step(step.Kind, tactics[i])
			}
		})
	})
	return fused
}

// An outset is all that turns.next reads on the way to one combatant's decision.
type outset struct {
	seat, hostsOrder int64
	position
}

// A wholeTurn is the procedure that takes one request from one outset.
type wholeTurn struct {
	from outset
	proc *vm.Proc
}

// The results of a WholeTurn.
const (
	NotTaken  = iota
	Taken     // steps that conclude the request may remain
	Concluded // none does
)

// FuseAfter is how often a request is played a step at a time before its turn is fused. Compiling a turn of a large ruleset
// costs about what fusing saves over that many.
const FuseAfter = 1 << 12

func (t *turns) WholeTurn(q *Request) *vm.Proc {
	if _, interrupts := t.interruption(); interrupts || q.Effect != nil || q.computed != nil || len(q.Answers) > 0 {
		return nil
	}
	s, who := &t.State, int(q.constants[0])
	from := outset{s.Of(s.Layout.SeatOf, who), s.Cells[state.HostsOrder], t.position()}
	if known := q.fused.Load(); known != nil && known.from == from {
		return known.proc
	}
	// Each further outset waits twice as long, so that a request which has many is not compiled over and over.
	if misses := q.misses.Add(1); misses >= FuseAfter && misses&(misses-1) == 0 {
		var steps []Step
		at := from.position
		for len(steps) < 2 || steps[len(steps)-2].Kind != Decide {
			var step Step
			step, at = t.next(at, who)
			steps = append(steps, step)
		}
		following, _ := t.next(at, Anyone)
		q.fused.Store(&wholeTurn{from, t.Code().Unshared(func(b *compile.Builder) {
			takeInTurn(b, q, steps, from.seat)
			b.Return(asm.Const(Concluded - program.Truth(following.Kind.Concludes())))
		})})
	}
	return nil
}

// takeInTurn compiles the steps around a request, whose actor has a seat. They return as soon as the fight strays from them.
func takeInTurn(b *compile.Builder, q *Request, steps []Step, seat int64) {
	result := asm.Const(NotTaken)
	expect := func(cell grade.Ref, v int64) {
		b.Block(func(fine *asm.Label) {
			b.JumpEqual(b.Load(cell), asm.Const(v), true, fine)
			b.Return(result)
		})
	}
	for _, step := range steps {
		expect(b.Global(state.Over), 0)
		t := turn{Builder: b, who: asm.Const(int64(step.Who))}
		if step.Kind != Decide {
			b.Store(b.Global(state.Place), asm.Const(step.place))
			t.step(step.Kind, nil)
			if step.Kind == StartRound {
				expect(grade.At(b.Rules.SeatOf, asm.Const(q.constants[0])), seat)
			}
			continue
		}
		b.Block(func(taken *asm.Label) {
			b.Block(func(refused *asm.Label) {
				t.take(q.Maneuver, q.vetInPlace(b, refused))
				b.Jump(taken)
			})
			b.Return(result)
		})
		result = asm.Const(Taken)
		expect(b.Global(state.Actions), 0)
	}
}
