package program

import "slices"

// A Visitor is shown expressions and statements, each before its parts, and returns whether to go on into them.
// It doesn't follow calls. Either function may be nil.
type Visitor struct {
	OnExpr func(*Expr) bool
	OnStmt func(*Stmt) bool
}

// Exprs visits expressions, any of which may be nil.
func (v Visitor) Exprs(exprs ...*Expr) {
	for _, e := range exprs {
		if e != nil && (v.OnExpr == nil || v.OnExpr(e)) {
			v.Exprs(e.Args...)
		}
	}
}

// Text visits the values in a message, which may be nil.
func (v Visitor) Text(text *Text) {
	if text != nil {
		v.Exprs(text.Values...)
	}
}

// Block visits statements.
func (v Visitor) Block(block []*Stmt) {
	for _, s := range block {
		if v.OnStmt != nil && !v.OnStmt(s) {
			continue
		}
		v.Exprs(s.Target, s.Value)
		v.Exprs(s.Args...)
		v.Text(s.Text)
		if s.Action != nil {
			v.Exprs(s.Action.Actor)
			v.Exprs(s.Action.Args...)
			v.Exprs(s.Action.Options...)
		}
		for _, setting := range s.With {
			v.Exprs(setting.Value)
		}
		if s.Lasts != nil {
			v.Exprs(s.Lasts.Value)
		}
		v.Block(s.Body)
		v.Block(s.Else)
	}
}

// Modifiers visits the conditions and amounts of modifiers.
func (v Visitor) Modifiers(modifiers []*Applied) {
	for _, m := range modifiers {
		v.Exprs(m.When, m.Amount)
	}
}

// Triggers visits the conditions and bodies of rules.
func (v Visitor) Triggers(triggers []*Trigger) {
	for _, t := range triggers {
		v.Exprs(t.When)
		v.Block(t.Body)
	}
}

// Function visits everything that a call of f may evaluate.
func (v Visitor) Function(f *Function) {
	v.Block(f.Body)
	v.Exprs(f.Result, f.Allowing, f.Range.Min, f.Range.Max)
	for _, row := range f.Rows {
		v.Exprs(row.Result)
	}
	v.Modifiers(f.Modifiers)
	v.Triggers(f.Triggers)
}

// Step visits one step of a maneuver.
func (v Visitor) Step(s *Step) {
	v.Exprs(s.Value)
	v.Modifiers(s.Modifiers)
	v.Block(s.Body)
	v.Triggers(s.Triggers)
}

// Maneuver visits every part of m.
func (v Visitor) Maneuver(m *Maneuver) {
	v.Exprs(m.Cost, m.Phase)
	for _, option := range m.Options {
		v.Exprs(option.Default, option.Range.Min, option.Range.Max)
	}
	for _, requirement := range m.Requires {
		v.Exprs(requirement.Holds)
		v.Text(requirement.Reason)
	}
	v.Triggers(m.Before)
	for _, step := range m.Steps {
		v.Step(step)
	}
}

// Tactic visits every line of t.
func (v Visitor) Tactic(t *Tactic) {
	for _, line := range t.Lines {
		v.Exprs(line.When)
		v.Exprs(line.Args...)
		v.Exprs(line.Options...)
	}
	for _, choose := range t.Chooses {
		v.Exprs(choose.When, choose.Value)
	}
}

// Play visits the rules that time and change trigger.
func (v Visitor) Play(p *Play) {
	v.Triggers(p.Triggers())
}

// Triggers lists the rules that time and change trigger.
func (p *Play) Triggers() []*Trigger {
	return slices.Concat(p.TurnStart, p.TurnEnd, p.RoundStart, p.RoundEnd, p.Change, slices.Concat(p.OnPhase...))
}

// Program visits every statement that the program can run.
func (v Visitor) Program(p *Program) {
	for _, f := range p.Functions {
		v.Function(f)
	}
	for _, m := range p.Maneuvers {
		v.Maneuver(m)
	}
	v.Play(&p.Play)
}

// Reach returns a Visitor that shows every expression to see, and follows each function that is called
// and each maneuver that is made, once.
func Reach(see func(*Expr)) Visitor { return following(see, func(*Stmt) {}) }

// Changes is Reach for the statements that change state.
func Changes(see func(*Stmt)) Visitor {
	return following(func(*Expr) {}, func(s *Stmt) {
		if s.Target != nil {
			see(s)
		}
	})
}

func following(seeExpr func(*Expr), seeStmt func(*Stmt)) Visitor {
	followed := map[any]bool{}
	var v Visitor
	v.OnExpr = func(e *Expr) bool {
		seeExpr(e)
		if e.Op == Call && !followed[e.Function] {
			followed[e.Function] = true
			v.Function(e.Function)
		}
		return true
	}
	v.OnStmt = func(s *Stmt) bool {
		seeStmt(s)
		if s.Kind == Make && !followed[s.Action.Maneuver] {
			followed[s.Action.Maneuver] = true
			v.Maneuver(s.Action.Maneuver)
		}
		return true
	}
	return v
}
