package service

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
)

// A hostChange is one of the changes that "apply" makes together. It has exactly one key, which takes what the method of that name does.
type hostChange struct {
	Set      *edit     `json:"set,omitempty"`
	Relate   *relating `json:"relate,omitempty"`
	Unrelate *related  `json:"unrelate,omitempty"`
	Add      *newcomer `json:"add,omitempty"`
	Remove   *leaver   `json:"remove,omitempty"`
}

// related names a relation from one combatant to another.
type related struct {
	Relation string `json:"relation"`
	Who      string `json:"who"`
	With     string `json:"with"`
}

// relating gives a relation's fields too.
type relating struct {
	related
	Fields map[string]scalar `json:"fields,omitempty"`
}

// A newcomer is brought in under an id of the host's own.
type newcomer struct {
	Who string `json:"who"`
	// Sheet has the keys that an encounter file gives a combatant: any stats and state, "name", "side" and "tactic".
	Sheet object `json:"sheet,omitempty"`
	// Lenient lets the sheet be the host's own object: its nulls, and the keys that the rules don't know, are ignored.
	Lenient bool `json:"lenient,omitempty"`
}

// A leaver is taken out of the fight.
type leaver struct {
	Who string `json:"who"`
}

// addTo adds the change to a batch, and reports whether it has exactly one key.
func (h hostChange) addTo(b *interpreter.Batch) bool {
	given := []bool{h.Set != nil, h.Relate != nil, h.Unrelate != nil, h.Add != nil, h.Remove != nil}
	switch {
	case len(slices.DeleteFunc(given, func(is bool) bool { return !is })) != 1:
		return false
	case h.Set != nil && h.Set.With == "":
		b.Set(h.Set.Who, h.Set.Field, h.Set.Value)
	case h.Set != nil:
		b.SetPair(h.Set.Field, h.Set.Who, h.Set.With, h.Set.Value)
	case h.Relate != nil:
		fields := map[string]any{}
		for name, value := range h.Relate.Fields {
			fields[name] = value
		}
		b.Relate(h.Relate.Relation, h.Relate.Who, h.Relate.With, fields)
	case h.Unrelate != nil:
		b.Unrelate(h.Unrelate.Relation, h.Unrelate.Who, h.Unrelate.With)
	case h.Add != nil && isGiven(h.Add.Sheet):
		b.Add(interpreter.Combatant{ID: h.Add.Who, Sheet: h.Add.Sheet, Lenient: h.Add.Lenient})
	case h.Add != nil:
		b.Add(interpreter.Combatant{ID: h.Add.Who})
	default:
		b.Remove(h.Remove.Who)
	}
	return true
}

// applyParams hold changes that are made in order, as one step. The rules see only the end result.
type applyParams struct {
	stepParams
	Changes []hostChange `json:"changes"`
}

func (c fightCall) apply(p applyParams) (stepped, error) {
	return c.changeAll(p.stepParams, p.Changes...)
}

func (c fightCall) changeAll(p stepParams, changes ...hostChange) (stepped, error) {
	var batch interpreter.Batch
	for i, change := range changes {
		if !change.addTo(&batch) {
			return stepped{}, badParams(`"changes" entry %d needs exactly one of "set", "relate", "unrelate", "add" and "remove"`, i+1)
		}
	}
	return c.step(p, func() (interpreter.Step, error) { return c.Fight.Apply(&batch) })
}

// setParams change one value.
type setParams struct {
	stepParams
	edit
}

func (c fightCall) set(p setParams) (stepped, error) {
	return c.changeAll(p.stepParams, hostChange{Set: &p.edit})
}

// relateParams start a relation, or change its fields.
type relateParams struct {
	stepParams
	relating
}

func (c fightCall) relate(p relateParams) (stepped, error) {
	return c.changeAll(p.stepParams, hostChange{Relate: &p.relating})
}

// relationParams name a relation from one combatant to another.
type relationParams struct {
	stepParams
	related
}

func (c fightCall) unrelate(p relationParams) (stepped, error) {
	return c.changeAll(p.stepParams, hostChange{Unrelate: &p.related})
}

// addParams bring a combatant in.
type addParams struct {
	stepParams
	newcomer
}

func (c fightCall) add(p addParams) (stepped, error) {
	return c.changeAll(p.stepParams, hostChange{Add: &p.newcomer})
}

func (c fightCall) remove(p whoParams) (stepped, error) {
	return c.changeAll(p.stepParams, hostChange{Remove: &leaver{p.Who}})
}
