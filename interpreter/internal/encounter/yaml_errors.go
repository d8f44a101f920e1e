package encounter

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

const backslashHint = "write the path with / or without double quotes"

// yamlErrors translates the errors of yaml.v3, each known by any of some phrases in it. The first match wins.
var yamlErrors = []struct{ phrases, message, hint string }{
	{"max depth", fmt.Sprintf("this is nested too deeply: the limit is %d", limits.Nesting), ""},
	{"escape|hexdecimal", "a backslash inside double quotes starts an escape, and this isn't one", backslashHint},
	{"',' or ']'", `a "[" is not closed, or a comma is missing in it`, "write a list as [one, two]"},
	{"',' or '}'", `a "{" is not closed, or a comma is missing in it`, "write keys on one line as {one: 1, two: 2}"},
	{"end of stream|document indicator", "a quote is not closed", "add the closing quote"},
	{"mapping values", "this line has a colon where none can be",
		"line it up with the keys beside it, check that the line above has a colon and a space, and put text that holds a colon in quotes"},
	{"expected ':'", "a key here or just above has no colon", `write "key: value", with a space after the colon`},
	{"expected key|'-' indicator|sequence entries|<document start>",
		"this line doesn't line up with those above it, or has something after its value",
		"indent the keys or list items of one entry by the same number of spaces"},
	{"cannot start any token|alphabetic or numeric", "this line has a symbol that YAML reserves",
		"put a value that starts with @, %, *, & or ` in quotes"},
}

// explainYAML reports a syntax error of yaml.v3 on the right line, in words for someone who doesn't know YAML.
func (b *builder) explainYAML(text string, failure error) {
	lines := strings.SplitAfter(text, "\n")
	// yaml.v3 often names the line where the block began. Bisect for the shortest prefix that fails in the same way.
	at := sort.Search(len(lines)-1, func(last int) bool {
		_, err := decodeYAML(strings.Join(lines[:last+1], ""))
		return err != nil && err.Error() == failure.Error()
	})
	indent := func(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }
	spanOf := func(line, from, to int) dsl.Span {
		return b.source.Span(b.source.Offset(line+1, from+1), b.source.Offset(line+1, to+1))
	}
	if strings.Contains(indent(lines[at]), "\t") {
		for i, line := range lines {
			if tab := strings.Index(indent(line), "\t"); tab >= 0 && !b.full() {
				b.errorf(spanOf(i, tab, tab+1), "this line is indented with a tab, which YAML doesn't allow").WithHint("indent it with spaces")
			}
		}
		return
	}
	message, hint := inPlainWords(failure)
	switch start := strings.TrimSpace(text); {
	case strings.HasPrefix(start, "```"):
		message, hint = "this file starts with a Markdown fence", "take out the lines of backticks"
	case strings.HasPrefix(start, "//") || strings.HasPrefix(strings.TrimSpace(lines[at]), "//"):
		hint = "a comment starts with #, not //"
	}
	b.errorf(spanOf(at, len(indent(lines[at])), len(lines[at])), "%s", message).Hint = hint
}

func inPlainWords(failure error) (message, hint string) {
	reason := strings.TrimPrefix(failure.Error(), "yaml: ")
	if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	if anchor, unknown := strings.CutPrefix(strings.TrimSuffix(reason, " referenced"), "unknown anchor"); unknown {
		return "this names an anchor" + anchor + " that nothing above has", "mark an earlier entry with &name before using *name"
	}
	for _, known := range yamlErrors {
		if slices.ContainsFunc(strings.Split(known.phrases, "|"), func(phrase string) bool { return strings.Contains(reason, phrase) }) {
			return known.message, known.hint
		}
	}
	return "this is not valid YAML: " + reason, ""
}
