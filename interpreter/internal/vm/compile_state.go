package vm

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A spot is a cell as the compiler knows it.
type spot struct {
	plane *Plane
	index operand
}

func (s spot) in(plane *Plane) spot { return spot{plane, s.index} }

func (b *builder) global(cell int64) spot { return spot{b.rules.Planes[0], number(cell)} }

// address is known at compile time for the first plane, and for any in a cast.
func (b *builder) address(s spot) (int, bool) {
	switch {
	case s.index.place != constant:
		return 0, false
	case b.cast != nil:
		return b.cast.bases[s.plane.id] + int(s.index.offset), true
	}
	return int(s.index.offset), s.plane.id == 0
}

// nested is the index outer*combatants + who.
func (b *builder) nested(outer, who operand) operand {
	switch {
	case outer == number(0):
		return who
	case b.cast != nil:
		return b.add(b.multiply(outer, number(int64(b.cast.n))), who)
	}
	return b.binary(opPair, outer, who, interval{0, limits.Cells})
}

func (b *builder) pair(plane *Plane, first, second operand) spot {
	switch {
	case plane.Relation == nil || !plane.Relation.Mutual:
		return spot{plane, b.nested(first, second)}
	case first.place == constant && second.place == constant:
		return spot{plane, b.nested(b.lesser(first, second), b.greater(first, second))}
	}
	return spot{plane, b.binary(opSortedPair, first, second, interval{0, limits.Cells})}
}

// locate finds the cell of a Read or a Related, given its arguments.
func (b *builder) locate(e *program.Expr, args []operand) spot {
	plane := b.rules.planeOf(e)
	switch {
	case plane.Shape == Pair:
		return b.pair(plane, args[0], args[1])
	case len(args) == 2:
		return spot{plane, b.nested(b.add(b.member(args[1], e.Args[1].Span), number(-1)), args[0])}
	}
	return spot{plane, args[0]}
}

// member stops the step if x is the nothing that a field of an absent relation reads as.
func (b *builder) member(x operand, span dsl.Span) operand {
	b.skippable(func(fine *label) {
		b.jumpIf(x, true, fine)
		b.abort(func(*Machine, []int64) {
			fail(span, "test that the relation exists first", "this has no value, because it comes from a relation that doesn't exist")
		})
	})
	if x == number(0) {
		return number(1)
	}
	x.low = max(x.low, 1)
	return x
}

func (b *builder) load(s spot) operand {
	within := b.bounds[s.plane.id]
	address, fixed := b.address(s)
	stays := b.staysPut(s.plane)
	switch {
	case fixed && stays && !b.dead:
		return number(b.cast.cells[address])
	case fixed && b.mode.Use != Enumerating:
		return operand{place: stateCell, index: int32(address), scale: 1, interval: within}
	}
	in := instr{op: opLoad, c: s.plane.id}
	if b.mode.Use == Enumerating && !stays {
		in.op = opTrack
	}
	in.b, in.k, in.l = b.linear(s.index)
	return b.compute(in, within)
}

func (c *Code) fixedOrder() bool {
	return c.folded && !c.rules.orderVaries && c.cast.cells[cellReorder] == 0
}

func (b *builder) store(s spot, x operand) {
	if address, fixed := b.address(s); fixed {
		in := instr{op: opPut, a: int32(address)}
		if in.b, in.k, in.l = b.linear(x); b.mode.Use == Sampling {
			in.op = opStore
		}
		b.emit(in)
		return
	}
	in := instr{op: opWrite, a: b.held(x), c: s.plane.id}
	in.b, in.k, in.l = b.linear(s.index)
	b.emit(in)
}

func (c *Code) boundsOfType(t program.Type) interval {
	switch {
	case t.Kind == program.Bool:
		return yesOrNo
	case t.Kind == program.Member:
		return interval{0, int64(len(t.Enum.Members))}
	case t.Kind == program.Combatant && c.cast != nil:
		return interval{0, int64(c.cast.n - 1)}
	case t.Kind == program.Combatant:
		return interval{0, limits.Combatants - 1}
	}
	return anything
}

// findBounds works out what each plane can hold, which lets most arithmetic go without a test for overflow.
func (c *Code) findBounds() {
	r := c.rules
	c.bounds = make([]interval, len(r.Planes))
	for i, plane := range r.Planes {
		c.bounds[i] = c.boundsOfType(plane.Type)
	}
	for _, plane := range []*Plane{r.Planes[0], r.side, r.fallen, r.seat, r.rank} {
		c.bounds[plane.id] = interval{0, limits.StepWork}
	}
	for _, plane := range r.Planes {
		if plane.counts[0] != nil {
			c.bounds[plane.counts[0].id], c.bounds[plane.counts[1].id] = interval{0, limits.Combatants}, interval{0, limits.Combatants}
		}
		if f := plane.Field; f != nil && f.Type.Kind == program.Int && f.Range != (program.Range{}) {
			c.bounds[plane.id] = c.boundsOfField(f)
		}
	}
}

// boundsOfField compiles a clamp to the field's range, and keeps only what it learns about the result.
func (c *Code) boundsOfField(f *program.Field) interval {
	b := newBuilder(c, &Proc{}, context{pure: true})
	within := func(owners ...operand) interval {
		return b.inRange(f, owners, inRegister(b.register(), anything)).interval
	}
	someone := inRegister(b.register(), c.boundsOfType(program.Type{Kind: program.Combatant}))
	bounds := interval{highest, lowest}
	switch {
	case f.Relation != nil:
		bounds = within(someone, someone).hull(interval{})
	case c.cast == nil:
		bounds = within(someone)
	default:
		for who := range c.cast.n {
			bounds = bounds.hull(within(number(int64(who))))
		}
	}
	if b.dead || bounds.low > bounds.high {
		return anything
	}
	return bounds
}

// ofField evaluates a field's default or an end of its range.
func (b *builder) ofField(f *program.Field, owners []operand, e *program.Expr) (x operand) {
	b.apart(context{pure: true}, func() {
		b.bind(f.Owners, owners)
		x = b.value(e)
	})
	return x
}

// ends gives a field's range, with lowest and highest for the ends that are open.
func (b *builder) ends(f *program.Field, owners []operand) (low, high operand) {
	return endsOf(f.Range, number(lowest), number(highest), func(e *program.Expr) operand { return b.ofField(f, owners, e) })
}

// endsOf evaluates the ends of a range, or gives low and high for those that are open.
func endsOf[T any](r program.Range, low, high T, evaluate func(*program.Expr) T) (T, T) {
	if r.Min != nil {
		low = evaluate(r.Min)
	}
	if r.Max != nil {
		high = evaluate(r.Max)
	}
	return low, high
}

// inRange stops x at the ends of a field's range.
func (b *builder) inRange(f *program.Field, owners []operand, x operand) operand {
	low, high := b.ends(f, owners)
	if f.Type.Kind == program.Int && low.place == constant && high.place == constant {
		return b.clamp(x, low.offset, high.offset)
	}
	if f.Range.Max != nil {
		x = b.extreme(program.Min, f.Type, x, high)
	}
	if f.Range.Min != nil {
		x = b.extreme(program.Max, f.Type, x, low)
	}
	return x
}
