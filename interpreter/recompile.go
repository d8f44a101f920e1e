package interpreter

import (
	"cmp"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// recompiled holds the actions and expressions that were prepared before a fight's combatants or rules changed, each with
// its counterpart for the fight as it is. So a host may keep what it has prepared, and pays only once for each change.
type recompiled struct {
	roster *core.Roster
	code   *compile.Code
	byOld  map[any]any
}

// recompile returns the counterpart of an action or an expression, whose parts name combatants by their positions in a roster.
func recompile[T any](f *Fight, old *T, roster *core.Roster, parts []*program.Expr, again func() (*T, error)) (*T, error) {
	const mostKept = 1024
	r := &f.recompiled
	if r.roster != f.roster || r.code != f.game.Code() || len(r.byOld) >= mostKept {
		*r = recompiled{f.roster, f.game.Code(), map[any]any{}}
	}
	if known, ok := r.byOld[old]; ok {
		return known.(*T), nil
	}
	// The text of one who has left might now fit somebody whose id differs only in letter case.
	var gone error
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		if e.Op == program.Const && e.Type.Kind == program.Combatant {
			_, err := f.roster.Exactly(roster.IDs[e.Value])
			gone = cmp.Or(gone, err)
		}
		return true
	}}.Exprs(parts...)
	if gone != nil {
		return nil, gone
	}
	fresh, err := again()
	if err == nil {
		r.byOld[old] = fresh
	}
	return fresh, err
}
