package vm

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A fault unwinds the machine as a panic that Try recovers, which keeps tests for errors out of the main loop.
type fault struct{ err error }

// Abort stops the step that is running, and makes Try return err.
func Abort(err error) { panic(fault{err}) }

func fail(span dsl.Span, hint, format string, args ...any) {
	problem := dsl.Errorf(span, format, args...)
	problem.Hint = hint
	Abort(problem)
}

func overflow(span dsl.Span) {
	fail(span, "use smaller numbers, or round a fraction sooner", "overflow: this number is too large or too fine to hold exactly")
}

func outOfWork(span dsl.Span) {
	fail(span, "use fewer loops within loops, or fewer combatants",
		"this step is too much work: the limit is %d operations", limits.StepWork)
}

// Try calls step, which may run code, and returns the error that stopped it, if any.
// Every other method that runs code must be called inside it.
func (m *Machine) Try(step func()) (err error) {
	defer m.recoverFault(m.top, &err)
	m.Refill()
	step()
	return nil
}

func (m *Machine) recoverFault(top int, err *error) {
	switch stopped := recover().(type) {
	case nil:
	case fault:
		m.top, m.Pending, *err = top, m.Pending[:0], stopped.err
	default:
		panic(stopped)
	}
}

// Refill gives the machine a new step's budget of work.
func (m *Machine) Refill() { m.budget = limits.StepWork }

// Spent is how much of this step's budget has been used.
func (m *Machine) Spent() int64 { return limits.StepWork - m.budget }
