package encounter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"gopkg.in/yaml.v3"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// parseYAML gives the source's one document, or nil if nothing can be made of it.
func parseYAML(source *dsl.Source) (*node, dsl.Diagnostics) {
	if len(source.Text) > limits.FileBytes {
		return nil, dsl.Diagnostics{dsl.Errorf(source.Span(0, 0), "this file is too large: the limit is %d MiB", limits.FileBytes>>20)}
	}
	text := forYAML(source.Text)
	documents, err := decode(text)
	if err != nil {
		return nil, explain(source, text, err)
	}
	if len(documents) == 0 {
		return &node{Text: Text{Span: source.Span(0, 0)}, shape: blank}, nil
	}
	b := &builder{source: source, built: map[*yaml.Node]*node{}}
	root := b.build(documents[0], 0)
	if b.total > limits.EncounterValues {
		return nil, b.list
	}
	if len(documents) > 1 {
		b.errorf(b.spanOf(documents[1]), "a second document starts here, and a file holds only one").
			WithHint(`take out the "---" above, or move what follows it to a file of its own`)
	}
	return root, b.list
}

// decode gives the first two documents that aren't empty.
func decode(text string) (documents []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Kind != yaml.ScalarNode || root.Value != "" {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

// forYAML mends what yaml.v3 would misread, and keeps every character in its column.
func forYAML(text string) string {
	if strings.Contains(text, `\u`) && json.Valid([]byte(text)) {
		text = joinSurrogates(text)
	}
	// Text pasted from a page is often indented with no-break spaces, which YAML would make part of a name.
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
}

// joinSurrogates rewrites the pairs of escapes with which JSON spells an emoji, and which YAML refuses.
func joinSurrogates(text string) string {
	const pairLength = len(`\ud83d\ude00`)
	var out strings.Builder
	owed := 0 // spaces that make up for the shorter escapes, once their string has ended
	for i := 0; i < len(text); i++ {
		if pair := text[i:min(i+pairLength, len(text))]; len(pair) == pairLength && pair[:2] == `\u` && pair[6:8] == `\u` {
			high, _ := strconv.ParseUint(pair[2:6], 16, 16)
			low, _ := strconv.ParseUint(pair[8:], 16, 16)
			if r := utf16.DecodeRune(rune(high), rune(low)); r != unicode.ReplacementChar {
				written, _ := fmt.Fprintf(&out, `\U%08x`, r)
				i, owed = i+pairLength-1, owed+pairLength-written
				continue
			}
		}
		switch out.WriteByte(text[i]); text[i] {
		case '\\':
			i++
			out.WriteByte(text[i])
		case '"':
			out.WriteString(strings.Repeat(" ", owed))
			owed = 0
		}
	}
	return out.String()
}

// explain words a failure of yaml.v3 for someone who doesn't know YAML.
func explain(source *dsl.Source, text string, failure error) dsl.Diagnostics {
	lines := strings.SplitAfter(text, "\n")
	// The line that yaml.v3 names is often where the block began. The one at fault is the first that brings this failure.
	at := sort.Search(len(lines)-1, func(last int) bool {
		_, err := decode(strings.Join(lines[:last+1], ""))
		return err != nil && err.Error() == failure.Error()
	})
	indent := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
	spanOf := func(i, from, to int) dsl.Span {
		return source.Span(source.Offset(i+1, from+1), source.Offset(i+1, to+1))
	}

	var found problems
	if strings.Contains(indent(lines[at]), "\t") {
		for i, line := range lines {
			if tab := strings.Index(indent(line), "\t"); tab >= 0 && !found.full() {
				found.errorf(spanOf(i, tab, tab+1), "this line is indented with a tab, which YAML doesn't allow").WithHint("indent it with spaces")
			}
		}
		return found.list
	}
	reason := strings.TrimPrefix(failure.Error(), "yaml: ")
	if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	message, hint := inPlainWords(reason)
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "```"):
		message, hint = "this file starts with a Markdown fence", "take out the lines of backticks"
	case strings.HasPrefix(start, "//") || strings.HasPrefix(strings.TrimSpace(lines[at]), "//"):
		hint = "a comment starts with #, not //"
	}
	found.errorf(spanOf(at, len(indent(lines[at])), len(lines[at])), "%s", message).Hint = hint
	return found.list
}

func inPlainWords(reason string) (message, hint string) {
	has := func(parts ...string) bool {
		for _, part := range parts {
			if strings.Contains(reason, part) {
				return true
			}
		}
		return false
	}
	switch {
	case has("max depth"):
		return fmt.Sprintf("this is nested too deeply: the limit is %d", limits.Nesting), ""
	case has("escape", "hexdecimal"):
		return "a backslash inside double quotes starts an escape, and this isn't one", backslashHint
	case has("unknown anchor"):
		return "this names an " + strings.TrimSuffix(strings.TrimPrefix(reason, "unknown "), " referenced") + " that nothing above has", "mark an earlier entry with &name before using *name"
	case has("',' or ']'"):
		return `a "[" is not closed, or a comma is missing in it`, "write a list as [one, two]"
	case has("',' or '}'"):
		return `a "{" is not closed, or a comma is missing in it`, "write keys on one line as {one: 1, two: 2}"
	case has("end of stream", "document indicator"):
		return "a quote is not closed", "add the closing quote"
	case has("mapping values"):
		return "this line has a colon where none can be", "line it up with the keys beside it, check that the line above has a colon and a space, and put text that holds a colon in quotes"
	case has("expected ':'"):
		return "a key here or just above has no colon", `write "key: value", with a space after the colon`
	case has("expected key", "'-' indicator", "sequence entries", "<document start>"):
		return "this line doesn't line up with those above it, or has something after its value", "indent the keys or list items of one entry by the same number of spaces"
	case has("cannot start any token", "alphabetic or numeric"):
		return "this line has a symbol that YAML reserves", "put a value that starts with @, %, *, & or ` in quotes"
	}
	return "this is not valid YAML: " + reason, ""
}

const backslashHint = "write the path with / or without double quotes"
