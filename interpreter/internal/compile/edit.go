package compile

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// An edit compiles one statement's writes, and gathers its dirty set: what must be tested again because of them.
// Where changes are simultaneous its writes wait to land instead, and whoever lands them tests everything.
type edit struct {
	*Builder
	postpones bool
	inLoop    bool        // its writes are made in a loop, so an owner in a register means nothing afterward
	changed   asm.Operand // a flag that a value changed, or the constant 1 where no change rule needs to know

	whiles   []*program.Relation
	rechecks []recheck
	verdict  bool
}

// A recheck is a change rule whose condition may now hold for who or, with nobody, for anybody.
type recheck struct {
	*program.Trigger
	who asm.Operand
}

// mostRechecks is how many conditions are tested in place after a statement. Past it, all the change rules are run.
const mostRechecks = 32

var forever = asm.Const(state.Forever)

func (b *Builder) newEdit() *edit {
	e := &edit{Builder: b, postpones: b.facts.Simultaneous, changed: one}
	if !e.postpones && !b.settling && len(b.Rules.Program.Play.Change) > 0 {
		e.changed = b.Local(0, asm.Boolean)
	}
	return e
}

// set gives a cell a value within its range or, with the claim OnlyAdds, adds to it. With lasts 0, its timer is left as it is.
func (e *edit) set(t target, claim state.Claim, x, lasts asm.Operand) {
	if e.postpones {
		e.postpone(t, claim, x, lasts)
		return
	}
	if claim == state.OnlyAdds {
		x = e.Plus(t.Plane.Type, e.Load(t.Ref), x)
	}
	if t.Plane.Field != nil {
		x = field{e.Builder, t.Plane.Field, t.owners}.clamp(x)
	} else {
		e.UpdateDegrees(t.Ref, t.owners, true)
	}
	owner := nobody
	if t.Plane.Shape != state.Global && (!e.inLoop || t.owners[0].IsConst()) {
		owner = t.owners[0]
	}
	e.write(t.Ref, owner, x)
	switch {
	case t.Plane.Timer == nil, lasts == zero:
	case lasts == forever:
		e.Store(t.Ref.In(t.Plane.Timer), zero)
	default:
		e.Store(t.Ref.In(t.Plane.Timer), lasts)
	}
}

// sever ends a relation, leaving all its cells at 0.
func (e *edit) sever(t target) {
	if e.postpones {
		e.postpone(t, state.Ends, zero, forever)
		return
	}
	e.UpdateDegrees(t.Ref, t.owners, false)
	e.write(t.Ref, nobody, zero)
	for _, plane := range t.Plane.Fields {
		e.Store(t.Ref.In(plane), zero)
	}
	for _, plane := range append([]*state.Plane{t.Plane}, t.Plane.Fields...) {
		if plane.Timer != nil {
			e.Store(t.Ref.In(plane.Timer), zero)
		}
	}
}

// write changes a cell at once. Its owner may be nobody, if he isn't known.
func (e *edit) write(r grade.Ref, owner, x asm.Operand) {
	readers := e.facts.Readers[r.Plane.ID]
	e.whiles, e.verdict = append(e.whiles, readers.Whiles...), e.verdict || readers.Verdict
	for _, rule := range readers.Rules[:min(len(readers.Rules), mostRechecks+1)] {
		again := recheck{rule.Trigger, nobody}
		if rule.OwnCell {
			again.who = owner
		}
		if len(e.rechecks) <= mostRechecks && !slices.Contains(e.rechecks, again) {
			e.rechecks = append(e.rechecks, again)
		}
	}
	e.Block(func(same *asm.Label) {
		if !e.changed.IsConst() {
			e.JumpEqual(e.Load(r), x, true, same)
			e.Assign(e.changed, one)
		}
		e.Store(r, x)
	})
}

func (e *edit) postpone(t target, claim state.Claim, x, lasts asm.Operand) {
	plane, low, high := t.Plane, noMin, noMax
	if plane.Field != nil {
		low, high = field{e.Builder, plane.Field, t.owners}.ends()
	}
	e.Do(func(r *Runtime, v []int64) { r.Postpone(plane, claim, int(v[0]), v[1], v[2], v[3], v[4]) }, t.Index, x, lasts, low, high)
}

// conclude compiles what follows from the writes.
//
// The change rules follow every change, but their conditions seldom hold. If none held after the last change, only one
// that reads what has just changed can hold now. Testing those alone is quicker, and lets the enumerator see that
// a maneuver doesn't depend on the rest.
func (e *edit) conclude() {
	if e.postpones {
		return
	}
	if e.verdict {
		e.Store(e.Global(state.VerdictStale), one)
	}
	if e.settling {
		return
	}
	s := settling{e.Builder}
	e.Block(func(done *asm.Label) {
		e.JumpIf(e.changed, false, done)
		if e.facts.Incremental && len(e.rechecks) <= mostRechecks {
			e.Block(func(someRuleHolds *asm.Label) {
				e.JumpIf(e.Load(e.Global(state.RuleHolds)), true, someRuleHolds)
				s.jumpIfAnyHolds(e.rechecks, someRuleHolds)
				s.settle(e.whiles, false)
				e.Jump(done)
			})
		}
		s.settle(e.whiles, true)
	})
}
