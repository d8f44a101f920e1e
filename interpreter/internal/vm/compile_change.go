package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An edit is one statement's changes to the state, and what must be tested again because of them.
// In rounds its changes wait to land; in turns they are made at once.
type edit struct {
	waits      bool
	several    bool    // its changes are made in a loop
	changed    operand // at run time, whether a value changed; it is kept only if change rules ask
	watchers   []*program.Relation
	suspicions []suspicion
	stirs      bool
}

func (b *builder) newEdit(waits bool) *edit {
	e := &edit{waits: waits, changed: number(1)}
	if !waits && !b.settling && len(b.rules.Program.Play.Change) > 0 {
		e.changed = inRegister(b.held(number(0)), yesOrNo)
	}
	return e
}

// editing compiles a statement's changes, and in turns all that follows from them.
func (b *builder) editing(changes func(*edit)) {
	e := b.newEdit(b.rules.Program.Play.Rounds)
	changes(e)
	b.conclude(e)
}

func (b *builder) conclude(e *edit) {
	if e.waits {
		return
	}
	if e.stirs {
		b.store(b.global(cellStirred), number(1))
	}
	if !b.settling {
		b.skippable(func(unchanged *label) {
			b.jumpIf(e.changed, false, unchanged)
			b.settleEdit(e)
		})
	}
}

// put changes a cell at once.
func (b *builder) put(e *edit, s spot, owner, x operand) {
	e.suspect(s.plane, owner)
	e.watchers, e.stirs = append(e.watchers, s.plane.watchers...), e.stirs || s.plane.stirs
	b.skippable(func(same *label) {
		if e.changed.place != constant {
			b.jumpEqual(b.load(s), x, true, same)
			b.move(e.changed.index, number(1))
		}
		b.store(s, x)
	})
}

// postpone emits a change that waits to land. With the claim onlyAdds, x is added.
func (b *builder) postpone(s spot, owners []operand, c claim, x, lasts operand) {
	low, high := number(lowest), number(highest)
	if s.plane.Field != nil {
		low, high = b.ends(s.plane.Field, owners)
	}
	plane := s.plane
	b.do(func(m *Machine, v []int64) {
		w := Write{address: int32(m.bases[plane.id] + int(v[0])), plane: plane.id, claim: c, low: v[3], high: v[4]}
		switch {
		case c != onlyAdds:
			w.value, w.lasts = v[1], v[2]
		case v[1] == 0 && v[2] == 0:
			return
		default:
			w.add, w.addLasts = v[1], v[2]
		}
		m.postpone(w)
	}, s.index, x, lasts, low, high)
}

// set gives a cell a value within its range, for a time or forever.
func (b *builder) set(e *edit, s spot, owners []operand, c claim, x, lasts operand) {
	if e.waits {
		b.postpone(s, owners, c, x, lasts)
		return
	}
	if c == onlyAdds {
		x = b.plus(s.plane.Type, b.load(s), x)
	}
	if s.plane.Field != nil {
		x = b.inRange(s.plane.Field, owners, x)
	} else {
		b.count(s, owners, x)
	}
	owner := owners[0]
	if e.several && owner.place != constant {
		owner = number(nobody)
	}
	b.put(e, s, owner, x)
	if s.plane.Timer != nil && lasts != number(0) {
		if lasts == number(forever) {
			lasts = number(0)
		}
		b.store(s.in(s.plane.Timer), lasts)
	}
}

// storable is the value of e, for a field.
func (b *builder) storable(e *program.Expr) operand {
	x := b.value(e)
	if e.Type.Kind == program.Member {
		x = b.member(x, e.Span)
	}
	return x
}

func (b *builder) assign(s *program.Stmt) {
	owners := b.kept(s.Target.Args)
	target, x := b.locate(s.Target, owners), b.storable(s.Value)
	if presence := target.plane.presence; presence != nil {
		b.skippable(func(exists *label) {
			b.jumpIf(b.load(target.in(presence)), true, exists)
			b.abort(func(m *Machine, v []int64) {
				fail(s.Span, "start it first, or guard this with if", "cannot change %s, because it is not so that %s",
					target.plane.Field.Name, m.Phrase(presence.Relation, int(v[0]), int(v[1])))
			}, owners...)
		})
	}
	c, lasts := assigns, b.timer(s.Lasts)
	if s.Kind == program.Change {
		if c = onlyAdds; s.Lasts == nil {
			lasts = number(0)
		}
	}
	b.editing(func(e *edit) { b.set(e, target, owners, c, x, lasts) })
}

func (b *builder) start(s *program.Stmt) {
	owners := b.kept(s.Target.Args)
	target := b.locate(s.Target, owners)
	b.needTwo(owners, s.Span, target.plane.Relation)
	given := make([]operand, len(s.With))
	for i, setting := range s.With {
		given[i] = b.keep(b.storable(setting.Value))
	}
	lasts := b.timer(s.Lasts)
	b.editing(func(e *edit) {
		unnamed := slices.DeleteFunc(slices.Clone(target.plane.fields), func(p *Plane) bool { return settingOf(s, p.Field) >= 0 })
		existed := number(1)
		if len(unnamed) > 0 {
			existed = b.keep(b.load(target))
		}
		b.set(e, target, owners, assigns, number(1), lasts)
		b.skippable(func(old *label) {
			b.jumpIf(existed, true, old)
			for _, plane := range unnamed {
				// A new relation's cells are 0 already.
				if x := b.inRange(plane.Field, owners, b.defaultOf(plane.Field, owners, s.Span)); x != number(0) {
					b.set(e, target.in(plane), owners, byDefault, x, number(forever))
				}
			}
		})
		for i, setting := range s.With {
			b.set(e, target.in(b.rules.fields[setting.Field]), owners, assigns, given[i], number(forever))
		}
		if relation := target.plane.Relation; len(relation.While) > 0 {
			e.watchers = append(e.watchers, relation)
		}
	})
}

func (b *builder) needTwo(owners []operand, span dsl.Span, relation *program.Relation) {
	b.skippable(func(different *label) {
		b.jumpEqual(owners[0], owners[1], false, different)
		b.abort(func(m *Machine, v []int64) {
			fail(span, "test that they differ first", "%s joins two different combatants, but both are %s", relation.Name, m.Entrants[v[0]].Name)
		}, owners[0])
	})
}

func (b *builder) defaultOf(f *program.Field, owners []operand, span dsl.Span) operand {
	if f.Default == nil {
		b.abort(func(*Machine, []int64) { fail(span, "give it a value here, or a default", "%s has no default", f.Name) })
		return number(0)
	}
	return b.ofField(f, owners, f.Default)
}

func (b *builder) end(s *program.Stmt) {
	owners := b.kept(s.Target.Args)
	b.editing(func(e *edit) { b.sever(e, b.locate(s.Target, owners), owners) })
}

// sever ends a relation, leaving all its cells at 0.
func (b *builder) sever(e *edit, s spot, owners []operand) {
	if e.waits {
		b.postpone(s, nil, ends, number(0), number(forever))
		return
	}
	b.count(s, owners, number(0))
	b.put(e, s, number(nobody), number(0))
	for _, plane := range append([]*Plane{s.plane}, s.plane.fields...) {
		if e.stirs = e.stirs || plane.stirs; plane != s.plane {
			b.store(s.in(plane), number(0))
		}
		if plane.Timer != nil {
			b.store(s.in(plane.Timer), number(0))
		}
	}
}
