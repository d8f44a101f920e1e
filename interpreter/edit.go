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

// An editor carries out the changes of a Batch. It writes each as part of an encounter, so that it is checked as a file is.
type editor struct {
	*match // the fight's
	fight  *Fight
}

// edit makes some changes in order. A run of newcomers is added at once, since each change to who is in the fight copies it.
func (ed editor) edit(changes ...command) {
	for len(changes) > 0 {
		c, taken := changes[0], 1
		switch c.Kind {
		case batchCommand:
			ed.edit(c.Edits...)
		case setCommand:
			if c.Fields == nil && c.Name != "" { // as the first format of saves has it
				c.Fields = map[string]string{c.Name: c.Text}
			}
			ed.set(c.Who, c.Fields)
		case relateCommand, unrelateCommand:
			ed.relate(c)
		case addCommand:
			for taken < len(changes) && changes[taken].Kind == addCommand {
				taken++
			}
			ed.add(changes[:taken])
		case removeCommand:
			ed.remove(c.Who)
		default:
			fault.Abort(fmt.Errorf("%q is not a kind of step", c.Kind))
		}
		changes = changes[taken:]
	}
}

// described returns an encounter with only the combatants' ids, names and sides.
func (ed editor) described() *encounter.Encounter {
	e := &encounter.Encounter{}
	for _, entrant := range ed.game.Entrants {
		text := func(s string) encounter.Text { return encounter.Text{Text: s} }
		e.Combatants = append(e.Combatants, &encounter.Combatant{ID: text(entrant.ID), Name: text(entrant.Name), Side: text(entrant.Side)})
	}
	return e
}

func (ed editor) resolve(e *encounter.Encounter) *program.Scene {
	scene, problems := ed.ruleset.core.Resolve(e)
	return fault.Must(scene, problems.Err())
}

func (ed editor) set(id string, values map[string]string) {
	if id == "" {
		ed.setShared(values)
		return
	}
	who, e := ed.find(id), ed.described()
	combatant := e.Combatants[who]
	setsTactic := false
	for _, key := range slices.Sorted(maps.Keys(values)) {
		combatant.Set(core.CallerText("key", key), core.CallerText(key, values[key]))
		setsTactic = setsTactic || dsl.Fold(key) == "tactic"
	}
	scene := ed.resolve(e)
	changed := scene.Entrants[who]
	fields := ed.ruleset.core.Program.Fields // each comes after those that it depends on
	slices.SortStableFunc(changed.Values, func(a, b program.Setting) int {
		return slices.Index(fields, a.Field) - slices.Index(fields, b.Field)
	})
	for _, setting := range changed.Values {
		ed.apply(setting, [2]int{who})
	}
	if len(combatant.Values) < len(values) {
		entrants := slices.Clone(ed.game.Entrants)
		for i := range entrants {
			entrants[i].Side = scene.Entrants[i].Side
		}
		entrants[who].Name = changed.Name
		if changed.Tactic != nil || setsTactic {
			entrants[who].Tactic = changed.Tactic
		}
		ed.setEntrants(entrants)
	}
}

func (ed editor) apply(setting program.Setting, who [2]int) {
	if ed.fight.bound.asks[dsl.Fold(setting.Field.Name)] != nil && setting.Field.Stat {
		fault.Abort(fmt.Errorf("%s is bound to the host, so it cannot be set", setting.Field.Name))
	}
	ed.game.Editor().Apply(setting, who)
}

func (ed editor) setShared(values map[string]string) {
	e := &encounter.Encounter{}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		e.Shared = append(e.Shared, encounter.Keyed(core.CallerText("key", key), core.CallerText(key, values[key])))
	}
	settings := ed.resolve(e).Shared
	for _, setting := range settings[:len(settings)-len(ed.ruleset.core.Program.Preset)] { // presets are for how a fight begins
		ed.apply(setting, [2]int{})
	}
}

// relate starts or ends a relation, or sets a stat of a pair.
func (ed editor) relate(c command) {
	// Reading it among the two alone keeps a batch for every pair of a crowd quick.
	who, e := [2]int{ed.find(c.Who), ed.find(c.With)}, &encounter.Encounter{}
	for _, position := range slices.Compact(slices.Clone(who[:])) {
		e.Combatants = append(e.Combatants, &encounter.Combatant{ID: encounter.Text{Text: ed.roster.IDs[position]}})
	}
	e.Relations = append(e.Relations, core.Pair(c.Name, c.Who, c.With, c.Fields))
	isStat := func(stat *program.Field) bool { return dsl.Fold(stat.Name) == dsl.Fold(c.Name) }
	if c.Kind == unrelateCommand && slices.ContainsFunc(ed.ruleset.core.Program.Pairs, isStat) {
		fault.Abort(fmt.Errorf("%s is a stat of a pair, which always has a value: set it instead", c.Name))
	}
	scene := ed.resolve(e)
	if scene.Pairs != nil {
		ed.apply(scene.Pairs[0].Setting, who)
		return
	}
	bond := scene.Bonds[0]
	bond.First, bond.Second = who[0], who[1]
	if c.Kind == relateCommand {
		ed.game.Editor().Relate(bond)
	} else {
		ed.game.Editor().Unrelate(bond)
	}
}

func (ed editor) add(newcomers []command) {
	e := ed.described()
	for _, c := range newcomers {
		e.Combatants = append(e.Combatants, fault.Must(readCombatant(&dsl.Source{Name: c.Who, Text: c.Text})))
	}
	ed.setEntrants(append(slices.Clip(ed.game.Entrants), ed.resolve(e).Entrants[len(ed.game.Entrants):]...))
}

func (ed editor) remove(id string) {
	who := ed.find(id)
	ed.game.Editor().Isolate(who)
	entrants := slices.Delete(slices.Clone(ed.game.Entrants), who, who+1)
	roster := core.RosterOf(entrants)
	for i := range entrants {
		entrants[i].Tactic = ed.ruleset.core.Retarget(entrants[i].Tactic, roster)
	}
	ed.setEntrants(entrants)
}

// setEntrants moves the fight to a new game.Fight with other combatants. The old one stays as it is, for Undo.
func (ed editor) setEntrants(entrants []program.Entrant) {
	if len(ed.fight.replacements)*len(ed.game.State.Cells) > limits.BatchCells {
		fault.Abort(fmt.Errorf("this batch changes who is in the fight too often: it copies over %d values, so split it", limits.BatchCells))
	}
	g := fault.Must(ed.game.WithEntrants(ed.ruleset.code(ed.fight.options, len(entrants)), entrants))
	g.SetDealer(ed.fight.dealer.ifNeeded())
	g.Refill()
	*ed.match = match{ed.ruleset, g, core.RosterOf(entrants)}
	ed.fight.replacements = append(ed.fight.replacements, g)
	ed.fight.attach()
}
