package compile

import (
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// statements compiles a list whose lets stay in scope afterward.
func (b *Builder) statements(block []*program.Stmt) {
	for _, s := range block {
		switch {
		case b.Dead():
			return
		case s.Kind == program.Let || s.Kind == program.Return || s.Kind == program.Track:
			b.statement(s)
		default:
			b.Scope(func() { b.statement(s) })
		}
	}
}

func (b *Builder) statement(s *program.Stmt) {
	defer with(&b.Span, s.Span)()
	switch s.Kind {
	case program.Let:
		b.let(&program.Decl{Name: s.Var.Name, Span: s.Span, Hidden: s.Hidden}, s.Var, s.Value)
	case program.If:
		b.Block(func(done *asm.Label) {
			b.Block(func(otherwise *asm.Label) {
				b.unless(s.Value, otherwise)
				b.statements(s.Body)
				b.Jump(done)
			})
			b.statements(s.Else)
		})
	case program.For:
		b.everyone(s.Var, s.Value, nil, b.facts.Survey.Block(s.Body).Work, func() { b.statements(s.Body) })
	case program.Return:
		b.Arm(b.returns.Join, b.Value(s.Value))
	case program.Assign, program.Change:
		b.target(s).assign()
	case program.Start:
		b.target(s).start()
	case program.End:
		b.target(s).end()
	case program.Do:
		b.Effect(s.Value.Function, b.kept(s.Value.Args))
	case program.Say:
		b.happen(program.Mark{Span: s.Span})
		// The text is worked out whether or not it is shown, so that a fault in it is a fault in every mode.
		var values []asm.Operand
		b.purely(func() { values = b.values(s.Text.Values) })
		b.Note(func(r *Runtime, v []int64) { r.Log.Say(s.Text, v, s.Span) }, values...)
	case program.Emit:
		b.happen(program.Mark{Span: s.Span})
		args := b.values(s.Args)
		if b.Code.Mode.Use == Playing {
			b.Do(func(r *Runtime, v []int64) { r.Log.Emit(s.Event, v, s.Span) }, args...)
		}
	case program.ActAgain, program.EndTurn:
		if !b.outOfTurn {
			b.Block(func(done *asm.Label) { b.changeActions(s, done) })
		}
	case program.Track:
		b.vars[s.Var] = b.Local(0, asm.Anything)
	case program.Make:
		b.make(s)
	case program.Spoil:
		b.Assign(b.spoiling.spoiled, one)
		b.Jump(b.spoiling.stop)
	}
}

// changeActions compiles "act again" or "end turn", which do nothing unless a turn is open.
func (b *Builder) changeActions(s *program.Stmt, done *asm.Label) {
	actions, again := b.Global(state.Actions), b.Global(state.ActedAgain)
	b.JumpIf(b.Load(b.Global(state.Turn)), false, done)
	if s.Kind == program.EndTurn {
		b.Store(again, one)
		b.Store(actions, zero)
		return
	}
	b.Block(func(dropped *asm.Label) {
		b.JumpIf(b.Load(again), true, dropped)
		b.Store(again, one)
		b.Store(actions, b.Add(b.Load(actions), one))
		b.Jump(done)
	})
	b.Note(func(r *Runtime, _ []int64) { r.Log.NoExtraAction(s.Span) })
}

func (b *Builder) let(decl *program.Decl, v *program.Var, e *program.Expr) {
	inDefine := b.returns != nil
	if !inDefine || b.purpose == "" {
		defer with(&b.purpose, v.Name)()
	}
	countBefore := asm.Const(program.NoMax)
	if b.Code.Mode.Explain && !b.pure && v.Type.Kind == program.Member {
		countBefore = b.Native(asm.Anything, func(r *Runtime, _ []int64) int64 { return int64(r.Log.Count()) })
	}
	x := b.Value(e)
	if !inDefine { // where a define may change state, every read is kept
		x = b.Keep(x)
	}
	b.vars[v] = x
	if (!inDefine || b.returns.explained) && !reportsItself(e) && v.Type.Kind != program.Pool {
		b.noteLet(decl, v.Type, x, nobody, countBefore)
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

func (b *Builder) noteLet(decl *program.Decl, t program.Type, x, who, countBefore asm.Operand) {
	b.Note(func(r *Runtime, v []int64) { r.Log.Let(decl, t, v[0], int(v[1]), v[2]) }, x, who, countBefore)
}

// Triggers compiles the rules on one event, for a combatant if the event has one.
func (b *Builder) Triggers(triggers []*program.Trigger, who asm.Operand) {
	for _, t := range triggers {
		if t.Who != nil {
			b.vars[t.Who] = who
		}
		restore := with(&b.purpose, t.Name)
		b.Note(func(r *Runtime, v []int64) { r.Log.OpenRule(t.Rule, int(v[0])) }, who)
		b.Block(func(skip *asm.Label) {
			if t.Makes {
				b.JumpIf(b.Load(grade.At(b.Rules.Running[t.Rule], zero)), true, skip)
			}
			b.unless(t.When, skip)
			b.cover(t.Span)
			b.ruleBody(t)
		})
		b.Note(func(r *Runtime, _ []int64) { r.Log.CloseRule() })
		restore()
	}
}

// TriggersForEveryone compiles the rules on an event that everybody has at once.
func (b *Builder) TriggersForEveryone(triggers []*program.Trigger) {
	for i, t := range triggers {
		b.Span = t.Span
		traits := b.facts.Survey.Of(func(v program.Visitor) { v.Triggers(triggers[i : i+1]) })
		run := func(b *Builder, who []asm.Operand) asm.Operand {
			b.Body.Concealed = true
			b.Triggers(triggers[i:i+1], who[0])
			return zero
		}
		b.Combatants(traits.Work, func(who asm.Operand, _ *asm.Label) {
			if b.Code.Mode.OpenChoices && b.facts.Simultaneous && traits.Rolls {
				b.Invoke(Subroutine{Name: t, Traits: traits, Params: []*program.Var{{Type: combatant}}, Body: run}, who)
			} else {
				b.Triggers(triggers[i:i+1], who)
			}
		})
	}
}

// happen records that the rules reached an outcome, a say or an emit, if a test asks whether they did.
func (b *Builder) happen(mark program.Mark) {
	if flag, asked := b.Rules.Marks[mark]; asked {
		b.Store(grade.At(b.Rules.Happened, asm.Const(int64(flag))), one)
	}
}
