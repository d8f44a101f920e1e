package handout

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (b *book) number(threshold string) string {
	return words(threshold) + " " + minus(b.numbers[threshold])
}

var (
	signs     = map[program.ModifierKind]string{program.MinusDice: "-", program.Times: "×", program.AtMost: "max ", program.AtLeast: "min "}
	roundings = map[program.Op]string{
		program.Floor: "rounded down", program.Ceil: "rounded up", program.Trunc: "rounded toward zero", program.Round: "rounded",
	}
)

func (b *book) addModifier(home string, m *program.Applied) *entry {
	e := b.add(modifier, home, m.Decl)
	b.declared[m.Name] = e
	e.cite(b, func(v program.Visitor) { v.Exprs(m.When) })
	if m.BestAndWorst {
		e.note("stacks as " + words(m.Stacking))
	}
	sign, amount := signs[m.Kind], b.value(m.Amount)
	_, fixed := b.constant(m.Amount)
	if m.Kind == program.Times && (!fixed || strings.ContainsAny(amount, "./")) {
		e.note(roundings[m.Round])
	}
	f := m.Amount.Function
	switch {
	case !fixed && sign == "" && f != nil && f.Kind == program.Table && f.Params[0].Type.Kind == program.Member:
		e.Value, e.Bands = "varies", b.bands(f)
	case !fixed:
		e.Value, e.Code = "varies", join("\n", e.Code, strings.ReplaceAll(minus(sign+amount), "*", "×"))
	case sign == "" && !strings.HasPrefix(amount, "-"):
		e.Value = "+" + amount
	default:
		e.Value = minus(sign + amount)
	}
	return e
}

// value spells an expression's value or, if that depends on the fight, its source with the thresholds filled in.
func (b *book) value(e *program.Expr) string {
	if value, fixed := b.constant(e); fixed {
		return e.Type.Format(value)
	}
	return b.withNumbers(dsl.Printable(core.OneLine(e.Span)))
}

// names finds the names in source. A field keeps its dot, and so is never taken for a threshold.
var names = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.?[\pL_][\pL\pN_]*`) })

func (b *book) withNumbers(source string) string {
	return names().ReplaceAllStringFunc(source, func(name string) string {
		number := cmp.Or(b.numbers[name], name)
		if strings.ContainsAny(number, "+-/ ") {
			return "(" + number + ")"
		}
		return number
	})
}

// values spells what an option can be, where that is the same in every fight.
func (b *book) values(t program.Type, r program.Range) string {
	if t.Kind == program.Member {
		return words(dsl.Series(t.Enum.Members, "or"))
	}
	if r.Max != nil && r.Max.Op == program.Call && r.Max.Function.Kind == program.Threshold {
		return "up to " + b.numbers[r.Max.Function.Name]
	}
	return ""
}

// bands lists a table's rows. The members of an enum that were written as one row stay together.
func (b *book) bands(table *program.Function) (bands []band) {
	for i, r := range table.Rows {
		if i > 0 && r.Span == table.Rows[i-1].Span {
			bands[len(bands)-1].Key += ", " + b.key(r)
		} else {
			bands = append(bands, band{b.key(r), words(minus(b.value(r.Result)))})
		}
	}
	return bands
}

func (b *book) key(r *program.Row) string {
	end := func(e *program.Expr, excluded bool, open, closed string) string {
		if excluded {
			return open + words(minus(b.value(e)))
		}
		return closed + words(minus(b.value(e)))
	}
	switch {
	case r.Min == nil && r.Max == nil:
		return "any"
	case r.Min == nil:
		return end(r.Max, r.BelowMax, "under ", "up to ")
	case r.Max == nil:
		return end(r.Min, r.AboveMin, "over ", "from ")
	case b.value(r.Min) == b.value(r.Max):
		return end(r.Min, false, "", "")
	}
	return end(r.Min, r.AboveMin, "over ", "") + end(r.Max, r.BelowMax, " to under ", " to ")
}
