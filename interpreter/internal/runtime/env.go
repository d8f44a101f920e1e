// Package runtime is the Go that compiled rules call while they run.
//
// An Env is one fight's machine with all else that its code can reach: the combatants' names and tactics, the log, and
// the Dealer who supplies rolls and choices from outside. The package holds the operations that are too rare or too large
// to be instructions, such as asking for a roll, answering a Choice, and working with dice. It never compiles anything.
package runtime

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/narrate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// An Env is one fight's machine, with all else that its code can reach. It is not safe for concurrent use.
type Env struct {
	vm.Machine
	// Entrants give the combatants' ids, names, sides and tactics. Clones share them, so they are never changed in place.
	Entrants program.Entrants
	// Automatic says that tactics are playing the fight, so that the default one answers choices for those who have none.
	Automatic bool
	// Terse leaves the Reason out of a Refusal, which then takes no allocation.
	Terse bool
	// Ask gives the value of a stat that compile.Mode.Asked names.
	Ask func(stat *state.Plane, who, with int) int64
	// Adviser answers the choices of those whose tactic is program.Best.
	Adviser Adviser
	// Free says, with compile.Mode.OpenChoices, whose choices are open.
	Free []bool
	// Focus, counted from 1, is in rounds the only combatant whose outcomes are wanted. The round then stops after his last phase,
	// and nobody else's maneuver is made in that phase, since its changes would land too late to matter.
	Focus int

	Log     narrate.Log
	Plans   state.Plans
	Tallies []int32           // with compile.Mode.Tally: the outcomes so far, which compile.Rules.Tally decodes
	Covered map[dsl.Span]bool // with compile.Mode.Cover
	Refusal *Refusal          // why the last action that was vetted is not legal
	Args    []int64           // scratch for the arguments of the next call
	// Candidates are the combatants in the draw by lot that is under way.
	Candidates []int

	dealer Dealer
}

// TacticOf returns what a combatant follows when he is played automatically. With none at all, he passes.
func (r *Env) TacticOf(who int) *program.Tactic {
	if tactics := r.State.Layout.Program.Tactics; r.Entrants[who].Tactic == nil && len(tactics) > 0 {
		return tactics[0]
	}
	return r.Entrants[who].Tactic
}

// PlanOf lists what a combatant has declared in this round.
func (r *Env) PlanOf(who int) []*state.Declaration {
	return r.Plans.List(r.State.Of(r.State.Layout.Plan, who))
}

// Defeat returns what has defeated a combatant, or nil.
func (r *Env) Defeat(who int) *program.Function {
	if defeat := r.State.Of(r.State.Layout.Defeat, who); defeat != 0 {
		return r.State.Layout.Defeats[defeat-1]
	}
	return nil
}

// Survivor returns the first combatant who is undefeated, or program.Nobody.
func (r *Env) Survivor() int {
	for who := range r.State.N {
		if r.Defeat(who) == nil {
			return who
		}
	}
	return program.Nobody
}

// FindOver ends the fight when at most one side is left, unless that side is all there ever was, or the host says when it ends.
func (r *Env) FindOver() {
	s, over := &r.State, true
	if s.Cells[state.HostsEnd] != 0 {
		return
	}
	if survivor := r.Survivor(); survivor != program.Nobody {
		side, rivals := s.Of(s.Layout.Side, survivor), false
		for who := range s.N {
			if s.Of(s.Layout.Side, who) != side {
				rivals, over = true, over && r.Defeat(who) != nil
			}
		}
		over = over && rivals
	}
	s.Write(state.Over, program.Truth(over && s.N > 0))
}
