package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A site is a place where an expression or a statement stands: what it sees, and what it may do.
// A nested site is a changed copy.
type site struct {
	*checker
	scope *scope
	facts *facts

	noDice  string // what this place is called, if it cannot roll
	noFight string // what this place is called, if it cannot read anything that changes

	beforeDice bool      // it is tested before any die, so it cannot read a step that depends on one
	owner      *local    // whose stats a bare name reads
	bond       *bond     // whose fields a bare name reads
	maneuver   *maneuver // whose parts it stands among
	host       string    // the score, maneuver or event whose names a modifier, forbid or rule borrows
	returns    *returns  // set in a define's block
}

// A bond is a relation between its own parameters.
type bond struct {
	relation *relation
	pair     [2]*local
}

// Facts are what running something involves, with everything that it calls.
type facts struct {
	rolls cause // the first roll or choice
	fight cause // the first read of something that changes
	size  int   // in source operations
	depth int   // of calls
}

// A cause says where something happens, in words that can follow "it". The zero value means that it doesn't.
type cause struct {
	span dsl.Span
	does string
}

func (c cause) found() bool { return c.does != "" }

func (f *facts) include(other facts) {
	if !f.rolls.found() {
		f.rolls = other.rolls
	}
	if !f.fight.found() {
		f.fight = other.fight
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

	standsFor *program.Expr // a test's let is written out wherever it is used
	facts     facts         // of standsFor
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

func (c *checker) newSite() *site { return &site{checker: c, scope: &scope{}, facts: &facts{}} }

// nested is a site with a scope of its own, which holds the locals.
func (s site) nested(locals ...*local) *site {
	s.scope = &scope{outer: s.scope}
	for _, l := range locals {
		s.bind(l)
	}
	return &s
}

// apart is a site whose facts start from nothing, and are the caller's to include.
func (s site) apart() *site {
	s.facts = &facts{}
	return &s
}

func (s site) withoutDice(place string) *site {
	s.noDice = place
	return &s
}

// fixed is a site whose value is the same all through a fight.
func (s site) fixed(place string) *site {
	s.noDice, s.noFight = place, place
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

// roll notes a roll or a choice, which the text at span makes itself or, if it has a name, leads to.
// One that is refused is left out of the facts, so that callers aren't blamed for it too.
func (s *site) roll(span dsl.Span, name string, why cause) {
	if s.noDice == "" {
		s.facts.include(facts{rolls: why})
		return
	}
	const hint = "roll in a maneuver, a rule or an effect, and keep the result in a state that can be read here"
	if name == "" {
		s.errorf(span, "%s cannot roll dice", s.noDice).WithHint(hint)
		return
	}
	s.errorf(span, "%s cannot roll dice or make a choice, so it cannot use %q", s.noDice, name).
		WithHint(hint).WithNote(why.span, "%q %s here", name, why.does)
}

// readFight notes a read of something that changes, made at span itself or through the name there.
func (s *site) readFight(span dsl.Span, name string, why cause) {
	if s.noFight == "" {
		s.facts.include(facts{fight: why})
		return
	}
	d := s.errorf(span, "%s is fixed before the fight, but %s %s", s.noFight, quote(span), why.does).
		WithHint("for a value that follows the fight, write a define")
	if name != "" {
		d.WithNote(why.span, "%q %s here", name, why.does)
	}
}

// invoke takes on the facts of a declaration that is called at span.
func (s *site) invoke(span dsl.Span, name string, callee facts) {
	if callee.rolls.found() {
		s.roll(span, name, callee.rolls)
	}
	if callee.fight.found() {
		s.readFight(span, name, callee.fight)
	}
	s.facts.include(facts{size: callee.size, depth: callee.depth + 1})
}
