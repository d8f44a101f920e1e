package encounter

import (
	"path"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

type shape uint8

const (
	scalar  shape = iota
	blank         // nothing was written
	null          // written as null or ~
	list          // has items
	mapping       // has pairs
	broken        // has a mistake that is already reported
)

// A node is a YAML or JSON value with its place in the file. Aliases and merge keys are already expanded.
// Scalars stay text until their type is known, since yaml.v3 would silently read 010 as 8 and 12.7 as 12.
type node struct {
	Text
	shape shape
	items []*node
	pairs []pair
	size  int // how many values it counts as, with every alias expanded
}

type pair struct {
	key   Text
	value *node
}

// asList lets a single value stand for a list of one.
func (n *node) asList() []*node {
	if n.shape == list {
		return n.items
	}
	return []*node{n}
}

// setText makes n a scalar, or blank if the text is only white space.
func (n *node) setText(text string) {
	n.shape = blank
	if strings.TrimSpace(text) != "" {
		n.shape, n.Text.Text = scalar, text
	}
}

// parseTree reads a source as JSON if it is valid JSON or is named *.json, and otherwise as YAML.
// The node is nil if nothing can be made of the source.
func parseTree(source *dsl.Source) (*node, dsl.Diagnostics) {
	if len(source.Text) > limits.FileBytes {
		return nil, dsl.Diagnostics{dsl.Errorf(source.Span(0, 0), "this file is too large: the limit is %d MiB", limits.FileBytes>>20)}
	}
	b := &builder{source: source}
	var root *node
	switch notJSON := strict.Syntax(source); {
	case notJSON == nil:
		root = b.jsonValue(strict.Tokens(source.Text), 0)
	case strings.EqualFold(path.Ext(source.Name), ".json"):
		b.add(notJSON)
	default:
		root = b.yamlDocument()
	}
	if b.total > limits.EncounterValues {
		return nil, b.list
	}
	return root, b.list
}

// A builder makes the nodes of one file, and holds them to the limits that YAML and JSON share.
type builder struct {
	inCombatants bool // in JSON: the value that is about to be built is that of "combatants"
	problems
	source *dsl.Source
	total  int // values counted so far
}

// count adds to the total of values, and reports whether that is still within the limit.
func (b *builder) count(values int, span dsl.Span) bool {
	wasWithin := b.total <= limits.EncounterValues
	b.total += values
	if wasWithin && b.total > limits.EncounterValues {
		b.errorf(span, "this file has too many values, with its aliases written out: the limit is %d", limits.EncounterValues)
	}
	return b.total <= limits.EncounterValues
}

func (b *builder) tooDeep(depth int, span dsl.Span) bool {
	if depth > limits.Nesting {
		b.errorf(span, "this is nested too deeply: the limit is %d", limits.Nesting)
	}
	return depth > limits.Nesting
}

// addPair adds to a mapping, unless the key is not a name or is a repeat. Seen holds the mapping's folded keys so far.
func (b *builder) addPair(to *node, seen map[string]dsl.Span, key, value *node) {
	name := Text{strings.TrimSpace(key.Text.Text), key.Span}
	first, repeated := seen[dsl.Fold(name.Text)]
	switch {
	case key.shape == broken:
	case key.shape != scalar:
		b.errorf(key.Span, "a name should come before this colon")
	case repeated:
		b.errorf(key.Span, "%q is given twice", name.Text).
			WithHint("keep one; letter case doesn't tell names apart").WithNote(first, "the first is here")
	default:
		seen[dsl.Fold(name.Text)] = key.Span
		to.pairs = append(to.pairs, pair{name, value})
	}
}

// problems collects diagnostics, so that one run reports every mistake.
type problems struct {
	list   dsl.Diagnostics
	errors int
}

func (p *problems) add(found ...*dsl.Diagnostic) {
	p.list = append(p.list, found...)
	for _, problem := range found {
		if !problem.Warning {
			p.errors++
		}
	}
}

func (p *problems) errorf(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	problem := dsl.Errorf(span, format, args...)
	p.add(problem)
	return problem
}

// full reports that more were found than can be shown, so that looking for further ones is wasted work.
func (p *problems) full() bool { return p.errors > limits.Diagnostics }
