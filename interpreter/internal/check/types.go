package check

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

var (
	intType       = program.Type{Kind: program.Int}
	fractionType  = program.Type{Kind: program.Fraction}
	boolType      = program.Type{Kind: program.Bool}
	diceType      = program.Type{Kind: program.Dice}
	combatantType = program.Type{Kind: program.Combatant}
	poolType      = program.Type{Kind: program.Pool}

	// unknown is the type of an expression with an error. It fits anywhere, so that the error is reported once.
	// As an expected type it means that any will do.
	unknown = program.Type{Kind: 0xff}
)

var typesByName = map[string]program.Type{
	"int": intType, "fraction": fractionType, "bool": boolType, "dice": diceType, "combatant": combatantType,
}

// Other words that people try for the built-in types.
var typeSynonyms = map[string]string{
	"number": "int", "integer": "int", "boolean": "bool", "flag": "bool", "float": "fraction", "decimal": "fraction", "die": "dice",
}

const (
	noStrings = `the language has no strings: an enum can list the names, and "say" shows text`
	noLists   = `the language has no lists: declare a stat or state "by" an enum, or join combatants with a relation`
)

// missingForms names the nearest form for the types and functions that other languages have.
var missingForms = map[string]string{
	"string": noStrings, "str": noStrings, "text": noStrings, "concat": noStrings,
	"list": noLists, "array": noLists, "set": noLists, "map": noLists, "len": noLists, "append": noLists,
	"range": `the language has no loop over numbers: for several dice write "roll each (n)d6 by who", and for a series of values a table`,
}

func isNumber(t program.Type) bool { return t == intType || t == fractionType }

func invalid(span dsl.Span) *program.Expr { return &program.Expr{Type: unknown, Span: span} }

func constant(span dsl.Span, t program.Type, raw int64) *program.Expr {
	return &program.Expr{Op: program.Const, Type: t, Span: span, Value: raw}
}

func boolean(span dsl.Span, holds bool) *program.Expr {
	if holds {
		return constant(span, boolType, 1)
	}
	return constant(span, boolType, 0)
}

func operation(span dsl.Span, op program.Op, t program.Type, args ...*program.Expr) *program.Expr {
	return &program.Expr{Op: op, Type: t, Span: span, Args: args}
}

func isConstant(e *program.Expr) bool { return e != nil && e.Op == program.Const && e.Type != unknown }

// compareConstants orders two constants of one type.
func compareConstants(a, b *program.Expr) int {
	if a.Type == fractionType {
		return value.Fraction(a.Value).Compare(value.Fraction(b.Value))
	}
	return cmp.Compare(a.Value, b.Value)
}

// typeOf is the type that t names, without its range.
func (c *checker) typeOf(t *dsl.Type) program.Type {
	name := t.Name.Text
	if name == "" {
		if isDecimal(t.Min) || isDecimal(t.Max) {
			return fractionType
		}
		return intType
	}
	if builtIn, found := typesByName[name]; found {
		return builtIn
	}
	if e := c.enums[name]; e != nil {
		c.noteUse(t.Name.Span, e.head)
		return e.valueType()
	}
	if name == poolType.String() {
		return poolType
	}
	if c.knownAbsent(name, t.Name) {
		return unknown
	}
	d := c.errorf(t.Name.Span, "there is no type called %q", name)
	if synonym := typeSynonyms[dsl.Fold(name)]; synonym != "" {
		d.WithHint("write %s", synonym)
	} else if nearest := missingForms[dsl.Fold(name)]; nearest != "" {
		d.WithHint("%s", nearest)
	} else {
		c.suggestOrList(d, name, append(sortedKeys(typesByName), sortedKeys(c.enums)...))
	}
	return unknown
}

// isDecimal spots a number written with a point, such as 0.5 or -1.25.
func isDecimal(e dsl.Expr) bool {
	if signed, is := e.(*dsl.Unary); is {
		e = signed.X
	}
	number, is := e.(*dsl.Number)
	return is && number.Places > 0
}

// plainType is the type of something that has no range. Without t it is unknown.
func (c *checker) plainType(t *dsl.Type, what string) program.Type {
	if t == nil {
		return unknown
	}
	if t.Min != nil || t.Max != nil {
		c.errorf(t.Span, "%s cannot have a range", what).WithHint("write int or fraction, and bound the value with min and max")
	}
	return c.typeOf(t)
}

// ranged checks a type, its range and a default, of which the type or the default may be nil.
func (s *site) ranged(t *dsl.Type, initial dsl.Expr) (program.Type, program.Range, *program.Expr) {
	var bounds program.Range
	if t == nil {
		checked := s.expr(initial, unknown)
		return checked.Type, bounds, checked
	}
	declared := s.stored(t.Span, s.typeOf(t))
	if isNumber(declared) {
		bounds = program.Range{Min: s.optional(t.Min, declared), Max: s.optional(t.Max, declared)}
	}
	checked := s.optional(initial, declared)
	switch {
	case exceeds(bounds.Min, bounds.Max):
		s.errorf(t.Span, "the range %s holds no value", excerpt(t.Span)).WithHint("write the lower end first")
	case exceeds(bounds.Min, checked) || exceeds(checked, bounds.Max):
		s.errorf(checked.Span, "%s is outside the range %s", excerpt(checked.Span), excerpt(t.Span)).
			WithHint("change the value or widen the range")
	}
	return declared, bounds, checked
}

