package game

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Menu is everything that the combatants of one fight might do, legal or not. It compiles each action when it is first
// needed, and keeps it for as long as the fight uses the same code.
type Menu struct {
	fight  *Fight
	moves  [][]*Move
	passes []*schedule.Request
}

// NewMenu returns a Menu that the fight doesn't keep. In a crowd, keeping everybody's moves takes much memory.
func NewMenu(f *Fight) *Menu {
	return &Menu{f, make([][]*Move, f.State.N), make([]*schedule.Request, f.State.N)}
}

// Menu returns the fight's Menu.
func (f *Fight) Menu() *Menu {
	if f.menu == nil {
		f.menu = NewMenu(f)
	}
	return f.menu
}

// Prepare compiles an action for the fight's code.
func (f *Fight) Prepare(action *program.Action) *schedule.Request {
	return schedule.Prepare(f.Code(), action)
}

// Pass returns a combatant's action of doing nothing.
func (m *Menu) Pass(who int) *schedule.Request {
	if m.passes[who] == nil {
		m.passes[who] = m.fight.Prepare(&program.Action{Actor: combatant(who)})
	}
	return m.passes[who]
}

// Moves lists each of a combatant's maneuvers on each list of targets.
func (m *Menu) Moves(who int) []*Move {
	if m.moves[who] == nil {
		var moves []*Move
		for _, maneuver := range m.fight.Rules().Program.Maneuvers {
			const most = limits.Combatants * limits.Combatants
			if math.Pow(float64(len(m.moves)-1), float64(len(maneuver.Params))) > most {
				fault.Abort(dsl.Errorf(maneuver.Span, "%s has too many sets of targets to list: the limit is %d", maneuver.Name, most))
			}
			options := make([]*program.Expr, len(maneuver.Options))
			moves = m.appendMoves(moves, program.Action{Actor: combatant(who), Maneuver: maneuver, Options: options})
		}
		m.moves[who] = moves
	}
	return m.moves[who]
}

// appendMoves adds an action with every way to give it the targets that it lacks.
func (m *Menu) appendMoves(moves []*Move, action program.Action) []*Move {
	if len(action.Args) == len(action.Maneuver.Params) {
		return append(moves, &Move{Request: m.fight.Prepare(&action), fight: m.fight})
	}
	for target := range m.moves {
		if int64(target) != action.Actor.Value {
			aimed := action
			aimed.Args = append(slices.Clip(action.Args), combatant(target))
			moves = m.appendMoves(moves, aimed)
		}
	}
	return moves
}

func literal(t program.Type, raw int64) *program.Expr {
	return &program.Expr{Op: program.Const, Type: t, Value: raw}
}

func combatant(who int) *program.Expr {
	return literal(program.Type{Kind: program.Combatant}, int64(who))
}
