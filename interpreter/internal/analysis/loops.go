package analysis

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Loop says which laps of a loop over everyone can matter, so that a crowd costs in proportion to its relations.
type Loop struct {
	// Guard is a condition that doesn't read the loop's variable, and without which no lap matters. It may be nil.
	Guard *program.Expr
	// Link, if set, is a relation with the loop's variable, without which a lap doesn't matter.
	Link *Link
}

// A Link is a relation that has Who on one side, and a loop's variable on the other.
type Link struct {
	Relation *program.Relation
	Side     int
	Who      *program.Expr
}

// LinkOf returns the Link whose relation, or one of whose fields, e reads, or nil.
func (f *Facts) LinkOf(e *program.Expr, v *program.Var) *Link {
	if plane := f.layout.PlaneOf(e); plane != nil && plane.Relation != nil {
		for side, who := range e.Args {
			if isSimple(who) && who.Var != v && e.Args[1-side].Op == program.Local && e.Args[1-side].Var == v {
				return &Link{plane.Relation, side, who}
			}
		}
	}
	return nil
}

// Narrow finds the laps over v in which some expressions, evaluated in order, can all be true or not 0, or with want false,
// can all be false. Leaving out the other laps changes nothing: no fault, no roll and no line of an account.
func (f *Facts) Narrow(v *program.Var, want bool, exprs ...*program.Expr) Loop {
	return (&narrowing{Facts: f, v: v, exact: true}).all(want, exprs...)
}

// NarrowLine is Narrow for the foes on whom a line of a tactic may be taken. A foe on whom the maneuver is not legal
// may be left out, though the line's condition would have come to a fault for him.
func (f *Facts) NarrowLine(tactic *program.Tactic, line *program.Line) Loop {
	exprs := []*program.Expr{line.When}
	if m := line.Maneuver; m != nil && !f.conditionsRemember {
		args := map[*program.Var]*program.Expr{m.Actor: {Op: program.Local, Type: m.Actor.Type, Var: tactic.Actor}}
		for i, param := range m.Params {
			args[param] = line.Args[i]
		}
		for i, option := range m.Options {
			args[option.Var] = cmp.Or(line.Options[i], unknown)
		}
		for _, step := range m.Steps {
			args[step.Var] = unknown
		}
		for _, requirement := range m.Requires {
			exprs = append(exprs, substitute(requirement.Holds, args))
		}
	}
	return (&narrowing{Facts: f, v: line.Foe, exact: f.conditionsRemember}).all(true, exprs...)
}

// unknown is a placeholder for a value that cannot be computed before a loop. It is not inert, so no guard includes it.
var unknown = &program.Expr{Op: program.Declared}

// mostExpansions bounds the calls that are inlined while one loop is analyzed.
const mostExpansions = 64

type narrowing struct {
	*Facts
	v          *program.Var
	exact      bool // only inert expressions may be skipped
	expansions int
}

func (n *narrowing) all(want bool, exprs ...*program.Expr) (loop Loop) {
	for _, e := range exprs {
		if e == nil {
			continue
		}
		part := n.need(e, want)
		loop = Loop{join(program.And, cmp.Or(loop.Guard, part.Guard), part.Guard), cmp.Or(loop.Link, part.Link)}
		if n.exact && n.Survey.Exprs(e).Active {
			break
		}
	}
	return loop
}

// need finds necessary conditions for e to have the wanted truth value.
func (n *narrowing) need(e *program.Expr, want bool) Loop {
	if link := n.LinkOf(e, n.v); link != nil && want {
		related := &program.Expr{Op: program.Related, Type: always.Type, Relation: link.Relation, Args: e.Args}
		return Loop{&program.Expr{Op: program.Any, Type: always.Type, Var: n.v, Args: []*program.Expr{always, related}}, link}
	}
	switch {
	case e.Op == program.Const:
	case e.Type.Kind == program.Bool && !Reads(n.v, e) && !n.Survey.Exprs(e).Active:
		if !want {
			e = &program.Expr{Op: program.Not, Type: e.Type, Args: []*program.Expr{e}}
		}
		return Loop{Guard: e}
	case e.Op == program.Not:
		return n.need(e.Args[0], !want)
	case e.Op == program.And && want, e.Op == program.Or && !want:
		return n.all(want, e.Args...)
	case e.Op == program.And, e.Op == program.Or:
		if x, y := n.need(e.Args[0], want).Guard, n.need(e.Args[1], want).Guard; x != nil && y != nil {
			return Loop{Guard: join(program.Or, x, y)}
		}
	case want && (e.Op == program.ToFraction || e.Op == program.Equal && e.Args[1].Op == program.Const && e.Args[1].Value > 0):
		return n.need(e.Args[0], true)
	case n.expands(e):
		return n.need(expand(e), want)
	}
	return Loop{}
}

