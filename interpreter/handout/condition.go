package handout

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// condition says that a bool is true, or that it is false.
func (s *speaker) condition(e *program.Expr, truth bool) string {
	if raw, fixed := s.constant(e); fixed {
		return map[bool]string{true: "always", false: "never"}[(raw != 0) == truth]
	}
	switch e.Op {
	case program.Not:
		return s.condition(e.Args[0], !truth)
	case program.And, program.Or:
		return s.compound(e, truth)
	case program.Cond:
		return "(if " + s.condition(e.Args[0], true) + ", " + s.condition(e.Args[1], truth) + "; otherwise " + s.condition(e.Args[2], truth) + ")"
	case program.In:
		return agree(s.operand(e.Args[0]), is(truth)) + " " + dsl.Series(each(e.Args[1:], s.tight), "or")
	case program.Any, program.All:
		return s.quantified(e, truth)
	case program.Allied:
		return agree(s.value(e.Args[0]), is(truth)) + " on the same side as " + s.value(e.Args[1])
	case program.Pick:
		return "it " + is(truth) + " so, " + s.overEveryone(e)
	case program.Local:
		if s.options[e.Var] {
			return map[bool]string{true: "you chose ", false: "you did not choose "}[truth] + term(e.Var.Name)
		}
		if text, ok := predicate("it", e.Var.Name, moodOf(truth)); ok {
			return text
		}
		return applies(e.Var.Name, moodOf(truth))
	case program.Read, program.Related, program.Call:
		return s.fact(e, moodOf(truth))
	}
	return s.comparison(e, truth)
}

func is(truth bool) string {
	if truth {
		return "is"
	}
	return "is not"
}

// conjunction is the word that joins the parts of a condition once any "not" is carried into them, or "".
func conjunction(e *program.Expr, truth bool) string {
	switch {
	case e.Op == program.Not:
		return conjunction(e.Args[0], !truth)
	case e.Op != program.And && e.Op != program.Or:
		return ""
	case (e.Op == program.And) == truth:
		return "and"
	}
	return "or"
}

func (s *speaker) compound(e *program.Expr, truth bool) string {
	word := conjunction(e, truth)
	return strings.Join(each(e.Args, func(part *program.Expr) string {
		text := s.condition(part, truth)
		if inner := conjunction(part, truth); inner != "" && inner != word || inner == "" && strings.HasPrefix(text, "there is ") {
			return "(" + text + ")"
		}
		return text
	}), " "+word+" ")
}

// demand is a condition as a requirement, where "not a, or b" reads better as "if a, then b".
func (s *speaker) demand(e *program.Expr) string {
	var premises, others []string
	for parts := []*program.Expr{e}; len(parts) > 0; {
		switch part := parts[0]; {
		case part.Op == program.Or:
			parts = slices.Concat(part.Args, parts[1:])
		case (part.Op == program.Not || part.Op == program.NotEqual) && conjunction(part, true) == "" && (len(parts) > 1 || others != nil):
			premises, parts = append(premises, s.condition(part, false)), parts[1:]
		case conjunction(part, true) != "":
			others, parts = append(others, "("+s.condition(part, true)+")"), parts[1:]
		default:
			others, parts = append(others, s.condition(part, true)), parts[1:]
		}
	}
	if premises == nil {
		return s.condition(e, true)
	}
	return "if " + strings.Join(premises, " and ") + ", then " + strings.Join(others, " or ")
}

func (s *speaker) comparison(e *program.Expr, truth bool) string {
	a, b := e.Args[0], e.Args[1]
	if raw, fixed := s.constant(b); a.Op == program.Declared && fixed && raw == 0 && (e.Op == program.NotEqual || e.Op == program.Greater) {
		return s.value(a.Args[0]) + map[bool]string{true: " declared ", false: " did not declare "}[truth] + s.pattern(a)
	}
	wordings := map[program.Op][2]string{
		program.Equal: {"is", "is not"}, program.NotEqual: {"is not", "is"},
		program.Less: {"is less than", "is at least"}, program.LessEqual: {"is at most", "is more than"},
		program.Greater: {"is more than", "is at most"}, program.GreaterEqual: {"is at least", "is less than"},
	}
	verb := wordings[e.Op][moodOf(truth)]
	if a.Type.Kind == program.Member {
		verb = strings.NewReplacer("less than", "listed before", "more than", "listed after", "at least", "not listed before", "at most", "not listed after").Replace(verb)
	}
	return agree(s.operand(a), verb) + " " + s.operand(b)
}

