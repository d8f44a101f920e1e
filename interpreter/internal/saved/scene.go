package saved

import (
	"fmt"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// buildFight builds a game.Fight that has the saved combatants and relations.
func (r *restorer) buildFight() error {
	scene, problems := r.rules.Resolve(r.roughEncounter())
	if err := problems.Err(); err != nil {
		return err
	}
	r.roster = core.RosterOf(scene.Entrants)
	for i, c := range r.Combatants {
		stats := r.settings(owner{fmt.Sprint("/combatants/", i, "/stats"), c.ID + "'s ", "", state.Each, c.Unusual}, c.Stats)
		others := r.settings(owner{fmt.Sprint("/combatants/", i, "/state"), c.ID + "'s ", "", state.Each, c.Unusual}, c.State)
		scene.Entrants[i].Values = append(stats, others...)
	}
	for i, relation := range r.Relations {
		if bond, fits := r.bond(fmt.Sprint("/relations/", i), relation); fits {
			scene.Bonds = append(scene.Bonds, bond)
		}
	}
	shared := r.shared()
	scene.Shared, scene.Pairs = append(scene.Shared, shared...), r.pairs()
	err := r.problems.Err()
	if err == nil {
		r.fight, err = game.New(r.rules.Rules.Code(compile.Mode{Answers: true}), *scene)
	}
	if err != nil {
		return err
	}
	for i, entrant := range scene.Entrants {
		r.noteClamped(entrant.Values, [2]int{i}, fmt.Sprint("/combatants/", i))
	}
	for _, bond := range scene.Bonds {
		r.noteClamped(bond.Values, [2]int{bond.First, bond.Second}, "/relations")
	}
	for _, pair := range scene.Pairs {
		r.noteClamped([]program.Setting{pair.Setting}, pair.Who, "/pairs")
	}
	r.noteClamped(shared, [2]int{}, "/shared")
	return nil
}

// roughEncounter is the combatants without their values, as an encounter file would give them, so that they are checked alike.
func (r *restorer) roughEncounter() *encounter.Encounter {
	e := &encounter.Encounter{Span: r.At("")}
	var ids []string
	for _, c := range r.Combatants {
		ids = append(ids, c.ID)
	}
	for i, c := range r.Combatants {
		at := fmt.Sprint("/combatants/", i)
		combatant := &encounter.Combatant{ID: r.text(at+"/id", c.ID), Name: r.text(at+"/name", c.Name), Side: r.text(at+"/side", c.Side)}
		tactics := append(slices.Clip(r.program.Tactics), program.Best)
		if slices.ContainsFunc(tactics, func(t *program.Tactic) bool { return dsl.Fold(t.Name) == dsl.Fold(c.Tactic) }) {
			combatant.Tactic = r.text(at+"/tactic", c.Tactic)
		} else if c.Tactic != "" {
			r.drop(at+"/tactic", true, "%s's tactic %s", c.ID, c.Tactic)
		}
		if c.Lines != nil {
			combatant.Lines = r.tacticLines(at+"/tacticLines/", c, ids)
		}
		e.Combatants = append(e.Combatants, combatant)
	}
	return e
}

// tacticLines are those of a combatant's own that still fit. If all are dropped it gives nil, for the default tactic.
func (r *restorer) tacticLines(path string, c Combatant, ids []string) (kept []encounter.Text) {
	if len(*c.Lines) == 0 {
		return []encounter.Text{}
	}
	for i, text := range *c.Lines {
		line, problems := dsl.ParseTacticLine(&dsl.Source{Name: "tactic", Text: text})
		err := problems.Err()
		if err == nil {
			_, err = r.rules.Checked.Tactic([]dsl.Line{line}, ids)
		}
		if err == nil {
			kept = append(kept, r.text(fmt.Sprint(path, i), text))
		} else {
			r.drop(fmt.Sprint(path, i), true, "%s's tactic line %q", c.ID, text)
		}
	}
	return kept
}

func (r *restorer) bond(path string, saved Relation) (bond program.Bond, fits bool) {
	bond = program.Bond{First: r.who(path+"/who", saved.Who), Second: r.who(path+"/with", saved.With), Span: r.At(path)}
	label := fmt.Sprintf("%s(%s, %s)", saved.Name, saved.Who, saved.With)
	c, known := r.cell(saved.Name)
	if !known || c.Plane.Field != nil {
		r.drop(path+"/name", true, "%s", label)
		return bond, false
	}
	bond.Relation = c.Plane.Relation
	bond.Values = r.settings(owner{path + "/fields", label + ".", c.Plane.Name + ".", state.Pair, saved.Unusual}, saved.Fields)
	return bond, true
}

// An owner is the fight, the combatant, the pair or the relation that has some values.
type owner struct {
	path    string // of the values in the file
	label   string // goes before a value's name in a message
	prefix  string // goes before it in the name of a cell
	shape   state.Shape
	unusual []string
}

func (r *restorer) settings(of owner, values Values) (settings []program.Setting) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		c, fits := r.cell(of.prefix + name)
		fits = fits && c.Plane.Field != nil && c.Plane.Shape == of.shape && (c.Plane.Relation != nil) == (of.prefix != "")
		var raw int64
		if fits {
			raw, fits = r.value(c.Plane.Type, values[name])
		}
		if !fits {
			text := spell(values[name])
			// The first format doesn't say which values were at their defaults, and most defaults are these.
			notable := slices.Contains(of.unusual, name) || r.Version == 1 && text != "0" && text != "false"
			r.drop(of.path+"/"+name, notable, "%s%s = %s", of.label, name, text)
			continue
		}
		setting := program.Setting{Field: c.Plane.Field, Value: &program.Expr{Op: program.Const, Type: c.Plane.Type, Value: raw}, Clamp: true}
		if c.Plane.Field.By != nil {
			setting.Member = int64(c.Slot + 1)
		}
		settings = append(settings, setting)
	}
	return settings
}

// noteClamped reports the values that their ranges have changed.
func (r *restorer) noteClamped(settings []program.Setting, who [2]int, path string) {
	for _, setting := range settings {
		c := state.Cell{Plane: r.rules.Rules.Fields[setting.Field], Slot: int(max(setting.Member-1, 0)), Who: who}
		if was, now := setting.Value.Value, r.fight.State.Get(c); was != now {
			r.drop(path, true, "%s = %s, which is out of range: the nearest is %s", r.fight.Editor().Label(c), c.Plane.Type.Format(was),
				c.Plane.Type.Format(now))
		}
	}
}

// cell finds a stat, a state, a relation or a relation's field by the name that state.Cell gives it, in any letter case.
func (r *restorer) cell(name string) (state.Cell, bool) {
	if r.cells == nil {
		r.cells = map[string]state.Cell{}
		for _, plane := range r.rules.Rules.Planes {
			for slot := 0; (plane.Field != nil || plane.Relation != nil) && slot < plane.Width; slot++ {
				c := state.Cell{Plane: plane, Slot: slot}
				r.cells[c.Name()], r.cells[dsl.Fold(c.Name())] = c, c
			}
		}
	}
	c, known := r.cells[name]
	if !known {
		c, known = r.cells[dsl.Fold(name)]
	}
	return c, known
}
