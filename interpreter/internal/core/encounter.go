package core

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An Encounter is a fight ready to begin. It is safe for concurrent use.
type Encounter struct {
	Ruleset   *Ruleset
	Described *encounter.Encounter
	Roster    *Roster
	Warnings  dsl.Diagnostics
	Omitted   []string // in words, what it gives that only its Alternatives have
	// Fight is the starting position, before the change rules have run. Clone it before use.
	Fight *game.Fight
}

// Finished reports whether tactics have no more to play: the fight is over, has nobody in it, or has played its last round to the end.
func Finished(g *game.Fight, lastRound int) bool {
	return g.Over() || len(g.Entrants) == 0 || g.Round() >= lastRound && g.BetweenRounds()
}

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

// NewEncounter sets up the fight that an encounter describes. It uses this ruleset, whatever rules the encounter names.
func (r *Ruleset) NewEncounter(described *encounter.Encounter) (*Encounter, error) {
	scene, problems := r.Resolve(described)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	g, err := game.New(r.Rules.Code(compile.Mode{Answers: true}), *scene)
	if err != nil {
		return nil, err
	}
	return &Encounter{r, described, RosterOf(scene.Entrants), problems, scene.Omitted, g}, nil
}

// Resolve gives the names in an encounter their meaning. The scene is nil if there is a mistake.
func (r *Ruleset) Resolve(described *encounter.Encounter) (*program.Scene, dsl.Diagnostics) {
	return encounter.Resolve(described, r.Checked, r.Recipe.Files)
}

// CallerText is text that came from a caller rather than from a file, under a name for its mistakes to cite.
func CallerText(name, text string) encounter.Text {
	source := &dsl.Source{Name: name, Text: text}
	return encounter.Text{Text: text, Span: source.Span(0, len(text))}
}

// With gives the encounter with one key of one combatant set, or with nobody of the shared state, as its file would.
// A sheet, though, takes the place of the character that the file describes.
func (e *Encounter) With(who, key, value string) (*Encounter, error) {
	if who == "" {
		described := *e.Described
		described.Shared = append(slices.Clip(described.Shared), encounter.Keyed(CallerText("key", key), CallerText(key, value)))
		return e.Ruleset.NewEncounter(&described)
	}
	position, err := e.Roster.Find(who)
	if err != nil {
		return nil, err
	}
	described, combatant := *e.Described, *e.Described.Combatants[position]
	described.Combatants, combatant.Values = slices.Clone(described.Combatants), slices.Clip(combatant.Values)
	described.Combatants[position] = &combatant
	if dsl.Fold(key) == "sheet" {
		combatant.ReplaceSheet(CallerText("sheet", value), e.Ruleset.hasStat, isCallerText)
	} else {
		combatant.Set(CallerText("key", key), CallerText(key, value))
	}
	return e.Ruleset.NewEncounter(&described)
}

// WithPair gives the encounter with a stat of one pair set.
func (e *Encounter) WithPair(stat, who, with, value string) (*Encounter, error) {
	described, given := *e.Described, Pair(stat, who, with, map[string]string{encounter.PairKey: value})
	described.Relations = append(slices.DeleteFunc(slices.Clone(described.Relations), func(r *encounter.Relation) bool {
		return dsl.Fold(r.Name.Text) == dsl.Fold(stat) && e.Roster.same(r.First.Text, who) && e.Roster.same(r.Second.Text, with)
	}), given)
	return e.Ruleset.NewEncounter(&described)
}

// Pair is an entry of an encounter's "relations" that came from a caller.
func Pair(name, who, with string, values map[string]string) *encounter.Relation {
	relation := &encounter.Relation{Name: CallerText("relation", name), First: CallerText("combatant", who),
		Second: CallerText("combatant", with)}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		relation.Values = append(relation.Values, encounter.Value{Name: CallerText("field", key), Value: CallerText(key, values[key])})
	}
	return relation
}

func (r *Roster) same(one, other string) bool {
	first, err := r.Find(one)
	second, otherErr := r.Find(other)
	return err == nil && otherErr == nil && first == second
}

// isCallerText reports whether t came from CallerText, rather than from a part of a file.
func isCallerText(t encounter.Text) bool { return t.Span.Source != nil && t.Span.Source.Text == t.Text }

func (r *Ruleset) hasStat(name encounter.Text) bool {
	return slices.ContainsFunc(r.Program.Fields, func(f *program.Field) bool { return f.Stat && dsl.Fold(f.Name) == dsl.Fold(name.Text) })
}

// Lacks reports whether a setting such as "size=2" names something that only some of the other rulesets declare.
func (r *Ruleset) Lacks(setting string, others []*Ruleset) bool {
	name, _, _ := strings.Cut(setting, "=")
	name = dsl.Fold(strings.TrimSpace(name))
	declares := func(r *Ruleset) bool {
		return slices.ContainsFunc(r.Program.Functions, func(f *program.Function) bool { return dsl.Fold(f.Name) == name }) ||
			slices.ContainsFunc(r.Program.Shared, func(f *program.Field) bool { return dsl.Fold(f.Name) == name }) ||
			slices.ContainsFunc(r.Program.Modifiers, func(m *program.Modifier) bool { return dsl.Fold(m.Name) == name })
	}
	return !declares(r) && slices.ContainsFunc(others, declares)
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

// Retarget checks a combatant's own tactic again after somebody has left, since its lines name combatants
// by position. It leaves out the lines about him.
func (r *Ruleset) Retarget(tactic *program.Tactic, roster *Roster) *program.Tactic {
	if tactic == nil || tactic.Written == nil {
		return tactic
	}
	var lines []dsl.Line
	written := []string{}
	for _, text := range tactic.Written {
		line, _ := dsl.ParseTacticLine(&dsl.Source{Name: "tactic", Text: text}) // it has been parsed before
		if _, err := r.Checked.Tactic([]dsl.Line{line}, roster.IDs); err == nil {
			lines, written = append(lines, line), append(written, text)
		}
	}
	retargeted, err := r.Checked.Tactic(lines, roster.IDs)
	if err != nil {
		fault.Abort(err)
	}
	retargeted.Written = written
	return retargeted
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
