package interpreter

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// An Expr is an expression without dice, compiled to be read any number of times.
// It serves the fight that compiled it and that fight's clones, and goroutines may share it.
type Expr struct {
	text    string
	checked *program.Expr
	roster  *core.Roster
	code    *compile.Code
	proc    *vm.Proc
}

func (m *match) checkExpr(text string) (*program.Expr, error) {
	return m.ruleset.core.Checked.Expr(&dsl.Source{Name: "expression", Text: text}, m.roster.IDs)
}

// Compile prepares an expression about the combatants, such as "defense(bob) > 10".
func (f *Fight) Compile(text string) (*Expr, error) {
	e, err := f.checkExpr(text)
	if err != nil {
		return nil, err
	}
	return &Expr{text, e, f.roster, f.game.Code(), f.game.Code().Expression(e)}, nil
}

// Read gives the value of a compiled expression, without allocating.
func (f *Fight) Read(e *Expr) (v Value, err error) {
	if e.roster != f.roster || e.code != f.game.Code() {
		e, err = recompile(&f.player, e, e.roster, []*program.Expr{e.checked}, func() (*Expr, error) { return f.Compile(e.text) })
		if err != nil {
			return v, err
		}
	}
	var raw int64
	if f.bound.eager == nil && f.bound.whiles == nil {
		f.bound.forgetAnswers()
		raw, err = f.game.Peek(e.proc)
	} else {
		err = f.readOnly(func() { raw = f.game.Value(e.proc) })
	}
	if err != nil {
		return v, orPanic(err)
	}
	return valueOf(f.game, e.checked.Type, raw), nil
}

// Eval compiles an expression and reads it.
func (f *Fight) Eval(text string) (Value, error) {
	e, err := f.Compile(text)
	if err != nil {
		return Value{}, err
	}
	return f.Read(e)
}

// Why is Eval with the explanation of each score that the expression reads.
func (f *Fight) Why(text string) (v Value, events []*explain.Event, err error) {
	e, err := f.checkExpr(text)
	if err != nil {
		return v, nil, err
	}
	defer f.game.Use(f.game.Code())
	mode := f.game.Code().Mode
	mode.Explain = true
	f.game.Use(f.ruleset.codeIn(mode, len(f.roster.IDs)))
	err = f.readOnly(func() {
		v = valueOf(f.game, e.Type, f.game.Value(f.game.Code().Breakdown(e)))
		events = f.game.Log.Take()
	})
	return v, events, err
}
