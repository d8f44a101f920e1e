package schedule

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A turn compiles what the rules do in one step of a game in turns.
type turn struct {
	*compile.Builder
	who asm.Operand
	// over is set if the step is fused with others, and is where to go if the fight ends.
	over *asm.Label
}

func (t turn) step(kind Kind, tactic *program.Tactic) {
	switch kind {
	case StartRound:
		t.startRound()
	case BeginTurn:
		t.begin()
	case Decide:
		t.followToEnd(tactic)
	case EndTurn:
		t.end()
	default:
		t.endRound()
	}
}

// countsActions reports whether state.Actions is kept. Fused steps needn't keep it if every turn has one.
func (t turn) countsActions() bool { return t.over == nil || t.Rules.Facts.SeveralActions }

// tracksTurn is countsActions for state.Turn, which durations read too.
func (t turn) tracksTurn() bool { return t.countsActions() || t.Rules.Facts.TurnTimers }

// emits compiles body, and reports whether that produced any instruction.
func (t turn) emits(body func()) bool {
	before := t.Len()
	body()
	return t.Len() > before
}

func (t turn) startRound() {
	countRound(t.Builder)
	if t.emits(func() { t.TriggersForEveryone(t.Rules.Program.Play.RoundStart) }) {
		t.Judge(t.over)
	}
	if t.Code.FixedOrder() {
		return
	}
	t.Block(func(sorted *asm.Label) {
		if !t.Rules.Facts.OrderVaries {
			t.JumpIf(t.Load(t.Global(state.OrderStale)), false, sorted)
		}
		t.Do(func(r *compile.Runtime, _ []int64) { SortSeats(r) })
	})
}

func (t turn) endRound() {
	if t.Rules.Facts.ComparesClocks { // to the round_end rules, every turn of this round has begun
		t.Store(t.Global(state.Place), asm.Const(limits.Combatants+1))
		defer t.Store(t.Global(state.Place), zero)
	}
	if t.emits(func() { closeRound(t.Builder) }) {
		t.Judge(nil)
	}
	clearMemos(t.Builder)
}

func (t turn) begin() {
	if t.tracksTurn() {
		t.Store(t.Global(state.Turn), t.Add(t.who, one))
	}
	if t.countsActions() {
		t.Store(t.Global(state.Actions), one)
	}
	eventful := t.emits(func() {
		t.Expire(program.TurnStarts, t.who)
		t.Triggers(t.Rules.Program.Play.TurnStart, t.who)
	})
	if t.Rules.Facts.SeveralActions {
		t.Block(t.grantActions)
	}
	if eventful {
		t.Judge(t.over)
	}
}

// grantActions gives a turn its actions. It had one while the turn_start rules ran, which they may have added to or taken away.
// A turn with none still comes to a decision, which can only be to pass, so that the way to the next decision is never endless.
func (t turn) grantActions(done *asm.Label) {
	actions, play, mayIdle := t.Global(state.Actions), &t.Rules.Program.Play, t.Rules.Facts.IdleTurns
	t.Block(func(none *asm.Label) {
		if mayIdle {
			t.JumpIf(t.Load(actions), false, none)
		}
		granted := t.Max(t.PureValue(play.Actions, []*program.Var{play.Who}, t.who), zero)
		t.Assert(func(fine *asm.Label) { t.JumpLess(asm.Const(limits.Actions), granted, false, fine) },
			func(r *compile.Runtime, v []int64) { tooManyActions(r, int(v[0]), v[1]) }, t.who, granted)
		if granted != one {
			t.Store(actions, t.Add(t.Load(actions), t.Sub(granted, one)))
		}
		if mayIdle {
			t.JumpIf(t.Load(actions), false, none)
		}
		t.Jump(done)
	})
	t.Store(t.Global(state.Idle), one)
	t.Store(t.Global(state.ActedAgain), one)
}

