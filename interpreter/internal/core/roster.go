package core

import (
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Roster is who is in a fight. It never changes, so comparing pointers tells whether an action was compiled for it.
type Roster struct {
	IDs   []string
	words sync.Map // each id that has been spelled, as a Word
}

// RosterOf lists some entrants.
func RosterOf(entrants []program.Entrant) *Roster {
	roster := &Roster{}
	for _, entrant := range entrants {
		roster.IDs = append(roster.IDs, entrant.ID)
	}
	return roster
}

// Find gives a combatant's position, by his id as program.Positions matches it.
func (r *Roster) Find(id string) (int, error) {
	if !slices.Contains(r.IDs, id) {
		if who, found := program.PositionsOf(r.IDs).Find(id); found {
			return who, nil
		}
	}
	return r.Exactly(id)
}

// Exactly is Find for an id that a program gives.
func (r *Roster) Exactly(id string) (int, error) {
	if who := slices.Index(r.IDs, id); who >= 0 {
		return who, nil
	}
	problem := dsl.Errorf(CallerText("combatant", id).Span, "nobody in this fight is called %q", id)
	problem.Hint = "the combatants are " + strings.Join(r.IDs, ", ")
	if len(r.IDs) == 0 {
		problem.Hint = "add somebody first"
	}
	return 0, problem
}

// Spell writes an action whose actor, arguments and options are constants, so that it can be read back.
func (r *Roster) Spell(action *program.Action) string {
	var words []string
	spell := func(e *program.Expr) string {
		if e.Type.Kind == program.Combatant {
			return r.word(r.IDs[e.Value])
		}
		return Literal(e.Type, e.Value)
	}
	switch {
	case action.Effect != nil:
		words = []string{action.Effect.Name}
	case action.Maneuver != nil:
		words = []string{spell(action.Actor), action.Maneuver.Name}
	default:
		words = []string{spell(action.Actor), "pass"}
	}
	for _, arg := range action.Args {
		words = append(words, spell(arg))
	}
	for i, option := range action.Options {
		if option != nil {
			words = append(words, action.Maneuver.Options[i].Name+"="+spell(option))
		}
	}
	var answers []string
	for _, answer := range action.Answers {
		answers = append(answers, answer.Choice.Name+"="+answer.Choice.Type.Format(answer.Value))
	}
	if answers != nil {
		words = append(words, "choosing", strings.Join(answers, ", "))
	}
	return strings.Join(words, " ")
}

func (r *Roster) word(id string) string {
	word, known := r.words.Load(id)
	if !known {
		word, _ = r.words.LoadOrStore(id, Word(id))
	}
	return word.(string)
}

// Literal spells any value but a combatant as one word of an action.
func Literal(t program.Type, raw int64) string {
	text := t.Format(raw)
	if strings.ContainsAny(text, "/ ") {
		return "(" + text + ")"
	}
	return text
}

// Word spells a combatant's id as one word of an action, in quotes unless it is a plain name.
func Word(id string) string {
	e, problems := dsl.ParseExpr(&dsl.Source{Text: id})
	if ref, ok := e.(*dsl.Ref); ok && len(problems) == 0 && ref.Span.Text() == id && id != "choosing" && id != "rolling" {
		return id
	}
	return dsl.Quote(id)
}
