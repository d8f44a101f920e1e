// Package check resolves names and types, and turns linked declarations into a typed program.
//
// A run (declare.go) has four passes. It enters every declaration in the symbol table, flattens families into their members
// (family.go), attaches modifiers, forbids and rules to what they name (attach.go), and then checks each body. A body is checked
// on demand, when something first needs its type (resolve.go). So declarations may stand in any order, and one that is needed
// while it is being checked is a cycle, which is how recursion is refused.
//
// A family's part, a modifier, a forbid or a rule is checked again in each place where it applies, in the scope of that place,
// much as a template is instantiated. The program therefore has no inheritance, and each name in it is resolved.
//
// Bodies are checked at a site (site.go), which holds the scope and says which effects are allowed: rolling dice, and reading
// what changes in a fight. Each declaration gets a summary of its effects and its size, which its callers include in theirs.
//
// One run reports every error. An expression with an error gets the unknown type, which fits anywhere, so that errors don't cascade.
// All work is counted against a limit, so that no input takes long.
//
// Text from outside the rules (a question, an action, a combatant's own tactic) is a fragment, checked against the finished
// symbol table. Tools get scopes, inherited parts and references from Checked, and never work them out again.
package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// Checked is a ruleset with the names that its tests and fragments may use.
// It is safe for concurrent use.
type Checked struct {
	// Program is nil if the ruleset has a mistake, and then only the methods for tools may be called: References, Parts, Scope and Types.
	Program *program.Program

	linked *link.Ruleset
	names  *ruleset
	usage  *usage // nil unless it was asked for

	recent recentActions
}

// Check checks every declaration. Tests are left to Tests. The Checked is never nil.
func Check(linked *link.Ruleset) (*Checked, dsl.Diagnostics) {
	return checkAll(linked, nil)
}

// CheckForWarnings is Check for a caller that will ask for the Warnings, which then need no second run.
func CheckForWarnings(linked *link.Ruleset) (*Checked, dsl.Diagnostics) {
	return checkAll(linked, newUsage())
}

func checkAll(linked *link.Ruleset, recorded *usage) (*Checked, dsl.Diagnostics) {
	c := run(linked, recorded)
	c.limitSheet()
	if recorded != nil {
		c.recordTests(linked.Tests)
	}
	checked := &Checked{linked: linked, names: c.ruleset, usage: recorded}
	if !c.failed {
		checked.Program = c.program
	}
	return checked, c.diagnostics
}

// Expr checks an expression that cannot roll, about the combatants with these ids.
// Here and in Action and Tactic, a name that isn't found as it is spelled is matched by dsl.Fold.
func (k *Checked) Expr(source *dsl.Source, ids []string) (*program.Expr, error) {
	parsed, problems := dsl.ParseExpr(source)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return fragment(k, ids, "question", parsed.Where(), func(s *site) *program.Expr {
		return s.withoutDice("a question").expr(parsed, unknown)
	})
}

// Goal is Expr for a number or a condition that may speak of "actor", as a tactic does.
func (k *Checked) Goal(source *dsl.Source, ids []string) (goal *program.Expr, actor *program.Var, err error) {
	parsed, problems := dsl.ParseExpr(source)
	if err := problems.Err(); err != nil {
		return nil, nil, err
	}
	goal, err = fragment(k, ids, "goal", parsed.Where(), func(s *site) *program.Expr {
		e := s.nested(s.tacticActor).withoutDice("a goal").expr(parsed, unknown)
		if e.Type == boolType {
			return e
		}
		return s.asNumber(e)
	})
	return goal, k.names.tacticActor.variable, err
}

// Action checks an action such as "ada pass", and gives the totals after "rolling", or nil if there are none.
// Neither result may be changed.
func (k *Checked) Action(source *dsl.Source, ids []string) (action *program.Action, rolling []value.Rolled, err error) {
	if known, found := k.recent.find(source, ids); found {
		return known.action, known.rolling, nil
	}
	parsed, problems := dsl.ParseAction(source)
	if err := problems.Err(); err != nil {
		return nil, nil, err
	}
	action, err = fragment(k, ids, "action", parsed.Span, func(s *site) *program.Action {
		rolling = s.totals(parsed)
		return s.action(parsed)
	})
	if err != nil {
		return nil, nil, err
	}
	k.recent.add(source, checkedAction{slices.Clone(ids), action, rolling})
	return action, rolling, nil
}

// Tactic checks lines from dsl.ParseTacticLine, which may name the combatants with these ids. The tactic has no name.
func (k *Checked) Tactic(lines []dsl.Line, ids []string) (*program.Tactic, error) {
	tactic := &program.Tactic{}
	if len(lines) > 0 {
		tactic.Span = lines[0].Where()
	}
	return fragment(k, ids, "tactic", tactic.Span, func(s *site) *program.Tactic {
		s.tactic(tactic, lines)
		return tactic
	})
}

// fragment runs check on text from outside the rules, such as a typed action, with the combatants' ids in scope.
func fragment[T any](k *Checked, ids []string, kind string, span dsl.Span, check func(*site) *T) (*T, error) {
	c := &checker{ruleset: k.names, anyCase: true}
	c.ids, c.combatants = ids, program.PositionsOf(ids)
	s := c.newSite()
	result := check(s)
	c.limitSize(&dsl.Head{Span: span, Keyword: "this", Name: dsl.Name{Text: kind}}, *s.summary)
	if err := c.finalDiagnostics(span).Err(); err != nil {
		return nil, err
	}
	return result, nil
}

// Tests checks each test on its own, and gives those that have no mistake.
func (k *Checked) Tests(tests []*dsl.Test) ([]*program.Test, dsl.Diagnostics) {
	return (&checker{ruleset: k.names}).checkTests(tests)
}

// checkTests checks each test with a fresh checker. They share one budget of work.
func (c *checker) checkTests(tests []*dsl.Test) (sound []*program.Test, problems dsl.Diagnostics) {
	for _, parsed := range tests {
		c = &checker{ruleset: c.ruleset, usage: c.usage, work: c.work, suggested: c.suggested}
		checked := c.checkTest(parsed)
		if !c.failed {
			sound = append(sound, checked)
		}
		problems = append(problems, c.finalDiagnostics(parsed.Name.Span)...)
	}
	return sound, problems
}

// finalDiagnostics returns the diagnostics, and adds one if checking failed only because of an error reported elsewhere.
func (c *checker) finalDiagnostics(span dsl.Span) dsl.Diagnostics {
	if c.failed && len(c.diagnostics) == 0 {
		c.errorf(span, "this uses something that has a mistake").WithHint("mend the rules first")
	}
	return c.diagnostics
}
