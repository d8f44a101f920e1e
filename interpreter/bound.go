package interpreter

import (
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Bind has the host give a stat's values from now on, in place of any earlier function. For a stat of a pair, ask gets two
// different ids; for a combatant's, with is "". It returns a value as Set takes one, and must not use the Fight.
//
// It is asked at most once a step for each value, and afresh for each reading between steps. Usually it is asked only when a
// rule reads the value. A stat that a default, a range, the turn order, a change rule, a defeat or an invariant reads is
// asked for everybody as each step begins. What follows from new values, such as the end of a relation, is told by the next step.
//
// Odds, searches and saves take the values as they stand. Clones and reloaded rules keep the binding; a resumed fight needs it again.
func (f *Fight) Bind(stat string, ask func(who, with string) any) error {
	p, names := f.ruleset.core.Program, []string{}
	for _, field := range slices.Concat(p.Pairs, p.Fields) {
		if canBind(field) {
			names = append(names, field.Name)
		}
	}
	at := core.CallerText("stat", stat).Span
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return dsl.Fold(name) == dsl.Fold(stat) }):
		return dsl.Errorf(at, "these rules have no stat %q that can be bound", stat).
			WithHint(`name a stat of a combatant or of a pair, that isn't declared "by" an enum`).WithSuggestion(stat, names)
	case ask == nil:
		return dsl.Errorf(at, "%s cannot be bound to nil", stat)
	case f.paused != nil:
		return ErrPaused
	}
	asks := map[string]func(who, with string) any{} // clones share the old map
	maps.Copy(asks, f.bound.asks)
	asks[dsl.Fold(stat)] = ask
	f.bound = bindings{fight: f, asks: asks}
	f.attach()
	return nil
}

func canBind(f *program.Field) bool { return f.Stat && f.By == nil }

// bindings are a fight's bound stats.
type bindings struct {
	fight *Fight
	asks  map[string]func(who, with string) any // by folded name

	// The rest is worked out for one game.Fight.
	game    *game.Fight
	byPlane []*binding
	eager   []*binding          // those that are asked for as each step begins, and kept in their cells
	lazy    []*binding          // those that compiled code asks for as it reads them
	whiles  []*program.Relation // the relations whose conditions read a lazy one
	moment  uint64              // counts steps and readings; an answer holds for one
}

// A binding remembers what the host has said of one stat.
type binding struct {
	plane     *state.Plane
	ask       func(who, with string) any
	low, high int64 // ints that are surely within its range
	answers   []answer
}

type answer struct {
	moment uint64
	raw    int64
}

// attach works out the bindings for the fight's current game.Fight, and has that use code which asks for the lazy ones.
func (b *bindings) attach() {
	g := b.fight.game
	if b.game == g {
		return
	}
	rules, mode := g.Rules(), g.Code().Mode
	*b = bindings{fight: b.fight, asks: b.asks, game: g, byPlane: make([]*binding, len(rules.Planes)), moment: 1}
	watched := game.Watched(rules.Layout)
	mode.Asked = ""
	for _, field := range slices.Concat(rules.Program.Fields, rules.Program.Pairs) { // each comes after those that it depends on
		ask, plane := b.asks[dsl.Fold(field.Name)], rules.Fields[field]
		if ask == nil || !canBind(field) {
			continue
		}
		one := &binding{plane: plane, ask: ask, answers: make([]answer, plane.Size(g.State.N))}
		one.low, one.high = surelyWithin(field)
		b.byPlane[plane.ID] = one
		if watched[field] {
			b.eager = append(b.eager, one)
		} else {
			b.lazy, b.whiles = append(b.lazy, one), append(b.whiles, rules.Facts.Readers[plane.ID].Whiles...)
			mode.Asked += field.Name + " "
		}
	}
	g.Ask = b.value
	if code := b.fight.ruleset.codeIn(mode, g.State.N); code != g.Code() {
		g.Use(code)
	}
}

// surelyWithin is the range of an int whose ends are constants, and for any other field an empty one.
func surelyWithin(f *program.Field) (low, high int64) {
	ends := [2]int64{program.NoMin, program.NoMax}
	for i, end := range []*program.Expr{f.Range.Min, f.Range.Max} {
		switch {
		case f.Type.Kind != program.Int, end != nil && end.Op != program.Const:
			return 1, 0
		case end != nil:
			ends[i] = end.Value
		}
	}
	return ends[0], ends[1]
}

