package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// attachBefore adds a rule to the maneuver or family that it runs before.
func (c *checker) attachBefore(r *rule, path *dsl.Path, isTime bool) {
	sym := c.symbols[path.Name.Text]
	isManeuver := sym != nil && sym.maneuver != nil
	if path.Owner.Text != "" || !isManeuver && (isTime || sym != nil || c.isPass(path.Name)) {
		c.errorf(path.Span, "a rule can run before only a maneuver or a family, and %s is neither", quote(path.Span)).
			WithHint(`name one of those, or write "on" to run after an outcome or an effect, or at a moment of play`)
	} else if sym = c.global(path.Name, "maneuver", "family"); sym != nil {
		c.noteReference(path.Span, sym.head)
		sym.maneuver.rules[beforeSteps] = append(sym.maneuver.rules[beforeSteps], r)
	}
}

func (s *site) spoil(call *dsl.Call, checked *program.Stmt) {
	checked.Kind = program.Spoil
	switch {
	case s.rule == nil || !s.rule.Before:
		s.errorf(call.Span, `"spoil" only works in a rule that runs before a maneuver`).
			WithHint("write it directly in: rule NAME before MANEUVER { … }")
	case len(call.Args) > 0:
		s.errorf(call.Span, `"spoil" takes no values`).WithHint(`write just "spoil"`)
	}
}

// making is what the statements of one body have to do with "do".
type making struct {
	last  *program.Var // how the last one ended; nil above the first
	asked bool         // an outcome(…) reads that
}

// body checks the statements of a rule, an effect, an outcome or a define, whose lets stay in this site's scope.
func (s site) body(statements []dsl.Stmt) []*program.Stmt {
	s.making = &making{}
	checked := s.statements(statements)
	if !s.making.asked {
		return checked
	}
	return append([]*program.Stmt{{Kind: program.Track, Span: checked[0].Span, Var: s.making.last}}, checked...)
}

// lastOutcome returns the variable that an outcome(…) in the rules reads.
func (s *site) lastOutcome(span dsl.Span) *program.Var {
	if s.making == nil || s.making.last == nil {
		s.errorf(span, `outcome(…) asks how the last "do" ended, and there is none above it here`).
			WithHint(`put it below a "do" in the same rule, effect or outcome; to react to an outcome, write a rule on maneuver.outcome`)
		return nil
	}
	s.making.asked = true
	return s.making.last
}

// do checks a maneuver that the rules make.
func (s *site) do(stmt *dsl.Do, checked *program.Stmt) {
	if s.making == nil {
		s.errorf(stmt.Span, `a test's "do" cannot stand inside a block`).WithHint(`move this line directly into test "…" { }`)
		return
	}
	if s.making.last == nil {
		s.making.last = &program.Var{Name: "outcome", Type: intType}
	}
	if !s.isPlainDo(stmt) {
		return
	}
	a, inside := stmt.Actions[0], s.withoutDice(`a "do"`)
	action := &program.Action{Span: a.Span, Actor: inside.typed(a.Words[0], combatantType)}
	inside.move(action, a.Words[1:], a.Options)
	if action.Maneuver == nil {
		return
	}
	checked.Kind, checked.Action, checked.Var = program.Make, action, s.making.last
	if s.rule != nil { // it may lead back to this rule, so the maneuver is left to be checked in its own time
		s.rule.Makes = true
		return
	}
	sym := s.symbols[action.Maneuver.Name]
	s.made = append(s.made, sym.head)
	if s.resolve(sym, a.Words[1].Where()) {
		s.includeCallee(a.Span, action.Maneuver.Name, sym.summary)
	}
	s.made = s.made[:len(s.made)-1]
}

// isPlainDo refuses the forms of an action that only a test has.
func (s *site) isPlainDo(stmt *dsl.Do) bool {
	a := stmt.Actions[0]
	first := word(a.Words[0])
	isLocal := s.scope.find(first.Text) != nil
	switch {
	case len(stmt.Actions) > 1:
		s.errorf(stmt.Actions[1].Span, `only a test can join actions with "and"`).WithHint(`give each a "do" of its own`)
	case len(a.Rolling)+len(a.Choosing) > 0:
		s.errorf(a.Span, `the rules cannot give a maneuver its dice or its answers`).
			WithHint(`take "rolling" and "choosing" out; to tell the maneuver something, give it an option`)
	case !isLocal && s.isA("effect", first):
		s.errorf(a.Span, `%q is an effect, which the rules call without "do"`, first.Text).
			WithHint("write %s", signature(first.Text, s.symbols[first.Text].function.Params))
	case len(a.Words) < 2 || !isLocal && s.isA("maneuver", first):
		s.errorf(a.Span, "say who makes which maneuver").WithHint("write do WHO MANEUVER, and then its targets")
	case s.isPass(word(a.Words[1])):
		s.errorf(a.Span, "a pass out of turn would do nothing").WithHint(`name a maneuver; "end turn" ends the open turn`)
	default:
		return true
	}
	return false
}

// refuseChanges reports a define that changes the fight in an expression which is worked out more than once.
func (s *site) refuseChanges(e *program.Expr, place string) {
	program.Reach(func(part *program.Expr) {
		if s.spend(e.Span, 1) && part.Op == program.Call && part.Function.Changes {
			s.errorf(e.Span, "%s cannot change the fight, so it cannot use %q", place, part.Function.Name).
				WithHint("pick first, and use it on the one who was picked")
		}
	}).Exprs(e)
}
