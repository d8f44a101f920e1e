package check

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (s *site) tactic(t *program.Tactic, lines []dsl.Line) {
	actor := s.tacticActor
	s, t.Actor = s.nested(actor).withoutDice("a tactic"), actor.variable
	for _, line := range lines {
		switch d := line.(type) {
		case *dsl.TacticLine:
			if s.isFollow(d.Name) {
				s.follow(t, d)
			} else {
				t.Lines = append(t.Lines, s.tacticLine(d, actor))
			}
		case *dsl.Choose:
			if choice := s.choiceNamed(d.Name); choice != nil {
				inside := s.nested(choice.params...)
				t.Chooses = append(t.Chooses, &program.Choose{
					Choice: choice.Function, Value: inside.typed(d.Value, choice.Type), When: inside.condition(d.When),
				})
			}
		}
	}
}

// isFollow reports whether the first word of a line is the keyword "follow". A maneuver of that name wins.
func (s *site) isFollow(first dsl.Name) bool {
	return s.isKeyword(first, "follow") && !s.isA("maneuver", first) && !s.broken[first.Text]
}

// follow adds the lines and the choose lines of another tactic to t, each under the condition of d if it has one.
func (s *site) follow(t *program.Tactic, d *dsl.TacticLine) {
	a := d.Action
	if len(a.Words) != 2 || len(a.Options)+len(a.Choosing) > 0 {
		s.errorf(a.Span, `"follow" takes the name of one tactic`).WithHint("the tactics are: %s", list(s.declaredNames("tactic"), "and"))
		return
	}
	name, when := word(a.Words[1]), s.condition(d.When)
	sym := s.global(name, "tactic")
	if sym == nil {
		return
	}
	s.noteUse(name.Span, sym.head)
	other := sym.tactic
	if !s.resolve(sym, name.Span) || !s.spend(name.Span, len(other.Lines)+len(other.Chooses)) {
		return
	}
	t.Follows = append(t.Follows, other)
	s.summary.include(sym.summary)
	s.countCopies(when, len(other.Lines)+len(other.Chooses))
	both := func(own *program.Expr) *program.Expr {
		if when == nil || own == nil {
			return cmp.Or(when, own)
		}
		return operation(own.Span, program.And, boolType, when, own)
	}
	for _, line := range other.Lines {
		t.Lines = append(t.Lines, &program.Line{Action: line.Action, Foe: line.Foe, When: both(line.When)})
	}
	for _, choose := range other.Chooses {
		t.Chooses = append(t.Chooses, &program.Choose{Choice: choose.Choice, Value: choose.Value, When: both(choose.When)})
	}
}

func (s *site) tacticLine(d *dsl.TacticLine, actor *local) *program.Line {
	s.summary.include(summary{size: 1}) // even a bare "pass" takes room in each tactic that follows this one
	foe := builtIn("foe", combatantType)
	s = s.nested(foe)
	line := &program.Line{Action: program.Action{Actor: actor.at(d.Action.Span), Span: d.Action.Span}}
	if first := word(d.Action.Words[0]); first.Text == "actor" || s.combatant(first.Text, first.Span) != nil && !s.isA("maneuver", first) {
		s.errorf(first.Span, "a tactic's line starts with the maneuver").
			WithHint("take %q out: whoever follows the tactic is the one who acts", first.Text)
		return line
	}
	s.move(&line.Action, d.Action.Words, d.Action.Options)
	line.Answers, line.When = s.answers(d.Action.Choosing), s.condition(d.When)

	mentions := program.Visitor{OnExpr: func(e *program.Expr) bool {
		if e.Var == foe.variable {
			line.Foe = foe.variable
		}
		return true
	}}
	mentions.Tactic(&program.Tactic{Lines: []*program.Line{line}})
	return line
}