var always = &program.Expr{Op: program.Const, Type: program.Type{Kind: program.Bool}, Value: 1}

// join is x and y, or x or y. It is just x if y is nil or the same.
func join(op program.Op, x, y *program.Expr) *program.Expr {
	if y == nil || x == y {
		return x
	}
	return &program.Expr{Op: op, Type: always.Type, Args: []*program.Expr{x, y}}
}

// Conjuncts splits a condition, which may be nil, at each "and", even within the defines that it calls with v.
func Conjuncts(e *program.Expr, v *program.Var) []*program.Expr { return (&narrowing{v: v}).split(e) }

func (n *narrowing) split(e *program.Expr) []*program.Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == program.And:
		return append(n.split(e.Args[0]), n.split(e.Args[1])...)
	case Reads(n.v, e) && n.expands(e) && e.Function.Result.Op == program.And:
		return n.split(expand(e))
	}
	return []*program.Expr{e}
}

// Hoist rewrites the conditions of a loop over v, with a new variable in place of each call that doesn't read v, and tells moved of each.
// It looks for them within the formulas that are called with v too.
func (f *Facts) Hoist(v *program.Var, conditions []*program.Expr, moved func(result *program.Var, call *program.Expr)) []*program.Expr {
	n := &narrowing{Facts: f, v: v}
	var hoist func(e *program.Expr) *program.Expr
	hoist = func(e *program.Expr) *program.Expr {
		switch {
		case e.Var != nil, e.Op == program.Call && e.Function.Kind == program.Threshold: // an aggregate has a variable of its own
			return e
		case e.Op == program.Call && !Reads(v, e):
			result := &program.Var{Name: e.Function.Name, Type: e.Type}
			moved(result, e)
			return &program.Expr{Op: program.Local, Type: e.Type, Span: e.Span, Var: result}
		case e.Type.Kind != program.Fraction && n.expands(e): // a fraction that isn't returned isn't packed, so would overflow later
			return hoist(expand(e))
		}
		return withArgs(e, hoist)
	}
	return withArgs(&program.Expr{Args: conditions}, hoist).Args
}

func (n *narrowing) expands(e *program.Expr) bool {
	if e.Op != program.Call || !isFormula(e.Function) || slices.ContainsFunc(e.Args, func(arg *program.Expr) bool { return !isSimple(arg) }) {
		return false
	}
	n.expansions++
	return n.expansions <= mostExpansions
}

func isSimple(e *program.Expr) bool { return e.Op == program.Local || e.Op == program.Const }

// isFormula reports whether a call of f does nothing but evaluate its Result.
func isFormula(f *program.Function) bool {
	return (f.Kind == program.Define || f.Kind == program.Threshold || f.Kind == program.Defeat) && f.Body == nil && !f.Once
}

// expand replaces a call of a formula with the formula.
func expand(call *program.Expr) *program.Expr {
	args := map[*program.Var]*program.Expr{}
	for i, param := range call.Function.Params {
		args[param] = call.Args[i]
	}
	return substitute(call.Function.Result, args)
}

func substitute(e *program.Expr, args map[*program.Var]*program.Expr) *program.Expr {
	if e.Op == program.Local {
		return cmp.Or(args[e.Var], e)
	}
	return withArgs(e, func(arg *program.Expr) *program.Expr { return substitute(arg, args) })
}

// withArgs copies e, with each of its arguments rewritten.
func withArgs(e *program.Expr, rewrite func(*program.Expr) *program.Expr) *program.Expr {
	changed := *e
	changed.Args = slices.Clone(e.Args)
	for i, arg := range e.Args {
		if arg != nil {
			changed.Args[i] = rewrite(arg)
		}
	}
	return &changed
}

// Reads reports whether any of some expressions reads a variable.
func Reads(v *program.Var, exprs ...*program.Expr) (found bool) {
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		found = found || e.Op == program.Local && e.Var == v
		return !found
	}}.Exprs(exprs...)
	return found
}

// isInert reports whether an operation, apart from its arguments, has no effect: it cannot fail, roll or add to an account.
func isInert(e *program.Expr) bool {
	switch e.Op {
	case program.Const, program.Local, program.Related, program.Allied, program.Not, program.And, program.Or, program.In, program.Cond:
		return true
	case program.Any, program.All:
		return e.OverPool() == nil
	case program.Read: // a member that comes from an absent relation is a fault
		return !slices.ContainsFunc(e.Args, func(arg *program.Expr) bool { return arg.Type.Kind == program.Member && arg.Op != program.Const })
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual:
		return e.Args[0].Type.Kind != program.Fraction
	case program.Call:
		return isFormula(e.Function)
	default:
		return false
	}
}
