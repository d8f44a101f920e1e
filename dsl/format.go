package dsl

import (
	"slices"
	"strings"
)

// Format lays a file out in the standard style. It works on the tokens, with the tree as a guide, so it keeps
// every comment, and the author's line breaks and line endings.
// A file with a mistake is refused with its Diagnostics.
func Format(source *Source) (string, error) {
	file, diagnostics := Parse(source)
	if err := diagnostics.Err(); err != nil {
		return "", err
	}
	tokens := scan(nil, source.Text, 0)
	f := &formatter{spacing: newSpacing(file, tokens), tokens: tokens, ends: map[int]bool{}, tall: tallBraces(tokens)}
	for _, t := range joinLines(slices.Clone(tokens)) {
		if t.Type == newlineToken {
			f.ends[startOf(&t)] = true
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
	switch rest := text[len(restOfLine(text)):]; {
	case strings.HasPrefix(rest, "\r\n"):
		return "\r\n"
	case strings.HasPrefix(rest, "\r"):
		return "\r"
	}
	return "\n"
}

const indentStep = "  "

type formatter struct {
	spacing
	tokens []token
	ends   map[int]bool // the offsets of the line breaks that end statements
	tall   map[int]bool // the positions of the braces whose block has several lines

	out      strings.Builder
	last     *token
	breaks   int   // line breaks since last
	within   bool  // a statement has begun and not ended
	blocks   int   // open braces
	brackets []int // for each open bracket, the indent of its line
	indent   int   // of the line being written
	opened   bool  // no more than a comment has followed a tall block's "{"
	spaced   bool  // a blank line is due
}

func tallBraces(tokens []token) map[int]bool {
	tall := map[int]bool{}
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
			tall[opener], tall[i] = lastBreak > opener, lastBreak > opener
		}
	}
	return tall
}

func (f *formatter) place(i int) {
	t := &f.tokens[i]
	if t.Type == newlineToken {
		f.breaks++
		f.within = f.within && !f.ends[startOf(t)]
		return
	}
	closesTall := t.Value == "}" && f.tall[i]
	if t.Value == "}" {
		f.blocks--
	}
	switch {
	case f.last == nil:
	case f.last.Type != commentToken && (t.Value == "{" || t.Value == "else" && f.last.Value == "}"):
		f.out.WriteByte(' ')
	case f.breaks > 0 || closesTall || f.opened && t.Type != commentToken:
		f.newLine(t)
	case t.Type == commentToken || f.spaceBetween(f.last, t):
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
		f.opened = f.tall[i]
	}
	if t.Type != commentToken {
		f.within = t.Value != "{"
		f.spaced = closesTall && f.blocks == 0
	}
}

func (f *formatter) newLine(first *token) {
	f.out.WriteByte('\n')
	if f.spaced || f.breaks > 1 && !f.opened && !f.within && first.Value != "}" {
		f.out.WriteByte('\n')
	}
	f.opened, f.spaced = false, false
	switch {
	case len(f.brackets) > 0:
		if f.indent = f.brackets[len(f.brackets)-1]; !isOneOf(first, ")", "]") {
			f.indent++
		}
	case f.within && !isOneOf(first, "{", "}"):
		f.indent = f.blocks + 1
	default:
		f.indent = f.blocks
	}
	f.out.WriteString(strings.Repeat(indentStep, f.indent))
}

func spelling(t *token) string {
	if t.Type == stringToken {
		text, _ := inside(t)
		return `"` + text + `"`
	}
	return t.Value
}
