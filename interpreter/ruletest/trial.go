package ruletest

import (
	"context"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A trial is one test being run. It records what it reaches if its trace has a map for that.
type trial struct {
	trace
	// inquiry is set when a test that has failed is run again to find out why.
	inquiry *inquiry

	line   *program.TestLine // the one that is running
	spread *enumerate.Spread
	m      *game.Fight
	// play runs the lines that supply their dice, in each state in turn.
	play *game.Fight
}

// run gives nil if the test passes.
func (t *trial) run(ctx context.Context, rules *compile.Rules, test *program.Test) (err error) {
	cover := t.reached != nil
	if t.play, err = game.New(rules.Code(compile.Mode{Answers: true, Cover: cover, Explain: t.inquiry != nil}), test.Scene); err != nil {
		return err
	}
	t.m = t.play.Clone(rules.Code(compile.Mode{Answers: true, Cover: cover, Use: compile.Enumerating}))
	t.m.Covered, t.play.Covered = t.reached, t.reached
	space := enumerate.NewSpaceOn(ctx, t.m, enumerate.Budget{Work: limits.OddsWork, Bytes: limits.OddsTableBytes})
	t.spread = space.Spread(0)
	defer func() { t.work = space.Work() }()
	return t.m.Try(func() {
		t.spread.Each((*game.Fight).Settle)
		for _, t.line = range test.Lines {
			t.step()
		}
	})
}

func failAt(span dsl.Span, format string, args ...any) {
	fault.Abort(dsl.Errorf(span, format, args...))
}

func (t *trial) step() {
	switch t.line.Kind {
	case program.SetScene:
		call := vm.Call{Proc: t.m.Code().Statement(t.line.Stmt)}
		t.spread.Each(func(*game.Fight) vm.Call { return call })
	case program.Act:
		t.spread.Each(func(m *game.Fight) vm.Call { m.State.Clear(m.Rules().Happened); return vm.Call{} })
		if t.inquiry != nil {
			t.inquiry.account = nil
		}
		if t.line.Rolling == nil {
			t.act(t.spread, t.m.Code())
		} else {
			t.spread.Each(t.actWithDice)
		}
	case program.Expect:
		t.expect()
	case program.ExpectChance, program.ExpectMean:
		t.expectFigure()
	case program.ExpectRefused:
		t.expectRefused()
	}
}

func (t *trial) requests(code *compile.Code) (requests []*schedule.Request) {
	for _, action := range t.line.Actions {
		requests = append(requests, schedule.Prepare(code, action))
	}
	return requests
}

func (t *trial) act(r game.Runner, code *compile.Code) {
	requests := t.requests(code)
	for i, verdict := range game.NewPlayer(r).Play(requests, nil) {
		if refusal := verdict.Refused(); refusal != nil {
			failAt(requests[i].Span, "this is refused by %s: %s", refusal.By, refusal.Reason)
		} else if !verdict.Reached {
			failAt(requests[i].Span, "the fight is already over")
		}
	}
}

// actWithDice plays the line in the state that m is in, and leaves m in the state that results.
func (t *trial) actWithDice(m *game.Fight) vm.Call {
	copy(t.play.State.Cells, m.State.Cells)
	dice := &script{line: t.line}
	t.play.SetDealer(dice)
	t.play.State.Commit()
	t.play.Refill()
	if t.inquiry != nil && len(t.spread.States) == 1 { // with several states there is no one story to tell
		defer func() {
			t.inquiry.account = slices.DeleteFunc(explain.Account(t.play.Log.Take(), false),
				func(l explain.Line) bool { return l.Kind == explain.Round })
		}()
	}
	t.act(t.play, t.play.Code())
	if given := len(t.line.Rolling); dice.used < given {
		fault.Abort(dsl.Errorf(t.line.Span, "too many totals: the rules took %d of the %d given", dice.used, given).
			WithHint(`give one total after "rolling" for each roll that is made`))
	}
	for _, entry := range t.play.State.Journal {
		m.State.Write(entry.Address, t.play.State.Cells[entry.Address])
	}
	return vm.Call{}
}

func (t *trial) expect() {
	condition := t.m.Code().Expression(t.line.Value)
	var failing []enumerate.Edge
	for _, state := range t.spread.States {
		t.spread.Space.Load(state.To)
		if t.m.Value(condition) == 0 {
			failing = append(failing, state)
		}
	}
	if failing == nil {
		return
	}
	if t.inquiry != nil {
		t.inquire(failing)
	}
	failAt(t.line.Span, "this is not so")
}

func (t *trial) expectFigure() {
	e, mean := t.m.Code().Expression(t.line.Value), 0.0
	t.spread.Visit(func(m *game.Fight, p float64) {
		if t.line.Value.Type.Kind == program.Fraction {
			mean += p * value.Fraction(m.Value(e)).Float()
		} else {
			mean += p * float64(m.Value(e))
		}
	})
	message := "the mean is %s"
	if t.line.Kind == program.ExpectChance {
		mean, message = mean*100, "the chance is %s%%"
	}
	const rounding = 1e-9 // lets a figure that ends in exactly 5 be rounded either way
	if math.Abs(mean-t.line.About) > t.line.Within+rounding {
		problem := dsl.Errorf(t.line.Span, message, figure(mean, 6))
		if t.line.Within <= rounding && math.Abs(mean-t.line.About) < 0.5 {
			problem.Hint = `write "is about" to compare only the digits that you give`
		}
		fault.Abort(problem)
	}
}

func (t *trial) expectRefused() {
	requests := t.requests(t.m.Code())
	t.spread.Visit(func(m *game.Fight, _ float64) {
		switch _, refusal := m.Consider(requests...); {
		case refusal == nil:
			failAt(t.line.Span, "this is allowed")
		case t.line.By != "" && refusal.By != t.line.By:
			failAt(t.line.Span, "this is refused by %s instead: %s", refusal.By, refusal.Reason)
		}
	})
}

// A script deals the totals that a line gives.
type script struct {
	line *program.TestLine
	used int
}

func (s *script) Roll(q compile.Question) (value.Rolled, bool) {
	if s.used == len(s.line.Rolling) {
		fault.Abort(dsl.Errorf(s.line.Span, "too few totals: the rules go on to roll %v", q.Dice).
			WithHint(`add a total, or leave out "rolling" to follow every roll`).WithNote(q.Span, "the roll is here"))
	}
	rolled, problem := q.Accept(s.line.Rolling[s.used])
	s.used++
	if problem != nil {
		fault.Abort(dsl.Errorf(s.line.Span, "total number %d is impossible: %s", s.used, problem.Message).
			WithHint("%s", problem.Hint).WithNote(q.Span, "the roll is here"))
	}
	return rolled, true
}

func (*script) Asks(int) bool { return false }

func (*script) Choose(q compile.Question) int64 { return q.Default }
