package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (s *site) tactic(t *program.Tactic, lines []dsl.Line) {
	actor := builtIn("actor", combatantType)
	s, t.Actor = s.nested(actor).withoutDice("a tactic"), actor.variable
	for _, line := range lines {
		switch d := line.(type) {
		case *dsl.TacticLine:
			t.Lines = append(t.Lines, s.tacticLine(d, actor))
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

func (s *site) tacticLine(d *dsl.TacticLine, actor *local) *program.Line {
	foe := builtIn("foe", combatantType)
	s = s.nested(foe)
	line := &program.Line{Action: program.Action{Actor: actor.at(d.Action.Span), Span: d.Action.Span}}
	if first := word(d.Action.Words[0]); first.Text == "actor" || s.combatant(first.Text, first.Span) != nil && !s.isA("maneuver", first) {
		s.errorf(first.Span, "a tactic's line starts with the maneuver").WithHint("take %q out: whoever follows the tactic is the one who acts", first.Text)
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
