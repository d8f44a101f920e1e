package editor

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// Rename returns the places to write name in, so as to rename what stands at an offset: in the rules and their own tests.
// It tries the edit first, and refuses one that would break the rules or change what any name means.
func (d *Document) Rename(offset int, name string) ([]Location, error) {
	spans := d.occurrences(offset)
	if parsed, _ := dsl.ParseExpr(&dsl.Source{Text: name}); !isName(parsed, name) {
		return nil, fmt.Errorf("%q cannot be a name", name)
	}
	if len(d.problems)+len(d.inTests) > 0 {
		return nil, errors.New("mend the errors in the rules first, so that every use can be found")
	}
	if len(spans) == 0 {
		return nil, errors.New("there is no declared name here")
	}
	edited := map[string]string{}
	for _, span := range slices.Backward(spans) {
		source := span.Source
		_, shipped := link.Shipped(source.Name)
		if shipped || slices.ContainsFunc(d.linked.Changes, func(c link.Change) bool { return c.Span.Source == source && !c.Own }) {
			return nil, fmt.Errorf("%q belongs to %s, which these rules only build on", span.Text(), path.Base(source.Name))
		}
		text, begun := edited[source.Name]
		if !begun {
			text = source.Text
		}
		edited[source.Name] = text[:span.Start] + name + text[span.End:]
	}
	after, err := d.reopen(edited)
	if err != nil {
		return nil, err
	}
	if problems := slices.Concat(after.problems, after.inTests); len(problems) > 0 {
		return nil, fmt.Errorf("with that name the rules would have an error: %s", problems[0].Message)
	}
	// The first occurrence in this file has not moved. If it now has more or fewer, one name hides another.
	first := spans[slices.IndexFunc(spans, func(span dsl.Span) bool { return span.Source == d.source })]
	if len(after.occurrences(rangeOf(first).Start.Offset)) != len(spans) {
		return nil, fmt.Errorf("%q already means something else where this name is used", name)
	}
	return locations(spans), nil
}

func isName(e dsl.Expr, text string) bool {
	ref, ok := e.(*dsl.Ref)
	return ok && ref.Text() == text
}

// occurrences returns, in order, the places that must be spelled as the name at an offset is. One place may refer to several
// declarations, as in a modifier on two scores, so it follows those links until no more are found.
func (d *Document) occurrences(offset int) (spans []dsl.Span) {
	linked := map[dsl.Span]bool{}
	for _, u := range d.usesAt(offset) {
		linked[u.span] = true
	}
	for known := 0; known < len(linked); {
		known = len(linked)
		for _, u := range d.uses() {
			// A relation's verb refers to the relation, but is another word.
			if (linked[u.span] || linked[u.origin]) && dsl.Fold(u.span.Text()) == dsl.Fold(u.origin.Text()) {
				linked[u.span], linked[u.origin] = true, true
			}
		}
	}
	return inOrder(slices.Collect(maps.Keys(linked)))
}
