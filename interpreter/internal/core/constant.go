package core

import (
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Constants gives a function that works out any expression whose value is the same in every fight, such as
// arithmetic on thresholds. It reports false for any other. The function is not safe for concurrent use.
func (r *Ruleset) Constants() func(*program.Expr) (int64, bool) {
	g, err := game.New(r.Rules.Code(compile.Mode{}), program.Scene{})
	varies := map[*program.Function]bool{}
	var constant func(e *program.Expr, inFunction bool) bool
	constant = func(e *program.Expr, inFunction bool) bool {
		switch {
		case e.Op == program.Local && !inFunction, e.Type.Kind == program.Combatant, e.Var != nil && e.Op != program.Local:
			return false
		case e.Op == program.Call:
			if _, known := varies[e.Function]; !known {
				varies[e.Function] = e.Function.Kind == program.Choice || e.Function.Kind == program.Score
				program.Visitor{OnExpr: func(inner *program.Expr) bool {
					varies[e.Function] = varies[e.Function] || !constant(inner, true)
					return false
				}}.Function(e.Function)
			}
			if varies[e.Function] {
				return false
			}
		}
		for _, arg := range e.Args {
			if !constant(arg, inFunction) {
				return false
			}
		}
		return true
	}
	return func(e *program.Expr) (int64, bool) {
		if e.Op == program.Const {
			return e.Value, true
		}
		if err != nil || !constant(e, false) {
			return 0, false
		}
		value, fault := g.Peek(g.Code().Expression(e))
		return value, fault == nil
	}
}