// value gives a bound stat's value, and asks for it unless it has been given at this moment.
func (b *bindings) value(plane *state.Plane, who, with int) int64 {
	stat, c, index, other := b.byPlane[plane.ID], state.Cell{Plane: plane, Who: [2]int{who, with}}, who, ""
	if plane.Shape == state.Pair {
		if who == with {
			return b.game.State.Get(c)
		}
		index, other = who*b.game.State.N+with, b.fight.roster.IDs[with]
	}
	known := &stat.answers[index]
	if known.moment == b.moment {
		return known.raw
	}
	given := stat.call(b.fight.roster.IDs[who], other)
	if n, ok := given.(int); ok && int64(n) >= stat.low && int64(n) <= stat.high {
		known.raw = int64(n)
	} else if truth, ok := given.(bool); ok && plane.Type.Kind == program.Bool {
		known.raw = program.Truth(truth)
	} else {
		known.raw = b.parse(c, given)
	}
	known.moment = b.moment
	return known.raw
}

func (stat *binding) call(who, with string) any {
	defer abortOnPanic()
	return stat.ask(who, with)
}

func (b *bindings) parse(c state.Cell, given any) int64 {
	field, editor := c.Plane.Field, b.game.Editor()
	constant, problem := encounter.ParseValue("the host's "+editor.Label(c), encounter.Text{Text: spell(given), Span: field.Span}, field.Type)
	if problem != nil {
		fault.Abort(problem)
	}
	if field.Range != (program.Range{}) {
		editor.Vet(c, constant.Value)
	}
	return constant.Value
}

// forgetAnswers has the host asked afresh, unless a step is waiting to be run again with the values that it had.
func (b *bindings) forgetAnswers() {
	if b.fight.paused == nil && !b.fight.dealer.replaying {
		b.moment++
	}
}

// refresh asks for the eager values and retests the relations that depend on lazy ones. It reports whether anything has changed.
func (b *bindings) refresh() (unsettled bool) {
	b.forgetAnswers()
	for _, stat := range b.eager {
		b.eachNewValue(stat, func(c state.Cell, raw int64) {
			b.game.Editor().Edit(c, raw, stat.plane.Field.Span)
			unsettled = true
		})
	}
	for _, relation := range b.whiles {
		unsettled = unsettled || b.game.Editor().Retest(relation)
	}
	return unsettled
}

// catchUp begins a step by running the change rules and while conditions on the host's latest values.
func (b *bindings) catchUp() {
	if b.asks != nil && b.refresh() {
		b.game.Each((*game.Fight).Settle)
	}
}

// storeLazy writes into their cells the values that are otherwise asked for as they are read.
func (b *bindings) storeLazy() {
	for _, stat := range b.lazy {
		b.eachNewValue(stat, func(c state.Cell, raw int64) {
			b.game.State.Set(c, raw)
			b.game.State.SetFollowsDefault(c, false)
		})
	}
}

// writeLazy is storeLazy for a copy of the cells.
func (b *bindings) writeLazy(cells []int64) {
	for _, stat := range b.lazy {
		b.eachNewValue(stat, func(c state.Cell, raw int64) { cells[b.game.State.Address(c)] = raw })
	}
}

// eachNewValue shows each value of a bound stat that differs from its cell.
func (b *bindings) eachNewValue(stat *binding, see func(state.Cell, int64)) {
	n := b.game.State.N
	for index := range stat.answers {
		c := state.Cell{Plane: stat.plane, Who: [2]int{index}}
		if stat.plane.Shape == state.Pair {
			c.Who = [2]int{index / n, index % n}
		}
		if raw := b.value(stat.plane, c.Who[0], c.Who[1]); raw != b.game.State.Get(c) {
			see(c, raw)
		}
	}
}

// copyGame copies the fight, with the values of bound stats in their cells. After an error they are as they last were there.
func (b *bindings) copyGame() (g *game.Fight, err error) {
	f := b.fight
	code := f.ruleset.code(f.options, len(f.roster.IDs))
	err = f.peek(func() {
		b.refresh()
		b.storeLazy()
		g = f.game.Clone(code)
	})
	if err != nil {
		g = f.game.Clone(code)
	}
	return g, err
}

// copyForSearch is copyGame for a fight that runs without the host or the coach, and that defeats end.
func (b *bindings) copyForSearch() (*game.Fight, error) {
	g, err := b.copyGame()
	g.Guide = nil
	g.Use(g.Code())
	g.EndByRules()
	return g, err
}
