package editor

import (
	"strings"
	"unicode/utf16"

	"github.com/clinch-rules/clinch/dsl"
)

// A Position is a place in a text. All its numbers count from 0.
type Position struct {
	Offset    int `json:"offset"` // from the start of the text
	Line      int `json:"line"`
	Character int `json:"character"` // from the start of the line
}

// A Range is a stretch of a text.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Location is a Range in a file.
type Location struct {
	// File is a path as the loader takes it. For a shipped file it is "@" and then its path in rulesets.FS.
	File string `json:"file"`
	Range
}

// Offset is the offset of a line and a character. A place past the end of its line, or of the text, gives that end.
func (d *Document) Offset(line, character int) int {
	text := d.source.Text
	start, end := d.source.Offset(line+1, 1), d.source.Offset(line+1, len(text)+1)
	return units(text[:start+bytesIn(text[start:end], character)])
}

// Whole is the range of all the text.
func (d *Document) Whole() Range { return rangeOf(d.source.Span(0, len(d.source.Text))) }

// units is the length of text in UTF-16 code units.
func units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// bytesIn converts an offset into text from UTF-16 code units to bytes.
func bytesIn(text string, units int) int {
	for at, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return at
		}
	}
	return len(text)
}

func positionOf(source *dsl.Source, at int) Position {
	before := source.Text[:min(at, len(source.Text))]
	return Position{units(before), source.Span(at, at).Line() - 1, units(before[strings.LastIndexAny(before, "\r\n")+1:])}
}

func rangeOf(span dsl.Span) Range {
	return Range{positionOf(span.Source, span.Start), positionOf(span.Source, max(span.Start, span.End))}
}

func locate(span dsl.Span) Location {
	return Location{span.Source.Name, rangeOf(span)}
}
