package saved

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// A File is a saved fight that has been read, but not yet checked against any rules.
type File struct {
	Fight
	source *dsl.Source
	places map[string]dsl.Span // by paths such as "/combatants/0/id"
}

// Read checks that data has the form of a saved fight. It takes any size, so that whatever was written can be read.
func Read(name string, data []byte) (*File, *dsl.Diagnostic) {
	source, problem := dsl.DecodeAnySize(name, data)
	if problem != nil {
		return nil, problem
	}
	data = []byte(source.Text)
	f := &File{source: source, places: map[string]dsl.Span{}}
	var head struct {
		Version *float64 `json:"clinchSave"`
	}
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &head); {
	case errors.As(err, &syntax):
		at := int(max(syntax.Offset-1, 0))
		return nil, dsl.Errorf(f.source.Span(at, at+1), "this is not a saved fight, or it is damaged: %v", err).WithHint("a saved fight is JSON")
	case err != nil || head.Version == nil || *head.Version < 1:
		return nil, dsl.Errorf(f.source.Span(0, 0), "this is not a saved fight").WithHint(`one starts with "clinchSave": %d`, Version)
	case *head.Version > Version:
		return nil, dsl.Errorf(f.source.Span(0, 0), "this fight was saved in format %v, and this Clinch reads up to %d", *head.Version, Version).
			WithHint("use a newer Clinch")
	}
	if isPadded(data) {
		return nil, dsl.Errorf(f.source.Span(0, 0), "this saved fight is damaged: its lists are full of empty entries")
	}
	if problem := f.locate(json.NewDecoder(bytes.NewReader(data)), "", 0); problem != nil {
		return nil, problem
	}
	if mistake := strict.Decode(data, &f.Fight); mistake != nil {
		return nil, dsl.Errorf(f.At(mistake.Path), "this saved fight is damaged: %s", mistake)
	}
	return f, nil
}

// isPadded reports whether the lists have more entries than real ones could in so few bytes.
// Decoded, those would take many times the memory that the file does.
func isPadded(data []byte) bool {
	const few, shortestEntry = 1000, 24
	var lists struct {
		Combatants, Relations, Pairs, Durations []struct{}
		Round                                   struct{ Remembered []struct{} }
	}
	json.Unmarshal(data, &lists) // the full decoding reports any mistake
	entries := len(lists.Combatants) + len(lists.Relations) + len(lists.Pairs) + len(lists.Durations) + len(lists.Round.Remembered)
	return entries > few+len(data)/shortestEntry
}

// mostPlaces is how many parts of a file are located. Places are for files that people edit, which are never so large.
const mostPlaces = 100_000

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
	if depth > deepest {
		return dsl.Errorf(span, "this saved fight is damaged: it is nested too deeply")
	}
	if _, opens := token.(json.Delim); !opens {
		return nil
	}
	for i := 0; decoder.More() && len(f.places) < mostPlaces; i++ {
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
