package encounter

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/clinch-rules/clinch/dsl"
)

// yamlDocument builds the source's one document. It returns nil after a syntax error.
func (b *builder) yamlDocument() *node {
	// Text pasted from a page is often indented with no-break spaces, which YAML would make part of a name.
	// So the structure is parsed with plain spaces, and each scalar gets its own back from the source.
	text := plainSpaces(b.source.Text)
	documents, err := decodeYAML(text)
	if err != nil {
		b.explainYAML(text, err)
		return nil
	}
	if len(documents) == 0 {
		return &node{Text: Text{Span: b.source.Span(0, 0)}, shape: blank}
	}
	y := &yamlBuilder{builder: b, anchors: map[*yaml.Node]*node{}, respaced: text != b.source.Text}
	root := y.build(documents[0], 0)
	if len(documents) > 1 {
		b.errorf(y.spanOf(documents[1]), "a second document starts here, and a file holds only one").
			WithHint(`take out the "---" above, or move what follows it to a file of its own`)
	}
	return root
}

// plainSpaces turns each kind of space into an ASCII one, which keeps every character in its column.
func plainSpaces(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, text)
}

// decodeYAML returns the first two documents that aren't empty.
func decodeYAML(text string) (documents []*yaml.Node, err error) {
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

// A yamlBuilder converts the nodes of yaml.v3, in the order of the text.
type yamlBuilder struct {
	*builder
	anchors  map[*yaml.Node]*node // the anchored values that are complete
	respaced bool                 // plainSpaces changed the text

	line, column, offset int // the position of the latest node, counted from 0
}

// bytesPerValue makes a long text count as several values, since each alias of it is read again.
const bytesPerValue = 16

func (b *yamlBuilder) build(from *yaml.Node, depth int) *node {
	n := &node{Text: Text{Span: b.spanOf(from)}, shape: broken}
	before := b.total
	if b.tooDeep(depth, n.Span) || !b.count(1+len(from.Value)/bytesPerValue, n.Span) {
		return n
	}
	switch {
	case from.Kind == yaml.AliasNode:
		if target := b.anchors[from.Alias]; target == nil {
			b.errorf(n.Span, "*%s stands inside the value that it names", from.Value)
		} else if b.count(target.size-1, n.Span) {
			return target
		}
	case !strings.HasPrefix(from.ShortTag(), "!!") || from.ShortTag() == "!!binary":
		b.errorf(n.Span, "%s is a YAML tag, which means nothing here", from.Tag).WithHint("put text that starts with ! in quotes")
	case from.ShortTag() == "!!null" && from.Value != "":
		n.shape = null
	case from.Kind == yaml.ScalarNode:
		n.setText(b.scalarText(from))
	case from.Kind == yaml.SequenceNode:
		n.shape = list
		for _, item := range from.Content {
			n.items = append(n.items, b.build(item, depth+1))
		}
	default:
		b.buildMapping(n, from, depth)
	}
	n.size = b.total - before
	if from.Anchor != "" {
		b.anchors[from] = n
	}
	return n
}

const quotedStyles = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle

var quotedScalar = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'`) })

// scalarText is the text of the scalar at b.offset, with the spaces that the source has. Quoted text is kept exactly.
// Curly quotes, as a word processor writes them, count as quotes. Outside quotes, a no-break space is a space.
func (b *yamlBuilder) scalarText(from *yaml.Node) string {
	text, written := from.Value, b.source.Text[b.offset:]
	if from.Style&quotedStyles != 0 {
		if b.respaced && strings.Contains(text, " ") {
			_ = yaml.Unmarshal([]byte(quotedScalar().FindString(written)), &text) // a failure leaves the plain spaces
		}
		return text
	}
	if original := firstRunes(written, utf8.RuneCountInString(text)); plainSpaces(original) == text {
		text = original
	}
	for _, quotes := range [][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}} {
		rest, opened := strings.CutPrefix(text, quotes[0])
		inner, after, closed := strings.Cut(rest, quotes[1])
		if opened && closed && after == "" && from.Style == 0 {
			return inner
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(text, "\u00a0", " "))
}

func firstRunes(text string, count int) string {
	for at := range text {
		if count == 0 {
			return text[:at]
		}
		count--
	}
	return text
}

// buildMapping lists the pairs that << merges in, and then the mapping's own, which override them.
func (b *yamlBuilder) buildMapping(n *node, from *yaml.Node, depth int) {
	var merged, kept []pair
	seen := map[string]dsl.Span{}
	for i := 0; i+1 < len(from.Content); i += 2 {
		key, value := b.build(from.Content[i], depth+1), b.build(from.Content[i+1], depth+1)
		if value.shape == blank { // it has no place of its own
			value = &node{Text: Text{Span: key.Span}, shape: blank}
		}
		if key.shape == null { // as a key, "null" is just a name
			key = &node{Text: Text{from.Content[i].Value, key.Span}}
		}
		if from.Content[i].ShortTag() != "!!merge" {
			b.addPair(n, seen, key, value)
			continue
		}
		for _, other := range value.asList() {
			if other.shape != mapping && other.shape != broken {
				b.errorf(key.Span, "<< takes the keys of another entry, and this has none").
					WithHint("mark that entry with &name, and write <<: *name")
			}
			merged = append(merged, other.pairs...)
		}
	}
	for _, p := range merged {
		if _, taken := seen[dsl.Fold(p.key.Text)]; !taken {
			seen[dsl.Fold(p.key.Text)], kept = p.key.Span, append(kept, p)
		}
	}
	n.shape, n.pairs = mapping, append(kept, n.pairs...)
}

// spanOf covers a scalar's text if the source spells it the same, and otherwise the node's first character.
// It scans on from the previous node, since Source.Offset would scan a long line again for each value on it.
func (b *yamlBuilder) spanOf(n *yaml.Node) dsl.Span {
	text := b.source.Text
	for b.offset < len(text) && (b.line < n.Line-1 || b.line == n.Line-1 && b.column < n.Column-1) {
		r, width := utf8.DecodeRuneInString(text[b.offset:])
		b.offset, b.column = b.offset+width, b.column+1
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(text[b.offset-1:], "\r\n") {
			b.line, b.column = b.line+1, 0
		}
	}
	start := b.offset
	if n.Style&quotedStyles != 0 {
		start = min(start+1, len(text))
	}
	if n.Value != "" && strings.HasPrefix(text[start:], n.Value) {
		return b.source.Span(start, start+len(n.Value))
	}
	_, width := utf8.DecodeRuneInString(text[b.offset:])
	return b.source.Span(b.offset, b.offset+width)
}
