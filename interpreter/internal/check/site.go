package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A site is the context in which an expression or a statement is checked: the names in scope, and what is allowed there.
// Its methods that return a *site return a modified copy.
type site struct {
	*checker
	scope   *scope
	summary *summary

	noDice  string // if dice are not allowed here, what errors call this place
	noState string // likewise, if nothing that changes in a fight may be read

	beforeDice bool      // in a requirement, which cannot read a step that depends on a roll
	owner      *local    // in a stat's default or range: the combatant whose stats are in scope
	relation   *relation // in a "while": the relation whose fields are in scope
	maneuver   *maneuver // the enclosing maneuver
	attachedTo string    // in a modifier, forbid or rule: its score, maneuver or event, as errors call it
	returns    *returns  // set in a define's block
	rule       *rule     // the enclosing rule
	making     *making   // set in the statements of a rule, an effect, an outcome or a define
}

// A summary is the effects and the size of some code, including all that it calls.
type summary struct {
	rolls cause // the first roll or choice, or in a define the first change to the fight
	reads cause // the first read of something that changes
	size  int   // in source operations
	depth int   // of calls
}

// A cause is the place of an effect, with a phrase for errors such as "rolls dice". The zero value means no such effect.
type cause struct {
	span dsl.Span
	does string
}

func (c cause) found() bool { return c.does != "" }

func (f *summary) include(other summary) {
	if !f.rolls.found() {
		f.rolls = other.rolls
	}
	if !f.reads.found() {
		f.reads = other.reads
	}
	f.size = min(f.size+other.size, limits.CompileWork+1)
	f.depth = max(f.depth, other.depth)
}

// A scope holds the names that one block or declaration brings in.
type scope struct {
	outer  *scope
	locals map[string]*local
}

// A local is a parameter, a let, an option, a maneuver's score or a loop's combatant.
type local struct {
	head     *dsl.Head
	variable *program.Var
	rolls    cause // for a maneuver's step: the roll or choice that its value depends on

	expansion *program.Expr // a test's let is written out wherever it is used
	summary   summary       // of standsFor
}

func newLocal(keyword string, name dsl.Name, t program.Type) *local {
	head := &dsl.Head{Span: name.Span, Keyword: keyword, Name: name}
	return &local{head: head, variable: &program.Var{Name: name.Text, Type: t}}
}

// builtIn is a name such as actor, which no file declares.
func builtIn(name string, t program.Type) *local {
	return newLocal("built-in name", dsl.Name{Text: name}, t)
}

func (l *local) at(span dsl.Span) *program.Expr {
	return &program.Expr{Op: program.Local, Type: l.variable.Type, Span: span, Var: l.variable}
}

func (s *scope) find(name string) *local {
	for ; s != nil; s = s.outer {
		if l := s.locals[name]; l != nil {
			return l
		}
	}
	return nil
}

func (c *checker) newSite() *site { return &site{checker: c, scope: &scope{}, summary: &summary{}} }

// nested is a site with a scope of its own, which holds the locals.
func (s site) nested(locals ...*local) *site {
	s.scope = &scope{outer: s.scope}
	for _, l := range locals {
		s.bind(l)
	}
	return &s
}

// withOwnSummary returns a site with an empty summary, which the caller may include in its own.
func (s site) withOwnSummary() *site {
	s.summary = &summary{}
	return &s
}

func (s site) withoutDice(place string) *site {
	s.noDice = place
	return &s
}

// fixed returns a site for a value that stays the same all through a fight.
func (s site) fixed(place string) *site {
	s.noDice, s.noState = place, place
	return &s
}

func (s *site) bind(l *local) {
	name := l.head.Name
	if first := s.scope.locals[name.Text]; first != nil {
		s.clash(name, first.head)
		return
	}
	if s.scope.locals == nil {
		s.scope.locals = map[string]*local{}
	}
	s.scope.locals[name.Text] = l
}

func (c *checker) clash(name dsl.Name, first *dsl.Head) {
	d := c.errorf(name.Span, "there is already %s called %q here", dsl.Article(first.Keyword), name.Text).
		WithHint("give this one another name")
	if first.Name.Source != nil {
		d.WithNote(first.Name.Span, "the first %q", name.Text)
	}
}

// roll records a roll or a choice at span, or refuses it. name is the callee that makes it, or "" if the text at span does.
// A refused one stays out of the summary, so that callers don't report it again.
func (s *site) roll(span dsl.Span, name string, why cause) {
	if s.noDice == "" {
		s.summary.include(summary{rolls: why})
		return
	}
	const hint = "roll in a maneuver, a rule or an effect, and keep the result in a state that can be read here"
	if why.does == changesTheFight {
		s.errorf(span, "%s cannot change the fight, so it cannot use %q", s.noDice, name).
			WithHint("use it only where dice may be rolled: in a maneuver's steps, a rule or an effect").
			WithNote(why.span, "%q %s here", name, why.does)
		return
	}
	if name == "" {
		s.errorf(span, "%s cannot roll dice", s.noDice).WithHint(hint)
		return
	}
	s.errorf(span, "%s cannot roll dice or make a choice, so it cannot use %q", s.noDice, name).
		WithHint(hint).WithNote(why.span, "%q %s here", name, why.does)
}

// readState is roll for a read of something that changes in a fight.
func (s *site) readState(span dsl.Span, name string, why cause) {
	if s.noState == "" {
		s.summary.include(summary{reads: why})
		return
	}
	d := s.errorf(span, "%s is fixed before the fight, but %s %s", s.noState, quote(span), why.does).
		WithHint("for a value that follows the fight, write a define")
	if name != "" {
		d.WithNote(why.span, "%q %s here", name, why.does)
	}
}

// includeCallee adds the summary of a declaration that is called at span, and refuses the effects that aren't allowed here.
func (s *site) includeCallee(span dsl.Span, name string, callee summary) {
	if callee.rolls.found() {
		s.roll(span, name, callee.rolls)
	}
	if callee.reads.found() {
		s.readState(span, name, callee.reads)
	}
	s.summary.include(summary{size: callee.size, depth: callee.depth + 1})
}
