package interpreter

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Move is a maneuver on particular targets.
type Move struct {
	Action   string   `json:"action"` // ready for Fight.Do
	Maneuver string   `json:"maneuver"`
	Targets  []string `json:"targets,omitempty"`
	Free     bool     `json:"free,omitempty"`
	Refusal  *Refusal `json:"refusal,omitempty"` // nil if it is legal
}

// Moves lists each maneuver of a combatant on each target, legal or not, and lastly pass. Options keep their
// defaults, unless changing one makes the move legal. In rounds, declared are the actions chosen so far.
func (f *Fight) Moves(who string, declared ...*Action) (moves []Move, err error) {
	err = f.look(func() {
		actor := must(f.roster.Find(who))
		var before []*vm.Request
		for _, a := range declared {
			before = append(before, must(f.current(a)).request)
		}
		for _, maneuver := range f.m.Rules().Program.Maneuvers {
			for action := range core.OnEachTarget(maneuver, actor, len(f.roster.IDs)) {
				moves = append(moves, f.move(action, before))
			}
		}
		moves = append(moves, Move{Action: f.roster.Spell(core.Pass(actor)), Maneuver: "pass"})
	})
	return moves, err
}

func (f *Fight) move(action *program.Action, before []*vm.Request) Move {
	move := Move{Maneuver: action.Maneuver.Name, Free: action.Maneuver.Free}
	for _, target := range action.Args {
		move.Targets = append(move.Targets, f.roster.IDs[target.Value])
	}
	action, refusal := core.Legalize(f.m, action, slices.Clip(before))
	if move.Action = f.roster.Spell(action); refusal != nil {
		move.Refusal = refusalOf(move.Action, refusal)
	}
	return move
}
