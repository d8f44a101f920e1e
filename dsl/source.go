package dsl

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// A Source is a named text: a file, or something typed on the command line. Use it by pointer, and don't change it.
type Source struct {
	Name, Text string

	indexing   sync.Once
	lineStarts []int
}

// Decode reads a file's bytes as UTF-8 or, after a byte order mark, UTF-16. Its error is a *Diagnostic.
func Decode(name string, data []byte) (*Source, error) {
	if len(data) > limits.FileBytes {
		return nil, tooLarge(name)
	}
	source, problem := DecodeAnySize(name, data)
	if problem != nil {
		return nil, problem
	}
	return source, nil
}

// DecodeAnySize is Decode for a kind of file that has a limit of its own. It gives what it could read even with a mistake.
func DecodeAnySize(name string, data []byte) (*Source, *Diagnostic) {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	source := &Source{Name: name, Text: string(text)}
	// The decoder leaves U+FFFD for each byte that it can't read, and UTF-16 without a mark is full of zeros.
	signs := "\uFFFD\x00"
	if utf8.Valid(data) {
		signs = "\x00"
	}
	if bad := bytes.IndexAny(text, signs); bad >= 0 {
		return source, Errorf(source.Span(bad, bad), "this file is not UTF-8 text").
			WithHint("save it again as plain text, with the encoding set to UTF-8")
	}
	return source, nil
}

func tooLarge(name string) *Diagnostic {
	return Errorf(Span{Source: &Source{Name: name}}, "this file is too large: the limit is %d MiB", limits.FileBytes>>20)
}

// Span is the part of the source between two byte offsets.
func (s *Source) Span(start, end int) Span { return Span{s, start, end} }

// Offset is the byte offset of a line and a column, both counted from 1, the column in characters.
// A place past the end of its line, or of the text, gives that end.
func (s *Source) Offset(line, column int) int {
	starts := s.lines()
	if line > len(starts) {
		return len(s.Text)
	}
	start := starts[max(line, 1)-1]
	text := lex.RestOfLine(s.Text[start:])
	for offset := range text {
		if column--; column <= 0 {
			return start + offset
		}
	}
	return start + len(text)
}

func (s *Source) lines() []int {
	s.indexing.Do(func() {
		s.lineStarts = []int{0}
		for i := range len(s.Text) {
			if s.Text[i] == '\n' || s.Text[i] == '\r' && !strings.HasPrefix(s.Text[i+1:], "\n") {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

// A Span is a stretch of a source, in byte offsets. The zero Span is nowhere, and is safe to use.
type Span struct {
	Source     *Source
	Start, End int
}

// Where returns the span itself, which makes a Node of whatever embeds it.
func (s Span) Where() Span { return s }

// Compare orders spans by the name of their file, and then by where they start. Neither may be the zero Span.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.Source.Name, other.Source.Name), s.Start-other.Start)
}

// Line counts from 1. It is 0 for the zero Span.
func (s Span) Line() int {
	if s.Source == nil {
		return 0
	}
	line, _ := slices.BinarySearch(s.Source.lines(), s.clamped().Start+1)
	return line
}

// Column counts characters from 1. It is 0 for the zero Span.
func (s Span) Column() int {
	if s.Source == nil {
		return 0
	}
	return utf8.RuneCountInString(s.lineBefore()) + 1
}

// Place is the file and the line, as in "ours.rules:12". It is empty for the zero Span.
func (s Span) Place() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Name + ":" + strconv.Itoa(s.Line())
}

// Text is the source that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	s = s.clamped()
	return s.Source.Text[s.Start:s.End]
}

// CommentAbove is the comment on the lines directly above the span, if that starts a line, without its # signs.
func (s Span) CommentAbove() string {
	var lines []string
	above := strings.TrimRightFunc(s.Source.Text[:s.Start], lex.IsBlank)
	for {
		ended := strings.TrimSuffix(strings.TrimSuffix(above, "\n"), "\r")
		if ended == above {
			break
		}
		start := strings.LastIndexAny(ended, "\r\n") + 1
		line := strings.TrimFunc(ended[start:], lex.IsBlank)
		if !strings.HasPrefix(line, "#") {
			break
		}
		lines = append(lines, strings.TrimFunc(strings.TrimLeft(line, "#"), lex.IsBlank))
		above = ended[:start]
	}
	slices.Reverse(lines)
	return strings.Clone(strings.Join(lines, "\n")) // see Reparse
}

// String is file:line:column, or empty for the zero Span.
func (s Span) String() string {
	if s.Source == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, s.Line(), s.Column())
}

// lineBefore is the text between the start of the span's line and the span.
func (s Span) lineBefore() string {
	return s.Source.Text[s.Source.lines()[s.Line()-1]:s.clamped().Start]
}

func (s Span) clamped() Span {
	s.Start = min(max(s.Start, 0), len(s.Source.Text))
	s.End = min(max(s.End, s.Start), len(s.Source.Text))
	return s
}
