package handout

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// block tells statements, an item for each.
func (s *speaker) block(statements []*program.Stmt) (items []item) {
	for _, statement := range statements {
		switch statement.Kind {
		case program.If:
			items = append(items, s.under("if "+s.condition(statement.Value, true), statement.Body))
			if len(statement.Else) > 0 {
				items = append(items, s.under("otherwise", statement.Else))
			}
		case program.For:
			items = append(items, s.under("for each "+s.looping(statement.Var, statement.Value), statement.Body))
		default:
			items = append(items, item{text: sentence(s.statement(statement))})
		}
	}
	return items
}

// under tells statements after an opening: in the same sentence if there is only one, and otherwise as a list.
func (s *speaker) under(opening string, statements []*program.Stmt) item {
	switch {
	case len(statements) == 0:
		return item{text: sentence(opening + ": nothing happens")}
	case len(statements) == 1 && statements[0].Kind != program.If && statements[0].Kind != program.For:
		return item{text: sentence(opening + ": " + s.statement(statements[0]))}
	}
	return item{text: sentence(opening + ":"), items: s.block(statements)}
}

func (s *speaker) statement(st *program.Stmt) string {
	switch st.Kind {
	case program.Let:
		return s.naming(st.Var.Name, st.Value)
	case program.Return:
		return s.result(st.Value)
	case program.Assign:
		return s.assignment(st) + s.duration(st.Lasts)
	case program.Change:
		if st.Value.Op == program.Neg {
			return s.field(st.Target) + " goes down by " + s.operand(st.Value.Args[0]) + s.duration(st.Lasts)
		}
		if amount, lowers := strings.CutPrefix(s.operand(st.Value), "−"); lowers && st.Value.Op == program.Const {
			return s.field(st.Target) + " goes down by " + amount + s.duration(st.Lasts)
		}
		return s.field(st.Target) + " goes up by " + s.operand(st.Value) + s.duration(st.Lasts)
	case program.Start:
		return s.fact(st.Target, begun) + s.settings(st.With) + s.duration(st.Lasts)
	case program.End:
		return s.fact(st.Target, ended)
	case program.Do:
		f, args := st.Value.Function, st.Value.Args
		if len(args) == 0 || s.combatant(f.Params[0]) != you {
			return "apply " + term(nameOf(f)) + s.details(f, args, 0)
		}
		return "apply " + term(nameOf(f)) + " to " + s.operand(args[0]) + s.details(f, args, 1)
	case program.Say:
		return "the GM says " + s.text(st.Text)
	case program.Emit:
		if len(st.Args) == 0 {
			return "the GM sees to " + term(st.Event.Name)
		}
		return "the GM sees to " + term(st.Event.Name) + " for " + dsl.Series(each(st.Args, s.operand), "and")
	}
	return "you act again"
}

// naming gives a name its value.
func (s *speaker) naming(name string, e *program.Expr) string {
	if e.Type.Kind != program.Bool {
		return term(name) + " is " + s.value(e)
	}
	return s.stating(e, func(m mood) string { return s.condition(local(&program.Var{Name: name, Type: e.Type}), m == affirmed) })
}

// stating says when a claim holds, or simply whether it does if that never varies.
func (s *speaker) stating(condition *program.Expr, claim func(mood) string) string {
	if raw, fixed := s.constant(condition); fixed {
		return claim(moodOf(raw != 0))
	}
	return claim(affirmed) + " if " + s.condition(condition, true)
}

func (s *speaker) result(e *program.Expr) string {
	if _, fixed := s.constant(e); e.Type.Kind == program.Bool && !fixed {
		return "it is so if " + s.condition(e, true)
	}
	return "it is " + s.value(e)
}

func (s *speaker) assignment(st *program.Stmt) string {
	if st.Target.Type.Kind != program.Bool {
		return s.field(st.Target) + " becomes " + s.value(st.Value)
	}
	switch raw, fixed := s.constant(st.Value); {
	case !fixed:
		return s.fact(st.Target, affirmed) + " from now on if " + s.condition(st.Value, true) + ", and otherwise not"
	case raw != 0:
		return s.fact(st.Target, begun)
	}
	return s.fact(st.Target, ended)
}

