// Package check resolves names and types, and turns linked declarations into a typed program.
//
// A run (declare.go) has four passes. It enters every declaration in the symbol table, flattens families into their members
// (family.go), attaches modifiers, forbids and rules to what they name (attach.go), and then checks each body. One run reports
// every error.
//
// A family's part, a modifier, a forbid or a rule is checked again in each place where it applies, in the scope of that place,
// much as a template is instantiated. The program therefore has no inheritance, and each name in it is resolved.
//
// This package checks the declarations. The other jobs are in the packages under it, each of which imports only earlier ones:
//
//   - report: the errors, the budget of work, and shared phrases
//   - types: the typing rules of the operators
//   - names: the symbol table and scopes, and why a name didn't resolve
//   - expr: expressions, and which effects are allowed where
//   - stmt: statements, actions, tactics and tests
//   - lint: warnings about the finished program
//
// Text from outside the rules (a question, an action, a combatant's own tactic) is a fragment, checked against the finished
// symbol table. Tools get scopes, inherited parts and references from Checked (tools.go), and never work them out again.
package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/lint"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/stmt"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// Checked is a ruleset with the names that its tests and fragments may use.
// It is safe for concurrent use.
type Checked struct {
	// Program is nil if the ruleset has a mistake, and then only the methods for tools may be called: References, Parts, Scope and Types.
	Program *program.Program

	linked    *link.Ruleset
	table     *names.Table
	usage     *names.Usage // nil unless it was asked for
	abandoned bool         // at a limit, so the table is incomplete
	recent    recentActions
}

// Check checks every declaration. Tests are left to Tests. The Checked is never nil.
func Check(linked *link.Ruleset) (*Checked, dsl.Diagnostics) { return checkRules(linked, nil) }

// WithTests is Check for an author, who also wants the mistakes in the ruleset's own tests. The Warnings then need no second run.
func WithTests(linked *link.Ruleset) (k *Checked, problems, inTests dsl.Diagnostics) {
	return checkAll(linked, names.NewUsage(false))
}

func checkAll(linked *link.Ruleset, usage *names.Usage) (k *Checked, problems, inTests dsl.Diagnostics) {
	if k, problems = checkRules(linked, usage); !k.abandoned {
		_, inTests = k.tests(linked.Tests, usage)
	}
	return k, problems, inTests
}

func checkRules(linked *link.Ruleset, usage *names.Usage) (*Checked, dsl.Diagnostics) {
	r := run(linked, usage)
	k := &Checked{linked: linked, table: r.Table, usage: usage, abandoned: r.Log.Abandoned}
	if !r.Log.Failed {
		k.Program = r.Program
	}
	return k, r.Log.Diagnostics
}

// Warnings point out what can have no effect.
func (k *Checked) Warnings() dsl.Diagnostics {
	if k.Program == nil {
		return nil
	}
	if k.usage == nil {
		k, _, _ = WithTests(k.linked)
	}
	return lint.Warnings(k.table, k.usage, k.linked.Changes)
}

// Tests checks each test on its own, and gives those that have no mistake.
func (k *Checked) Tests(tests []*dsl.Test) ([]*program.Test, dsl.Diagnostics) {
	return k.tests(tests, nil)
}

func (k *Checked) tests(tests []*dsl.Test, usage *names.Usage) (sound []*program.Test, problems dsl.Diagnostics) {
	log := &report.Log{HintWork: k.table.HintWork()}
	for _, parsed := range tests {
		log = log.Next() // the tests share one budget of work
		checked := stmt.Test(&names.Resolver{Table: k.table, Log: log, Usage: usage, InTest: true}, parsed)
		if !log.Failed {
			sound = append(sound, checked)
		}
		problems = append(problems, log.Final(parsed.Name.Span)...)
	}
	return sound, problems
}

// Expr checks an expression that cannot roll, about the combatants with these ids.
// Here and in Action and Tactic, a name that isn't found as it is spelled is matched by dsl.Fold.
func (k *Checked) Expr(source *dsl.Source, ids []string) (*program.Expr, error) {
	parsed, problems := dsl.ParseExpr(source)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return fragment(k, ids, "question", parsed.Where(), func(s *expr.Site) *program.Expr { return s.WithoutDice("a question").Any(parsed) })
}

// Goal is Expr for a number or a condition that may speak of "actor", as a tactic does.
func (k *Checked) Goal(source *dsl.Source, ids []string) (goal *program.Expr, actor *program.Var, err error) {
	parsed, problems := dsl.ParseExpr(source)
	if err := problems.Err(); err != nil {
		return nil, nil, err
	}
	goal, err = fragment(k, ids, "goal", parsed.Where(), func(s *expr.Site) *program.Expr {
		e := s.Nested(k.table.TacticActor).WithoutDice("a goal").Any(parsed)
		if e.Type == types.Bool {
			return e
		}
		return s.Types.AsNumber(e)
	})
	return goal, k.table.TacticActor.Var, err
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
	action, err = fragment(k, ids, "action", parsed.Span, func(s *expr.Site) *program.Action { return stmt.Action(s, parsed) })
	if err != nil {
		return nil, nil, err
	}
	rolling = stmt.Totals(parsed)
	k.recent.add(source, checkedAction{slices.Clone(ids), action, rolling})
	return action, rolling, nil
}

// Tactic checks lines from dsl.ParseTacticLine, which may name the combatants with these ids. The tactic has no name.
func (k *Checked) Tactic(lines []dsl.Line, ids []string) (*program.Tactic, error) {
	tactic := &program.Tactic{}
	if len(lines) > 0 {
		tactic.Span = lines[0].Where()
	}
	return fragment(k, ids, "tactic", tactic.Span, func(s *expr.Site) *program.Tactic {
		stmt.Tactic(s, tactic, lines)
		return tactic
	})
}

// fragment runs check on text from outside the rules, such as a typed action, with the combatants' ids in scope.
func fragment[T any](k *Checked, ids []string, kind string, span dsl.Span, check func(*expr.Site) *T) (*T, error) {
	log := &report.Log{HintWork: k.table.HintWork()}
	s := expr.NewSite(&names.Resolver{Table: k.table, Log: log, AnyCase: true, IDs: ids, Positions: program.PositionsOf(ids)})
	result := check(s)
	s.Names.LimitSize(&dsl.Head{Span: span, Keyword: "this", Name: dsl.Name{Text: kind}}, *s.Summary)
	if err := log.Final(span).Err(); err != nil {
		return nil, err
	}
	return result, nil
}
