// Package strict reads JSON that people and other programs write. It refuses unknown keys rather than dropping them,
// and its errors say where the mistake is, in plain words and without Go type names.
//
// encoding/json fills in the Go values, and jsontext finds the places. The newer json package would do both,
// but the WebAssembly module has a size limit, and encoding/json is in it already.
package strict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// Tokens returns a decoder for text. It leaves repeated keys for the caller to report, and admits the lone surrogates
// that JavaScript may write.
func Tokens(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Syntax returns the first syntax error in source, or nil if source is exactly one JSON value.
func Syntax(source *dsl.Source) *dsl.Diagnostic {
	tokens := Tokens(source.Text)
	_, err := tokens.ReadValue()
	if err == nil {
		rest := strings.TrimLeft(source.Text[tokens.InputOffset():], " \t\r\n")
		if rest == "" {
			return nil
		}
		return dsl.Errorf(source.Span(len(source.Text)-len(rest), len(source.Text)), "there is more after the end of the JSON")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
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
	case found == '`':
		problem.Hint = "take out the lines of backticks"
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

// Decode unmarshals data into a pointer. A number in a field of type any becomes a json.Number, and so keeps its digits.
func Decode(data []byte, into any) *Mistake {
	err := unmarshal(data, into)
	if IsOddNumber(err) {
		err = unmarshal([]byte(WholeNumbers(string(data))), into)
	}
	if err == nil && json.Valid(data) {
		return nil
	}
	if problem := Syntax(&dsl.Source{Text: string(data)}); problem != nil {
		return &Mistake{Message: fmt.Sprintf("%s, at line %d, column %d", problem.Message, problem.Span.Line(), problem.Span.Column())}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The capitalized parts of the field's name are embedded structs, which JSON doesn't show.
		keys := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(key string) bool { return key == "" || unicode.IsUpper(rune(key[0])) })
		path, subject := "/"+strings.Join(keys, "/"), strconv.Quote(strings.Join(keys, "."))
		if len(keys) == 0 {
			subject = "the whole"
		} else if exact := pathAt(data, wrong.Offset); strings.Contains(exact, "/"+keys[len(keys)-1]) {
			path = exact // which has the indexes of lists too. An offset inside an UnmarshalJSON method is of no use.
		}
		return &Mistake{path, fmt.Sprintf("%s takes %s, not this %.60s", subject, describe(wrong.Type), wrong.Value)}
	}
	if quoted, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		key, _ := strconv.Unquote(quoted)
		return &Mistake{pathOfOnly(key, data), fmt.Sprintf("there is no key %.60q", key)}
	}
	return &Mistake{Message: err.Error()}
}

func unmarshal(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	return decoder.Decode(into)
}

// pathAt is the path of the value that encoding/json had just read at an offset.
func pathAt(data []byte, offset int64) string {
	tokens := Tokens(string(data))
	for err := error(nil); err == nil && tokens.InputOffset() < offset; {
		_, err = tokens.ReadToken()
	}
	return string(tokens.StackPointer())
}

// pathOfOnly finds a key that encoding/json names without a place. It returns "" if several objects have that key.
func pathOfOnly(key string, data []byte) (path string) {
	tokens := Tokens(string(data))
	for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
		if in, read := tokens.StackIndex(tokens.StackDepth()); in == '{' && read%2 == 1 && token.String() == key {
			if path != "" {
				return ""
			}
			path = string(tokens.StackPointer())
		}
	}
	return path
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

// IsOddNumber reports whether encoding/json refused a number for its spelling or its value, which WholeNumbers may mend.
func IsOddNumber(err error) bool {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	return ok && strings.HasPrefix(wrong.Value, "number ")
}

// WholeNumbers respells each 3.0 in some JSON as 3, since languages with only floats write it so and encoding/json
// refuses that for an integer. Spaces fill the gap, so every offset stays as it was.
func WholeNumbers(text string) string {
	respelled, tokens := []byte(text), Tokens(text)
	for token, err := tokens.ReadToken(); err == nil; token, err = tokens.ReadToken() {
		if token.Kind() == '0' {
			number := token.String()
			copy(respelled[int(tokens.InputOffset())-len(number):], fmt.Sprintf("%-*s", len(number), PlainNumber(number)))
		}
	}
	return string(respelled)
}
