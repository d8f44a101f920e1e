package interpreter

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// This file carries out the changes of a Batch.

// described returns an encounter with only the combatants' ids, names and sides, so that an edit can be checked as a file is.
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
	who, e := f.find(id), f.described()
	combatant := e.Combatants[who]
	setsTactic := false
	for _, key := range slices.Sorted(maps.Keys(values)) {
		combatant.Set(core.CallerText("key", key), core.CallerText(key, values[key]))
		setsTactic = setsTactic || dsl.Fold(key) == "tactic"
	}
	scene := f.resolve(e)
	changed := scene.Entrants[who]
	fields := f.ruleset.core.Program.Fields // each comes after those that it depends on
	slices.SortStableFunc(changed.Values, func(a, b program.Setting) int {
		return slices.Index(fields, a.Field) - slices.Index(fields, b.Field)
	})
	for _, setting := range changed.Values {
		f.apply(setting, [2]int{who})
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
		f.setEntrants(entrants)
	}
}

func (f *Fight) apply(setting program.Setting, who [2]int) {
	if f.bound.asks[dsl.Fold(setting.Field.Name)] != nil && setting.Field.Stat {
		fault.Abort(fmt.Errorf("%s is bound to the host, so it cannot be set", setting.Field.Name))
	}
	f.game.Editor().Apply(setting, who)
}

func (f *Fight) setShared(values map[string]string) {
	e := &encounter.Encounter{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		e.Shared = append(e.Shared, encounter.Keyed(core.CallerText("key", key), core.CallerText(key, values[key])))
	}
	settings := f.resolve(e).Shared
	for _, setting := range settings[:len(settings)-len(f.ruleset.core.Program.Preset)] { // presets are for how a fight begins
		f.apply(setting, [2]int{})
	}
}

// relate starts or ends a relation, or sets a stat of a pair.
func (f *Fight) relate(c command) {
	// Reading it among the two alone keeps a batch for every pair of a crowd quick.
	who, e := [2]int{f.find(c.Who), f.find(c.With)}, &encounter.Encounter{}
	for _, position := range slices.Compact(slices.Clone(who[:])) {
		e.Combatants = append(e.Combatants, &encounter.Combatant{ID: encounter.Text{Text: f.roster.IDs[position]}})
	}
	e.Relations = append(e.Relations, core.Pair(c.Name, c.Who, c.With, c.Fields))
	isStat := func(stat *program.Field) bool { return dsl.Fold(stat.Name) == dsl.Fold(c.Name) }
	if c.Kind == unrelateCommand && slices.ContainsFunc(f.ruleset.core.Program.Pairs, isStat) {
		fault.Abort(fmt.Errorf("%s is a stat of a pair, which always has a value: set it instead", c.Name))
	}
	scene := f.resolve(e)
	if scene.Pairs != nil {
		f.apply(scene.Pairs[0].Setting, who)
		return
	}
	bond := scene.Bonds[0]
	bond.First, bond.Second = who[0], who[1]
	if c.Kind == relateCommand {
		f.game.Editor().Relate(bond)
	} else {
		f.game.Editor().Unrelate(bond)
	}
}

// add brings in the combatants of some commands together, since each change to who is in the fight copies it.
func (f *Fight) add(newcomers ...command) {
	e := f.described()
	for _, c := range newcomers {
		e.Combatants = append(e.Combatants, fault.Must(readCombatant(&dsl.Source{Name: c.Who, Text: c.Text})))
	}
	f.setEntrants(append(slices.Clip(f.game.Entrants), f.resolve(e).Entrants[len(f.game.Entrants):]...))
}

func (f *Fight) remove(id string) {
	who := f.find(id)
	f.game.Editor().Isolate(who)
	entrants := slices.Delete(slices.Clone(f.game.Entrants), who, who+1)
	roster := core.RosterOf(entrants)
	for i := range entrants {
		entrants[i].Tactic = f.ruleset.core.Retarget(entrants[i].Tactic, roster)
	}
	f.setEntrants(entrants)
}

// setEntrants moves the fight to a new game.Fight with other combatants. The old one stays as it is, for Undo.
func (f *Fight) setEntrants(entrants []program.Entrant) {
	if len(f.replacements)*len(f.game.State.Cells) > limits.BatchCells {
		fault.Abort(fmt.Errorf("this batch changes who is in the fight too often: it copies over %d values, so split it", limits.BatchCells))
	}
	g := fault.Must(f.game.WithEntrants(f.ruleset.code(f.options, len(entrants)), entrants))
	g.SetDealer(f.dealer.ifNeeded())
	g.Refill()
	f.snapshot = snapshot{f.ruleset, g, core.RosterOf(entrants)}
	f.replacements = append(f.replacements, g)
	f.attach()
}
