// Package strict reads JSON that people and other programs write. It refuses unknown keys rather than dropping them,
// and its errors say where the mistake is, in plain words and without Go type names.
package strict

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// lenient leaves repeated keys for the caller to report, and admits the lone surrogates that JavaScript may write.
var lenient = jsonv2.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Tokens returns a decoder for text, with the same syntax as Syntax accepts.
func Tokens(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text), lenient)
}

// Syntax returns the first syntax error in source, or nil if source is exactly one JSON value.
func Syntax(source *dsl.Source) *dsl.Diagnostic {
	err := jsonv2.Unmarshal([]byte(source.Text), new(jsontext.Value), lenient)
	syntax, failed := errors.AsType[*jsontext.SyntacticError](err)
	if !failed {
		return nil
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		end := len(strings.TrimRightFunc(source.Text, unicode.IsSpace))
		return dsl.Errorf(source.Span(end, end), "this JSON is cut short").WithHint("close each quote, [ and {")
	}
	at := int(syntax.ByteOffset)
	found, width := utf8.DecodeRuneInString(source.Text[at:])
	problem := dsl.Errorf(source.Span(at, at+width), "this is not valid JSON: %v", syntax.Err)
	switch reason := syntax.Err.Error(); {
	case strings.Contains(reason, "max depth"):
		problem.Message = fmt.Sprintf("this is nested too deeply: the limit is %d", limits.Nesting)
	case found == '\\':
		problem.Hint = "write a backslash twice, or write a path with /"
	case strings.Contains(reason, "in string"):
		problem.Hint = `close the quote on the line where it opens, and write a line break or a tab as \n or \t`
	case found == '/' || found == '#':
		problem.Hint = "JSON has no comments: take it out"
	case strings.ContainsRune(",]}", found) && strings.HasSuffix(strings.TrimSpace(source.Text[:at]), ","), found == ',':
		problem.Hint = "a comma stands only between two entries: take out the extra one"
	case unicode.IsSpace(found):
		problem.Hint = "use plain spaces outside quotes"
	case strings.Contains(reason, "expecting ','"):
		problem.Hint = "a comma or a closing bracket is missing before this"
	case unicode.IsLetter(found) || unicode.Is(unicode.Quotation_Mark, found):
		problem.Hint = `put keys and text in straight double quotes, as in {"name": "Ada"}`
	}
	return problem
}

// A Mistake is the first thing wrong with some JSON.
type Mistake struct {
	Path    string // a JSON Pointer, such as "/round/number"
	Message string
}

func (m *Mistake) Error() string { return m.Message }

// exactNumbers decodes a number in a field of type any as a json.Number, so that none of its digits is lost.
var exactNumbers = jsonv2.UnmarshalFromFunc(func(decoder *jsontext.Decoder, into *any) error {
	if decoder.PeekKind() != '0' {
		return errors.ErrUnsupported // falls back to the default
	}
	digits, err := decoder.ReadValue()
	*into = json.Number(PlainNumber(string(digits)))
	return err
})

// Decode unmarshals data into a Go value. Keys match fields in any letter case.
func Decode(data []byte, into any) *Mistake {
	err := jsonv2.Unmarshal(data, into, lenient,
		jsonv2.RejectUnknownMembers(true), jsonv2.MatchCaseInsensitiveNames(true), jsonv2.WithUnmarshalers(exactNumbers))
	if err == nil {
		return nil
	}
	if problem := Syntax(&dsl.Source{Text: string(data)}); problem != nil {
		return &Mistake{Message: fmt.Sprintf("%s, at line %d, column %d", problem.Message, problem.Span.Line(), problem.Span.Column())}
	}
	if wrong, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		return &Mistake{string(wrong.JSONPointer), explain(wrong)}
	}
	return &Mistake{Message: err.Error()}
}

func explain(wrong *jsonv2.SemanticError) string {
	subject := "the whole"
	if wrong.JSONPointer != "" {
		subject = fmt.Sprintf("%.200q", strings.Join(slices.Collect(wrong.JSONPointer.Tokens()), "."))
	}
	got := map[jsontext.Kind]string{'"': "text", '0': "number", 't': "boolean", 'f': "boolean", '[': "list", '{': "object"}[wrong.JSONKind]
	switch {
	case errors.Is(wrong.Err, jsonv2.ErrUnknownName):
		return fmt.Sprintf("there is no key %.60q", wrong.JSONPointer.LastToken())
	case wrong.Err != nil && reflect.PointerTo(wrong.GoType).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return fmt.Sprintf("%s %v", subject, wrong.Err)
	}
	return strings.TrimSpace(fmt.Sprintf("%s takes %s, not this %s %.60s", subject, describe(wrong.GoType), got, []byte(wrong.JSONValue)))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Float64:
		return "a number"
	case reflect.Uint64:
		return "a whole number from 0"
	default:
		return "a whole number"
	}
}

// PlainNumber drops a JSON number's trailing zeros, so that it cannot be taken for one with a thousands separator:
// in JSON, 1.200 is never twelve hundred.
func PlainNumber(number string) string {
	if !strings.Contains(number, ".") || strings.ContainsAny(number, "eE") {
		return number
	}
	return strings.TrimSuffix(strings.TrimRight(number, "0"), ".")
}
