package interpreter

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An Encounter is a fight that is ready to begin, any number of times. It never changes, and goroutines may share it.
type Encounter struct {
	encounterView
	ruleset *Ruleset
	core    *core.Encounter
}

// A Combatant describes somebody from Go.
type Combatant struct {
	// ID is how actions and events name him. It may be any text, and two may differ only in letter case.
	ID string
	// Sheet is a map or a struct with the keys that an encounter file gives a combatant:
	// any stats and state, and "name", "side" and "tactic". A struct's fields go by their names or their json tags.
	Sheet any
	// Lenient lets Sheet be the host's own object: its nulls, and the keys that the rules don't know, are ignored.
	Lenient bool
}

func (c Combatant) source(r *Ruleset) (*dsl.Source, error) {
	if c.Sheet == nil {
		c.Sheet = struct{}{}
	}
	if c.Lenient {
		c.Sheet = encounter.Known(c.Sheet, r.core.Program)
	}
	source, problem := encounter.SourceOf(c.ID, c.Sheet)
	if problem != nil {
		return nil, problem
	}
	return source, nil
}

func readCombatant(source *dsl.Source) (*encounter.Combatant, error) {
	combatant, problems := encounter.ReadCombatant(source)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	combatant.ID = core.CallerText("id", source.Name)
	return combatant, nil
}

// Encounter sets up a fight among some combatants, or among none, for Fight.Add to bring them in.
func (r *Ruleset) Encounter(combatants ...Combatant) (*Encounter, error) {
	described := &encounter.Encounter{}
	for _, c := range combatants {
		source, err := c.source(r)
		if err != nil {
			return nil, err
		}
		combatant, err := readCombatant(source)
		if err != nil {
			return nil, err
		}
		described.Combatants = append(described.Combatants, combatant)
	}
	return r.newEncounter(described)
}

// ReadEncounter reads the text of an encounter file, YAML or JSON, and uses these rules in place of any it names.
func (r *Ruleset) ReadEncounter(name, text string) (*Encounter, error) {
	source, err := dsl.Decode(name, []byte(text))
	if err != nil {
		return nil, err
	}
	described, problems := encounter.Read(source)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return r.newEncounter(described)
}

func (r *Ruleset) newEncounter(described *encounter.Encounter) (*Encounter, error) {
	staged, err := r.core.NewEncounter(described)
	if err != nil {
		return nil, err
	}
	e := &Encounter{ruleset: r, core: staged}
	e.encounterView = inside.Expose(&e.core)
	return e, nil
}

// Ruleset is the encounter's rules.
func (e *Encounter) Ruleset() *Ruleset { return e.ruleset }

// Description is the comment at the top of the encounter's file.
func (e *Encounter) Description() string { return e.core.Described.Description }

// Warnings are doubts about what was read from character sheets.
func (e *Encounter) Warnings() dsl.Diagnostics { return slices.Clone(e.core.Warnings) }

// Under gives the same combatants under other rules.
func (e *Encounter) Under(r *Ruleset) (*Encounter, error) { return r.newEncounter(e.core.Described) }

// With gives the encounter with one key of one combatant set: a stat, a state, "name", "side" or "tactic".
// If who is "", the key is shared state. A "sheet" takes the place of the stats that the encounter's file gives him.
func (e *Encounter) With(who, key, value string) (*Encounter, error) {
	described := *e.core.Described
	if who == "" {
		described.Shared = append(slices.Clip(described.Shared), encounter.Keyed(core.CallerText("key", key), core.CallerText(key, value)))
		return e.ruleset.newEncounter(&described)
	}
	position, err := e.core.Roster.Find(who)
	if err != nil {
		return nil, err
	}
	combatant := *described.Combatants[position]
	described.Combatants, combatant.Values = slices.Clone(described.Combatants), slices.Clip(combatant.Values)
	described.Combatants[position] = &combatant
	if dsl.Fold(key) == "sheet" {
		combatant.ReplaceSheet(core.CallerText("sheet", value), e.ruleset.core.Program)
	} else {
		combatant.Set(core.CallerText("key", key), core.CallerText(key, value))
	}
	return e.ruleset.newEncounter(&described)
}

// WithPair gives the encounter with a stat of one ordered pair set.
func (e *Encounter) WithPair(stat, who, with, value string) (*Encounter, error) {
	same := func(one, other string) bool {
		first, err := e.core.Roster.Find(one)
		second, otherErr := e.core.Roster.Find(other)
		return err == nil && otherErr == nil && first == second
	}
	described := *e.core.Described
	others := slices.DeleteFunc(slices.Clone(described.Relations), func(r *encounter.Relation) bool {
		return dsl.Fold(r.Name.Text) == dsl.Fold(stat) && same(r.First.Text, who) && same(r.Second.Text, with)
	})
	described.Relations = append(others, core.Pair(stat, who, with, map[string]string{encounter.PairKey: value}))
	return e.ruleset.newEncounter(&described)
}

// Start begins a fight. The change rules and while conditions are applied to the combatants as they were given:
// at once, or if one of those rules may roll, as part of the first step.
func (e *Encounter) Start(options Options) (*Fight, error) {
	g := e.core.Fight.Clone(e.core.Fight.Code())
	g.Seed(options.Seed)
	if options.Hosted {
		g.Host()
	}
	if !g.Rules().Facts.ChangeRules.Rolls {
		if err := g.Try(func() { g.Run(g.Settle()) }); err != nil {
			return nil, err
		}
		g.State.Commit()
	}
	var usual []*program.Tactic
	if options.Best {
		var err error
		if usual, err = best.GiveAll(g); err != nil {
			return nil, err
		}
	}
	f := newFight(e.ruleset, e.core.Roster, g, options)
	f.coach.Origin, f.coach.Usual = e.core.Fight, usual
	return f, nil
}
