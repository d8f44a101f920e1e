// Package strict reads JSON that people write into structs. It drops nothing, and its mistakes name no Go type.
package strict

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
)

// A Mistake is the first thing wrong with some JSON.
type Mistake struct {
	Path    string // such as "/round/number", as far as it is known
	Message string
}

func (m *Mistake) Error() string { return m.Message }

// Decode refuses unknown keys, and keeps numbers of no fixed type as they were written.
func Decode(data []byte, into any) *Mistake {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err := decoder.Decode(into)
	var wrongType *json.UnmarshalTypeError
	switch {
	case errors.As(err, &wrongType):
		return typeMistake(wrongType)
	case err != nil:
		return &Mistake{Message: strings.NewReplacer("json: unknown field", "there is no key", "json: ", "").Replace(err.Error())}
	}
	if _, err := decoder.Token(); err != io.EOF {
		return &Mistake{Message: "there is more after the end of the JSON"}
	}
	return nil
}

func typeMistake(err *json.UnmarshalTypeError) *Mistake {
	var keys []string
	for key := range strings.SplitSeq(err.Field, ".") {
		if key != "" && key[:1] == strings.ToLower(key[:1]) { // the others name embedded structs
			keys = append(keys, key)
		}
	}
	subject := "the whole"
	if keys != nil {
		subject = `"` + strings.Join(keys, ".") + `"`
	}
	return &Mistake{"/" + strings.Join(keys, "/"), subject + " takes " + describe(err.Type) + ", not this " + err.Value}
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "an object"
	case reflect.Float64:
		return "a number"
	case reflect.Uint64:
		return "a whole number from 0"
	}
	return "a whole number"
}
