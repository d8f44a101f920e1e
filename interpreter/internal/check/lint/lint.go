// Package lint finds what can have no effect in a ruleset that has no errors: what nothing uses or sets, a condition that is
// never true, and an outcome that the ones above it leave no room for (reachable.go).
//
// It is a pass over the finished symbol table and the record of how names were used. A base's declarations are left alone,
// since its user can't mend them, except for outcomes that can never happen.
package lint

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A linter collects warnings about the files in own.
type linter struct {
	table    *names.Table
	usage    *names.Usage
	own      map[*dsl.Source]bool
	warnings dsl.Diagnostics
}

// Warnings returns the warnings in order.
func Warnings(table *names.Table, usage *names.Usage, changes []link.Change) dsl.Diagnostics {
	l := &linter{table: table, usage: usage, own: map[*dsl.Source]bool{}}
	for _, change := range changes {
		l.own[change.Span.Source] = l.own[change.Span.Source] || change.Own
	}
	for _, sym := range table.Ordered {
		l.declaration(sym)
	}
	l.outcomes()
	for _, condition := range usage.Conditions {
		if holds, known := constantCondition(condition); known && !holds {
			l.warn(condition.Span, "this condition is never true").WithHint("change it, or remove what it guards")
		}
	}
	return l.warnings.Sorted()
}

func (l *linter) warn(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	d := &dsl.Diagnostic{Span: span, Warning: true, Message: fmt.Sprintf(format, args...)}
	if l.own[span.Source] {
		l.warnings = append(l.warnings, d)
	}
	return d
}

func (l *linter) declaration(sym *names.Symbol) {
	switch head, at := sym.Head, sym.Head.Name.Span; {
	case sym.Is("state") && l.neverSet(head, sym.Field):
		l.warn(at, "no rule changes %s", report.Title(head)).
			WithHint("set it in an outcome, an effect or a rule; if only the GM or a host does, say so in a comment above it")
	case sym.Is("relation") && l.neverSet(head, sym.Relation):
		l.warn(at, "no rule starts %s", report.Title(head)).WithHint("write start %s in an outcome, an effect or a rule", sym.Signature())
	case sym.Is("relation"):
		for _, f := range sym.Relation.Fields {
			if field := sym.Fields[f.Name].Head; l.neverSet(field, f) && types.IsConst(f.Default) {
				l.warn(field.Name.Span, "no rule sets field %s of %s", f.Name, report.Title(head)).
					WithHint(`give it a value with "start … with" or an assignment, or make it a threshold`)
			}
		}
	case sym.Is("family") && len(sym.Maneuver.Members) == 0 && head.Doc == "":
		l.warn(at, "no maneuver is of %s", report.Title(head)).WithHint(`add "is %s" to one, or remove it`, head.Name.Text)
	case sym.Is("modifier"):
		for _, score := range sym.Syntax.(*dsl.Modifier).On {
			if !l.isRead(score) {
				l.warn(at, "modifier %s changes score %s, which nothing reads", head.Name.Text, score).
					WithHint("put it on a score that decides something, or have an outcome read this one")
			}
		}
	case l.usage.Used[at]:
	case sym.Is("score", "define", "effect") && head.Doc == "":
		l.warn(at, "nothing uses %s", report.Title(head)).
			WithHint("use it or remove it; if it is there for the GM or a host, say so in a comment above it")
	case sym.Is("threshold", "table", "choice", "event", "stacking"):
		l.warn(at, "nothing uses %s", report.Title(head)).WithHint("use it, or remove it")
	}
}

// neverSet reports whether nothing sets a state, a relation or a field. One that is read and has a comment may be the GM's to set.
func (l *linter) neverSet(head *dsl.Head, fieldOrRelation any) bool {
	return !l.usage.Set[fieldOrRelation] && (head.Doc == "" || !l.usage.Used[head.Name.Span])
}

// isRead reports whether anything may read a score. One that has a comment may be there for a host.
func (l *linter) isRead(score *dsl.Path) bool {
	name := score.Name.Text
	if score.Owner.Text == "" {
		head := l.table.Symbols[name].Head
		return head.Doc != "" || l.usage.Used[head.Name.Span]
	}
	readIn := func(m *names.Maneuver) bool {
		return m.ByName[name] != nil && l.usage.Used[m.ByName[name].Header().Name.Span]
	}
	m := l.table.Symbols[score.Owner.Text].Maneuver // a family's members may have replaced the score
	return readIn(m) || slices.ContainsFunc(m.Members, readIn) || m.Family != nil && len(m.Members) == 0
}

// outcomes warns of each outcome that no maneuver can reach. A family's outcome needs only one member that can.
func (l *linter) outcomes() {
	reached := map[dsl.Span]bool{}
	var heads []*dsl.Head
	for _, m := range l.table.Program.Maneuvers {
		left := untaken{ranges: map[*program.Var]interval{}}
		for _, step := range m.Steps {
			if step.Kind == program.OutcomeStep {
				head := l.table.Symbols[m.Name].Maneuver.ByName[step.Name].Header()
				heads, reached[head.Name.Span] = append(heads, head), left.take(step.Value) || reached[head.Name.Span]
			}
		}
	}
	for _, head := range heads {
		if !reached[head.Name.Span] {
			l.warnings = append(l.warnings, &dsl.Diagnostic{
				Span: head.Name.Span, Warning: true, Message: report.Title(head) + " can never happen",
				Hint: `the first outcome whose condition holds is taken: change a condition, or use "before" to change their order`,
			})
		}
	}
}
