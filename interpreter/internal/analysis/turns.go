package analysis

import "github.com/clinch-rules/clinch/interpreter/internal/program"

// Turns say how far a program's turns stray from having one action each, so that simpler ones need less bookkeeping.
type Turns struct {
	SeveralActions bool // a turn may have more or fewer actions than one
	IdleTurns      bool // a turn may begin with no action
	EndlessTurns   bool // a maneuver may cost nothing, so a turn may never end
}

func analyzeTurns(p *program.Program) (t Turns) {
	if p.Play.Rounds {
		return t
	}
	actions := p.Play.Actions
	t.SeveralActions, t.IdleTurns = actions.Op != program.Const || actions.Value != 1 || p.Play.Tidying > 0, !isPositive(actions)
	for _, m := range p.Maneuvers {
		t.SeveralActions = t.SeveralActions || m.Free || m.Cost != nil
		t.EndlessTurns = t.EndlessTurns || m.Cost != nil && !isPositive(m.Cost)
	}
	program.Visitor{OnStmt: func(s *program.Stmt) bool {
		t.SeveralActions = t.SeveralActions || s.Kind == program.ActAgain || s.Kind == program.EndTurn
		t.IdleTurns = t.IdleTurns || s.Kind == program.EndTurn
		return true
	}}.Program(p)
	return t
}

// isPositive reports whether an int is plainly more than 0.
func isPositive(e *program.Expr) bool {
	switch {
	case e.Op == program.Cond:
		return isPositive(e.Args[1]) && isPositive(e.Args[2])
	case e.Op == program.Call && e.Function.Kind == program.Threshold:
		return isPositive(e.Function.Result)
	}
	return e.Op == program.Const && e.Value > 0
}