func (s *speaker) quantified(e *program.Expr, truth bool) string {
	filter, holds := e.Args[0], e.Args[1]
	unfiltered := filter.Op == program.Const && filter.Value != 0
	// "All are so" is "there is nobody who is not so".
	wanted, exists := e.Op == program.Any, (e.Op == program.Any) == truth
	somebody := map[bool]string{true: "someone", false: "nobody"}[exists]
	if wanted && unfiltered && mentionsOnce(holds, e.Var) {
		s.aliases[e.Var] = somebody
		defer delete(s.aliases, e.Var)
		return s.condition(holds, true)
	}
	name := s.another(e.Var)
	if !wanted {
		holds = &program.Expr{Op: program.Not, Type: e.Type, Args: []*program.Expr{holds}}
	}
	if !unfiltered {
		holds = &program.Expr{Op: program.And, Type: e.Type, Args: []*program.Expr{filter, holds}}
	}
	return "there is " + somebody + " (" + name + ") such that " + s.condition(holds, true)
}

// mentionsOnce reports whether a condition is a plain fact with the combatant as its subject or object.
func mentionsOnce(e *program.Expr, v *program.Var) bool {
	mentions := 0
	program.Visitor{OnExpr: func(inner *program.Expr) bool {
		if inner.Op == program.Local && inner.Var == v {
			mentions++
		}
		return true
	}}.Exprs(e)
	plain := e.Op == program.Read || e.Op == program.Related || e.Op == program.Call
	return plain && mentions == 1 && slices.ContainsFunc(e.Args, func(arg *program.Expr) bool { return arg.Op == program.Local && arg.Var == v })
}

// fact states a bool field, a relation or a call.
func (s *speaker) fact(e *program.Expr, m mood) string {
	switch {
	case e.Op == program.Call:
		return s.called(e.Function, e.Args, m)
	case e.Op == program.Related && e.Relation.Verb != "":
		if text, ok := predicate(s.value(e.Args[0]), e.Relation.Verb, m); ok {
			return text + " " + s.value(e.Args[1])
		}
		fallthrough
	case e.Op == program.Related:
		if e.Relation.Mutual {
			return applies(e.Relation.Name, m) + " between " + s.value(e.Args[0]) + " and " + s.value(e.Args[1])
		}
		return applies(e.Relation.Name, m) + " to " + s.value(e.Args[0]) + " against " + s.value(e.Args[1])
	case e.Field.Relation != nil:
		return claim(s.bond(e.Field.Relation, e.Args), e.Field.Name, m)
	case e.Field.By != nil:
		return claim(s.value(e.Args[0]), e.Field.Name, m) + " for " + s.operand(e.Args[1])
	}
	return claim(s.value(e.Args[0]), e.Field.Name, m)
}

func (s *speaker) called(f *program.Function, args []*program.Expr, m mood) string {
	name := nameOf(f)
	if len(args) == 0 {
		return applies(name, m)
	}
	subject := s.operand(args[0])
	if f.Kind == program.Choice {
		return agree(subject, []string{"chooses", "does not choose"}[m]) + " " + term(name) + s.details(f, args, 1)
	}
	text, worded := predicate(subject, name, m)
	switch last := lastWord(name); {
	case !worded && args[0].Type.Kind != program.Combatant:
		text = subject + " " + is(m == affirmed) + " " + strings.TrimSuffix(dsl.Article(name), name) + term(name)
	case !worded:
		text = claim(subject, name, m)
	case len(args) > 1 && (args[1].Type.Kind == program.Combatant || last == "the" || isPreposition(last)):
		return text + " " + s.operand(args[1]) + s.details(f, args, 2)
	}
	return text + s.details(f, args, 1)
}
