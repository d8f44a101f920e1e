package dsl

import (
	"fmt"
	"slices"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// joinLines drops comments, and every line break that doesn't end a statement.
// It turns a bracket that is never closed into a bad token. It overwrites raw.
func joinLines(raw []token) []token {
	tokens := raw[:0]
	for _, t := range raw {
		repeated := t.Type == newlineToken && (len(tokens) == 0 || tokens[len(tokens)-1].Type == newlineToken)
		if t.Type != commentToken && !repeated {
			tokens = append(tokens, t)
		}
	}
	closers := matchBrackets(tokens)
	joined, bracketEnd := tokens[:0], 0
	for i, t := range tokens {
		bracketEnd = max(bracketEnd, closers[i])
		if t.Type != newlineToken || i > bracketEnd && !continues(&joined[len(joined)-1], tokens[i+1:]) {
			joined = append(joined, t)
		}
	}
	return cutLongStatements(joined)
}

// cutLongStatements ends each in a bad token, before memory is spent on its tree.
func cutLongStatements(tokens []token) []token {
	kept, length := tokens[:0], 0
	for _, t := range tokens {
		if length++; t.EOF() || isOneOf(&t, "\n", "{", "}") {
			length = 0
		}
		if length == limits.Statement+1 {
			message := fmt.Sprintf("this statement is too long: the limit is %d words and symbols", limits.Statement)
			t.Type, t.Value, _ = bad(0, message, "split it into several")
		}
		if length <= limits.Statement+1 {
			kept = append(kept, t)
		}
	}
	return kept
}

// matchBrackets gives, for each ( and [, the position of its partner. No pair reaches past a brace or into
// a line that opens a statement, so that one missing bracket doesn't swallow the rest of the file.
func matchBrackets(tokens []token) []int {
	closers := make([]int, len(tokens))
	var open []int
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.Value == "(" || t.Value == "[":
			open = append(open, i)
		case len(open) == 0:
		case t.Value == ")" || t.Value == "]":
			closers[open[len(open)-1]] = i
			open = open[:len(open)-1]
		case t.Type == badToken:
			// It may have swallowed the partners, and has a message of its own.
			for _, opener := range open {
				closers[opener] = i
			}
			open = nil
		case t.Value == "{" || t.Value == "}" || t.EOF() || t.Type == newlineToken && opensStatement(tokens[i+1:]):
			first := &tokens[open[0]]
			closer := map[string]string{"(": ")", "[": "]"}[first.Value]
			first.Type, first.Value, _ = bad(0, "this "+quote(first.Value)+" is never closed", "add the missing "+quote(closer))
			open = nil
		}
	}
	return closers
}

// continues reports whether a statement goes on past the line break between last and rest.
func continues(last *token, rest []token) bool {
	switch rest[0].Value {
	case "and", "or", "then", "else", "when", "|", "{":
		return true
	case "because":
		return rest[1].Type == stringToken
	case "until":
		return rest[1].Value == "end" || rest[1].Value == "start"
	}
	switch last.Value {
	case "+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "=", "+=", "-=", ",", "|", ":",
		"and", "or", "not", "is", "in", "if", "then", "else", "when":
		return rest[0].Type != lexer.EOF && rest[0].Value != "}" && !opensStatement(rest)
	case "because":
		return rest[0].Type == stringToken
	}
	return false
}

// opensStatement spots a keyword with a name or text after it, which no expression starts with.
func opensStatement(tokens []token) bool {
	first := tokens[0].Value
	switch {
	case !slices.Contains(topKeywords, first) && !slices.Contains(partKeywords, first) && !slices.Contains(lineKeywords, first):
		return false
	case !isPlainWord(&tokens[1]):
		return tokens[1].Type == stringToken
	}
	// Three words may be a name, a verb and a name, as in "family leads who".
	return !isPlainWord(&tokens[2]) || isOneOf(&tokens[2], "on", "before", "otherwise") ||
		isOneOf(&tokens[0], "replace", "remove", "amend", "do", "expect", "return")
}
