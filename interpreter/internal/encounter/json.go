package encounter

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// jsonValue builds the next value. The source is known to be valid JSON, so the decoder cannot fail.
func (b *builder) jsonValue(tokens *jsontext.Decoder, depth int) *node {
	text := b.source.Text
	start := len(text) - len(strings.TrimLeft(text[tokens.InputOffset():], " \t\r\n,:"))
	n := &node{Text: Text{Span: b.source.Span(start, start+1)}, shape: broken}
	if b.tooDeep(depth, n.Span) || !b.count(1, n.Span) {
		_ = tokens.SkipValue()
		return n
	}
	token, _ := tokens.ReadToken()
	n.Span.End = int(tokens.InputOffset())
	switch token.Kind() {
	case '[':
		n.shape = list
		for tokens.PeekKind() != ']' {
			n.items = append(n.items, b.jsonValue(tokens, depth+1))
		}
		_, _ = tokens.ReadToken()
	case '{':
		n.shape = mapping
		seen, keysAreIDs := map[string]dsl.Span{}, b.inCombatants && depth == 1
		for tokens.PeekKind() != '}' {
			key := b.jsonValue(tokens, depth+1)
			b.inCombatants = depth == 0 && key.Text.Text == "combatants"
			b.addPair(n, seen, key, b.jsonValue(tokens, depth+1))
			if keysAreIDs {
				clear(seen) // a program's ids may differ only in letter case, and Resolve finds those that are the same
			}
		}
		_, _ = tokens.ReadToken()
	case 'n':
		n.shape = null
	case '"':
		n.setText(token.String())
		n.Span = b.source.Span(start+1, n.Span.End-1) // inside the quotes
	default: // a number or a boolean
		n.setText(strict.PlainNumber(token.String()))
	}
	return n
}