func exceeds(a, b *program.Expr) bool {
	return isConstant(a) && isConstant(b) && compareConstants(a, b) > 0
}

// typed checks an expression that must have a type, unless that is unknown by an earlier mistake.
func (s *site) typed(e dsl.Expr, want program.Type) *program.Expr {
	if want == unknown && s.needsType(e) {
		s.failed = true
		return invalid(e.Where())
	}
	return s.convert(s.expr(e, want), want)
}

func (s *site) optional(e dsl.Expr, want program.Type) *program.Expr {
	if e == nil {
		return nil
	}
	return s.typed(e, want)
}

// condition checks a condition that decides whether something happens. It may be absent.
func (s *site) condition(e dsl.Expr) *program.Expr {
	checked := s.optional(e, boolType)
	if s.usage != nil && checked != nil {
		s.usage.conditions = append(s.usage.conditions, checked)
	}
	return checked
}

func (s *site) number(e dsl.Expr) *program.Expr { return s.asNumber(s.expr(e, unknown)) }

func (c *checker) asNumber(e *program.Expr) *program.Expr {
	if isNumber(e.Type) || e.Type == unknown {
		return e
	}
	return c.mismatch(e, fractionType)
}

func (c *checker) convert(e *program.Expr, want program.Type) *program.Expr {
	switch {
	case e.Type == want || e.Type == unknown || want == unknown:
		return e
	case e.Type != intType || want != fractionType:
		return c.mismatch(e, want)
	}
	if isConstant(e) {
		if f, fits := value.NewFraction(e.Value, 1); fits {
			return constant(e.Span, fractionType, int64(f))
		}
	}
	return operation(e.Span, program.ToFraction, fractionType, e)
}

// unify gives the values one type, in place, and returns it.
func (c *checker) unify(values []*program.Expr) program.Type {
	common := values[0].Type
	for _, v := range values {
		if v.Type == unknown {
			return unknown
		}
		if common == intType && v.Type == fractionType || common == diceType && isNumber(v.Type) {
			common = v.Type
		}
	}
	result := common
	for i, v := range values {
		if values[i] = c.convert(v, common); values[i].Type == unknown {
			result = unknown
		}
	}
	return result
}

// ofOneType checks expressions that must share a type. Those that need an expected type wait for a second pass,
// so that a bare member takes its enum from the others.
func (s *site) ofOneType(exprs []dsl.Expr, want program.Type) []*program.Expr {
	checked := make([]*program.Expr, len(exprs))
	hadError := false
	for _, secondPass := range [...]bool{false, true} {
		for i, e := range exprs {
			switch {
			case checked[i] != nil || !secondPass && s.needsType(e):
				continue
			case secondPass && hadError:
				checked[i] = s.typed(e, want)
			default:
				checked[i] = s.expr(e, want)
			}
			hadError = hadError || checked[i].Type == unknown
			if want == unknown {
				want = checked[i].Type
			}
		}
	}
	return checked
}

func (c *checker) mismatch(e *program.Expr, want program.Type) *program.Expr {
	wanted, text := describe(want), excerpt(e.Span)
	if want == fractionType || want == intType && e.Type != fractionType {
		wanted = "a number"
	}
	d := c.errorf(e.Span, "%s is %s, but %s is needed here", quote(e.Span), describe(e.Type), wanted)
	switch {
	case want == intType && e.Type == fractionType:
		d.WithHint("say how to round it: floor(%s) rounds down, ceil up, trunc toward zero and round to the nearest", text)
	case want.Kind == program.Member:
		d.WithHint("write %s", list(want.Enum.Members, "or"))
	case isConstant(e) && e.Type.Kind == program.Member && (want == boolType || want == combatantType):
		d.WithHint("say what is %[1]s, as in who.%[2]s is %[1]s", text, c.exampleField(e.Type))
	case isConstant(e) && want == boolType:
		d.WithHint("write true or false")
	case e.Type == poolType:
		d.WithHint("%s", readingAPool(text))
	case want == poolType:
		d.WithHint(`a pool comes from "roll each", as in roll each 3d6 by actor`)
	case want == combatantType:
		d.WithHint("name a combatant, such as actor, target or who")
	case e.Type == combatantType:
		d.WithHint("read a stat or a state of that combatant, as in %s.%s", text, c.exampleField(want))
	case e.Type == diceType:
		d.WithHint("dice have no total until they are rolled: write roll %s by actor, or by whoever rolls them", text)
	case want == diceType:
		d.WithHint("write dice such as 2d6 or 1d6+2; a fixed total of 3 is (0)d6+3")
	case want == boolType && e.Type.Kind == program.Member:
		d.WithHint("compare it, as in %s is %s", text, e.Type.Enum.Members[0])
	case want == boolType:
		d.WithHint("compare it, as in %s > 0", text)
	case e.Type == boolType:
		d.WithHint("write a number, or choose one, as in: if %s then 1 else 0", text)
	default:
		d.WithHint("a table can give a number for each member of %s", e.Type.Enum.Name)
	}
	return invalid(e.Span)
}

// exampleField names a stat or a state of about this type, for use in a hint.
func (c *checker) exampleField(t program.Type) string {
	for _, f := range c.program.Fields {
		if f.By == nil && (f.Type == t || isNumber(f.Type) && isNumber(t)) {
			return f.Name
		}
	}
	return "its_name"
}