func (t turn) end() {
	play := &t.Rules.Program.Play
	eventful := t.emits(func() {
		t.Block(func(over *asm.Label) {
			if play.Tidying > 0 {
				t.Triggers(play.TurnEnd[:play.Tidying], t.who)
				t.Judge(over)
			}
			t.Triggers(play.TurnEnd[play.Tidying:], t.who)
			t.Expire(program.TurnEnds, t.who)
		})
	})
	if t.tracksTurn() {
		t.Store(t.Global(state.Turn), zero)
	}
	t.giveUpActions()
	if t.Rules.Facts.SeveralActions {
		t.Store(t.Global(state.ActedAgain), zero)
		for _, plane := range t.Rules.PerTurn {
			if !t.Code.IsConstant(plane) {
				t.Clear(plane)
			}
		}
	}
	// The turn is closed first, so that a fight which is taken up again doesn't run its end twice.
	if eventful {
		t.Judge(t.over)
	}
	if play.Tidying > 0 && t.over != nil {
		t.JumpIf(t.Load(t.Global(state.Over)), true, t.over)
	}
}

// judgeAction compiles the verdict on an action. That on a turn's last waits for the rules that tidy up after the turn.
func (t turn) judgeAction() {
	t.Block(func(later *asm.Label) {
		if t.Rules.Program.Play.Tidying > 0 {
			t.JumpIf(t.Load(t.Global(state.Actions)), false, later)
		}
		t.Judge(t.over)
	})
}

// act compiles a legal maneuver, or with none a pass.
func (t turn) act(m *program.Maneuver, args []asm.Operand) {
	if m == nil {
		t.giveUpActions()
		t.Note(func(r *compile.Runtime, v []int64) { r.Log.Pass(int(v[0])) }, t.who)
		return
	}
	if used, free := t.Maneuver(m).FreeUse(args); free {
		t.Store(used, one)
	} else if t.countsActions() {
		if cost := t.Maneuver(m).Cost(args); cost != zero {
			t.Store(t.Global(state.Actions), t.Sub(t.Load(t.Global(state.Actions)), cost))
		}
	}
	t.Maneuver(m).Perform(args)
}

func (t turn) giveUpActions() {
	if t.countsActions() {
		t.Store(t.Global(state.Actions), zero)
	}
	if t.Rules.Facts.IdleTurns {
		t.Store(t.Global(state.Idle), zero)
	}
}

// follow compiles one action by a tactic, which passes if none of its lines is legal.
func (t turn) follow(tactic *program.Tactic) {
	t.Block(func(acted *asm.Label) {
		t.Block(func(passes *asm.Label) {
			if t.over == nil {
				t.JumpIf(t.Defeated(t.who), true, passes)
			}
			t.Tactic(tactic, t.who, compile.InFull, func(line *program.Line, args []asm.Operand, _ *asm.Label) {
				t.answering(line.Answers, func() { t.act(line.Maneuver, args) })
				t.Jump(acted)
			})
		})
		t.act(nil, nil)
	})
	t.judgeAction()
}

// followToEnd is follow for all the actions that are left.
func (t turn) followToEnd(tactic *program.Tactic) {
	repeat := t.Block
	if t.countsActions() {
		repeat = t.Loop
	}
	repeat(func(done *asm.Label) {
		if t.countsActions() {
			t.JumpIf(t.Load(t.Global(state.Actions)), false, done)
		}
		t.JumpIf(t.Defeated(t.who), true, done)
		t.follow(tactic)
	})
}

// answering compiles body with some choices answered ahead of time.
func (t turn) answering(answers []program.Answer, body func()) {
	if len(answers) > 0 {
		t.Do(func(r *compile.Runtime, _ []int64) { r.State.Write(state.Answers, r.Plans.AnswersID(answers)) })
		defer t.Store(t.Global(state.Answers), zero)
	}
	body()
}

// actProc returns the procedure that takes a legal action, or with no maneuver passes. Its first arguments may be known.
func actProc(code *compile.Code, m *program.Maneuver, known []int64) *vm.Proc {
	type name struct{ act *program.Maneuver }
	types := oneCombatant
	if m != nil {
		types = program.TypesOf(m.Vars()...)
	}
	return code.Proc(name{m}, types, known, func(b *compile.Builder, args []asm.Operand) {
		turn{Builder: b, who: args[0]}.take(m, args)
	})
}

// take is act for a request, with the verdict on it.
func (t turn) take(m *program.Maneuver, args []asm.Operand) {
	t.act(m, args)
	forgetAnswers(t.Builder)
	t.judgeAction()
}

func forgetAnswers(b *compile.Builder) {
	if b.Code.Mode.Answers {
		b.Store(b.Global(state.Answers), zero)
	}
}
