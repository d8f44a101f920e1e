package game

import (
	"iter"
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

// Menu returns the fight's Menu.
func (f *Fight) Menu() *Menu {
	if f.menu == nil {
		f.menu = &Menu{f, make([][]*Move, f.State.N), make([]*schedule.Request, f.State.N)}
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
			moves = slices.AppendSeq(moves, m.fight.MovesOf(who, maneuver, func(int) bool { return true }))
		}
		m.moves[who] = moves
	}
	return m.moves[who]
}

// MovesOf gives a combatant's maneuver on each list of targets whose first is wanted. Unlike a Menu it keeps nothing,
// since everybody's moves take much memory in a crowd.
func (f *Fight) MovesOf(who int, maneuver *program.Maneuver, wanted func(target int) bool) iter.Seq[*Move] {
	const most = limits.Combatants * limits.Combatants
	if math.Pow(float64(f.State.N-1), float64(len(maneuver.Params))) > most {
		fault.Abort(dsl.Errorf(maneuver.Span, "%s has too many sets of targets to list: the limit is %d", maneuver.Name, most))
	}
	action := program.Action{Actor: combatant(who), Maneuver: maneuver, Options: make([]*program.Expr, len(maneuver.Options))}
	return func(yield func(*Move) bool) { f.aim(action, wanted, yield) }
}

// aim yields an action with every way to give it the targets that it lacks, and reports whether to go on.
func (f *Fight) aim(action program.Action, wanted func(target int) bool, yield func(*Move) bool) bool {
	if len(action.Args) == len(action.Maneuver.Params) {
		return yield(&Move{Request: f.Prepare(&action), fight: f})
	}
	for target := range f.State.N {
		if int64(target) == action.Actor.Value || len(action.Args) == 0 && !wanted(target) {
			continue
		}
		aimed := action
		aimed.Args = append(slices.Clip(action.Args), combatant(target))
		if !f.aim(aimed, wanted, yield) {
			return false
		}
	}
	return true
}

func literal(t program.Type, raw int64) *program.Expr {
	return &program.Expr{Op: program.Const, Type: t, Value: raw}
}

func combatant(who int) *program.Expr {
	return literal(program.Type{Kind: program.Combatant}, int64(who))
}
