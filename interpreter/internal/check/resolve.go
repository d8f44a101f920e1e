package check

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A symbol is a declaration in the symbol table. It is checked when it is first needed, so declarations may stand in any order.
type symbol struct {
	head     *dsl.Head
	build    func(*site) // nil when nothing is left to check
	building bool
	summary  summary

	// One of these is set, or none for a declaration that has no value.
	function *function
	field    *program.Field
	relation *relation
	maneuver *maneuver
	event    *program.Event
	tactic   *program.Tactic
	modifier *dsl.Modifier
	stacking *dsl.Stacking
}

// A checker is one run over a ruleset, a test or a fragment.
type checker struct {
	*ruleset
	diagnostics dsl.Diagnostics
	reported    map[dsl.Span]bool
	failed      bool // also set by a use of something whose error an earlier stage reported
	abandoned   bool // a limit was passed, and nothing more is checked

	stack     []*dsl.Head // the declarations being checked, each needed by the one before
	made      []*dsl.Head // the maneuvers that a "do" is waiting for
	nesting   int         // the depth of expressions and statements, summed over the stack
	work      int
	suggested int // candidates compared for suggestions

	combatants program.Positions
	ids        []string
	anyCase    bool   // names match by dsl.Fold, as in a fragment
	test       *test  // set while a test is checked
	usage      *usage // set when references or warnings are wanted
}

// errorf reports an error, unless that span has one already: a family's part or a modifier is checked many times.
func (c *checker) errorf(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	d := dsl.Errorf(span, format, args...)
	if c.reported == nil {
		c.reported = map[dsl.Span]bool{}
	}
	if !c.reported[span] {
		c.reported[span] = true
		c.diagnose(d)
	} else {
		c.spend(span, len(c.ordered)/8) // working out a hint may have gone through every name
	}
	return d
}

func (c *checker) diagnose(d *dsl.Diagnostic) {
	c.failed = true
	if !c.abandoned {
		c.diagnostics = append(c.diagnostics, d)
		c.abandoned = len(c.diagnostics) > limits.Diagnostics
	}
}

// abandon reports a limit, past which nothing more is checked.
func (c *checker) abandon(d *dsl.Diagnostic) {
	c.diagnose(d)
	c.abandoned = true
}

// spend counts work, and reports whether checking may go on.
func (c *checker) spend(span dsl.Span, work int) bool {
	if c.work += work; c.work > limits.CheckWork && !c.abandoned {
		c.abandon(dsl.Errorf(span, "these rules are too large: the limit is %d operations", limits.CheckWork).
			WithHint("a family, modifier, forbid or rule counts once for each place where it applies: move long calculations into defines"))
	}
	return !c.abandoned
}

// descend enters an expression or a statement. If it returns true, the caller lowers nesting when it is done.
func (s *site) descend(span dsl.Span) bool {
	if s.nesting > 2*limits.Nesting*limits.Nesting {
		s.tooDeep(span)
	}
	if !s.spend(span, 1) {
		return false
	}
	s.summary.size++
	s.nesting++
	return true
}

func (c *checker) tooDeep(span dsl.Span) {
	c.abandon(dsl.Errorf(span, "the nesting here is too deep: the limit is %d declarations that each use the next", limits.Nesting).
		WithHint("shorten the chain"))
}

// resolve checks sym, if that is still to be done, for a use at span. It returns false on a cycle or past a limit.
func (c *checker) resolve(sym *symbol, span dsl.Span) bool {
	switch {
	case c.abandoned:
		return false
	case sym.build == nil:
		return true
	case sym.building:
		c.cycle(sym.head, span)
		return false
	case len(c.stack) > 3*limits.Nesting: // one level may be a score, its modifier and a stat
		c.tooDeep(c.stack[0].Name.Span)
		return false
	}
	sym.building = true
	s := c.newSite()
	c.within(sym.head, func() { sym.build(s) })
	sym.build, sym.summary = nil, c.limitSize(sym.head, *s.summary)
	return true
}

func (c *checker) within(head *dsl.Head, check func()) {
	c.stack = append(c.stack, head)
	check()
	c.stack = c.stack[:len(c.stack)-1]
}

// limitSize refuses a declaration that would be too large or too deep with its calls inlined.
func (c *checker) limitSize(head *dsl.Head, f summary) summary {
	at := head.Name.Span
	if at.Source == nil {
		at = head.Span
	}
	if f.depth > limits.Nesting {
		c.tooDeep(at)
	}
	if f.size > limits.CompileWork {
		c.abandon(dsl.Errorf(at, "%s is too large with all its calls written out: the limit is %d operations", title(head), limits.CompileWork).
			WithHint("where the same call is made twice, make it once and name the result with let"))
	}
	return f
}

// mostNotes is how many other places one error cites.
const mostNotes = 10

func (c *checker) cycle(head *dsl.Head, span dsl.Span) {
	links := c.stack[slices.Index(c.stack, head):]
	names := make([]string, 0, len(links)+1)
	for _, link := range links {
		names = append(names, title(link))
	}
	hint := `the language has no recursion, so that every step ends: write "exploding" to roll again, a table for a series of values, ` +
		`or, in a "replace", "previous" for what is replaced`
	switch {
	case slices.ContainsFunc(links, func(h *dsl.Head) bool { return slices.Contains(c.made, h) }):
		hint = `a circle is allowed only through a "do" that stands in a rule, which then cannot set itself off: move the "do" into one`
	case slices.ContainsFunc(links, func(h *dsl.Head) bool { return h.Keyword == "rule" }):
		hint = "a rule cannot set off its own event: change the state directly, or use another effect"
	case head.Keyword == "maneuver":
		hint = "write the option's type, so that it is known without its default"
	case head.Keyword == "tactic":
		hint = `take one "follow" out, or move the shared lines into a tactic that the others follow`
	case head.Keyword == "family" || head.Keyword == "stat" || head.Keyword == "state":
		hint = "nothing may lead back to itself: take one of these uses out"
	}
	d := c.errorf(span, "%s leads back to itself: %s", title(head), strings.Join(append(names, names[0]), " -> ")).WithHint("%s", hint)
	for _, link := range links[:min(len(links)-1, mostNotes)] {
		d.WithNote(link.Name.Span, "%s is part of the cycle", title(link))
	}
}
