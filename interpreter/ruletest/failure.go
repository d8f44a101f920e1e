package ruletest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Failure is why a test failed.
type Failure struct {
	Place   string `json:"place"`
	Source  string `json:"source"` // what is written there
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Values made the condition false, as in "bob.injury is 4". They are from the likeliest path on which it is.
	Values []string `json:"values,omitempty"`
	// Account tells the last "do", if that supplied its dice.
	Account []explain.Line `json:"account,omitempty"`
	// Problem is the place and the message, ready to print.
	Problem *dsl.Diagnostic `json:"-"`
}

func failureOf(problem *dsl.Diagnostic) *Failure {
	return &Failure{Place: problem.Span.String(), Source: problem.Span.Text(), Message: problem.Message, Hint: problem.Hint, Problem: problem}
}

// A diagnosis gathers the details that explain a failure.
type diagnosis struct {
	outcomes []watched
	account  []explain.Line
	values   []string
}

// A watched is an outcome, with a condition that holds if the last "do" reached it.
type watched struct {
	name     string
	happened *program.Expr
}

// explainFailure runs a failed test again, recording every outcome, and the account of each action that gives its dice.
func explainFailure(ctx context.Context, rules *compile.Rules, test *program.Test) *Failure {
	found, watcher := &diagnosis{}, &program.Test{}
	for _, o := range rules.Outcomes {
		marks := []program.Mark{{Span: o.Step.Span, Maneuver: o.Maneuver.Name}}
		happened := &program.Expr{Op: program.Happened, Type: program.Type{Kind: program.Bool}, Marks: marks}
		found.outcomes = append(found.outcomes, watched{o.Maneuver.Name + "." + o.Step.Name, happened})
		watcher.Lines = append(watcher.Lines, &program.TestLine{Kind: program.Expect, Value: happened})
	}
	t := &testRun{diagnosis: found}
	err := t.run(ctx, compile.NewRules(rules.Program, []*program.Test{test, watcher}), test)
	where := test.Span
	if t.line != nil {
		where = t.line.Span
	}
	problem := dsl.Problems(cmp.Or(err, enumerate.ErrTooLarge))[0]
	switch span := problem.Span; {
	case err == nil || errors.Is(err, enumerate.ErrTooLarge):
		problem = dsl.Errorf(where, "there are too many ways for the dice to fall to follow them all").
			WithHint(`give some of the totals with "rolling", or take fewer actions`)
	case span.Source == nil:
		problem.Span = where
	case span.Source != test.Span.Source || span.Start < test.Span.Start || span.Start > test.Span.End:
		problem.WithNote(where, "the test had come to here")
	}
	failure := failureOf(problem)
	failure.Values, failure.Account = found.values, found.account
	return failure
}

// diagnose fails an expect, with the share of the paths on which it is false and the values on the likeliest.
func (t *testRun) diagnose(failing []enumerate.Edge) {
	likeliest := slices.MaxFunc(failing, func(a, b enumerate.Edge) int { return cmp.Compare(a.P, b.P) })
	t.spread.Space.Load(likeliest.To)
	t.noteCauses(t.line.Value, false)
	if len(failing) == len(t.spread.States) {
		return
	}
	share := 0.0
	for _, state := range failing {
		share += state.P
	}
	fault.Abort(dsl.Errorf(t.line.Span, "this is not so %s%% of the time", figure(100*share, 4)).
		WithHint(`an expect must hold however the dice fall; fix them with "rolling", or expect a chance(…)`))
}

// noteCauses records the values that made a condition true or false.
func (t *testRun) noteCauses(e *program.Expr, truth bool) {
	switch e.Op {
	case program.Not:
		t.noteCauses(e.Args[0], !truth)
	case program.And, program.Or:
		for _, operand := range e.Args {
			if v, ok := t.tryValue(operand); ok && (v != 0) == truth {
				t.noteCauses(operand, truth)
			}
		}
	case program.Equal, program.NotEqual, program.Less, program.LessEqual, program.Greater, program.GreaterEqual, program.In:
		for _, operand := range e.Args {
			t.noteValue(operand)
		}
	case program.Happened:
		t.noteOutcomes(e, truth)
	default:
		t.noteValue(e)
	}
}

// tryValue reads a part of a condition. A part that the condition skipped may have no value.
func (t *testRun) tryValue(e *program.Expr) (v int64, ok bool) {
	err := t.fight.Try(func() { v = t.fight.Value(t.fight.Code().Expression(e)) })
	return v, err == nil
}

// noteValue notes the value of an expression, unless that is plain from how it is written, and then those in its arithmetic.
func (t *testRun) noteValue(e *program.Expr) {
	if v, ok := t.tryValue(e); ok && !literal(e) {
		t.note(core.OneLine(e.Span) + " is " + t.fight.Entrants.Format(e.Type, v))
	}
	if e.Op.IsArithmetic() {
		for _, operand := range e.Args {
			t.noteValue(operand)
		}
	}
}

func literal(e *program.Expr) bool {
	return e.Op == program.Const || e.Op.IsArithmetic() && !slices.ContainsFunc(e.Args, func(arg *program.Expr) bool { return !literal(arg) })
}

func (t *testRun) noteOutcomes(e *program.Expr, truth bool) {
	var names []string
	aboutOutcomes := false
	for _, outcome := range t.diagnosis.outcomes {
		aboutOutcomes = aboutOutcomes || slices.Contains(e.Marks, outcome.happened.Marks[0])
		if v, _ := t.tryValue(outcome.happened); v != 0 {
			names = append(names, outcome.name)
		}
	}
	switch {
	case !aboutOutcomes:
		t.note(core.OneLine(e.Span) + " is " + strconv.FormatBool(truth))
	case len(names) == 0:
		t.note("there was no outcome")
	case len(names) == 1:
		t.note("the outcome was " + names[0])
	default:
		t.note("the outcomes were " + strings.Join(names, ", "))
	}
}

func (t *testRun) note(value string) {
	if !slices.Contains(t.diagnosis.values, value) {
		t.diagnosis.values = append(t.diagnosis.values, value)
	}
}

// figure writes a number to some significant digits, without an exponent.
func figure(x float64, digits int) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
