package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// scene checks a test's givens, and makes their names known.
func (s *site) scene(body []dsl.Stmt) program.Scene {
	var scene program.Scene
	ids, positions := []string{}, map[string]int{}
	sides := map[string]string{} // the first spelling of each
	for i, stmt := range body {
		given, is := stmt.(*dsl.Given)
		if !is {
			continue
		}
		folded := dsl.Fold(given.Name.Text)
		switch _, taken := positions[folded]; {
		case taken:
			s.errorf(given.Name.Span, "%s is given twice", given.Name.Text).
				WithHint("put all of a combatant's values on one line, with commas between them")
			continue
		case len(ids) == limits.Combatants:
			s.abandon(dsl.Errorf(given.Span, "this test has too many combatants: the limit is %d", limits.Combatants).WithHint("leave some out"))
			return scene
		case i > 0 && !isGiven(body[i-1]):
			s.errorf(given.Span, `every "given" comes first in a test`).WithHint("move this line to the top")
		}
		entrant := s.fixed("a value in a given").entrant(given)
		if sides[dsl.Fold(entrant.Side)] == "" {
			sides[dsl.Fold(entrant.Side)] = entrant.Side
		}
		entrant.Side = sides[dsl.Fold(entrant.Side)]
		positions[folded], ids = len(ids), append(ids, entrant.ID)
		scene.Entrants = append(scene.Entrants, entrant)
	}
	s.ids, s.combatants = ids, program.PositionsOf(ids)
	scene.Shared, scene.Pairs = s.program.Preset, s.givenPairs(body)
	return scene
}

func isGiven(stmt dsl.Stmt) bool {
	_, is := stmt.(*dsl.Given)
	_, isPair := stmt.(*dsl.GivenPair)
	return is || isPair
}

func (s *site) entrant(given *dsl.Given) program.Entrant {
	id := given.Name.Text
	entrant := program.Entrant{ID: id, Name: id, Side: id, Span: given.Span}
	s.distinct(given.With)
	var byMember []program.Setting // they go last, so that they win over a value for all members
	for _, setting := range given.With {
		switch setting.Name.Text {
		case "side":
			entrant.Side = s.label(setting).Text
		case "name":
			entrant.Name = s.label(setting).Text
		case "tactic":
			if sym := s.global(s.label(setting), "tactic"); sym != nil {
				s.noteUse(setting.Value.Where(), sym.head)
				entrant.Tactic = sym.tactic
			}
		default:
			sym := s.global(setting.Name, "stat", "state")
			if sym == nil {
				continue
			}
			if !sym.ownedBy(1) {
				s.notOfOne(setting.Name, sym.field)
			} else if checked := s.setting(setting, sym); checked.Member == 0 {
				entrant.Values = append(entrant.Values, checked)
			} else {
				byMember = append(byMember, checked)
			}
		}
	}
	entrant.Values = append(entrant.Values, byMember...)
	return entrant
}

// label returns the value of a setting that takes a name rather than an expression.
func (s *site) label(setting *dsl.Setting) dsl.Name {
	switch value := setting.Value.(type) {
	case *dsl.Ref:
		return value.Name
	case *dsl.String:
		if dsl.Fold(value.Value) != "" {
			return dsl.Name{Span: value.Span, Text: value.Value}
		}
	case *dsl.Number:
		return word(value)
	}
	s.errorf(setting.Value.Where(), "%s must be a name", setting.Name.Text).WithHint("write one word, or several in quotes")
	return word(setting.Value)
}
