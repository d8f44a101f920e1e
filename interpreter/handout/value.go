package handout

import (
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A speaker puts the typed program into English, with whatever is the same in every fight worked out.
type speaker struct {
	constant func(*program.Expr) (int64, bool)
	// aliases are other words for some combatants while a phrase is being made, such as "nobody".
	aliases map[*program.Var]string
	options map[*program.Var]bool
}

// A binding says how tightly a phrase holds together, so that brackets go only where they are needed.
type binding uint8

const (
	rambling binding = iota // it has commas or clauses
	listing                 // such as "the higher of a and b"
	sum
	product
	whole
)

func (s *speaker) value(e *program.Expr) string { return s.atLeast(rambling, e) }

// operand is a value that stands inside a sentence.
func (s *speaker) operand(e *program.Expr) string { return s.atLeast(listing, e) }

func (s *speaker) atLeast(needed binding, e *program.Expr) string {
	text, holds := s.phrase(e)
	if holds < needed {
		return "(" + text + ")"
	}
	return text
}

func spell(t program.Type, raw int64) string {
	switch text := t.Format(raw); t.Kind {
	case program.Bool:
		return map[bool]string{true: "yes", false: "no"}[raw != 0]
	case program.Member:
		return words(text)
	default:
		return strings.NewReplacer("-", "−", " keep ", " keeping the ").Replace(text)
	}
}

func (s *speaker) combatant(v *program.Var) string {
	switch alias, ok := s.aliases[v]; {
	case ok:
		return alias
	case v.Name == "who" || v.Name == "actor":
		return you
	case v.Name == "one":
		return "one"
	}
	return "the " + words(v.Name)
}

// another names a combatant who is not the one whom the rule is about, whatever he is called.
func (s *speaker) another(v *program.Var) string {
	if s.combatant(v) == you {
		s.aliases[v] = "the other combatant"
	}
	return s.combatant(v)
}

func (s *speaker) phrase(e *program.Expr) (string, binding) {
	if raw, ok := s.constant(e); ok {
		return spell(e.Type, raw), whole
	}
	if e.Type.Kind == program.Bool && e.Op != program.Local {
		return "whether " + s.condition(e, true), rambling
	}
	switch e.Op {
	case program.Local:
		if e.Type.Kind == program.Combatant {
			return s.combatant(e.Var), whole
		}
		return term(e.Var.Name), whole
	case program.Read:
		return s.field(e), whole
	case program.Call:
		return s.call(e.Function, e.Args), whole
	case program.ToFraction:
		return s.phrase(e.Args[0])
	case program.Cond:
		otherwise := s.operand(e.Args[2])
		if e.Args[2].Op == program.Cond {
			otherwise = s.value(e.Args[2])
		}
		return s.operand(e.Args[1]) + " if " + s.condition(e.Args[0], true) + "; otherwise " + otherwise, rambling
	case program.Min, program.Max:
		return s.extreme(e)
	case program.Sum, program.Least, program.Most, program.Pick:
		return s.overEveryone(e), rambling
	case program.Declared:
		return "how often " + s.value(e.Args[0]) + " declared " + s.pattern(e), listing
	case program.MakeDice, program.KeepHighest, program.KeepLowest, program.Exploding, program.DiceCount, program.DiceSides, program.DiceAdd, program.Roll:
		return s.dice(e)
	}
	return s.arithmetic(e)
}

func (s *speaker) arithmetic(e *program.Expr) (string, binding) {
	a := e.Args[0]
	switch e.Op {
	case program.Neg:
		return "−" + s.atLeast(product, a), product
	case program.Abs:
		return s.operand(a) + ", ignoring its sign", rambling
	case program.Add:
		return s.atLeast(sum, a) + " + " + s.atLeast(sum, e.Args[1]), sum
	case program.Sub:
		return s.atLeast(sum, a) + " − " + s.atLeast(product, e.Args[1]), sum
	case program.Mul:
		return s.atLeast(product, a) + " × " + s.atLeast(product, e.Args[1]), product
	case program.Div:
		return s.atLeast(product, a) + " ÷ " + s.atLeast(whole, e.Args[1]), product
	}
	return s.atLeast(sum, a) + ", " + rounding(e.Op), rambling
}

func rounding(op program.Op) string {
	return map[program.Op]string{
		program.Floor: "rounded down", program.Ceil: "rounded up", program.Trunc: "rounded toward zero", program.Round: "rounded to the nearest",
	}[op]
}

func (s *speaker) extreme(e *program.Expr) (string, binding) {
	limit, of := ", but at most ", "low"
	if e.Op == program.Max {
		limit, of = ", but at least ", "high"
	}
	if len(e.Args) > 2 {
		return "the " + of + "est of " + dsl.Series(each(e.Args, s.tight), "and"), listing
	}
	for i, arg := range e.Args {
		if _, fixed := s.constant(arg); fixed {
			other := e.Args[1-i]
			if other.Op >= program.Min && other.Op <= program.Round { // their own commas read on in order
				return s.value(other) + limit + s.value(arg), rambling
			}
			return s.operand(other) + limit + s.value(arg), rambling
		}
	}
	return "the " + of + "er of " + dsl.Series(each(e.Args, s.tight), "and"), listing
}

func (s *speaker) tight(e *program.Expr) string { return s.atLeast(sum, e) }

func (s *speaker) dice(e *program.Expr) (string, binding) {
	switch a := e.Args[0]; e.Op {
	case program.MakeDice:
		return "as many d" + s.atLeast(whole, e.Args[1]) + " as " + s.operand(a), listing
	case program.KeepHighest:
		return s.operand(a) + ", keeping the highest " + s.operand(e.Args[1]), rambling
	case program.KeepLowest:
		return s.operand(a) + ", keeping the lowest " + s.operand(e.Args[1]), rambling
	case program.Exploding:
		return s.operand(a) + ", exploding", rambling
	case program.Roll:
		return possessive(s.value(e.Args[1])) + "roll of " + s.operand(a), whole
	default:
		part := map[program.Op]string{program.DiceCount: "number of dice in ", program.DiceSides: "sides of a die in ", program.DiceAdd: "flat bonus in "}
		return "the " + part[e.Op] + s.atLeast(whole, a), whole
	}
}

func (s *speaker) overEveryone(e *program.Expr) string {
	over := " for each " + s.looping(e.Var, e.Args[0])
	switch e.Op {
	case program.Least:
		return "the lowest value of " + s.operand(e.Args[1]) + over
	case program.Most:
		return "the highest value of " + s.operand(e.Args[1]) + over
	case program.Pick:
		return s.operand(e.Args[1]) + ", drawn by lot, with one lot" + over
	}
	if e.Args[1].Op == program.Const {
		return s.value(e.Args[1]) + over
	}
	return s.operand(e.Args[1]) + ", added up" + over
}

// looping names the combatant of a loop, with its filter.
func (s *speaker) looping(v *program.Var, filter *program.Expr) string {
	name := strings.TrimPrefix(s.another(v), "the ")
	if filter.Op == program.Const && filter.Value != 0 {
		return name
	}
	return name + " where " + s.condition(filter, true)
}

func (s *speaker) field(e *program.Expr) string {
	switch f := e.Field; {
	case f.Relation != nil:
		return "the " + term(f.Name) + " of " + s.bond(f.Relation, e.Args)
	case f.By != nil:
		return possessive(s.value(e.Args[0])) + term(f.Name) + " for " + s.operand(e.Args[1])
	}
	return possessive(s.value(e.Args[0])) + term(e.Field.Name)
}

// bond is a relation as a thing.
func (s *speaker) bond(r *program.Relation, who []*program.Expr) string {
	if r.Mutual {
		return "the " + term(r.Name) + " between " + s.value(who[0]) + " and " + s.value(who[1])
	}
	return possessive(s.value(who[0])) + term(r.Name) + " on " + s.value(who[1])
}

// call is the value of a function that isn't a condition.
func (s *speaker) call(f *program.Function, args []*program.Expr) string {
	name := nameOf(f)
	switch {
	case len(args) == 0:
		return "the " + term(name)
	case f.Kind == program.Choice:
		return possessive(s.value(args[0])) + "choice of " + term(name) + s.details(f, args, 1)
	case isPreposition(lastWord(name)):
		return "the " + term(name) + " " + s.operand(args[0]) + s.details(f, args, 1)
	case args[0].Type.Kind == program.Combatant:
		return possessive(s.value(args[0])) + term(name) + s.details(f, args, 1)
	}
	return "the " + term(name) + " for " + s.atLeast(whole, args[0]) + s.details(f, args, 1)
}

// nameOf gives a replaced function, which only "previous" calls, a name for a reader.
func nameOf(f *program.Function) string {
	return strings.Replace(f.Name, " (previous ", "_(earlier_version_", 1)
}

// details lists the arguments from one on, but for those that only hand on a value under the same name.
func (s *speaker) details(f *program.Function, args []*program.Expr, from int) string {
	var parts []string
	for i, arg := range args[from:] {
		name := f.Params[from+i].Name
		switch truth, fixed := s.constant(arg); {
		case arg.Op == program.Local && arg.Var.Name == name && s.aliases[arg.Var] == "":
		case fixed && arg.Type.Kind == program.Bool:
			parts = append(parts, map[bool]string{true: "", false: "not "}[truth != 0]+words(name))
		default:
			parts = append(parts, words(name)+": "+s.value(arg))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + strings.Join(parts, "; ") + ")"
}

// pattern says which declarations a Declared counts.
func (s *speaker) pattern(e *program.Expr) string {
	text := dsl.Series(each(e.Pattern.Maneuvers, func(m *program.Maneuver) string { return term(m.Name) }), "or")
	targets, options := e.Args[1:1+e.Pattern.Targets], e.Args[1+e.Pattern.Targets:]
	if len(targets) > 0 {
		text += " on " + dsl.Series(each(targets, s.value), "and")
	}
	for i, name := range e.Pattern.Options {
		text += " (" + words(name) + ": " + s.value(options[i]) + ")"
	}
	return text
}

func (s *speaker) text(t *program.Text) string {
	var out strings.Builder
	for i, piece := range t.Pieces {
		out.WriteString(dsl.Printable(piece))
		if i < len(t.Values) {
			blank := s.value(t.Values[i])
			if blank == you {
				blank = "your name"
			}
			out.WriteString("[" + blank + "]")
		}
	}
	return "“" + out.String() + "”"
}
