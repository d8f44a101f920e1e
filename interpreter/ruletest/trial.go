package ruletest

import (
	"context"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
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
	m      *vm.Machine
	// play runs the lines that supply their dice, in each state in turn.
	play *vm.Machine
}

// run gives nil if the test passes.
func (t *trial) run(ctx context.Context, rules *vm.Rules, test *program.Test) (err error) {
	cover := t.reached != nil
	if t.play, err = vm.NewMachine(rules.Code(vm.Mode{Answers: true, Cover: cover, Explain: t.inquiry != nil}), test.Scene); err != nil {
		return err
	}
	t.m = t.play.Clone(rules.Code(vm.Mode{Answers: true, Cover: cover, Use: vm.Enumerating}))
	t.m.Covered, t.play.Covered = t.reached, t.reached
	space := enumerate.NewSpaceOn(ctx, t.m, enumerate.Budget{Work: limits.OddsWork, Bytes: limits.OddsTableBytes})
	t.spread = space.Spread(0)
	defer func() { t.work = space.Work() }()
	return t.m.Try(func() {
		t.spread.Each((*vm.Machine).Settle)
		for _, t.line = range test.Lines {
			t.step()
		}
	})
}

func failAt(span dsl.Span, format string, args ...any) { vm.Abort(dsl.Errorf(span, format, args...)) }

func (t *trial) step() {
	switch t.line.Kind {
	case program.SetScene:
		stage := t.m.Code().Statement(t.line.Stmt)
		t.spread.Each(func(*vm.Machine) vm.Stage { return stage })
	case program.Act:
		t.spread.Each(func(m *vm.Machine) vm.Stage { m.ForgetHappenings(); return vm.Stage{} })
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

func (t *trial) requests(code *vm.Code) (requests []*vm.Request) {
	for _, action := range t.line.Actions {
		requests = append(requests, code.Prepare(action))
	}
	return requests
}

func (t *trial) act(r vm.Runner, code *vm.Code) {
	requests := t.requests(code)
	var verdicts []vm.Verdict
	if t.m.Rules().Program.Play.Rounds && requests[0].Effect == nil {
		verdicts = vm.DoRound(r, requests, nil)
	} else {
		verdicts = append(verdicts, vm.Do(r, requests[0]))
	}
	for i, verdict := range verdicts {
		if refusal := verdict.Refused(); refusal != nil {
			failAt(requests[i].Span, "this is refused by %s: %s", refusal.By, refusal.Reason)
		} else if !verdict.Reached {
			failAt(requests[i].Span, "the fight is already over")
		}
	}
}

// actWithDice plays the line in the state that m is in, and leaves m in the state that results.
func (t *trial) actWithDice(m *vm.Machine) vm.Stage {
	copy(t.play.Cells(), m.Cells())
	dice := &script{line: t.line}
	t.play.Dealer, t.play.Journal = dice, nil
	t.play.Refill()
	if t.inquiry != nil && len(t.spread.States) == 1 { // with several states there is no one story to tell
		defer func() {
			t.inquiry.account = slices.DeleteFunc(explain.Account(t.play.TakeEvents(), false), func(l explain.Line) bool { return l.Kind == explain.Round })
		}()
	}
	t.act(t.play, t.play.Code())
	if given := len(t.line.Rolling); dice.used < given {
		vm.Abort(dsl.Errorf(t.line.Span, "too many totals: the rules took %d of the %d given", dice.used, given).
			WithHint(`give one total after "rolling" for each roll that is made`))
	}
	for _, entry := range t.play.Journal {
		m.Write(entry.Address, t.play.Cells()[entry.Address])
	}
	return vm.Stage{}
}

func (t *trial) expect() {
	condition := t.m.Code().Expression(t.line.Value)
	var failing []enumerate.Edge
	for _, state := range t.spread.States {
		if t.spread.Space.Load(state.To); t.m.Value(condition) == 0 {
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
	t.spread.Visit(func(m *vm.Machine, p float64) {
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
		vm.Abort(problem)
	}
}

func (t *trial) expectRefused() {
	requests := t.requests(t.m.Code())
	t.spread.Visit(func(m *vm.Machine, _ float64) {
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

func (s *script) Roll(q vm.Question) (int64, bool) {
	if s.used == len(s.line.Rolling) {
		vm.Abort(dsl.Errorf(s.line.Span, "too few totals: the rules go on to roll %v", q.Dice).
			WithHint(`add a total, or leave out "rolling" to follow every roll`).WithNote(q.Span, "the roll is here"))
	}
	total := s.line.Rolling[s.used]
	s.used++
	if problem := q.CheckTotal(total); problem != nil {
		vm.Abort(dsl.Errorf(s.line.Span, "total number %d is impossible: %s", s.used, problem.Message).
			WithHint("%s", problem.Hint).WithNote(q.Span, "the roll is here"))
	}
	return total, true
}

func (*script) Asks(int) bool { return false }

func (*script) Choose(q vm.Question) int64 { return q.Default }
