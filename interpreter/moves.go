package interpreter

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Move is a maneuver on particular targets.
type Move struct {
	Action   string   `json:"action"` // ready for Fight.Do
	Maneuver string   `json:"maneuver"`
	Targets  []string `json:"targets,omitempty"`
	Free     bool     `json:"free,omitempty"`
	Cost     *int     `json:"cost,omitempty"`    // the actions that it takes, if it is legal and its maneuver has a cost
	Refusal  *Refusal `json:"refusal,omitempty"` // nil if it is legal
}

// Moves lists each maneuver of a combatant on each target, legal or not, and lastly pass. Options keep their
// defaults, unless changing one makes the move legal. In rounds, declared are the actions chosen so far.
func (f *Fight) Moves(who string, declared ...*Action) ([]Move, error) {
	return f.MovesOn(who, "", declared...)
}

// MovesOn is Moves without those that have targets but not this one. An empty target leaves nothing out.
func (f *Fight) MovesOn(who, target string, declared ...*Action) (moves []Move, err error) {
	err = f.readOnly(func() {
		actor, before := f.find(who), f.player.requestsOf(declared)
		isTarget := func(*program.Expr) bool { return true }
		if target != "" {
			wanted := int64(f.find(target))
			isTarget = func(arg *program.Expr) bool { return arg.Value == wanted }
		}
		for _, move := range f.game.Menu().Moves(actor) {
			if len(move.Args) == 0 || slices.ContainsFunc(move.Args, isTarget) {
				moves = append(moves, f.describeMove(move.Usual(before)))
			}
		}
		moves = append(moves, f.passOf(actor))
	})
	return moves, err
}

// Shortlist is Moves for a menu, and is quick in a crowd. It has only legal moves that are aimed at nobody or at an undefeated foe,
// and of each maneuver at most so many.
func (f *Fight) Shortlist(who string, most int, declared ...*Action) (moves []Move, err error) {
	err = f.readOnly(func() {
		g, actor, before := f.game, f.find(who), f.player.requestsOf(declared)
		isFoe := func(other int) bool {
			return g.Entrants[other].Side != g.Entrants[actor].Side && g.Defeat(other) == nil
		}
		for _, maneuver := range g.Rules().Program.Maneuvers {
			earlier := len(moves)
			for move := range g.MovesOf(actor, maneuver, isFoe) {
				if len(moves)-earlier >= most {
					break
				}
				if usual, refusal := move.Usual(before); refusal == nil {
					moves = append(moves, f.describeMove(usual, nil))
				}
			}
		}
		moves = append(moves, f.passOf(actor))
	})
	return moves, err
}

func (m *match) passOf(who int) Move {
	return Move{Action: m.roster.Spell(m.game.Menu().Pass(who).Action), Maneuver: "pass"}
}

func (m *match) describeMove(action *schedule.Request, refusal *runtime.Refusal) Move {
	move := Move{Maneuver: action.Maneuver.Name, Free: action.Maneuver.Free}
	for _, target := range action.Args {
		move.Targets = append(move.Targets, m.roster.IDs[target.Value])
	}
	move.Action = m.roster.Spell(action.Action)
	if refusal != nil {
		move.Refusal = refusalOf(move.Action, refusal)
	} else if action.Maneuver.Cost != nil {
		move.Cost = new(m.costOf(action))
	}
	return move
}

// ActionsLeft is how many actions a combatant has left in his open turn or, in rounds, after the actions declared so far.
func (f *Fight) ActionsLeft(who string, declared ...*Action) (left int, err error) {
	err = f.readOnly(func() {
		actor := f.find(who)
		left = f.game.Actions(actor)
		for _, request := range f.player.requestsOf(declared) {
			if f.game.InRounds() && request.Maneuver != nil && request.ActorIn(&f.game.Runtime) == actor {
				left -= f.costOf(request)
			}
		}
	})
	return max(left, 0), err
}

// costOf is how many actions a maneuver takes, or 0 if it is refused whatever is declared with it.
func (m *match) costOf(request *schedule.Request) int {
	var args []int64
	if m.game.InRounds() {
		args, _ = request.Vet(&m.game.Runtime)
	} else {
		args, _ = m.game.Consider(request)
	}
	if args == nil {
		return 0
	}
	return int(schedule.Cost(&m.game.Runtime, request.Maneuver, args))
}

// AppendLegal appends the moves that Moves would list as legal, ready for Act. In turns, once it has met them, it doesn't allocate.
func (f *Fight) AppendLegal(legal []*Action, who string) ([]*Action, error) {
	g := f.game
	err := f.readOnly(func() {
		actor, menu := f.find(who), g.Menu()
		g.Terse = true
		defer func() { g.Terse = false }()
		for _, move := range menu.Moves(actor) {
			if request, refusal := move.Usual(nil); refusal == nil {
				legal = append(legal, f.player.listed(menu, request))
			}
		}
		legal = append(legal, f.player.listed(menu, menu.Pass(actor)))
	})
	return legal, err
}
