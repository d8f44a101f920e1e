package editor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Hover says what a name means. All of it is plain text.
type Hover struct {
	Range
	Kind        string   `json:"kind"`              // such as "threshold" or "parameter"
	Declaration string   `json:"declaration"`       // as it is written, or its first lines
	Doc         string   `json:"doc,omitempty"`     // the comment above it
	Value       string   `json:"value,omitempty"`   // of a threshold, under all the house rules and settings
	History     []string `json:"history,omitempty"` // such as "ours.rules:3: replace reach = 2"
}

// shownLines is how much of a declaration a Hover has.
const shownLines = 12

// Hover describes the name at an offset. It is nil if there is none.
func (d *Document) Hover(offset int) *Hover {
	uses := d.usesAt(offset)
	if len(uses) == 0 {
		return nil
	}
	u := uses[0]
	hover := &Hover{Range: rangeOf(u.span), Kind: u.of.Keyword, Doc: u.of.Doc}
	hover.Declaration = cmp.Or(excerpt(u.of.Span, shownLines), u.of.Name.Text)
	history := d.linked.History(u.of.Name.Text)
	history = slices.DeleteFunc(history, func(change link.Change) bool { return change.Part != "" })
	if len(history) == 0 || history[0].New == nil || history[0].New.Header().Name.Span != u.origin {
		return hover // it is a part or a parameter
	}
	first := history[0].New.Header()
	hover.Declaration, hover.Value = excerpt(first.Span, shownLines), d.thresholdValue(first.Name.Text)
	hover.Doc = cmp.Or(hover.Doc, first.Doc)
	for _, change := range history[1:] {
		if at := change.Span; at.Source != nil {
			hover.History = append(hover.History, fmt.Sprintf("%s:%d: %s", path.Base(at.Source.Name), at.Line(), excerpt(at, 1)))
		}
	}
	return hover
}

func excerpt(span dsl.Span, most int) string {
	lines := strings.SplitN(strings.ReplaceAll(span.Text(), "\r\n", "\n"), "\n", most+1)
	if len(lines) > most {
		return strings.Join(lines[:most], "\n") + " …"
	}
	return strings.Join(lines, "\n")
}

// thresholdValue is empty for anything else, and while the rules have a mistake.
func (d *Document) thresholdValue(name string) string {
	rules := d.checked.Program
	if rules == nil {
		return ""
	}
	i := slices.IndexFunc(rules.Functions, func(f *program.Function) bool { return f.Kind == program.Threshold && f.Name == name })
	if i < 0 {
		return ""
	}
	threshold, code := rules.Functions[i], compile.NewRules(rules, nil).Code(compile.Mode{})
	m, err := game.New(code, program.Scene{})
	if err != nil {
		return ""
	}
	raw, err := m.Peek(code.Expression(&program.Expr{Op: program.Call, Type: threshold.Type, Function: threshold}))
	if err != nil {
		return ""
	}
	return threshold.Type.Format(raw)
}
