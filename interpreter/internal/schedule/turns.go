package schedule

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// turns is the Schedule in which combatants act one after another.
// Its state.Place is 1 plus the number of seats whose turns have begun in this round.
type turns struct {
	common
	parts      [kinds][]*vm.Proc // for each combatant
	fusions    []fusion          // by the place at which they begin, and whose turn they are
	wholeRound *vm.Proc
}

// A position is how far a round of turns has got.
type position struct {
	place  int64
	open   int  // whose turn is open, or program.Nobody
	canAct bool // he has an action left, or has yet to pass a turn that has none
}

// next is the turn order: the step that follows a position, and the position after that. It takes a decision to be the
// last of its turn.
func (t *turns) next(at position, want int) (Step, position) {
	step := func(kind Kind, who int, after position) (Step, position) { return Step{kind, who, after.place}, after }
	seat := at.place - 1
	if want != Anyone {
		seat = t.State.Of(t.State.Layout.SeatOf, want)
	}
	switch {
	case at.canAct && (want == Anyone || want == at.open):
		return step(Decide, at.open, position{at.place, at.open, false})
	case at.open != program.Nobody:
		return step(EndTurn, at.open, position{at.place, program.Nobody, false})
	case want != Anyone && t.State.Cells[state.HostsOrder] != 0: // it is his turn, wherever the round stands
	case at.place == 0:
		return step(StartRound, 0, position{1, program.Nobody, false})
	case seat < at.place-1 || seat >= int64(t.State.N):
		return step(EndRound, 0, position{0, program.Nobody, false})
	}
	who := int(t.State.Of(t.State.Layout.Seated, int(seat)))
	return step(BeginTurn, who, position{seat + 2, who, true})
}

func (t *turns) position() position {
	cells := t.State.Cells
	return position{cells[state.Place], int(cells[state.Turn]) - 1, cells[state.Actions]+cells[state.Idle] > 0}
}

// rests reports whether a position is between two turns. The end of a round goes with its last turn, and its start with its first.
func (t *turns) rests(at position) bool {
	return at.place == 0 || at.open == program.Nobody && at.place > 1 && at.place <= int64(t.State.N)
}

func (t *turns) Resting() bool { return t.State.Cells[state.Over] != 0 || t.rests(t.position()) }

func (t *turns) Next(want int) Step {
	if step, interrupts := t.interruption(); interrupts {
		return step
	}
	at := t.position()
	// The defeated are passed over, unless they are asked for by name.
	at.canAct = at.canAct && (want != Anyone || t.Defeat(at.open) == nil)
	step, _ := t.next(at, want)
	return step
}

func (t *turns) Start(step Step) vm.Call {
	if step.Kind == Done {
		return vm.Call{}
	}
	t.enter(step)
	switch step.Kind {
	case BeginTurn, EndTurn:
		return t.callFor(step.Who, &t.parts[step.Kind], func() *vm.Proc {
			return t.Code().Proc(step.Kind, oneCombatant, []int64{int64(step.Who)}, func(b *compile.Builder, args []asm.Operand) {
				turn{Builder: b, who: args[0]}.step(step.Kind, nil)
			})
		})
	case Decide:
		return t.callFor(step.Who, &t.parts[Decide], func() *vm.Proc {
			return t.TacticProc("act", step.Who, func(b *compile.Builder, tactic *program.Tactic, who asm.Operand) {
				turn{Builder: b, who: who}.follow(tactic)
			})
		})
	case Settle:
		return t.plain(Settle, settle)
	case StartRound:
		return t.plain(StartRound, func(b *compile.Builder) { turn{Builder: b}.startRound() })
	default:
		return t.plain(EndRound, func(b *compile.Builder) { turn{Builder: b}.endRound() })
	}
}

func (t *turns) Submit(d Decision) (vm.Call, []*runtime.Refusal) {
	if len(d.Requests) == 0 {
		return t.Start(t.Next(t.position().open)), nil
	}
	request := d.Requests[0]
	args, refusal := request.Vet(t.Runtime)
	t.refusals = append(t.refusals[:0], refusal)
	if refusal != nil {
		return vm.Call{Proc: t.Cached("pass", func() *vm.Proc { return actProc(t.Code(), nil, nil) }), Args: t.Args[:1]}, t.refusals
	}
	return request.Call(t.Runtime, args), t.refusals
}

func (t *turns) Consider(requests ...*Request) ([]int64, *runtime.Refusal) {
	last := requests[len(requests)-1]
	if last.Effect != nil || !t.Rules().Facts.SeveralActions {
		return last.Vet(t.Runtime)
	}
	if at, who := t.position(), last.ActorIn(t.Runtime); at.open != who || !at.canAct {
		defer t.State.Rewind(len(t.State.Journal))
		t.State.Clear(t.State.Layout.PerTurn...)
		t.State.Write(state.Actions, int64(actionsOf(t.Runtime, who)))
	}
	return last.Vet(t.Runtime)
}

func (t *turns) Allows(requests ...*Request) bool {
	_, refusal := t.Consider(requests...)
	return refusal == nil
}

func (t *turns) Actions(who int) int {
	if t.position().open != who {
		return 0
	}
	return int(t.State.Cells[state.Actions])
}

// SortSeats puts the combatants in the turn order that the rules give. Ties keep the order in which they joined.
func SortSeats(r *compile.Runtime) {
	play := &r.Rules().Program.Play
	width, seats := len(play.Order), make([]int, r.State.N)
	keys := make([]int64, 0, width*len(seats))
	for who := range seats {
		seats[who] = who
		for _, key := range play.Order {
			keys = append(keys, r.Evaluate(key, []*program.Var{play.Who}, int64(who)))
		}
	}
	slices.SortStableFunc(seats, func(x, y int) int {
		for i, key := range play.Order {
			if order := key.Type.Compare(keys[y*width+i], keys[x*width+i]); order != 0 {
				return order
			}
		}
		return 0
	})
	Seat(&r.State, seats)
	r.State.Write(state.OrderStale, 0)
}

// Seat sets the turn order.
func Seat(s *state.State, order []int) {
	for seat, who := range order {
		s.SetOf(s.Layout.Seated, seat, int64(who))
		s.SetOf(s.Layout.SeatOf, who, int64(seat))
	}
}
