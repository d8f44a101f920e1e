// Package schedule says what runs next in a fight: whose turn it is, or which phase of a round.
//
// A fight is a series of steps, such as the start of a round, the start of a turn or a decision. Which is next depends on
// the state alone, so one Schedule serves a fight that is played and the enumerator's thousands. There are two: in turns
// the combatants act one after another, and in rounds they all declare and then resolve together, a phase at a time.
//
// The order of steps is Go code, which keeps its place in the cell state.Place. Compiled code has only what the rules do
// in each step. Where a turn or a round is played many times, the steps that the same Go code lists for it
// are compiled into one procedure.
package schedule

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Schedule orders the steps of one fight under one Code. A vm.Call that it returns is valid until the next.
type Schedule interface {
	// Next returns the next step on the way to a decision by a combatant, or by Anyone in the turn order. It changes nothing.
	// Going back in the turn order begins a new round, unless state.HostsOrder is set.
	Next(want int) Step
	// Start moves the fight on to a step, and returns what must then be run. A decision is left to tactics.
	Start(Step) vm.Call
	// Auto is Start for the next step, and maybe for more of them, up to where the fight rests.
	Auto() vm.Call
	// WholeRound returns a procedure that plays a round by tactics from between rounds, or nil if that takes several.
	WholeRound() *vm.Proc
	// WholeTurn returns a procedure that goes on to a request's turn, takes it and ends the turn, or nil if that isn't worth compiling.
	// It stops between two steps where anything else must happen, such as a refusal, and returns how far it got.
	WholeTurn(*Request) *vm.Proc
	// Resting reports whether the last step completed a turn, or in rounds a round, or ended the fight.
	Resting() bool

	// Submit makes the decision that the fight has come to, and returns what must then be run. For each request it gives
	// why that was refused and became a pass, or nil. The list is valid until the next call.
	Submit(Decision) (vm.Call, []*runtime.Refusal)
	// Consider tests the last of some requests, which in rounds are declared together, and changes nothing. In turns it is
	// tested as if in its actor's turn. If it is legal, the result is its actor, its targets and its options.
	Consider(requests ...*Request) ([]int64, *runtime.Refusal)
	// Allows reports whether some requests are all legal together, and changes nothing.
	Allows(requests ...*Request) bool
	// Actions is how many a combatant has in a round, or in turns how many he has left in his open turn.
	Actions(who int) int
}

// Anyone leaves it to the turn order who decides next.
const Anyone = program.Nobody

// A Decision is what some combatants do: in turns one action, and in rounds all the declarations.
// A lone request may instead be for an effect, at any time.
type Decision struct {
	Requests []*Request
	// Follows, unless it is nil, picks those who follow their tactics if they have no request. The others pass.
	Follows func(who int) bool
}

// Everybody is a Decision.Follows that picks them all.
func Everybody(int) bool { return true }

// A Step is one part of a fight.
type Step struct {
	Kind  Kind
	Who   int   // whose turn it is a part of
	place int64 // what state.Place holds from then on
}

// In turns, a host may start these steps between any two turns.
var (
	RoundsEnd   = Step{Kind: EndRound}
	RoundsStart = Step{Kind: StartRound, place: 1}
)

// Kind says what a Step is.
type Kind uint8

// The kinds. Those from EndTurn on follow from a decision.
const (
	Done       Kind = iota // the fight is over, or has nobody in it
	Decide                 // somebody must act, or in rounds everybody must declare
	Settle                 // apply the change rules, while conditions and defeats to a fight that was set up or edited
	StartRound             // run the round_start rules, and work out the turn order
	BeginTurn              // run the turn_start rules
	EndTurn                // run the turn_end rules
	Phase                  // make the maneuvers that were declared for a phase, and land their changes
	AfterPhase             // settle what a phase has changed
	EndRound               // run the round_end rules
	kinds
)

// Concludes reports whether the step carries out or winds up a decision, rather than leading to the next.
func (k Kind) Concludes() bool { return k >= EndTurn }

// New returns the schedule of a fight under its present Code.
func New(r *compile.Runtime) Schedule {
	if r.Rules().Program.Play.Rounds {
		return &rounds{common: common{Runtime: r}}
	}
	return &turns{common: common{Runtime: r}}
}

