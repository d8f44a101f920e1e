package ruletest

import (
	"context"
	"fmt"
	"math"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A trial is one test being run.
type trial struct {
	spread *enumerate.Spread
	m      *vm.Machine
	// play runs the lines that supply their dice, in each state in turn.
	play *vm.Machine
}

// runTest gives nil if the test passes. With covered set, it records what the test reaches.
func runTest(ctx context.Context, rules *vm.Rules, test *program.Test, covered map[dsl.Span]bool) error {
	mode := vm.Mode{Answers: true, Cover: covered != nil}
	play, err := vm.NewMachine(rules.Code(mode), test.Scene)
	if err != nil {
		return err
	}
	mode.Use = vm.Enumerating
	m := play.Clone(rules.Code(mode))
	m.Covered, play.Covered = covered, covered
	space := enumerate.NewSpaceOn(ctx, m, enumerate.Budget{Work: limits.OddsWork, Bytes: limits.OddsBytes})
	t := trial{space.Spread(0), m, play}
	return m.Try(func() {
		t.spread.Each((*vm.Machine).Settle)
		for _, line := range test.Lines {
			t.line(line)
		}
	})
}

func failAt(span dsl.Span, format string, args ...any) { vm.Abort(dsl.Errorf(span, format, args...)) }

func (t *trial) line(line *program.TestLine) {
	code := t.m.Code()
	switch line.Kind {
	case program.SetScene:
		stage := code.Statement(line.Stmt)
		t.spread.Each(func(*vm.Machine) vm.Stage { return stage })
	case program.Act:
		t.spread.Each(func(m *vm.Machine) vm.Stage { m.ForgetHappenings(); return vm.Stage{} })
		if line.Rolling == nil {
			act(t.spread, code, line, t.m.Rules().Program.Play.Rounds)
			return
		}
		t.spread.Each(func(m *vm.Machine) vm.Stage {
			copy(t.play.Cells(), m.Cells())
			dice := &script{line: line}
			t.play.Dealer, t.play.Journal = dice, nil
			t.play.Refill()
			act(t.play, t.play.Code(), line, m.Rules().Program.Play.Rounds)
			if dice.used < len(line.Rolling) {
				failAt(line.Span, "too many totals: %d were given, and %d rolled", len(line.Rolling), dice.used)
			}
			for _, entry := range t.play.Journal {
				m.Write(entry.Address, t.play.Cells()[entry.Address])
			}
			return vm.Stage{}
		})
	case program.Expect:
		condition := code.Expression(line.Value)
		t.spread.Visit(func(m *vm.Machine, _ float64) {
			if m.Value(condition) == 0 {
				failAt(line.Span, "expected this to hold")
			}
		})
	case program.ExpectChance, program.ExpectMean:
		e, mean := code.Expression(line.Value), 0.0
		t.spread.Visit(func(m *vm.Machine, p float64) {
			if line.Value.Type.Kind == program.Fraction {
				mean += p * value.Fraction(m.Value(e)).Float()
			} else {
				mean += p * float64(m.Value(e))
			}
		})
		if line.Kind == program.ExpectChance {
			mean *= 100
		}
		if math.Abs(mean-line.About) > line.Within+1e-9 {
			failAt(line.Span, "it is %.6g", mean)
		}
	case program.ExpectRefused:
		requests := prepare(code, line.Actions)
		t.spread.Visit(func(m *vm.Machine, _ float64) {
			switch _, refusal := m.Consider(requests...); {
			case refusal == nil:
				failAt(line.Span, "it is not refused")
			case line.By != "" && refusal.By != line.By:
				failAt(line.Span, "it is refused by %s instead: %s", refusal.By, refusal.Reason)
			}
		})
	}
}

func prepare(code *vm.Code, actions []*program.Action) (requests []*vm.Request) {
	for _, action := range actions {
		requests = append(requests, code.Prepare(action))
	}
	return requests
}

func act(r vm.Runner, code *vm.Code, line *program.TestLine, rounds bool) {
	requests := prepare(code, line.Actions)
	var verdicts []vm.Verdict
	if rounds && requests[0].Effect == nil {
		verdicts = vm.DoRound(r, requests, nil)
	} else {
		verdicts = append(verdicts, vm.Do(r, requests[0]))
	}
	for i, verdict := range verdicts {
		if refusal := verdict.Refused(); refusal != nil {
			failAt(line.Actions[i].Span, "this is refused by %s: %s", refusal.By, refusal.Reason)
		} else if !verdict.Reached {
			failAt(line.Actions[i].Span, "the fight is already over")
		}
	}
}

// A script deals the totals that a line gives.
type script struct {
	line *program.TestLine
	used int
}

func (s *script) Roll(q vm.Question) (int64, bool) {
	if s.used == len(s.line.Rolling) {
		failAt(s.line.Span, "too few totals: %s", fmt.Sprint(q.Dice, " is still to be rolled at ", q.Span))
	}
	total := s.line.Rolling[s.used]
	s.used++
	if err := q.CheckTotal(total); err != nil {
		vm.Abort(err)
	}
	return total, true
}

func (*script) Asks(int) bool { return false }

func (*script) Choose(q vm.Question) int64 { return q.Default }
