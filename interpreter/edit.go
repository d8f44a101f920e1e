package interpreter

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Each change here is a step, after which the change rules and while conditions run as usual.
// A value is a number, a bool, a Value, or a string as an encounter file would have it.

// Set changes a combatant's stat or state, such as "speed" or "armor[head]", or his "name", "side" or "tactic".
// If who is "", the field is shared state. Stats that were left to their defaults follow. A tactic is a name, a []string of lines, or "" for none.
func (f *Fight) Set(who, field string, value any) (Step, error) {
	return f.run(command{Kind: setCommand, Who: who, Name: field, Text: spell(value)})
}

// SetAll is Set for several values of one combatant, as one step. Stats are set before the state whose ranges they give.
func (f *Fight) SetAll(who string, values map[string]any) (Step, error) {
	return f.run(command{Kind: setCommand, Who: who, Fields: spellAll(values)})
}

// SetPair changes a stat of an ordered pair, such as the distance from who to with. The other way round is a value of its own.
func (f *Fight) SetPair(stat, who, with string, value any) (Step, error) {
	return f.Relate(stat, who, with, map[string]any{encounter.PairKey: value})
}

// Relate starts a relation, or changes the given fields of one that exists.
func (f *Fight) Relate(relation, who, with string, fields map[string]any) (Step, error) {
	return f.run(command{Kind: relateCommand, Name: relation, Who: who, With: with, Fields: spellAll(fields)})
}

// Unrelate ends a relation, if it exists.
func (f *Fight) Unrelate(relation, who, with string) (Step, error) {
	return f.run(command{Kind: unrelateCommand, Name: relation, Who: who, With: with})
}

// Add brings a combatant into the fight. He acts last until the next round.
func (f *Fight) Add(c Combatant) (Step, error) {
	source, err := c.source()
	if err != nil {
		return Step{}, err
	}
	return f.run(command{Kind: addCommand, Who: c.ID, Text: source.Text})
}

// Remove takes a combatant out of the fight, which ends his relations and drops the tactic lines that name him.
func (f *Fight) Remove(who string) (Step, error) {
	return f.run(command{Kind: removeCommand, Who: who})
}

func spellAll(values map[string]any) map[string]string {
	spelled := map[string]string{}
	for name, value := range values {
		spelled[name] = spell(value)
	}
	return spelled
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []string: // a tactic's lines
		return strings.Join(value, "\n")
	}
	return fmt.Sprint(value)
}

// described is the combatants as an encounter, with no more than what a change needs to be read among them.
func (f *Fight) described() *encounter.Encounter {
	e := &encounter.Encounter{}
	for _, entrant := range f.game.Entrants {
		text := func(s string) encounter.Text { return encounter.Text{Text: s} }
		e.Combatants = append(e.Combatants, &encounter.Combatant{ID: text(entrant.ID), Name: text(entrant.Name), Side: text(entrant.Side)})
	}
	return e
}

func (f *Fight) resolve(e *encounter.Encounter) *program.Scene {
	scene, problems := f.ruleset.core.Resolve(e)
	return fault.Must(scene, problems.Err())
}

func (f *Fight) set(id string, values map[string]string) {
	if id == "" {
		f.setShared(values)
		return
	}
	who, e := fault.Must(f.roster.Find(id)), f.described()
	combatant := e.Combatants[who]
	setsTactic := false
	for _, key := range slices.Sorted(maps.Keys(values)) {
		combatant.Set(core.Typed("key", key), core.Typed(key, values[key]))
		setsTactic = setsTactic || dsl.Fold(key) == "tactic"
	}
	scene := f.resolve(e)
	changed := scene.Entrants[who]
	fields := f.ruleset.core.Program.Fields // each comes after those that it depends on
	slices.SortStableFunc(changed.Values, func(a, b program.Setting) int { return slices.Index(fields, a.Field) - slices.Index(fields, b.Field) })
	for _, setting := range changed.Values {
		f.game.Editor().Apply(setting, [2]int{who})
	}
	if len(combatant.Values) < len(values) {
		entrants := slices.Clone(f.game.Entrants)
		for i := range entrants {
			entrants[i].Side = scene.Entrants[i].Side
		}
		entrants[who].Name = changed.Name
		if changed.Tactic != nil || setsTactic {
			entrants[who].Tactic = changed.Tactic
		}
		f.recast(entrants)
	}
}

func (f *Fight) setShared(values map[string]string) {
	e := &encounter.Encounter{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		e.Shared = append(e.Shared, encounter.Keyed(core.Typed("key", key), core.Typed(key, values[key])))
	}
	settings := f.resolve(e).Shared
	for _, setting := range settings[:len(settings)-len(f.ruleset.core.Program.Preset)] { // presets are for how a fight begins
		f.game.Editor().Apply(setting, [2]int{})
	}
}

// relate starts or ends a relation, or sets a stat of a pair.
func (f *Fight) relate(c command) {
	e := f.described()
	e.Relations = append(e.Relations, core.Pair(c.Name, c.Who, c.With, c.Fields))
	switch scene := f.resolve(e); {
	case scene.Pairs != nil:
		f.game.Editor().Apply(scene.Pairs[0].Setting, scene.Pairs[0].Who)
	case c.Kind == relateCommand:
		f.game.Editor().Relate(scene.Bonds[0])
	default:
		f.game.Editor().Unrelate(scene.Bonds[0])
	}
}

func (f *Fight) add(id, sheet string) {
	e := f.described()
	e.Combatants = append(e.Combatants, fault.Must(readCombatant(&dsl.Source{Name: id, Text: sheet})))
	f.recast(append(slices.Clip(f.game.Entrants), f.resolve(e).Entrants[len(f.game.Entrants)]))
}

func (f *Fight) remove(id string) {
	who := fault.Must(f.roster.Find(id))
	f.game.Editor().Isolate(who)
	entrants := slices.Delete(slices.Clone(f.game.Entrants), who, who+1)
	roster := core.RosterOf(entrants)
	for i := range entrants {
		entrants[i].Tactic = f.ruleset.core.Retarget(entrants[i].Tactic, roster)
	}
	f.recast(entrants)
}

// recast moves the fight to a new machine. The old one stays as it is, for Undo.
func (f *Fight) recast(entrants []program.Entrant) {
	g := fault.Must(f.game.WithEntrants(f.ruleset.code(f.options, len(entrants)), entrants))
	g.SetDealer(f.dealer.ifNeeded())
	g.Refill()
	f.present = present{f.ruleset, g, core.RosterOf(entrants)}
}
