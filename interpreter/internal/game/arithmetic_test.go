package game_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A term is an expression with its exact value, which is nil after a division by zero.
type term struct {
	text  string
	value *big.Rat
}

func floorOf(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func negative(x *big.Rat) *big.Rat { return new(big.Rat).Neg(x) }

func awayOrToward(x *big.Rat, shift *big.Rat) *big.Rat {
	size := floorOf(new(big.Rat).Add(new(big.Rat).Abs(x), shift))
	return size.Mul(size, big.NewRat(int64(x.Sign()), 1))
}

func when(holds bool, yes, no *big.Rat) *big.Rat {
	if holds {
		return yes
	}
	return no
}

var operations = []struct {
	form  string
	apply func(x, y *big.Rat) *big.Rat
}{
	{"(%s + %s)", func(x, y *big.Rat) *big.Rat { return new(big.Rat).Add(x, y) }},
	{"(%s - %s)", func(x, y *big.Rat) *big.Rat { return new(big.Rat).Sub(x, y) }},
	{"(%s * %s)", func(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }},
	{"(%s / %s)", func(x, y *big.Rat) *big.Rat {
		if y.Sign() == 0 {
			return nil
		}
		return new(big.Rat).Quo(x, y)
	}},
	{"min(%s, %s)", func(x, y *big.Rat) *big.Rat { return when(x.Cmp(y) < 0, x, y) }},
	{"max(%s, %s)", func(x, y *big.Rat) *big.Rat { return when(x.Cmp(y) > 0, x, y) }},
	{"(if %s < %s then 1 else 0)", func(x, y *big.Rat) *big.Rat { return when(x.Cmp(y) < 0, big.NewRat(1, 1), new(big.Rat)) }},
	{"(if %s <= %s then 1 else 0)", func(x, y *big.Rat) *big.Rat { return when(x.Cmp(y) <= 0, big.NewRat(1, 1), new(big.Rat)) }},
	{"(if %s == %s then 1 else 0)", func(x, y *big.Rat) *big.Rat { return when(x.Cmp(y) == 0, big.NewRat(1, 1), new(big.Rat)) }},
	{"abs(%s - %s)", func(x, y *big.Rat) *big.Rat { return new(big.Rat).Abs(new(big.Rat).Sub(x, y)) }},
	{"floor(%s / 4 + %s)", func(x, y *big.Rat) *big.Rat { return floorOf(quarterPlus(x, y)) }},
	{"ceil(%s / 4 + %s)", func(x, y *big.Rat) *big.Rat { return negative(floorOf(negative(quarterPlus(x, y)))) }},
	{"trunc(%s / 4 + %s)", func(x, y *big.Rat) *big.Rat { return awayOrToward(quarterPlus(x, y), new(big.Rat)) }},
	{"round(%s / 4 + %s)", func(x, y *big.Rat) *big.Rat { return awayOrToward(quarterPlus(x, y), big.NewRat(1, 2)) }},
}

func quarterPlus(x, y *big.Rat) *big.Rat {
	return new(big.Rat).Add(new(big.Rat).Mul(x, big.NewRat(1, 4)), y)
}

func drawTerm(t *rapid.T, leaves []term, depth int) term {
	if depth == 0 || rapid.IntRange(0, 4).Draw(t, "leaf") == 0 {
		return rapid.SampledFrom(leaves).Draw(t, "term")
	}
	operation := rapid.SampledFrom(operations).Draw(t, "operation")
	x, y := drawTerm(t, leaves, depth-1), drawTerm(t, leaves, depth-1)
	result := term{text: fmt.Sprintf(operation.form, x.text, y.text)}
	if x.value != nil && y.value != nil {
		result.value = operation.apply(x.value, y.value)
	}
	return result
}

// The compiler folds constants, tracks ranges and leaves scaling undone. None of it may change a value,
// and a number too large to hold must be an error rather than a wrong answer.
func TestArithmeticIsExact(t *testing.T) {
	const rules = `play in turns
state small: -20..20 = 0
state any_size = 0
state part: fraction = 0
effect keep_them_changing(who) {
  who.small = 0
  who.any_size = 0
  who.part = 0
}`
	rapid.Check(t, func(t *rapid.T) {
		small, anySize := rapid.Int64Range(-20, 20).Draw(t, "small"), rapid.Int64Min(-1<<63+1).Draw(t, "any size")
		part := big.NewRat(rapid.Int64Range(-50, 50).Draw(t, "numerator"), rapid.Int64Range(1, 12).Draw(t, "denominator"))
		staged := stage(t, rules, fmt.Sprintf("combatants:\n  a: {small: %d, any_size: %d, part: %s}", small, anySize, part.RatString()))
		leaves := []term{{"a.small", big.NewRat(small, 1)}, {"a.part", part}, {"2.5", big.NewRat(5, 2)}}
		for _, k := range []int64{-3, 0, 1, 7} {
			leaves = append(leaves, term{fmt.Sprint("(", k, ")"), big.NewRat(k, 1)})
		}
		huge := rapid.Bool().Draw(t, "huge")
		if huge {
			leaves = append(leaves, term{"a.any_size", big.NewRat(anySize, 1)})
		}
		for range 20 {
			want := drawTerm(t, leaves, 3)
			e, err := staged.Ruleset.Checked.Expr(&dsl.Source{Text: want.text}, staged.Roster.IDs)
			if want.value == nil && err != nil {
				continue
			}
			require.NoError(t, err)
			for _, code := range []*compile.Code{staged.Fight.Code(), staged.Fight.Specialize(compile.Mode{Use: compile.Sampling})} {
				raw, err := staged.Fight.Clone(code).Peek(code.Expression(e))
				got := big.NewRat(raw, 1)
				if e.Type.Kind == program.Fraction {
					got = big.NewRat(value.Fraction(raw).Num(), value.Fraction(raw).Den())
				}
				switch {
				case want.value == nil:
					require.Error(t, err, want.text)
				case err != nil && huge:
					require.ErrorContains(t, err, "overflow", want.text)
				default:
					require.NoError(t, err, want.text)
					require.Equal(t, want.value.RatString(), got.RatString(), want.text)
				}
			}
		}
	})
}
