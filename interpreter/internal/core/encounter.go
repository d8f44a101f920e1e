package core

import (
	"context"
	"maps"
	"slices"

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

// PlayOut calls step until the fight is over, the last of a number of further rounds has ended, or step returns false or an error.
func PlayOut(ctx context.Context, g *game.Fight, rounds int, step func() (goOn bool, err error)) error {
	last := g.Round() + rounds
	for !g.Over() && len(g.Entrants) > 0 && (g.Round() < last || !g.BetweenRounds()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if goOn, err := step(); err != nil || !goOn {
			return err
		}
	}
	return nil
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

// Pair is an entry of an encounter's "relations" that came from a caller.
func Pair(name, who, with string, values map[string]string) *encounter.Relation {
	relation := &encounter.Relation{Name: CallerText("relation", name), First: CallerText("combatant", who),
		Second: CallerText("combatant", with)}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		relation.Values = append(relation.Values, encounter.Value{Name: CallerText("field", key), Value: CallerText(key, values[key])})
	}
	return relation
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
