package dsl

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// joinLines drops comments, and every line break that doesn't end a statement.
// It turns a bracket that is never closed, or nested too deeply, into a bad token. It overwrites raw.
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
		bracketEnd = max(bracketEnd, int(closers[i]))
		if t.Type != newlineToken || i > bracketEnd && !continues(&joined[len(joined)-1], tokens[i+1:]) {
			joined = append(joined, t)
		}
	}
	// The last line gets a line break too, so that the grammar knows only one way for a line to end.
	end := joined[len(joined)-1]
	if len(joined) > 1 && joined[len(joined)-2].Type != newlineToken {
		joined = slices.Insert(joined, len(joined)-1, token{Type: newlineToken, Value: "\n", Pos: end.Pos})
	}
	return cutLongStatements(joined)
}

// cutLongStatements ends each statement that is over the limit with a bad token, before memory is spent on its tree.
func cutLongStatements(tokens []token) []token {
	kept, length := tokens[:0], 0
	for _, t := range tokens {
		length++
		if t.EOF() || isOneOf(&t, "\n", "{", "}") {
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

// matchBrackets returns, at the index of each ( and [, the index of its closing bracket. No pair reaches past a brace or into
// a line that opens a statement, so that one missing bracket doesn't swallow the rest of the file.
func matchBrackets(tokens []token) []int32 {
	closers := make([]int32, len(tokens))
	var open []int
	for i := range tokens {
		switch t := &tokens[i]; {
		case (t.Value == "(" || t.Value == "[") && len(open) == limits.Nesting:
			t.Type, t.Value, _ = bad(0, errTooDeep.Message, errTooDeep.Hint)
			open = nil
		case t.Value == "(" || t.Value == "[":
			open = append(open, i)
		case len(open) == 0:
		case t.Value == ")" || t.Value == "]":
			closers[open[len(open)-1]] = int32(i)
			open = open[:len(open)-1]
		case t.Type == badToken:
			// The bad token may include the closing brackets, and has an error of its own.
			for _, opener := range open {
				closers[opener] = int32(i)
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
		return !rest[0].EOF() && rest[0].Value != "}" && !opensStatement(rest)
	case "because":
		return rest[0].Type == stringToken
	}
	return false
}

// opensStatement reports whether tokens start with a keyword and then a name or text, which no expression does.
func opensStatement(tokens []token) bool {
	first := tokens[0].Value
	switch {
	case !opensLine(first):
		return false
	case !isPlainWord(&tokens[1]):
		return tokens[1].Type == stringToken
	}
	// Three words may be a name, a verb and a name, as in "family leads who".
	return !isPlainWord(&tokens[2]) || isOneOf(&tokens[2], "on", "before", "otherwise") ||
		isOneOf(&tokens[0], "replace", "remove", "amend", "do", "expect", "return")
}

// The kinds of block. The first five are named by the keyword that opens them, in a declaration and after "amend" alike.
const (
	maneuverBlock, relationBlock, tableBlock, enumBlock, tacticBlock = "maneuver", "relation", "table", "enum", "tactic"
	testBlock, playBlock, statementBlock, topLevel                   = "test", "play", "statements", ""
)

// labelLine records on each token, up to the next line break or brace, the kind of block that it is in, and returns how many
// tokens that is. An enum's members count as a block. The grammar needs the labels because a row, a field, a member and
// a tactic's line have no keyword: "a: b" could be either of the first two.
func labelLine(tokens []token, block string) int {
	if first := &tokens[0]; first.Type == nameToken || first.Type == keywordToken {
		first.Type = nameToken
		if opensTestLine(first.Value, &tokens[1], block) {
			first.Type = keywordToken
		}
	}
	for i := range tokens {
		t := &tokens[i]
		t.Pos.Filename = block
		switch {
		case t.Type == newlineToken || t.Value == "{" || t.Value == "}" || t.EOF():
			return i
		case t.Value == "enum" && block == topLevel:
			block = enumBlock
		}
	}
	return len(tokens)
}

// opensTestLine reports whether word is a keyword that tests use, rather than a name in an assignment or a call.
func opensTestLine(word string, next *token, block string) bool {
	if block != testBlock && (block != statementBlock || word != "do") || isOneOf(next, ".", "[", "=", "+=", "-=") {
		return false
	}
	return word == "expect" || (word == "do" || word == "given") && next.Value != "("
}

// innerBlock is the kind of block that a line opens.
func innerBlock(line []token) string {
	switch blockOf(&line[0]) {
	case testBlock:
		return testBlock
	case topLevel:
		if isOneOf(&line[0], "replace", "amend") {
			line = line[1:]
		}
		switch keyword := line[0].Value; keyword {
		case "family":
			return maneuverBlock
		case maneuverBlock, relationBlock, tableBlock, enumBlock, tacticBlock, testBlock, playBlock:
			return keyword
		}
	}
	return statementBlock
}

// labelDeclaration labels the lines of the first declaration in tokens, and returns how many blocks it has.
func labelDeclaration(tokens []token) (blocks int) {
	for open := []string{topLevel}; ; {
		end := labelLine(tokens, open[len(open)-1])
		switch {
		case tokens[end].Value == "{":
			open = append(open, innerBlock(tokens))
			blocks++
		case len(open) == 1 || tokens[end].EOF():
			return blocks
		case tokens[end].Value == "}":
			open = open[:len(open)-1]
		}
		tokens = tokens[end+1:]
	}
}
