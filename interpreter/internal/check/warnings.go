package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Warnings point out what can have no effect. A base's declarations are left alone, since its user can't mend them,
// except for outcomes that can never happen.
func (k *Checked) Warnings() dsl.Diagnostics {
	if k.Program == nil {
		return nil
	}
	if k.usage == nil {
		k, _ = CheckForWarnings(k.linked)
	}
	c := k.names
	w := &warner{usage: k.usage, own: map[*dsl.Source]bool{}}
	for _, change := range k.linked.Changes {
		w.own[change.Span.Source] = w.own[change.Span.Source] || change.Own
	}
	for _, sym := range c.ordered {
		switch {
		case sym.field != nil && !sym.field.Stat && w.neverSet(sym.head, sym.field):
			w.warn(sym.head.Name.Span, "no rule changes %s", title(sym.head)).
				WithHint("set it in an outcome, an effect or a rule; if only the GM or a host does, say so in a comment above it")
		case sym.relation != nil:
			w.relation(sym)
		case sym.function != nil:
			w.function(sym.function)
		case sym.head.Keyword == "family" && len(sym.maneuver.members) == 0 && sym.head.Doc == "":
			w.warn(sym.head.Name.Span, "no maneuver is of %s", title(sym.head)).WithHint(`add "is %s" to one, or remove it`, sym.head.Name.Text)
		case sym.event != nil || sym.stacking != nil:
			w.unused(sym.head)
		}
	}
	w.outcomes(c)
	w.maneuverScores(c)
	for _, condition := range w.conditions {
		if holds, known := constantCondition(condition); known && !holds {
			w.warn(condition.Span, "this condition is never true").WithHint("change it, or remove what it guards")
		}
	}
	return w.list.Sorted()
}

// A warner collects warnings about the files in own.
type warner struct {
	*usage
	own  map[*dsl.Source]bool
	list dsl.Diagnostics
}

func (w *warner) warn(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	d := dsl.Errorf(span, format, args...)
	d.Warning = true
	if w.own[span.Source] {
		w.list = append(w.list, d)
	}
	return d
}

// neverSet reports whether nothing sets a state, a relation or a field. One that is read and has a comment may be the GM's to set.
func (w *warner) neverSet(head *dsl.Head, fieldOrRelation any) bool {
	return !w.set[fieldOrRelation] && (head.Doc == "" || !w.used[head.Name.Span])
}

// unused warns of a declaration if nothing uses it, and reports whether that is so.
func (w *warner) unused(head *dsl.Head) bool {
	if w.used[head.Name.Span] {
		return false
	}
	d := w.warn(head.Name.Span, "nothing uses %s", title(head)).WithHint("use it, or remove it")
	if callableByHosts(head) {
		d.WithHint("use it or remove it; if it is there for the GM or a host, say so in a comment above it")
	}
	return true
}

func callableByHosts(head *dsl.Head) bool {
	return head.Keyword == "score" || head.Keyword == "define" || head.Keyword == "effect"
}

func (w *warner) relation(sym *symbol) {
	r := sym.relation
	if w.neverSet(sym.head, r.Relation) {
		w.warn(sym.head.Name.Span, "no rule starts %s", title(sym.head)).
			WithHint("write start %s in an outcome, an effect or a rule", signature(r.Name, r.Params[:]))
		return
	}
	for _, f := range r.Fields {
		if head := r.fields[f.Name].head; w.neverSet(head, f) && isConstant(f.Default) {
			w.warn(head.Name.Span, "no rule sets field %s of %s", f.Name, title(sym.head)).
				WithHint(`give it a value with "start … with" or an assignment, or make it a threshold`)
		}
	}
}

func (w *warner) function(f *function) {
	if f.Kind == program.Defeat || f.Kind == program.Invariant || callableByHosts(f.head) && f.Doc != "" || !w.unused(f.head) {
		return
	}
	for _, m := range f.modifiers {
		w.unreadModifier(m, f.Name)
	}
}

func (w *warner) unreadModifier(m *modifier, score string) {
	w.warn(m.decl.Name.Span, "modifier %s changes score %s, which nothing reads", m.Name, score).
		WithHint("put it on a score that decides something, or have an outcome read this one")
}

func (w *warner) maneuverScores(c *ruleset) {
	for _, sym := range c.ordered {
		m := sym.maneuver
		if m == nil {
			continue
		}
		for _, name := range sortedKeys(m.modifiers) {
			read := w.used[m.byName[name].Header().Name.Span]
			for _, member := range m.members { // which may have replaced the score
				read = read || member.byName[name] != nil && w.used[member.byName[name].Header().Name.Span]
			}
			for _, mod := range m.modifiers[name] {
				if !read && (m.family == nil || len(m.members) > 0) {
					w.unreadModifier(mod, m.Name+"."+name)
				}
			}
		}
	}
}

// outcomes warns of each outcome that no maneuver can reach. A family's outcome needs only one member that can.
func (w *warner) outcomes(c *ruleset) {
	reached := map[dsl.Span]bool{}
	var unreached []*dsl.Head
	for _, checked := range c.program.Maneuvers {
		m, left := c.symbols[checked.Name].maneuver, untaken{ranges: map[*program.Var]interval{}}
		for _, step := range m.Steps {
			head := m.byName[step.Name].Header()
			switch {
			case step.Kind != program.OutcomeStep:
			case left.take(step.Value):
				reached[head.Name.Span] = true
			default:
				unreached = append(unreached, head)
			}
		}
	}
	for _, head := range unreached {
		if !reached[head.Name.Span] {
			d := dsl.Errorf(head.Name.Span, "%s can never happen", title(head)).
				WithHint(`the first outcome whose condition holds is taken: change a condition, or use "before" to change their order`)
			d.Warning, w.list = true, append(w.list, d)
		}
	}
}
