package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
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
	Diagnostics []Diagnostic         `json:"diagnostics,omitempty"`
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

// A Diagnostic is a mistake or a warning. Lines and columns count from 1, in characters, and the end is just past it.
type Diagnostic struct {
	File      string       `json:"file,omitempty"` // a shipped file's starts with "@"
	Line      int          `json:"line,omitempty"`
	Column    int          `json:"column,omitempty"`
	EndLine   int          `json:"endLine,omitempty"`
	EndColumn int          `json:"endColumn,omitempty"`
	Warning   bool         `json:"warning,omitempty"`
	Message   string       `json:"message"`
	Hint      string       `json:"hint,omitempty"`
	Notes     []Diagnostic `json:"notes,omitempty"`
}

func diagnosticAt(span dsl.Span, message string) Diagnostic {
	end := dsl.Span{Source: span.Source, Start: span.End, End: span.End}
	d := Diagnostic{Line: span.Line(), Column: span.Column(), EndLine: end.Line(), EndColumn: end.Column(), Message: message}
	if span.Source != nil {
		d.File = span.Source.Name
	}
	return d
}

// NewDiagnostic converts a diagnostic to the form that all of Clinch's JSON gives it.
func NewDiagnostic(problem *dsl.Diagnostic) Diagnostic {
	d := diagnosticAt(problem.Span, problem.Message)
	d.Warning, d.Hint = problem.Warning, problem.Hint
	for _, note := range problem.Notes {
		d.Notes = append(d.Notes, diagnosticAt(note.Span, note.Message))
	}
	return d
}

func diagnosticsOf(problems dsl.Diagnostics) []Diagnostic {
	list := []Diagnostic{}
	for _, problem := range problems.Sorted() {
		list = append(list, NewDiagnostic(problem))
	}
	return list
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
		failure.Diagnostics = diagnosticsOf(dsl.Problems(err))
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