func (s *speaker) settings(with []program.Setting) string {
	if len(with) == 0 {
		return ""
	}
	handedOn := func(setting program.Setting) bool {
		return setting.Value.Op == program.Local && setting.Value.Var.Name == setting.Field.Name
	}
	if !slices.ContainsFunc(with, func(setting program.Setting) bool { return !handedOn(setting) }) {
		return ", with that " + dsl.Series(each(with, func(setting program.Setting) string { return term(setting.Field.Name) }), "and")
	}
	return " (" + strings.Join(each(with, func(setting program.Setting) string {
		return words(setting.Field.Name) + ": " + s.value(setting.Value)
	}), "; ") + ")"
}

func (s *speaker) duration(d *program.Duration) string {
	if d == nil {
		return ""
	}
	switch rounds, fixed := s.constant(d.Value); {
	case d.Current:
		return ", until the end of " + possessive(s.value(d.Value)) + "turn"
	case d.Clock == program.TurnEnds:
		return ", until the end of " + possessive(s.value(d.Value)) + "next turn"
	case d.Clock == program.TurnStarts:
		return ", until the start of " + possessive(s.value(d.Value)) + "next turn"
	case fixed && rounds == 0:
		return ", until the end of this round"
	case fixed && rounds == 1:
		return ", until the end of the next round"
	}
	return ", for " + s.operand(d.Value) + " more rounds"
}

// amount says what a modifier does to a score.
func (s *speaker) amount(m *program.Applied) string {
	switch m.Kind {
	case program.Times:
		if how := rounding(m.Round); how != "" && m.Amount.Op != program.ToFraction && !isWhole(s.value(m.Amount)) {
			return "× " + s.atLeast(whole, m.Amount) + ", " + how
		}
		return "× " + s.atLeast(whole, m.Amount)
	case program.AtMost:
		return "at most " + s.operand(m.Amount)
	case program.AtLeast:
		return "at least " + s.operand(m.Amount)
	case program.MinusDice:
		return "−" + s.atLeast(whole, m.Amount)
	}
	sign, text := "+", s.value(m.Amount)
	if rest, negative := strings.CutPrefix(text, "−"); negative {
		sign, text = "−", rest
	}
	if isWhole(text[:1]) {
		return sign + text
	}
	return sign + " " + text
}

func isWhole(number string) bool { return strings.Trim(number, "0123456789") == "" }

// values says what a field or an option can be.
func (s *speaker) values(t program.Type, r program.Range) string {
	switch {
	case t.Kind == program.Member:
		return dsl.Series(each(t.Enum.Members, words), "or")
	case t.Kind == program.Bool:
		return "yes or no"
	case t.Kind == program.Dice:
		return "dice"
	case r.Min != nil && r.Max != nil:
		return s.operand(r.Min) + " to " + s.operand(r.Max)
	case r.Min != nil:
		return s.operand(r.Min) + " or more"
	case r.Max != nil:
		return s.operand(r.Max) + " or less"
	}
	return "any number"
}

// band says which keys a row of a table takes.
func (s *speaker) band(row *program.Row) string {
	var low, high string
	if row.Min != nil {
		low = map[bool]string{true: "over "}[row.AboveMin] + s.value(row.Min)
	}
	if row.Max != nil {
		high = map[bool]string{true: "under "}[row.BelowMax] + s.value(row.Max)
	}
	switch {
	case low == "" && high == "":
		return "any"
	case low == high, high == "" && row.AboveMin:
		return low
	case high == "":
		return low + " or more"
	case low == "" && row.BelowMax:
		return high
	case low == "":
		return high + " or less"
	case row.AboveMin && !row.BelowMax:
		return low + ", up to " + high
	}
	return low + " to " + high
}
