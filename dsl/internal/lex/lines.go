package lex

import (
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// TooDeep is the message for brackets, blocks or operators past the limit, and TooDeepHint its hint.
var (
	TooDeep     = fmt.Sprintf("this is nested or chained too deeply: the limit is %d", limits.Nesting)
	TooDeepHint = "split it up, and give the pieces names with let or define"
)

// JoinLines drops comments, and every line break that doesn't end a statement.
// It turns a bracket that is never closed, or nested too deeply, into a bad token. It overwrites raw.
func JoinLines(raw []Token) []Token {
	tokens := raw[:0]
	for _, t := range raw {
		repeated := t.Type == Newline && (len(tokens) == 0 || tokens[len(tokens)-1].Type == Newline)
		if t.Type != Comment && !repeated {
			tokens = append(tokens, t)
		}
	}
	closers := matchBrackets(tokens)
	joined, bracketEnd := tokens[:0], 0
	for i, t := range tokens {
		bracketEnd = max(bracketEnd, int(closers[i]))
		if t.Type != Newline || i > bracketEnd && !continues(&joined[len(joined)-1], tokens[i+1:]) {
			joined = append(joined, t)
		}
	}
	// The last line gets a line break too, so that the grammar knows only one way for a line to end.
	end := joined[len(joined)-1]
	if len(joined) > 1 && joined[len(joined)-2].Type != Newline {
		joined = slices.Insert(joined, len(joined)-1, Token{Type: Newline, Value: "\n", Pos: end.Pos})
	}
	return cutLongStatements(joined)
}

// cutLongStatements ends each statement that is over the limit with a bad token, before memory is spent on its tree.
func cutLongStatements(tokens []Token) []Token {
	kept, length := tokens[:0], 0
	for _, t := range tokens {
		length++
		if t.EOF() || Is(&t, "\n", "{", "}") {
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
func matchBrackets(tokens []Token) []int32 {
	closers := make([]int32, len(tokens))
	var open []int
	for i := range tokens {
		switch t := &tokens[i]; {
		case (t.Value == "(" || t.Value == "[") && len(open) == limits.Nesting:
			t.Type, t.Value, _ = bad(0, TooDeep, TooDeepHint)
			open = nil
		case t.Value == "(" || t.Value == "[":
			open = append(open, i)
		case len(open) == 0:
		case t.Value == ")" || t.Value == "]":
			closers[open[len(open)-1]] = int32(i)
			open = open[:len(open)-1]
		case t.Type == Bad:
			// The bad token may include the closing brackets, and has an error of its own.
			for _, opener := range open {
				closers[opener] = int32(i)
			}
			open = nil
		case t.Value == "{" || t.Value == "}" || t.EOF() || t.Type == Newline && opensStatement(tokens[i+1:]):
			first := &tokens[open[0]]
			closer := map[string]string{"(": ")", "[": "]"}[first.Value]
			first.Type, first.Value, _ = bad(0, "this "+Quote(first.Value)+" is never closed", "add the missing "+Quote(closer))
			open = nil
		}
	}
	return closers
}

// continues reports whether a statement goes on past the line break between last and rest.
func continues(last *Token, rest []Token) bool {
	switch rest[0].Value {
	case "and", "or", "then", "else", "when", "|", "{":
		return true
	case "because":
		return rest[1].Type == String
	case "until":
		return rest[1].Value == "end" || rest[1].Value == "start"
	}
	switch last.Value {
	case "+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "=", "+=", "-=", ",", "|", ":",
		"and", "or", "not", "is", "in", "if", "then", "else", "when":
		return !rest[0].EOF() && rest[0].Value != "}" && !opensStatement(rest)
	case "because":
		return rest[0].Type == String
	}
	return false
}

// opensStatement reports whether tokens start with a keyword and then a name or text, which no expression does.
func opensStatement(tokens []Token) bool {
	first := tokens[0].Value
	switch {
	case !OpensLine(first):
		return false
	case !IsPlainWord(&tokens[1]):
		return tokens[1].Type == String
	}
	// Three words may be a name, a verb and a name, as in "family leads who".
	return !IsPlainWord(&tokens[2]) || Is(&tokens[2], "on", "before", "otherwise") ||
		Is(&tokens[0], "replace", "remove", "amend", "do", "expect", "return")
}

// The kinds of block. The first five are named by the keyword that opens them, in a declaration and after "amend" alike.
const (
	ManeuverBlock, RelationBlock, TableBlock, EnumBlock, TacticBlock = "maneuver", "relation", "table", "enum", "tactic"
	TestBlock, PlayBlock, StatementBlock, TopLevel                   = "test", "play", "statements", ""
)

// LabelLine records on each token, up to the next line break or brace, the kind of block that it is in, and returns how many
// tokens that is. An enum's members count as a block. The grammar needs the labels because a row, a field, a member and
// a tactic's line have no keyword: "a: b" could be either of the first two.
func LabelLine(tokens []Token, block string) int {
	if first := &tokens[0]; first.Type == Name || first.Type == Keyword {
		first.Type = Name
		if opensTestLine(first.Value, &tokens[1], block) {
			first.Type = Keyword
		}
	}
	for i := range tokens {
		t := &tokens[i]
		t.Pos.Filename = block
		switch {
		case t.Type == Newline || t.Value == "{" || t.Value == "}" || t.EOF():
			return i
		case t.Value == "enum" && block == TopLevel:
			block = EnumBlock
		}
	}
	return len(tokens)
}

// opensTestLine reports whether word is a keyword that tests use, rather than a name in an assignment or a call.
func opensTestLine(word string, next *Token, block string) bool {
	if block != TestBlock && (block != StatementBlock || word != "do") || Is(next, ".", "[", "=", "+=", "-=") {
		return false
	}
	return word == "expect" || (word == "do" || word == "given") && next.Value != "("
}

// InnerBlock is the kind of block that a line opens.
func InnerBlock(line []Token) string {
	switch Block(&line[0]) {
	case TestBlock:
		return TestBlock
	case TopLevel:
		if Is(&line[0], "replace", "amend") {
			line = line[1:]
		}
		switch keyword := line[0].Value; keyword {
		case "family":
			return ManeuverBlock
		case ManeuverBlock, RelationBlock, TableBlock, EnumBlock, TacticBlock, TestBlock, PlayBlock:
			return keyword
		}
	}
	return StatementBlock
}

// LabelDeclaration labels the lines of the first declaration in tokens, and returns how many blocks it has.
func LabelDeclaration(tokens []Token) (blocks int) {
	for open := []string{TopLevel}; ; {
		end := LabelLine(tokens, open[len(open)-1])
		switch {
		case tokens[end].Value == "{":
			open = append(open, InnerBlock(tokens))
			blocks++
		case len(open) == 1 || tokens[end].EOF():
			return blocks
		case tokens[end].Value == "}":
			open = open[:len(open)-1]
		}
		tokens = tokens[end+1:]
	}
}

// Keywordless is what the Head calls a line that has no keyword, in each kind of block that has such lines.
var Keywordless = map[string]string{RelationBlock: "field", TableBlock: "row", EnumBlock: "member", TacticBlock: "line"}

// StartsAnother reports whether two tokens, in the middle of a line, can only be the start of another item of a block.
func StartsAnother(block string, word, next *Token) bool {
	switch block {
	case TopLevel, TacticBlock:
		return false
	case EnumBlock:
		return word.Value == "|"
	case TableBlock: // a key with a sign needs the comma: without it, the sign has been read as part of the value before
		return word.Value == "," || (word.Type == Number || IsWord(word)) && Is(next, ":", "..", "..<", ",", "/", ".")
	case RelationBlock:
		return word.Value == "while" || word.Type == Name && Is(next, "=", ":")
	}
	return opensItem(word.Value) && IsWord(next) || word.Value == "say" && next.Type == String
}
