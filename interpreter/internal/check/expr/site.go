// Package expr checks expressions: it walks their syntax, has package names resolve what they name, and has package types
// type each operator.
//
// What it adds is a simple effect system. A Site says whether its code may roll dice, and whether it may read what changes in
// a fight. Each declaration gets a names.Summary of its effects and its size, which its callers include in theirs.
package expr

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Site is the context in which an expression or a statement is checked: the names in scope, and what is allowed there.
// Its methods that return a *Site return a modified copy.
type Site struct {
	Log     *report.Log
	Types   types.Rules
	Names   *names.Resolver
	Scope   names.Scope
	Summary *names.Summary // of the code that has been checked here

	BeforeDice bool    // in a requirement, which cannot read a step that depends on a roll
	LastDo     *LastDo // set in the statements of a rule, an effect, an outcome or a define
	noDice     string  // if dice are not allowed here, what errors call this place
}

// LastDo joins the "do" statements of one body to the outcome(…) calls that ask how the last one ended.
type LastDo struct {
	Outcome *program.Var // nil above the first "do"
	Asked   bool
}

// NewSite returns a site that sees the declarations, and allows everything.
func NewSite(r *names.Resolver) *Site {
	scope := names.Scope{Names: r, Locals: &names.Locals{}}
	return &Site{Log: r.Log, Types: types.Rules{Log: r.Log, Program: r.Program}, Names: r, Scope: scope, Summary: &names.Summary{}}
}

// Nested returns a site with a block of its own, which holds the locals.
func (s Site) Nested(locals ...*names.Local) *Site {
	s.Scope.Locals = &names.Locals{Outer: s.Scope.Locals}
	for _, l := range locals {
		s.Scope.Bind(l)
	}
	return &s
}

// WithOwnSummary returns a site with an empty summary, which the caller may include in its own.
func (s Site) WithOwnSummary() *Site {
	s.Summary = &names.Summary{}
	return &s
}

// WithoutDice returns a site that cannot roll, choose or change the fight. Errors call it place.
func (s Site) WithoutDice(place string) *Site {
	s.noDice = place
	return &s
}

// Fixed returns a site for a value that stays the same all through a fight.
func (s Site) Fixed(place string) *Site {
	s.noDice, s.Scope.Fixed = place, place
	return &s
}

// AttachedTo returns the site of a modifier, a forbid or a rule, which sees the names of what it is attached to.
func (s Site) AttachedTo(title string) *Site {
	s.Scope.AttachedTo = title
	return &s
}

// Enter counts an expression or a statement, and reports whether to check it. If so, the caller then lowers Names.Nesting.
func (s *Site) Enter(span dsl.Span) bool {
	if s.Names.Nesting > 2*limits.Nesting*limits.Nesting {
		s.Log.TooDeep(span)
	}
	if !s.Log.Spend(span, 1) {
		return false
	}
	s.Summary.Size++
	s.Names.Nesting++
	return true
}

// ChangesTheFight is what a define does that confines it, like a roll, to where it is run exactly once.
const ChangesTheFight = "changes the fight"

const whereToRoll = "roll in a maneuver, a rule or an effect, and keep the result in a state that can be read here"

// rolls records a roll, or refuses it. A refused one stays out of the summary, so that callers don't report it again.
func (s *Site) rolls(span dsl.Span, does string) {
	if s.noDice == "" {
		s.Summary.Include(names.Summary{Rolls: names.Cause{Span: span, Does: does}})
	} else {
		s.Log.Errorf(span, "%s cannot roll dice", s.noDice).WithHint(whereToRoll)
	}
}

// Reads records a read of something that changes in a fight, or refuses it and returns the error.
func (s *Site) Reads(span dsl.Span, does string) *dsl.Diagnostic {
	if s.Scope.Fixed == "" {
		s.Summary.Include(names.Summary{Reads: names.Cause{Span: span, Does: does}})
		return nil
	}
	return s.Log.Errorf(span, "%s is fixed before the fight, but %s %s", s.Scope.Fixed, report.Quote(span), does).
		WithHint("for a value that follows the fight, write a define")
}

// Calls includes the summary of a declaration that is called at span, and refuses the effects that aren't allowed here.
func (s *Site) Calls(span dsl.Span, name string, callee names.Summary) {
	if why := callee.Rolls; why.Does != "" && s.noDice != "" {
		cannot, hint := "roll dice or make a choice", whereToRoll
		if why.Does == ChangesTheFight {
			cannot, hint = "change the fight", "use it only where dice may be rolled: in a maneuver's steps, a rule or an effect"
		}
		s.Log.Errorf(span, "%s cannot %s, so it cannot use %q", s.noDice, cannot, name).
			WithHint("%s", hint).WithNote(why.Span, "%q %s here", name, why.Does)
		callee.Rolls = names.Cause{}
	}
	if why := callee.Reads; why.Does != "" && s.Scope.Fixed != "" {
		s.Reads(span, why.Does).WithNote(why.Span, "%q %s here", name, why.Does)
		callee.Reads = names.Cause{}
	}
	callee.Depth++
	s.Summary.Include(callee)
}

// CountCopies counts further copies of an expression toward the size of its declaration.
func (s *Site) CountCopies(e *program.Expr, copies int) {
	if copies < 1 {
		return
	}
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		size := 1
		if e.Op == program.Call {
			size += s.Names.Symbols[e.Function.Name].Summary.Size
		}
		s.Summary.Include(names.Summary{Size: min(size, limits.CompileWork/copies+1) * copies})
		return true
	}}.Exprs(e)
}
