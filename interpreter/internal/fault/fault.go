// Package fault stops a step from deep inside the engine.
//
// An error in the rules, a spent budget and a question for the host all abandon the step that is running. They unwind as
// a panic that Try recovers, as encoding/json's do, which keeps tests for errors out of the run loop and the enumerator.
package fault

import "github.com/clinch-rules/clinch/dsl"

type aborted struct{ err error }

// Try calls step, and returns the error that aborted it, if any. Other panics pass through.
func Try(step func()) (err error) {
	defer func() {
		switch stopped := recover().(type) {
		case nil:
		case aborted:
			err = stopped.err
		default:
			panic(stopped)
		}
	}()
	step()
	return nil
}

// Abort makes the innermost Try return err.
func Abort(err error) { panic(aborted{err}) }

// Must returns result, or aborts if err isn't nil.
func Must[T any](result T, err error) T {
	if err != nil {
		Abort(err)
	}
	return result
}

// Fail aborts with an error at a place in the rules, and a hint on how to mend it.
func Fail(span dsl.Span, hint, format string, args ...any) {
	problem := dsl.Errorf(span, format, args...)
	problem.Hint = hint
	Abort(problem)
}

// Overflow aborts because a number doesn't fit its type.
func Overflow(span dsl.Span) {
	Fail(span, "use smaller numbers, or round a fraction sooner", "overflow: this number is too large or too fine to hold exactly")
}
