package saved

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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
	var head outline
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(data, &head); {
	case errors.As(err, &syntax):
		at := int(max(syntax.Offset-1, 0))
		return nil, dsl.Errorf(f.source.Span(at, at+1), "this is not a saved fight, or it is damaged: %v", err).WithHint("a saved fight is JSON")
	case head.Version < 1: // the full decoding reports any other mistake
		return nil, dsl.Errorf(f.source.Span(0, 0), "this is not a saved fight").WithHint(`one starts with "clinchSave": %d`, Version)
	case head.Version > Version:
		return nil, dsl.Errorf(f.source.Span(0, 0), "this fight was saved in format %v, and this Clinch reads up to %d", head.Version, Version).
			WithHint("use a newer Clinch")
	case head.isPadded(len(data)):
		return nil, dsl.Errorf(f.source.Span(0, 0), "this saved fight is damaged: its lists are full of empty entries")
	}
	if problem := f.locate(strict.Tokens(source.Text), ""); problem != nil {
		return nil, problem
	}
	if mistake := strict.Decode(data, &f.Fight); mistake != nil {
		return nil, dsl.Errorf(f.At(mistake.Path), "this saved fight is damaged: %s", mistake)
	}
	return f, nil
}

// An outline is what is read of a file before it is known to be safe to decode.
type outline struct {
	Version                                 float64 `json:"clinchSave"`
	Combatants, Relations, Pairs, Durations []struct{}
	Round                                   struct{ Remembered []struct{} }
}

// isPadded reports whether the lists have more entries than real ones could in so few bytes.
// Decoded, those would take many times the memory that the file does.
func (o outline) isPadded(bytes int) bool {
	const few, shortestEntry = 1000, 24
	return len(o.Combatants)+len(o.Relations)+len(o.Pairs)+len(o.Durations)+len(o.Round.Remembered) > few+bytes/shortestEntry
}

// mostPlaces is how many parts of a file are located. Places are for files that people edit, which are never so large.
const mostPlaces = 100_000

// locate notes where each part of some valid JSON is, and refuses a key that is given twice.
func (f *File) locate(tokens *jsontext.Decoder, path string) *dsl.Diagnostic {
	const deepest = 8
	next := func() (jsontext.Token, dsl.Span) {
		rest := strings.TrimLeft(f.source.Text[tokens.InputOffset():], " \t\r\n,:")
		token, _ := tokens.ReadToken()
		return token, f.source.Span(len(f.source.Text)-len(rest), int(tokens.InputOffset()))
	}
	depth, kind := tokens.StackDepth(), tokens.PeekKind()
	_, span := next()
	if _, keyed := f.places[path]; !keyed {
		f.places[path] = span
	}
	if depth > deepest {
		return dsl.Errorf(span, "this saved fight is damaged: it is nested too deeply")
	}
	if kind != '{' && kind != '[' {
		return nil
	}
	for i := 0; tokens.PeekKind() != '}' && tokens.PeekKind() != ']' && len(f.places) < mostPlaces; i++ {
		inner := path + "/"
		if kind == '{' {
			key, span := next()
			inner += key.String()
			if _, twice := f.places[inner]; twice {
				return dsl.Errorf(span, "%q is given twice", key).WithHint("keep one")
			}
			f.places[inner] = span
		} else {
			inner += strconv.Itoa(i)
		}
		if problem := f.locate(tokens, inner); problem != nil {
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
