package stmt

import (
	"cmp"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Tactic checks the lines of a tactic, and adds them to t.
func Tactic(s *expr.Site, t *program.Tactic, lines []dsl.Line) {
	r := s.Names
	s, t.Actor = s.Nested(r.TacticActor).WithoutDice("a tactic"), r.TacticActor.Var
	for _, line := range lines {
		switch d := line.(type) {
		case *dsl.TacticLine:
			if r.IsWord(d.Name, "follow") && !r.Find(d.Name).Is("maneuver") && !r.Broken[d.Name.Text] { // a maneuver of that name wins
				follow(s, t, d)
			} else {
				t.Lines = append(t.Lines, tacticLine(s, d))
			}
		case *dsl.Choose:
			if choice := r.Global(d.Name, "choice"); choice != nil && r.Resolve(choice, d.Name.Span) {
				inside, f := s.Nested(choice.Params...), choice.Function
				t.Chooses = append(t.Chooses, &program.Choose{Choice: f, Value: inside.Typed(d.Value, f.Type), When: inside.Condition(d.When)})
			}
		}
	}
}

// follow adds the lines and the choose lines of another tactic to t, each under the condition of d if it has one.
func follow(s *expr.Site, t *program.Tactic, d *dsl.TacticLine) {
	a := d.Action
	if len(a.Words) != 2 || len(a.Options)+len(a.Choosing) > 0 {
		s.Log.Errorf(a.Span, `"follow" takes the name of one tactic`).WithHint("the tactics are: %s", report.And(s.Names.Declared("tactic")))
		return
	}
	name, when := names.Word(a.Words[1]), s.Condition(d.When)
	sym := s.Names.Global(name, "tactic")
	if sym == nil || !s.Names.Resolve(sym, name.Span) || !s.Log.Spend(name.Span, len(sym.Tactic.Lines)+len(sym.Tactic.Chooses)) {
		return
	}
	other := sym.Tactic
	t.Follows = append(t.Follows, other)
	s.Summary.Include(sym.Summary)
	s.CountCopies(when, len(other.Lines)+len(other.Chooses))
	both := func(own *program.Expr) *program.Expr {
		if when == nil || own == nil {
			return cmp.Or(when, own)
		}
		return types.Op(own.Span, program.And, types.Bool, when, own)
	}
	for _, line := range other.Lines {
		t.Lines = append(t.Lines, &program.Line{Action: line.Action, Foe: line.Foe, When: both(line.When)})
	}
	for _, choose := range other.Chooses {
		t.Chooses = append(t.Chooses, &program.Choose{Choice: choose.Choice, Value: choose.Value, When: both(choose.When)})
	}
}

func tacticLine(s *expr.Site, d *dsl.TacticLine) *program.Line {
	s.Summary.Include(names.Summary{Size: 1}) // even a bare "pass" takes room in each tactic that follows this one
	r, a, foe := s.Names, d.Action, names.BuiltIn("foe", types.Combatant)
	s = s.Nested(foe)
	line := &program.Line{Action: program.Action{Actor: r.TacticActor.At(a.Span), Span: a.Span}}
	if d.Name.Text == "actor" || r.Combatant(d.Name) != nil && !r.Find(d.Name).Is("maneuver") {
		s.Log.Errorf(d.Name.Span, "a tactic's line starts with the maneuver").
			WithHint("take %q out: whoever follows the tactic is the one who acts", d.Name.Text)
		return line
	}
	move(s, &line.Action, a.From(0), a.Options)
	line.Answers, line.When = answers(s, a.Choosing), s.Condition(d.When)
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		if e.Var == foe.Var {
			line.Foe = foe.Var
		}
		return true
	}}.Tactic(&program.Tactic{Lines: []*program.Line{line}})
	return line
}
