package vm

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// statements compiles a list whose lets stay in scope afterward.
func (b *builder) statements(block []*program.Stmt) {
	for _, s := range block {
		if b.dead {
			return
		}
		outer, free := b.span, b.free
		b.span = s.Span
		b.statement(s)
		if b.span = outer; s.Kind != program.Let && s.Kind != program.Return {
			b.free = free
		}
	}
}

func (b *builder) statement(s *program.Stmt) {
	switch s.Kind {
	case program.Let:
		b.let(&program.Decl{Name: s.Var.Name, Span: s.Span}, s.Var, s.Value, b.returns == nil || b.returns.aloud)
	case program.If:
		b.skippable(func(done *label) {
			b.skippable(func(otherwise *label) {
				b.unless(s.Value, otherwise)
				b.statements(s.Body)
				b.jump(done)
			})
			b.statements(s.Else)
		})
	case program.For:
		b.everyone(s.Var, s.Value, b.rules.functions.block(s.Body).work, func(*label) { b.statements(s.Body) })
	case program.Return:
		b.arm(b.returns, b.value(s.Value))
	case program.Assign, program.Change:
		b.assign(s)
	case program.Start:
		b.start(s)
	case program.End:
		b.end(s)
	case program.Do:
		b.call(s.Value.Function, b.kept(s.Value.Args))
	case program.Say:
		b.happen(program.Mark{Span: s.Span})
		// The text is worked out whether or not it is shown, so that a fault in it is a fault in every mode.
		b.note(func(m *Machine, v []int64) {
			if !m.log.full() {
				m.add(&explain.Event{Kind: explain.Say, Text: m.compose(s.Text, v), Place: Place(s.Span)})
			}
		}, b.textValues(s.Text)...)
	case program.Emit:
		b.happen(program.Mark{Span: s.Span})
		if args := b.values(s.Args); b.mode.Use == Playing {
			decl := &program.Decl{Name: s.Event.Name, Span: s.Span}
			b.do(func(m *Machine, v []int64) { m.emit(m.callEvent(explain.Emit, decl, s.Event.Params, v), s.Span) }, args...)
		}
	case program.ActAgain:
		b.actAgain()
	}
}

func (b *builder) let(decl *program.Decl, v *program.Var, e *program.Expr, aloud bool) {
	outer := b.purpose
	if b.returns == nil {
		b.purpose = v.Name
	}
	countBefore := number(highest)
	if b.mode.Explain && !b.pure && v.Type.Kind == program.Member {
		countBefore = b.native(anything, func(m *Machine, _ []int64) int64 { return int64(m.log.count) })
	}
	x := b.value(e)
	if b.purpose = outer; b.returns == nil {
		x = b.keep(x)
	}
	b.vars[v] = x
	if aloud && !reportsItself(e) {
		b.noteLet(decl, v.Type, x, number(nobody), countBefore)
	}
}

// reportsItself reports whether an account already shows the value of e: a roll, a score, a choice, or a define that is only a roll.
func reportsItself(e *program.Expr) bool {
	if e.Op != program.Call {
		return e.Op == program.Roll
	}
	f := e.Function
	return f.Kind == program.Score || f.Kind == program.Choice || f.Result != nil && f.Result.Op == program.Roll && !f.Once
}

// triggers compiles the rules on one event.
func (b *builder) triggers(triggers []*program.Trigger) {
	for _, t := range triggers {
		b.trigger(t, number(nobody))
	}
}

func (b *builder) trigger(t *program.Trigger, who operand) {
	if t.Who != nil {
		b.vars[t.Who] = who
	}
	outer := b.purpose
	b.purpose = t.Name
	b.note(func(m *Machine, v []int64) { m.openRule(t.Rule, int(v[0])) }, who)
	b.skippable(func(skip *label) {
		b.unless(t.When, skip)
		b.cover(t.Span)
		b.statements(t.Body)
	})
	b.note((*Machine).closeRule)
	b.purpose = outer
}

// triggersForEveryone compiles the rules on an event that everybody has at once.
func (b *builder) triggersForEveryone(triggers []*program.Trigger) {
	for _, t := range triggers {
		b.span = t.Span
		work := b.rules.functions.of(func(v program.Visitor) { v.Triggers([]*program.Trigger{t}) }).work
		b.combatants(work, func(who operand, _ *label) { b.trigger(t, who) })
	}
}

func (b *builder) textValues(text *program.Text) (values []operand) {
	b.purely(func() { values = b.values(text.Values) })
	return values
}

func (m *Machine) compose(text *program.Text, values []int64) string {
	var composed strings.Builder
	for i, piece := range text.Pieces {
		composed.WriteString(piece)
		if i < len(values) {
			composed.WriteString(m.Format(text.Values[i].Type, values[i]))
		}
	}
	return composed.String()
}

// note emits a call of a Go function that only explains.
func (b *builder) note(f func(m *Machine, args []int64), args ...operand) {
	if b.mode.Explain && (!b.pure || b.aloud) {
		b.do(f, args...)
	}
}

func (b *builder) noteLet(decl *program.Decl, t program.Type, x, who, countBefore operand) {
	b.note(func(m *Machine, v []int64) { m.noteLet(decl, t, v[0], int(v[1]), v[2]) }, x, who, countBefore)
}

// cover records that a part of the rules took effect.
func (b *builder) cover(span dsl.Span) {
	if b.mode.Cover {
		b.do(func(m *Machine, _ []int64) { m.Covered[span] = true })
	}
}

// happen sets the flag of a place that a test asks about.
func (b *builder) happen(mark program.Mark) {
	if flag, watched := b.rules.watched[mark]; watched {
		b.store(spot{b.rules.happened, number(int64(flag))}, number(1))
	}
}

// settingOf finds what a start statement gives a field.
func settingOf(s *program.Stmt, f *program.Field) int {
	return slices.IndexFunc(s.With, func(setting program.Setting) bool { return setting.Field == f })
}
