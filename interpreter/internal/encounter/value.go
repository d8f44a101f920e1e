package encounter

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// ParseValue reads text as a value of a type, and returns it as a constant. Name is what errors call the value.
func ParseValue(name string, text Text, t program.Type) (*program.Expr, *dsl.Diagnostic) {
	written := strings.TrimSpace(text.Text)
	if n := len(written); n >= 2 && (written[0] == '"' || written[0] == '\'') && written[n-1] == written[0] {
		written = strings.TrimSpace(written[1 : n-1])
	}
	if written == "" {
		return nil, dsl.Errorf(text.Span, "%s has no value", name).WithHint("give it %s, or leave it out for the default", describe(t))
	}
	raw, err := parse(written, t)
	if err == nil {
		return &program.Expr{Op: program.Const, Type: t, Span: text.Span, Value: raw}, nil
	}
	problem := dsl.Errorf(text.Span, "%s takes %s, not %.60q", name, describe(t), written)
	if t.Kind == program.Member {
		problem.WithSuggestion(written, t.Enum.Members)
	} else if !errors.Is(err, errUnreadable) {
		problem.Hint = err.Error()
	}
	return nil, problem
}

// errUnreadable is a failure with no advice. Any other error from parse becomes the diagnostic's hint.
var errUnreadable = errors.New("unreadable")

func describe(t program.Type) string {
	if t.Kind == program.Member {
		return "one of " + strings.Join(t.Enum.Members, ", ")
	}
	return [...]string{
		program.Int: "a whole number", program.Fraction: "a number such as 5, 5.75 or 1/3", program.Bool: "yes or no",
		program.Dice: "dice such as 1d6 or 2d6+1", program.Combatant: "a combatant", program.Pool: "a pool that the rules roll",
	}[t.Kind]
}

func parse(text string, t program.Type) (int64, error) {
	switch t.Kind {
	case program.Int:
		return parseInt(plainSigns(text))
	case program.Fraction:
		return parseFraction(plainSigns(text))
	case program.Dice:
		return parseDice(strings.ToLower(plainSigns(text)))
	case program.Bool:
		if at := slices.Index([]string{"false", "true", "no", "yes"}, dsl.Fold(text)); at >= 0 {
			return int64(at % 2), nil
		}
	case program.Member:
		if at := indexByName(t.Enum.Members, text); at >= 0 {
			return int64(at + 1), nil
		}
	case program.Combatant, program.Pool: // no sheet holds one
	}
	return 0, errUnreadable
}

// indexByName prefers an exact match, and otherwise ignores case and punctuation as dsl.Fold does.
func indexByName(names []string, name string) int {
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	name = dsl.Fold(name)
	return slices.IndexFunc(names, func(candidate string) bool { return dsl.Fold(candidate) == name })
}

// plainSigns undoes typesetting: a book's minus sign or dash, and full-width digits.
func plainSigns(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '−' || unicode.Is(unicode.Pd, r) {
			return '-'
		}
		return r
	}, width.Narrow.String(text))
}

var errTooLarge = errors.New("it is too large")

func parseInt(text string) (int64, error) {
	exact, err := unambiguousNumber(text)
	if err != nil {
		return 0, err
	}
	if exact.IsInt() && exact.Num().IsInt64() {
		return exact.Num().Int64(), nil
	}
	nearest, fits := value.Nearest(exact)
	switch {
	case !fits:
		return 0, errTooLarge
	case nearest.Den() != 1:
		return 0, errors.New("round it, up or down")
	}
	return nearest.Num(), nil
}

// parseFraction rounds a decimal that has too many digits, as a program's floats do. A ratio is exact or refused.
func parseFraction(text string) (int64, error) {
	exact, err := unambiguousNumber(text)
	if err != nil {
		return 0, err
	}
	if _, fits := value.FromRat(exact); !fits && strings.Contains(text, "/") {
		return 0, errors.New("this ratio has too many digits to keep exactly; write it as a decimal")
	}
	nearest, fits := value.Nearest(exact)
	if !fits {
		return 0, errTooLarge
	}
	return int64(nearest), nil
}

// unambiguousNumber refuses the spellings that mean a decimal in one country and thousands in another.
func unambiguousNumber(text string) (*big.Rat, error) {
	if before, after, found := strings.Cut(text, ","); found && strings.Trim(text, "+-0123456789., ") == "" {
		return nil, fmt.Errorf("a comma can be read in two ways: write %s.%s for a decimal, or %[1]s%[2]s for thousands", before, after)
	}
	exact := value.ParseNumber(text)
	if exact == nil {
		return nil, errUnreadable
	}
	// Nobody pads a decimal to three places, so 1.200 may well be twelve hundred.
	before, after, _ := strings.Cut(text, ".")
	padded := len(after) == 3 && after[2] == '0' && strings.Trim(after, "0123456789") == ""
	if padded && len(before) <= 3 && strings.Trim(before, "+-0") != "" {
		const hint = "a point before three digits can be read in two ways: write %s for a decimal, or %s%s without the point for thousands"
		return nil, fmt.Errorf(hint, strings.TrimSuffix(strings.TrimRight(text, "0"), "."), before, after)
	}
	return exact, nil
}

func parseDice(text string) (int64, error) {
	written, _ := dsl.ParseExpr(&dsl.Source{Text: text})
	if strings.Contains(text, "#") {
		return 0, errUnreadable
	}
	dice, err := literalDice(written)
	return int64(dice), err
}

// literalDice converts a dice expression whose operands are all literal numbers.
func literalDice(e dsl.Expr) (value.Dice, error) {
	whole := func(e dsl.Expr) (int64, bool) {
		if number, ok := e.(*dsl.Number); ok && number.Places == 0 && number.Digits < 1<<40 {
			return number.Digits, true
		}
		return 0, false
	}
	// then applies an operation to the dice that are its first operand.
	then := func(operand dsl.Expr, operation func(value.Dice) (value.Dice, error)) (value.Dice, error) {
		dice, err := literalDice(operand)
		if err != nil {
			return 0, err
		}
		return operation(dice)
	}
	switch e := e.(type) {
	case *dsl.Dice:
		count, counted := whole(e.Count)
		if sides, sized := whole(e.Sides); counted && sized {
			return value.DiceParts{Count: count, Sides: sides}.Pack()
		}
	case *dsl.Exploding:
		return then(e.Dice, value.Dice.Exploding)
	case *dsl.Keep:
		if n, ok := whole(e.Count); ok {
			return then(e.Dice, func(dice value.Dice) (value.Dice, error) { return dice.Keeping(n, e.Lowest) })
		}
	case *dsl.Binary:
		sign := map[string]int64{"+": 1, "-": -1}[e.Op]
		if n, ok := whole(e.Right); ok && sign != 0 {
			return then(e.Left, func(dice value.Dice) (value.Dice, error) { return dice.Adding(sign * n) })
		}
		if sign == 1 {
			return then(e.Left, func(dice value.Dice) (value.Dice, error) { return then(e.Right, dice.Plus) })
		}
	}
	return 0, errUnreadable
}
