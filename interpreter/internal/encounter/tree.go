package encounter

import (
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

type shape uint8

const (
	scalar  shape = iota
	blank         // nothing was written
	null          // written as null or ~
	list          // items
	mapping       // pairs
	broken        // a mistake that has been reported
)

// A node is a YAML value with its aliases and merges carried out. Scalars stay text, since yaml.v3 would
// silently read 010 as 8 and 12.7 as 12.
type node struct {
	Text
	shape shape
	items []*node
	pairs []pair
	size  int // with every alias written out
}

type pair struct {
	key   Text
	value *node
}

// A builder turns the nodes of yaml.v3 into ours, in the order of the text.
type builder struct {
	problems
	source *dsl.Source
	built  map[*yaml.Node]*node // for anchors; nil while one is being built
	total  int

	line, column, offset int // how far the text has been followed
}

// textPerValue makes a long text count as several values, since each copy of it is read again.
const textPerValue = 16

func (b *builder) build(from *yaml.Node, depth int) *node {
	n := &node{Text: Text{Span: b.spanOf(from)}, shape: broken}
	before := b.total
	switch {
	case b.total > limits.EncounterValues:
		return n
	case depth > limits.Nesting:
		b.errorf(n.Span, "this is nested too deeply: the limit is %d", limits.Nesting)
		return n
	case from.Kind == yaml.AliasNode:
		target := b.built[from.Alias]
		if target == nil {
			b.errorf(n.Span, "*%s stands inside the value that it names", from.Value)
			return n
		}
		if !b.spend(target.size, n.Span) {
			return n
		}
		return target
	case !strings.HasPrefix(from.ShortTag(), "!!") || from.ShortTag() == "!!binary":
		b.errorf(n.Span, "%s is a YAML tag, which means nothing here", from.Tag).WithHint("put text that starts with ! in quotes")
	case from.Kind == yaml.ScalarNode:
		n.readScalar(from)
	case from.Kind == yaml.SequenceNode:
		n.shape = list
		for _, item := range from.Content {
			n.items = append(n.items, b.build(item, depth+1))
		}
	default:
		n.shape, n.pairs = mapping, b.pairs(from, depth)
	}
	b.spend(1+len(from.Value)/textPerValue, n.Span)
	if n.size = b.total - before; from.Anchor != "" {
		b.built[from] = n
	}
	return n
}

func (b *builder) spend(size int, span dsl.Span) bool {
	within := b.total <= limits.EncounterValues
	if b.total += size; within && b.total > limits.EncounterValues {
		b.errorf(span, "this file has too many values, with its aliases written out: the limit is %d", limits.EncounterValues)
	}
	return b.total <= limits.EncounterValues
}

func (n *node) readScalar(from *yaml.Node) {
	text := strings.TrimSpace(from.Value)
	for _, quotes := range [][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}} { // as a word processor writes them
		if inner, opened := strings.CutPrefix(text, quotes[0]); opened && from.Style == 0 && strings.Index(inner, quotes[1]) == len(inner)-len(quotes[1]) {
			text = strings.TrimSuffix(inner, quotes[1])
		}
	}
	switch {
	case text == "":
		n.shape = blank
	case from.ShortTag() == "!!null":
		n.shape = null
	default:
		n.shape, n.Text.Text = scalar, text
	}
}

// pairs gives what is merged in with <<, and then the mapping's own keys, which win.
func (b *builder) pairs(from *yaml.Node, depth int) []pair {
	var own, merged []pair
	seen := map[string]dsl.Span{}
	for i := 0; i+1 < len(from.Content); i += 2 {
		key, value := b.build(from.Content[i], depth+1), b.build(from.Content[i+1], depth+1)
		if value.shape == blank { // it has no place of its own
			value = &node{Text: Text{Span: key.Span}, shape: blank}
		}
		if key.shape == null {
			key = &node{Text: Text{from.Content[i].Value, key.Span}}
		}
		first, twice := seen[dsl.Fold(key.Text.Text)]
		switch {
		case key.shape == broken:
		case key.shape != scalar || key.Text.Text == "":
			b.errorf(key.Span, "a name should come before this colon")
		case from.Content[i].ShortTag() == "!!merge":
			merged = append(merged, b.toMerge(key.Span, value)...)
		case twice:
			b.errorf(key.Span, "%q is given twice", key.Text.Text).
				WithHint("keep one; letter case doesn't tell names apart").WithNote(first, "the first is here")
		default:
			seen[dsl.Fold(key.Text.Text)], own = key.Span, append(own, pair{key.Text, value})
		}
	}
	var all []pair
	for _, p := range merged {
		folded := dsl.Fold(p.key.Text)
		if _, taken := seen[folded]; !taken {
			seen[folded], all = p.key.Span, append(all, p)
		}
	}
	return append(all, own...)
}

func (b *builder) toMerge(at dsl.Span, value *node) (pairs []pair) {
	for _, from := range value.asList() {
		if from.shape != mapping && from.shape != broken {
			b.errorf(at, "<< takes the keys of another entry, and this has none").WithHint("mark that entry with &name, and write <<: *name")
		}
		pairs = append(pairs, from.pairs...)
	}
	return pairs
}

// asList lets one value stand for a list of it.
func (n *node) asList() []*node {
	if n.shape == list {
		return n.items
	}
	return []*node{n}
}

// spanOf covers a scalar's text where that is written as it reads, and otherwise a node's first character.
// It carries on from the last place, since Source.Offset would go over a long line of JSON again for each value.
func (b *builder) spanOf(n *yaml.Node) dsl.Span {
	text := b.source.Text
	for b.offset < len(text) && (b.line < n.Line-1 || b.line == n.Line-1 && b.column < n.Column-1) {
		r, width := utf8.DecodeRuneInString(text[b.offset:])
		b.offset, b.column = b.offset+width, b.column+1
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(text[b.offset-1:], "\r\n") {
			b.line, b.column = b.line+1, 0
		}
	}
	start := b.offset
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		start = min(start+1, len(text))
	}
	if n.Value != "" && strings.HasPrefix(text[start:], n.Value) {
		return b.source.Span(start, start+len(n.Value))
	}
	_, width := utf8.DecodeRuneInString(text[b.offset:])
	return b.source.Span(b.offset, b.offset+width)
}

// problems gathers every mistake of one run.
type problems struct {
	list   dsl.Diagnostics
	errors int
}

func (p *problems) add(found ...*dsl.Diagnostic) {
	for _, problem := range found {
		if p.list = append(p.list, problem); !problem.Warning {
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
