package game

import (
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A hosted fight uses the same schedule as any other, with two cells set. Its host asks for each turn by name, and for each round.
// A search asks for Anyone's turn instead, and so goes on from the last turn in the order that the rules give.

// Host makes the fight a hosted one. It leaves the order of turns, the rounds and the end of the fight to its host.
func (f *Fight) Host() { f.State.Cells[state.HostsOrder], f.State.Cells[state.HostsEnd] = 1, 1 }

// Unhost leaves them to the rules again. The round goes on from the last turn, in their order.
func (f *Fight) Unhost() {
	f.EndByRules()
	f.State.Cells[state.HostsOrder], f.State.Cells[state.HostsEnd] = 0, 0
}

// Hosted reports whether Host has been called.
func (f *Fight) Hosted() bool { return f.State.Cells[state.HostsEnd] != 0 }

func (f *Fight) hostsTurns() bool { return f.State.Cells[state.HostsOrder] != 0 && !f.InRounds() }

// EndByRules has defeats end a hosted fight, as a search needs them to. They may have done so already.
func (f *Fight) EndByRules() {
	if f.Hosted() && !f.Over() {
		f.State.Cells[state.HostsEnd] = 0
		f.FindOver()
		f.State.Commit()
	}
}

// KeepGoing undoes EndByRules where that has ended the fight, for a search that looks only one action ahead.
func (f *Fight) KeepGoing() {
	if f.Over() {
		f.Host()
		f.State.Cells[state.Over] = 0
	}
}

// End ends a hosted fight.
func (f *Fight) End() { f.State.Write(state.Over, 1) }

// BeginRound ends any open turn and the round that is under way, and begins the next. In rounds it goes on to the declarations.
func (f *Fight) BeginRound() {
	if f.InRounds() {
		f.Advance(schedule.Anyone)
		return
	}
	f.Each((*Fight).Settle)
	f.EndTurn()
	if !f.BetweenRounds() && !f.Over() {
		f.Run(f.Start(schedule.RoundsEnd))
	}
	if !f.Over() {
		f.Run(f.Start(schedule.RoundsStart))
	}
}
