package schedule

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// rounds is the Schedule in which everybody declares, and the maneuvers are then made a phase at a time.
// Its state.Place is declaring until they have, and then declared plus the number of phases that have passed.
type rounds struct {
	common
	phases       []*vm.Proc
	tactics      []*vm.Proc // for each combatant
	declarations []*state.Declaration
	hidden       []int64
}

const declaring, declared = 1, 2

func (r *rounds) Resting() bool {
	return r.State.Cells[state.Over] != 0 || r.State.Cells[state.Place] == 0
}

func (r *rounds) Next(int) Step {
	if step, interrupts := r.interruption(); interrupts {
		return step
	}
	place, play := r.State.Cells[state.Place], &r.Rules().Program.Play
	switch {
	case place == 0:
		return Step{Kind: StartRound, place: declaring}
	case place == declaring:
		return Step{Kind: Decide, Who: Anyone, place: declaring}
	case isFocused(r.Runtime, place-declared):
		return Step{Kind: Done}
	case r.State.Cells[state.VerdictStale] != 0:
		return Step{Kind: AfterPhase, place: place}
	}
	for phase := place - declared + 1; phase <= int64(len(play.Phases.Members)); phase++ {
		if len(play.OnPhase[phase-1]) > 0 || nextInPhase(r.Runtime, 0, phase) != 0 {
			return Step{Kind: Phase, place: declared + phase}
		}
	}
	return Step{Kind: EndRound}
}

func (r *rounds) Start(step Step) vm.Call {
	if step.Kind == Done {
		return vm.Call{}
	}
	r.enter(step)
	switch step.Kind {
	case Settle:
		return r.plain(Settle, settle)
	case StartRound:
		return r.plain(StartRound, startRound)
	case Decide:
		call, _ := r.Submit(Decision{Follows: Everybody})
		return call
	case Phase:
		return vm.Call{Proc: r.phaseProc(step.place - declared)}
	case AfterPhase:
		return r.plain(AfterPhase, func(b *compile.Builder) {
			b.Settle()
			b.FindDefeats()
		})
	default:
		return r.plain(EndRound, endRound)
	}
}

func (r *rounds) Auto() vm.Call { return r.Start(r.Next(Anyone)) }

func (r *rounds) WholeRound() *vm.Proc { return nil }

func (r *rounds) WholeTurn(*Request) *vm.Proc { return nil }

// A defeat takes effect as soon as it comes about, but the fight is judged only as the round ends.
func startRound(b *compile.Builder) {
	countRound(b)
	if rules := b.Rules.Program.Play.RoundStart; len(rules) > 0 {
		b.Together(func() { b.TriggersForEveryone(rules) })
		b.FindDefeats()
	}
}

func endRound(b *compile.Builder) {
	closeRound(b)
	b.Clear(b.Rules.Plan)
	b.Judge(nil)
	clearMemos(b)
}

func (r *rounds) phaseProc(phase int64) *vm.Proc {
	type (
		whole    int64
		unlanded int64
	)
	names := r.Rules().Program.Play.Phases.Members
	if r.phases == nil {
		r.phases = make([]*vm.Proc, len(names))
	}
	if r.phases[phase-1] == nil {
		r.phases[phase-1] = r.Code().Plain(whole(phase), func(b *compile.Builder) {
			// As a call of its own, the phase is memoized by the enumerator whatever the values that it only adds to.
			b.Routine(unlanded(phase), analysis.Traits{Rolls: true}, func(b *compile.Builder) { performPhase(b, phase) })
			b.Store(b.Global(state.VerdictStale), b.Land(names[phase-1]))
		})
	}
	return r.phases[phase-1]
}

// performPhase compiles the rules and the maneuvers of a phase, whose changes then wait to land.
func performPhase(b *compile.Builder, phase int64) {
	b.Body.Lands = true
	b.TriggersForEveryone(b.Rules.Program.Play.OnPhase[phase-1])
	at := b.Local(0, asm.Anything)
	b.Loop(func(done *asm.Label) {
		b.Assign(at, b.Native(asm.Anything, func(r *compile.Runtime, v []int64) int64 {
			next, answers := nextInPhase(r, cursor(v[0]), phase), int64(0)
			if next != 0 {
				answers = next.declaration(r).Answers
			}
			r.State.Write(state.Answers, answers)
			return int64(next)
		}, at))
		b.JumpIf(at, false, done)
		b.Dispatch(func(host vm.Host, at int64) vm.Call {
			r := host.(*compile.Runtime)
			d := cursor(at).declaration(r)
			return vm.Call{Proc: performer(r, d), Args: d.Args}
		}, at)
		if b.Code.Mode.Use == compile.Enumerating && b.Code.Unrolled() {
			b.Do(func(r *compile.Runtime, v []int64) { clearDeadMemos(r, cursor(v[0]), phase) }, at)
		}
	})
}

// A cursor points at a declaration. Later ones are greater, and 0 is before the first.
type cursor int64

func cursorAt(who, position int) cursor { return cursor(who)<<32 + cursor(position+1) }

func (c cursor) split() (who, position int) { return int(c >> 32), int(uint32(c)) - 1 }

func (c cursor) declaration(r *compile.Runtime) *state.Declaration {
	who, position := c.split()
	return r.PlanOf(who)[position]
}

// nextInPhase finds a phase's first maneuver after a cursor, or returns 0.
func nextInPhase(r *compile.Runtime, after cursor, phase int64) cursor {
	focused := isFocused(r, phase)
	for who, last := after.split(); who < r.State.N; who, last = who+1, -1 {
		if focused && who != r.Focus-1 {
			continue
		}
		for i, d := range r.PlanOf(who)[last+1:] {
			if d.Phase == phase && d.Maneuver != nil {
				return cursorAt(who, last+1+i)
			}
		}
	}
	return 0
}

// isFocused reports whether only one combatant's outcomes are wanted (runtime.Env.Focus), and he has no maneuver after a phase.
func isFocused(r *compile.Runtime, phase int64) bool {
	return r.Focus != 0 && !slices.ContainsFunc(r.PlanOf(r.Focus-1), func(d *state.Declaration) bool { return d.Phase > phase })
}

// compiled is the code for one declaration, each part of which is found when it is first needed.
type compiled struct {
	vet, perform *vm.Proc
	memoReads    []vm.MemoRead
}

func compiledFor(d *state.Declaration) *compiled {
	if d.Compiled == nil {
		d.Compiled = &compiled{}
	}
	return d.Compiled.(*compiled)
}

// performer returns the procedure that tests a declaration's requirements again, and performs it unless it has lapsed.
func performer(r *compile.Runtime, d *state.Declaration) *vm.Proc {
	type name struct{ declared *program.Maneuver }
	c, m := compiledFor(d), d.Maneuver
	if c.perform != nil {
		return c.perform
	}
	c.perform = r.Code().Proc(name{m}, program.TypesOf(m.Vars()...), d.Args, func(b *compile.Builder, args []asm.Operand) {
		b.Body.Concealed = true
		b.Block(func(lapsed *asm.Label) {
			b.Maneuver(m).Recheck(args, lapsed)
			b.Maneuver(m).Steps(args)
		})
	})
	return c.perform
}
