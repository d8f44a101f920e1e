package vm

import (
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// judgeAfter compiles body, and then judges the fight if body came to any code.
func (b *builder) judgeAfter(over *label, body func()) {
	before := len(b.out.code)
	if body(); len(b.out.code) > before {
		b.judge(over)
	}
}

func (b *builder) startRound(over *label) {
	play := &b.rules.Program.Play
	if b.mode.Use == Playing {
		b.store(b.global(cellRound), b.add(b.load(b.global(cellRound)), number(1)))
		b.note((*Machine).noteRound)
	}
	b.store(b.global(cellPlace), number(1))
	switch {
	case play.Rounds && len(play.RoundStart) > 0:
		b.together(func() { b.triggersForEveryone(play.RoundStart) })
		b.findFallen(false)
	case !play.Rounds:
		b.judgeAfter(nil, func() { b.triggersForEveryone(play.RoundStart) })
		if !b.fixedOrder() {
			b.skippable(func(sorted *label) {
				if !b.rules.orderVaries {
					b.jumpIf(b.load(b.global(cellReorder)), false, sorted)
				}
				b.do((*Machine).sortSeats)
			})
		}
	}
	if over != nil {
		b.jumpIf(b.load(b.global(cellOver)), true, over)
	}
}

func (b *builder) endRound() {
	play := &b.rules.Program.Play
	b.store(b.global(cellPlace), number(0))
	end := func() {
		if len(play.RoundEnd) > 0 {
			b.together(func() { b.triggersForEveryone(play.RoundEnd) })
		}
		b.expire(program.RoundEnds, number(0))
	}
	if play.Rounds {
		end()
		b.clear(b.rules.plan)
		b.judge(nil)
	} else {
		b.judgeAfter(nil, end)
	}
	for _, f := range b.rules.Program.Functions {
		if f.Once {
			b.clear(b.rules.memories[f].known)
			b.clear(b.rules.memories[f].value)
		}
	}
}

func (b *builder) clear(plane *Plane) {
	if b.cast == nil || plane.cellsIn(b.cast.n) > largestCast {
		b.do(func(m *Machine, _ []int64) { m.clear(plane) })
		return
	}
	for index := range plane.cellsIn(b.cast.n) {
		b.store(spot{plane, number(int64(index))}, number(0))
	}
}

// A turn compiles one combatant's turn, or a part of it.
type turn struct {
	*builder
	who  operand
	over *label
	// whole is set when the turn runs from start to end in one go, so that the state needn't say how far it has got.
	whole bool
	// inRound is set when the whole round does, and it need only say that the round has begun.
	inRound bool
	used    map[*Plane]bool // for a whole turn, the records of the free maneuvers that it may make
}

func (b *builder) inTurn(who operand, whole bool, body func(turn)) {
	b.skippable(func(over *label) { body(turn{b, who, over, whole, false, map[*Plane]bool{}}) })
}

// play compiles the whole turn, by a tactic.
func (t turn) play(tactic *program.Tactic) {
	if t.fixedOrder() && t.seatAfter() == number(1) && len(t.rules.Program.Play.RoundStart) > 0 {
		t.skippable(func(started *label) {
			t.jumpIf(t.load(t.global(cellPlace)), true, started)
			t.startRound(t.over)
		})
	}
	t.begin()
	t.follow(tactic)
	t.end()
}

// wholeRound compiles every turn of a round, for a cast whose order is fixed.
func (b *builder) wholeRound() {
	b.skippable(func(over *label) {
		for seat := range b.cast.n {
			who := b.cast.Seated(seat)
			turn{b, number(int64(who)), over, true, true, map[*Plane]bool{}}.play(b.cast.TacticOf(who))
		}
	})
}

func (t turn) countsActions() bool { return !t.whole || t.rules.extraActions }

func (t turn) saysWhose() bool { return t.countsActions() || t.rules.turnTimers }

// mayEndFight compiles body, which goes to its label if the fight ends. A played fight may be taken up again, so a
// whole turn then has to say how far it had got after all.
func (t turn) mayEndFight(actionsLeft int64, body func(over *label)) {
	if t.countsActions() || t.mode.Use != Playing {
		body(t.over)
		return
	}
	t.skippable(func(onward *label) {
		t.skippable(func(over *label) {
			body(over)
			t.jump(onward)
		})
		t.store(t.global(cellTurn), t.add(t.who, number(1)))
		t.store(t.global(cellActions), number(actionsLeft))
		t.jump(t.over)
	})
}

func (t turn) seatAfter() operand { return t.add(t.load(spot{t.rules.rank, t.who}), number(1)) }

// approach compiles what TowardTurn does between turns.
func (t turn) approach() {
	t.skippable(func(later *label) {
		t.jumpLess(t.seatAfter(), t.load(t.global(cellPlace)), false, later)
		t.endRound()
		t.jumpIf(t.load(t.global(cellOver)), true, t.over)
	})
	t.skippable(func(started *label) {
		t.jumpIf(t.load(t.global(cellPlace)), true, started)
		t.startRound(t.over)
	})
}

func (t turn) begin() {
	if !t.inRound || t.seatAfter() == number(1) {
		t.store(t.global(cellPlace), t.add(t.seatAfter(), number(1)))
	}
	if t.saysWhose() {
		t.store(t.global(cellTurn), t.add(t.who, number(1)))
	}
	if t.countsActions() {
		t.store(t.global(cellActions), number(1))
	}
	t.mayEndFight(1, func(over *label) {
		t.judgeAfter(over, func() {
			t.expire(program.TurnStarts, t.who)
			for _, trigger := range t.rules.Program.Play.TurnStart {
				t.trigger(trigger, t.who)
			}
		})
	})
}

func (t turn) end() {
	before := len(t.out.code)
	for _, trigger := range t.rules.Program.Play.TurnEnd {
		t.trigger(trigger, t.who)
	}
	t.expire(program.TurnEnds, t.who)
	eventful := len(t.out.code) > before
	if t.saysWhose() {
		t.store(t.global(cellTurn), number(0))
	}
	if t.countsActions() {
		t.store(t.global(cellActions), number(0))
	}
	if t.rules.extraActions {
		t.store(t.global(cellAgain), number(0))
		for _, plane := range t.rules.turnBound {
			if !t.whole || t.used[plane] {
				t.clear(plane)
			}
		}
	}
	// The turn is closed first, so that a fight which is taken up again doesn't run its end twice.
	if eventful {
		t.judge(t.over)
	}
	t.skippable(func(more *label) {
		t.jumpLess(t.seatAfter(), t.nested(number(1), number(0)), true, more)
		t.endRound()
	})
}

// act compiles a legal maneuver, or with none a pass.
func (t turn) act(m *program.Maneuver, args []operand) {
	if used, free := t.freeUse(m, args); free {
		if t.store(used, number(1)); t.whole {
			t.used[used.plane] = true
		}
	} else if t.countsActions() {
		t.store(t.global(cellActions), t.add(t.load(t.global(cellActions)), number(-1)))
	}
	if m != nil {
		t.perform(m, args)
		return
	}
	t.note(func(m *Machine, v []int64) {
		m.add(&explain.Event{Kind: explain.Action, Name: "pass", Who: m.Entrants[v[0]].ID, Text: m.Entrants[v[0]].Name + ": pass"})
	}, t.who)
}

// follow compiles the actions that a tactic takes in the rest of the turn.
func (t turn) follow(tactic *program.Tactic) {
	once := func(done *label) {
		t.jumpIf(t.hasFallen(t.who), true, done)
		t.skippable(func(acted *label) {
			t.tactic(tactic, t.who, inFull, func(line *program.Line, args []operand, _ *label) {
				t.answering(line.Answers, func() { t.act(line.Maneuver, args) })
				t.jump(acted)
			})
			t.act(nil, nil)
		})
		t.mayEndFight(0, t.judge)
	}
	if !t.countsActions() {
		t.skippable(once)
		return
	}
	t.repeat(func(done *label) {
		t.jumpIf(t.load(t.global(cellActions)), false, done)
		once(done)
	})
}

func (b *builder) answering(answers []program.Answer, body func()) {
	if len(answers) > 0 {
		b.do(func(m *Machine, _ []int64) { m.Write(cellAnswers, m.plans.answerID(answers)) })
		defer b.store(b.global(cellAnswers), number(0))
	}
	body()
}

func (b *builder) actAgain() {
	b.skippable(func(no *label) {
		b.jumpIf(b.load(b.global(cellTurn)), false, no)
		b.jumpIf(b.load(b.global(cellAgain)), true, no)
		b.store(b.global(cellAgain), number(1))
		b.store(b.global(cellActions), b.add(b.load(b.global(cellActions)), number(1)))
	})
}
