package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/moves"
)

// ErrorKind says what went wrong with a request.
type ErrorKind string

// The kinds of Error.
const (
	UnknownMethod ErrorKind = "unknownMethod"
	BadParams     ErrorKind = "badParams"
	Mistake       ErrorKind = "mistake"   // in a file, an action, an expression or a rule as it ran
	Refused       ErrorKind = "refused"   // the rules don't allow the action
	BadAnswer     ErrorKind = "badAnswer" // the step goes on waiting
	Over          ErrorKind = "over"
	Paused        ErrorKind = "paused"
	NotPaused     ErrorKind = "notPaused"
	NoTurn        ErrorKind = "noTurn" // the fight is hosted, and the step needs a turn to be open
	NoFight       ErrorKind = "noFight"
	Limit         ErrorKind = "limit" // of the service itself
	Canceled      ErrorKind = "canceled"
	Internal      ErrorKind = "internal"
)

// An Error is why a request failed. Such a request has changed nothing.
type Error struct {
	Kind        ErrorKind            `json:"kind"`
	Message     string               `json:"message"`
	Diagnostics []editor.Diagnostic  `json:"diagnostics,omitempty"`
	Refusal     *interpreter.Refusal `json:"refusal,omitempty"`
}

func (e *Error) Error() string { return e.Message }

func errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func badParams(format string, args ...any) error { return errorf(BadParams, format, args...) }

// TooLarge is the error for a request that is too large to be read.
func TooLarge() *Error {
	return errorf(Limit, "this request is too large: the limit is %d MiB", limits.RequestBytes>>20)
}

// sentinelKinds are the kinds of the errors that errors.Is tells apart.
var sentinelKinds = map[error]ErrorKind{
	interpreter.ErrOver: Over, interpreter.ErrNoTurn: NoTurn, interpreter.ErrPaused: Paused, interpreter.ErrNotPaused: NotPaused,
	moves.ErrTooManyToPick: Limit,
}

// errorOf classifies any error of the engine for a client.
func errorOf(err error) *Error {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure
	}
	failure := &Error{Kind: Mistake, Message: err.Error()}
	if errors.As(err, new(*dsl.Diagnostic)) {
		failure.Diagnostics = editor.Describe(dsl.Problems(err))
	}
	for sentinel, kind := range sentinelKinds {
		if errors.Is(err, sentinel) {
			failure.Kind = kind
		}
	}
	switch {
	case errors.As(err, &failure.Refusal):
		failure.Kind = Refused
	case errors.As(err, new(*interpreter.AnswerError)):
		failure.Kind = BadAnswer
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		failure.Kind, failure.Message = Canceled, "the request was canceled"
	}
	return failure
}
