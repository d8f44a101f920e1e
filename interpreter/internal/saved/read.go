package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// A File is a saved fight that has been read, but not yet held against any rules.
type File struct {
	Fight
	source *dsl.Source
	places map[string]dsl.Span // by paths such as "/combatants/0/id"
}

// Read checks that data has the form of a saved fight.
func Read(name string, data []byte) (*File, *dsl.Diagnostic) {
	if len(data) > limits.SaveBytes {
		return nil, dsl.Errorf(dsl.Span{Source: &dsl.Source{Name: name}}, "this saved fight is too large: the limit is %d MiB", limits.SaveBytes>>20)
	}
	source, problem := dsl.DecodeAnySize(name, data)
	if problem != nil {
		return nil, problem
	}
	data = []byte(source.Text)
	f := &File{source: source, places: map[string]dsl.Span{}}
	var head struct {
		Version *int `json:"clinchSave"`
	}
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &head); {
	case errors.As(err, &syntax):
		at := int(max(syntax.Offset-1, 0))
		return nil, dsl.Errorf(f.source.Span(at, at+1), "this is not a saved fight, or it is damaged: %v", err).WithHint("a saved fight is JSON")
	case err != nil || head.Version == nil || *head.Version < 1:
		return nil, dsl.Errorf(f.source.Span(0, 0), "this is not a saved fight").WithHint(`one has a line "clinchSave": %d`, Version)
	case *head.Version > Version:
		return nil, dsl.Errorf(f.source.Span(0, 0), "this fight was saved in format %d, and this Clinch reads up to %d", *head.Version, Version).WithHint("use a newer Clinch")
	}
	if problem := f.locate(json.NewDecoder(bytes.NewReader(data)), "", 0); problem != nil {
		return nil, problem
	}
	if mistake := strict.Decode(data, &f.Fight); mistake != nil {
		return nil, dsl.Errorf(f.At(mistake.Path), "this saved fight is damaged: %s", mistake)
	}
	return f, nil
}

// locate notes where each part of some valid JSON is, and refuses a key that is given twice.
func (f *File) locate(decoder *json.Decoder, path string, depth int) *dsl.Diagnostic {
	const deepest = 8
	decoder.UseNumber()
	next := func() (json.Token, dsl.Span) {
		rest := strings.TrimLeft(f.source.Text[decoder.InputOffset():], " \t\r\n,:")
		token, _ := decoder.Token()
		return token, f.source.Span(len(f.source.Text)-len(rest), int(decoder.InputOffset()))
	}
	token, span := next()
	if _, keyed := f.places[path]; !keyed {
		f.places[path] = span
	}
	if depth > deepest || len(f.places) > limits.SaveValues {
		return dsl.Errorf(span, "this saved fight is too deep or too large: the limit is %d values", limits.SaveValues)
	}
	if _, opens := token.(json.Delim); !opens {
		return nil
	}
	for i := 0; decoder.More(); i++ {
		inner := path + "/" + strconv.Itoa(i)
		if token == json.Delim('{') {
			key, span := next()
			inner = fmt.Sprint(path, "/", key)
			if _, twice := f.places[inner]; twice {
				return dsl.Errorf(span, "%q is given twice", key).WithHint("keep one")
			}
			f.places[inner] = span
		}
		if problem := f.locate(decoder, inner, depth+1); problem != nil {
			return problem
		}
	}
	next()
	return nil
}

// At gives the place of a path, or else of the nearest part that holds it.
func (f *File) At(path string) dsl.Span {
	for {
		if span, found := f.places[path]; found || path == "" {
			return span
		}
		path = path[:max(strings.LastIndex(path, "/"), 0)]
	}
}
