// Package game presents a fight as decisions and chance, which is all that a host or a search needs to know of it.
//
// A Fight is a runtime with its schedule. Between decisions it runs by itself, and asks a runtime.Dealer about dice and
// choices. A Menu lists what a combatant may do. A Player plays one decision with everything that leads up to it and follows
// from it, either on a Fight or on every state that a fight may be in: play, tests and exact odds all go through it, so they
// cannot disagree. The rest of the package sets a scene, edits a fight between steps, and describes it for saving.
package game

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Fight is some combatants under compiled rules. It is not safe for concurrent use.
// The methods that run code abort on an error, so they must be called inside Try.
type Fight struct {
	compile.Runtime
	schedule.Schedule
	// Guide, if set, plays those whose tactic is program.Best. It takes effect at the next Use, and clones have it too.
	Guide      Guide
	player     *Player
	considered []*schedule.Request // scratch
	menu       *Menu
}

// A Guide makes some combatants' decisions for them.
type Guide interface {
	// Attach wraps the fight's Schedule, and becomes its Adviser.
	Attach(*Fight)
}

// Clone copies a fight that is between steps, to be run by code. The copy has an empty journal and no dealer.
func (f *Fight) Clone(code *compile.Code) *Fight {
	clone := &Fight{Guide: f.Guide}
	clone.State, clone.Generator, clone.Entrants, clone.Automatic = f.State.Copy(), f.Generator, f.Entrants, f.Automatic
	clone.Use(code)
	return clone
}

// Same reports whether a clone and its original, or two clones, are still alike.
func (f *Fight) Same(other *Fight) bool {
	sameEntrants := len(f.Entrants) == len(other.Entrants) && (len(f.Entrants) == 0 || &f.Entrants[0] == &other.Entrants[0])
	return f.Code() == other.Code() && f.Generator == other.Generator && f.Automatic == other.Automatic && sameEntrants &&
		f.State.Equal(&other.State)
}

// Use changes the code that runs the fight, between steps.
func (f *Fight) Use(code *compile.Code) {
	f.Runtime.Adviser = nil
	f.Runtime.Use(code)
	f.Schedule, f.menu = schedule.New(&f.Runtime), nil
	if f.Guide != nil {
		f.Guide.Attach(f)
	}
}

// ConsiderOne is Consider for a request that follows any others, without allocating.
func (f *Fight) ConsiderOne(request *schedule.Request, before ...*schedule.Request) ([]int64, *runtime.Refusal) {
	f.considered = append(append(f.considered[:0], before...), request)
	return f.Consider(f.considered...)
}

// InRounds reports whether everybody acts at once, rather than in turns.
func (f *Fight) InRounds() bool { return f.Rules().Program.Play.Rounds }

// Over reports whether the fight has ended.
func (f *Fight) Over() bool { return f.State.Cells[state.Over] != 0 }

// Unsettled reports whether the fight has been set up or edited, and the change rules have yet to run.
func (f *Fight) Unsettled() bool { return f.State.Cells[state.Unsettled] != 0 }

// Round is how many rounds have begun in play.
func (f *Fight) Round() int { return int(f.State.Cells[state.Round]) }

// SetRound changes what Round returns. Only code for compile.Playing counts rounds, so a tool that runs other code
// may keep a count of its own there, which then travels with each state.
func (f *Fight) SetRound(round int) { f.State.Write(state.Round, int64(round)) }

// BetweenRounds reports whether every round that has begun has also ended.
func (f *Fight) BetweenRounds() bool { return f.State.Cells[state.Place] == 0 }

// Turn returns whose turn is open, or program.Nobody.
func (f *Fight) Turn() int { return int(f.State.Cells[state.Turn]) - 1 }

// HasSay reports whether a combatant takes part in the decision that the fight has come to.
func (f *Fight) HasSay(who int) bool {
	return (f.InRounds() || f.Turn() == who) && f.Defeat(who) == nil
}

// DefaultOf returns the default of a maneuver's option, which must have one, given the actor, the targets and the options.
func (f *Fight) DefaultOf(m *program.Maneuver, option *program.Option, args []int64) int64 {
	return f.Evaluate(option.Default, f.Rules().Facts.Maneuvers[m].Vars, args...)
}

// Seated returns who has a seat in the turn order.
func (f *Fight) Seated(seat int) int { return int(f.State.Of(f.State.Layout.Seated, seat)) }

// Settle starts the settling of the fight, if it is Unsettled.
func (f *Fight) Settle() vm.Call {
	if !f.Unsettled() {
		return vm.Call{}
	}
	return f.Auto()
}

// Toward starts the next step on the way to a decision by a combatant or by schedule.Anyone, unless the fight is there.
func (f *Fight) Toward(want int) vm.Call {
	step := f.Next(want)
	if step.Kind == schedule.Decide {
		return vm.Call{}
	}
	return f.Start(step)
}

// Conclude starts the next step that follows from the last decision, if there is one.
func (f *Fight) Conclude() vm.Call {
	step := f.Next(f.Turn())
	if !step.Kind.Concludes() || step.Kind == schedule.EndRound && f.hostsTurns() {
		return vm.Call{}
	}
	return f.Start(step)
}

// Advance runs steps until the fight comes to a decision by a combatant or by schedule.Anyone, or is over.
func (f *Fight) Advance(want int) {
	for call := f.Toward(want); call.Proc != nil; call = f.Toward(want) {
		f.Run(call)
	}
}

// EndTurn ends the open turn, if there is one, though it has actions left.
func (f *Fight) EndTurn() {
	if f.Turn() >= 0 && !f.Over() {
		f.State.Write(state.Actions, 0)
		f.State.Write(state.Idle, 0)
		Exhaust(f, (*Fight).Conclude)
	}
}

// PlayTurn plays by tactics to the end of a turn, or in rounds of a round. It does nothing in a fight that is over.
// It reports false if it gave up on a turn that is still open after limits.TurnManeuvers.
func (f *Fight) PlayTurn() (ended bool) {
	f.Each((*Fight).Settle)
	onlyThis := f.hostsTurns() && f.Turn() >= 0
	for call, steps := f.Auto(), 0; call.Proc != nil; call, steps = f.Auto(), steps+1 {
		f.Run(call)
		if f.Resting() || onlyThis && f.Turn() < 0 {
			break
		}
		if steps > limits.TurnManeuvers && f.Turn() >= 0 {
			return false
		}
	}
	return true
}

// PlayOut plays by tactics until it is over, or a number of rounds have ended, or a turn will not end, or stop says so after a
// PlayTurn. It returns how many rounds it played in, and empties the journal.
func (f *Fight) PlayOut(rounds int, stop func() bool) (played int) {
	var wholeRound *vm.Proc
	if stop == nil {
		wholeRound = f.WholeRound()
	}
	if f.Unsettled() {
		f.Run(f.Settle())
	}
	if !f.BetweenRounds() {
		played = 1
	}
	for !f.Over() {
		if f.BetweenRounds() {
			if played >= rounds {
				break
			}
			played++
			f.State.Commit()
			if wholeRound != nil {
				f.Refill()
				f.Value(wholeRound)
				continue
			}
		}
		f.Refill() // a turn or a round has one budget, as it does in play
		ended := f.PlayTurn()
		if stop != nil && stop() || !ended {
			break
		}
	}
	return played
}
