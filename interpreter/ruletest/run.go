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
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A testRun is one test being run. It records what it reaches if its trace has a map for that.
type testRun struct {
	trace
	// diagnosis is set when a test that has failed is run again to find out why.
	diagnosis *diagnosis

	line   *program.TestLine // the one that is running
	spread *enumerate.Spread
	fight  *game.Fight
	// scripted runs the lines that supply their dice, in each state in turn.
	scripted *game.Fight
}

// run gives nil if the test passes.
func (t *testRun) run(ctx context.Context, rules *compile.Rules, test *program.Test) (err error) {
	cover := t.reached != nil
	if t.scripted, err = game.New(rules.Code(compile.Mode{Answers: true, Cover: cover, Explain: t.diagnosis != nil}), test.Scene); err != nil {
		return err
	}
	t.fight = t.scripted.Clone(rules.Code(compile.Mode{Answers: true, Cover: cover, Use: compile.Enumerating}))
	t.fight.Covered, t.scripted.Covered = t.reached, t.reached
	space := enumerate.NewSpaceOn(ctx, t.fight, enumerate.Budget{Work: limits.OddsWork, Bytes: limits.OddsTableBytes})
	t.spread = space.Spread(0)
	defer func() { t.work = space.Work() }()
	return t.fight.Try(func() {
		t.spread.Each((*game.Fight).Settle)
		for _, t.line = range test.Lines {
			t.step()
		}
	})
}

func failAt(span dsl.Span, format string, args ...any) {
	fault.Abort(dsl.Errorf(span, format, args...))
}

func (t *testRun) step() {
	switch t.line.Kind {
	case program.SetScene:
		call := vm.Call{Proc: t.fight.Code().Statement(t.line.Stmt)}
		t.spread.Each(func(*game.Fight) vm.Call { return call })
	case program.Act:
		t.spread.Each(func(g *game.Fight) vm.Call { g.State.Clear(g.Rules().Happened); return vm.Call{} })
		if t.diagnosis != nil {
			t.diagnosis.account = nil
		}
		if t.line.Rolling == nil {
			t.act(t.spread, t.fight.Code())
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

func (t *testRun) requests(code *compile.Code) (requests []*schedule.Request) {
	for _, action := range t.line.Actions {
		requests = append(requests, schedule.Prepare(code, action))
	}
	return requests
}

func (t *testRun) act(r game.Runner, code *compile.Code) {
	requests := t.requests(code)
	for i, verdict := range game.NewPlayer(r).Play(requests, nil) {
		if refusal := verdict.Refused(); refusal != nil {
			failAt(requests[i].Span, "this is refused by %s: %s", refusal.By, refusal.Reason)
		} else if !verdict.Reached {
			failAt(requests[i].Span, "the fight is already over")
		}
	}
}

// actWithDice plays the line in the state that g is in, and leaves g in the state that results.
func (t *testRun) actWithDice(g *game.Fight) vm.Call {
	copy(t.scripted.State.Cells, g.State.Cells)
	dice := &script{line: t.line}
	t.scripted.SetDealer(dice)
	t.scripted.State.Commit()
	t.scripted.Refill()
	if t.diagnosis != nil && len(t.spread.States) == 1 { // with several states there is no one story to tell
		defer func() {
			t.diagnosis.account = slices.DeleteFunc(explain.Account(t.scripted.Log.Take(), false),
				func(l explain.Line) bool { return l.Kind == explain.Round })
		}()
	}
	t.act(t.scripted, t.scripted.Code())
	if given := len(t.line.Rolling); dice.used < given {
		fault.Abort(dsl.Errorf(t.line.Span, "too many totals: the rules took %d of the %d given", dice.used, given).
			WithHint(`give one total after "rolling" for each roll that is made`))
	}
	for _, entry := range t.scripted.State.Journal {
		g.State.Write(entry.Address, t.scripted.State.Cells[entry.Address])
	}
	return vm.Call{}
}

func (t *testRun) expect() {
	condition := t.fight.Code().Expression(t.line.Value)
	var failing []enumerate.Edge
	for _, state := range t.spread.States {
		t.spread.Space.Load(state.To)
		if t.fight.Value(condition) == 0 {
			failing = append(failing, state)
		}
	}
	if failing == nil {
		return
	}
	if t.diagnosis != nil {
		t.diagnose(failing)
	}
	failAt(t.line.Span, "this is not so")
}

func (t *testRun) expectFigure() {
	e, mean := t.fight.Code().Expression(t.line.Value), 0.0
	t.spread.Visit(func(g *game.Fight, p float64) { mean += p * t.line.Value.Type.Float(g.Value(e)) })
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

func (t *testRun) expectRefused() {
	requests := t.requests(t.fight.Code())
	t.spread.Visit(func(g *game.Fight, _ float64) {
		switch _, refusal := g.Consider(requests...); {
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

func (s *script) Roll(q runtime.Question) (value.Rolled, bool) {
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

func (*script) Choose(q runtime.Question) int64 { return q.Default }