// common is what turns and rounds share.
type common struct {
	*compile.Runtime
	procs    [kinds]*vm.Proc // of the steps that are nobody's
	refusals []*runtime.Refusal
}

// interruption returns the step that comes first wherever the fight stands, if there is one.
func (c *common) interruption() (Step, bool) {
	cells := c.State.Cells
	if cells[state.Unsettled] != 0 {
		return Step{Kind: Settle, place: cells[state.Place]}, true
	}
	return Step{Kind: Done}, cells[state.Over] != 0 || c.State.N == 0
}

// enter records that a step has been reached.
func (c *common) enter(step Step) { c.State.Write(state.Place, step.place) }

// countRound compiles the numbering of a new round. Only play counts them, so that the odds see equal situations as equal states.
func countRound(b *compile.Builder) {
	if b.Code.Mode.Use == compile.Playing {
		round := b.Global(state.Round)
		b.Store(round, b.Add(b.Load(round), one))
		b.Note(func(r *compile.Runtime, v []int64) { r.Log.Round(v[0]) }, b.Load(round))
	}
}

// plain returns the call of a step that is nobody's.
func (c *common) plain(kind Kind, body func(*compile.Builder)) vm.Call {
	if c.procs[kind] == nil {
		c.procs[kind] = c.Code().Plain(kind, body)
	}
	return vm.Call{Proc: c.procs[kind]}
}

// callFor returns a call that takes a combatant, of a procedure that is kept in a list with a place for each.
func (c *common) callFor(who int, list *[]*vm.Proc, find func() *vm.Proc) vm.Call {
	if *list == nil {
		*list = make([]*vm.Proc, c.State.N)
	}
	if (*list)[who] == nil {
		(*list)[who] = find()
	}
	c.Args = append(c.Args[:0], int64(who))
	return vm.Call{Proc: (*list)[who], Args: c.Args}
}

// actionsOf is how many actions the rules give a combatant in a turn or a round.
func actionsOf(r *compile.Runtime, who int) int {
	play := &r.Rules().Program.Play
	actions := r.Evaluate(play.Actions, []*program.Var{play.Who}, int64(who))
	if actions > limits.Actions {
		tooManyActions(r, who, actions)
	}
	return int(max(actions, 0))
}

func tooManyActions(r *compile.Runtime, who int, actions int64) {
	play, period := &r.Rules().Program.Play, "turn"
	if play.Rounds {
		period = "round"
	}
	fault.Fail(play.Actions.Span, "give fewer", "%s has %d actions in a %s: the limit is %d",
		r.Entrants[who].Name, actions, period, limits.Actions)
}

// Cost is how many actions a maneuver takes, given its actor, its targets and its options.
func Cost(r *compile.Runtime, m *program.Maneuver, args []int64) int64 {
	if m.Cost == nil {
		return program.Truth(!m.Free)
	}
	cost := r.Evaluate(m.Cost, r.Rules().Facts.Maneuvers[m].Vars, args...)
	if cost < 1 && r.Rules().Program.Play.Rounds {
		fault.Fail(m.Cost.Span, `write max(1, …), or make the maneuver "free"`,
			"in rounds a cost is at least 1, but %s costs %d", m.Name, cost)
	}
	return max(cost, 0)
}

var (
	zero, one    = asm.Const(0), asm.Const(1)
	oneCombatant = []program.Type{{Kind: program.Combatant}}
)

func settle(b *compile.Builder) {
	b.Store(b.Global(state.Unsettled), zero)
	b.Store(b.Global(state.VerdictStale), one)
	b.Settle()
	b.Judge(nil)
}

// closeRound compiles the round_end rules, and the end of what lasts for rounds.
func closeRound(b *compile.Builder) {
	b.Together(func() { b.TriggersForEveryone(b.Rules.Program.Play.RoundEnd) })
	b.Expire(program.RoundEnds, zero)
}

// clearMemos compiles the forgetting of what was worked out once per round.
func clearMemos(b *compile.Builder) {
	for _, f := range b.Rules.Program.Functions {
		if f.Once {
			b.Clear(b.Rules.Memos[f].Known)
			b.Clear(b.Rules.Memos[f].Value)
		}
	}
}
