// Package format lays out a ruleset's file in the standard style.
//
// It prints the tokens rather than the tree, so it keeps every comment, and the author's line breaks and line endings.
// The tree only decides the spaces around symbols that have several roles (spacing.go).
package format

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// Source returns the formatted text of a file. One with a mistake is refused with its dsl.Diagnostics.
func Source(source *dsl.Source) (string, error) {
	file, diagnostics := dsl.Parse(source)
	if err := diagnostics.Err(); err != nil {
		return "", err
	}
	tokens := lex.Scan(nil, source.Text, 0)
	f := &formatter{spacing: newSpacing(file, tokens), tokens: tokens, ends: map[int]bool{}, multiline: multilineBraces(tokens)}
	for _, t := range lex.JoinLines(slices.Clone(tokens)) {
		if t.Type == lex.Newline {
			f.ends[lex.Start(&t)] = true
		}
	}
	for i := range tokens[:len(tokens)-1] {
		f.place(i)
	}
	if f.last != nil {
		f.out.WriteByte('\n')
	}
	return strings.ReplaceAll(f.out.String(), "\n", lineEnding(source.Text)), nil
}

// lineEnding is that of a text's first line.
func lineEnding(text string) string {
	switch rest := text[len(lex.RestOfLine(text)):]; {
	case strings.HasPrefix(rest, "\r\n"):
		return "\r\n"
	case strings.HasPrefix(rest, "\r"):
		return "\r"
	}
	return "\n"
}

const indentStep = "  "

// A formatter prints a file's tokens in order, and decides what goes before each: nothing, a space, or a new line and its indent.
type formatter struct {
	spacing
	tokens    []lex.Token
	ends      map[int]bool // the offsets of the line breaks that end statements
	multiline map[int]bool // the positions of the braces whose block has several lines

	out         strings.Builder
	last        *lex.Token
	breaks      int   // line breaks since last
	inStatement bool  // a statement has begun and not ended
	blocks      int   // open braces
	brackets    []int // for each open bracket, the indent of its line
	indent      int   // of the line being written
	justOpened  bool  // at most a comment has followed the "{" of a multiline block
	blankDue    bool  // a blank line is due
}

func multilineBraces(tokens []lex.Token) map[int]bool {
	multiline := map[int]bool{}
	var open []int
	lastBreak := -1
	for i, t := range tokens {
		switch t.Value {
		case "\n":
			lastBreak = i
		case "{":
			open = append(open, i)
		case "}":
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			multiline[opener], multiline[i] = lastBreak > opener, lastBreak > opener
		}
	}
	return multiline
}

func (f *formatter) place(i int) {
	t := &f.tokens[i]
	if t.Type == lex.Newline {
		f.breaks++
		f.inStatement = f.inStatement && !f.ends[lex.Start(t)]
		return
	}
	closesMultiline := t.Value == "}" && f.multiline[i]
	if t.Value == "}" {
		f.blocks--
	}
	switch {
	case f.last == nil:
	case f.last.Type != lex.Comment && (t.Value == "{" || t.Value == "else" && f.last.Value == "}"):
		f.out.WriteByte(' ')
	case f.breaks > 0 || closesMultiline || f.justOpened && t.Type != lex.Comment:
		f.newLine(t)
	case t.Type == lex.Comment || f.spaceBetween(f.last, t):
		f.out.WriteByte(' ')
	}
	f.out.WriteString(spelling(t))
	f.last, f.breaks = t, 0

	switch t.Value {
	case "(", "[":
		f.brackets = append(f.brackets, f.indent)
	case ")", "]":
		f.brackets = f.brackets[:len(f.brackets)-1]
	case "{":
		f.blocks++
		f.justOpened = f.multiline[i]
	}
	if t.Type != lex.Comment {
		f.inStatement = t.Value != "{"
		f.blankDue = closesMultiline && f.blocks == 0
	}
}

func (f *formatter) newLine(first *lex.Token) {
	f.out.WriteByte('\n')
	if f.blankDue || f.breaks > 1 && !f.justOpened && !f.inStatement && first.Value != "}" {
		f.out.WriteByte('\n')
	}
	f.justOpened, f.blankDue = false, false
	switch {
	case len(f.brackets) > 0:
		f.indent = f.brackets[len(f.brackets)-1]
		if !lex.Is(first, ")", "]") {
			f.indent++
		}
	case f.inStatement && !lex.Is(first, "{", "}"):
		f.indent = f.blocks + 1
	default:
		f.indent = f.blocks
	}
	f.out.WriteString(strings.Repeat(indentStep, f.indent))
}

func spelling(t *lex.Token) string {
	if t.Type == lex.String {
		text, _ := lex.Unquoted(t)
		return `"` + text + `"`
	}
	return t.Value
}
