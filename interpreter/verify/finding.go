package verify

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
)

// describe replays a route, words what is wrong at its end, and writes the test that shows it.
func describe(ctx context.Context, rules *interpreter.Ruleset, start *game.Fight, r *route) *Finding {
	played, w := replayed(start, r), newWriter(start)
	f := &Finding{Kind: Error, Problem: r.fault, Steps: len(played.lines)}
	title, expectation := "this runs without an error", ""
	if r.inTactic {
		f.Kind, title = Tactic, "the way to an error in a tactic"
	} else if r.fault == nil {
		f.Kind, title = Endless, "the fight cannot get stuck"
		f.Problem = dsl.Errorf(dsl.Span{}, "this fight can come to where it can never end, whatever anybody does").
			WithHint("add a way out, such as a maneuver, a duration or a defeat")
		expectation = w.differences(played.fight)
		if f.Steps == 0 {
			f.Problem.Message = "this fight can never end, whatever anybody does"
			f.Problem.WithHint("it ends when defeats leave one side standing, so see that one can come about")
		}
	}
	for _, invariant := range start.Rules().Program.Invariants {
		if invariant.Span == f.Problem.Span {
			f.Kind, title = Invariant, "the invariant "+invariant.Name+" holds"
		}
	}
	f.Message = f.Problem.Message
	if f.Problem.Span.Source != nil {
		f.Place = f.Problem.Span.Place()
	}
	if f.Kind != Endless || f.Steps > 0 {
		f.Test = w.test(title, played.lines, expectation)
		f.Fails = fails(ctx, rules, f, title)
	}
	if f.Kind == Error && !f.Fails { // the error may be in a tactic's answer to a choice
		w.givesTactics = true
		withTactics := *f
		withTactics.Test, withTactics.Fails = w.test(title, played.lines, expectation), true
		if fails(ctx, rules, &withTactics, title) {
			return &withTactics
		}
	}
	return f
}

// fails runs a finding's test as its user would.
func fails(ctx context.Context, rules *interpreter.Ruleset, f *Finding, title string) bool {
	const file = "verify's test.rules"
	stacked, err := rules.StackText(file, f.Test)
	if err != nil {
		return false
	}
	report, err := ruletest.Run(ctx, stacked, ruletest.Options{Only: title})
	return err == nil && slices.ContainsFunc(report.Tests, func(result ruletest.Result) bool {
		if result.Failure == nil || !strings.Contains(result.Place, file) {
			return false
		}
		if f.Kind == Endless {
			return strings.Contains(result.Failure.Source, "not (")
		}
		return result.Failure.Problem.Span.String() == f.Problem.Span.String()
	})
}

// A writer spells a test.
type writer struct {
	start *game.Fight
	names core.Roster // a test can give only plain names

	givesTactics bool // the test gives each combatant his tactic
}

func newWriter(start *game.Fight) *writer {
	w := &writer{start: start}
	for who, entrant := range start.Entrants {
		name := entrant.ID
		if core.Word(name) != name {
			name = dsl.Fold(name)
		}
		for n := who + 1; core.Word(name) != name || slices.Contains(w.names.IDs, name); n++ {
			name = "combatant" + strconv.Itoa(n)
		}
		w.names.IDs = append(w.names.IDs, name)
	}
	return w
}

func (w *writer) test(title string, lines []*line, unwanted string) string {
	text := []string{"test " + dsl.Quote(title) + " {"}
	for who := range w.start.Entrants {
		text = append(text, w.given(who))
	}
	text = slices.Concat(text, w.pairsAndShared(), w.starts(), []string{""})
	for _, l := range lines {
		var actions, totals []string
		for _, action := range l.withAnswers(w.start) {
			actions = append(actions, w.names.Spell(action))
		}
		for _, total := range l.rolling {
			totals = append(totals, total.String())
		}
		text = append(text, "  do "+strings.Join(actions, " and ")+clause(" rolling ", totals))
	}
	if unwanted != "" {
		text = append(text, "  expect not ("+unwanted+")")
	}
	return strings.TrimSuffix(strings.Join(text, "\n"), "\n") + "\n}\n"
}

func clause(opening string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return opening + strings.Join(items, ", ")
}

func (w *writer) given(who int) string {
	g := w.start
	var settings []string
	g.State.Sheet(who, func(c state.Cell) { settings = w.withSetting(settings, c.Name(), c) })
	if tactic := g.TacticOf(who); w.givesTactics && slices.Contains(g.Rules().Program.Tactics, tactic) {
		settings = append(settings, "tactic = "+tactic.Name)
	}
	for other, entrant := range g.Entrants {
		if other != who && entrant.Side == g.Entrants[who].Side {
			first := slices.IndexFunc(g.Entrants, func(e program.Entrant) bool { return e.Side == entrant.Side })
			settings = append(settings, "side = "+w.names.IDs[first])
			break
		}
	}
	return "  given " + w.names.IDs[who] + clause(" with ", settings)
}

// withSetting appends "name = value" for a cell, unless it is at its default.
func (w *writer) withSetting(settings []string, name string, c state.Cell) []string {
	usual := false
	if err := w.start.Try(func() { usual = w.start.Editor().IsDefault(c) }); err == nil && usual {
		return settings
	}
	return append(settings, name+" = "+c.Plane.Type.Format(w.start.State.Get(c)))
}

// pairsAndShared writes the lines that set the stats of pairs, and then the shared state.
func (w *writer) pairsAndShared() (lines []string) {
	w.start.State.Pairs(func(c state.Cell) { lines = w.withSetting(lines, "  given "+w.spell(c), c) })
	w.start.State.Shared(func(c state.Cell) { lines = w.withSetting(lines, "  "+w.spell(c), c) })
	return lines
}

// starts writes the lines that start the relations.
func (w *writer) starts() (lines []string) {
	rules := w.start.Rules()
	for _, relation := range rules.Program.Relations {
		w.start.State.Visit(rules.Relations[relation], func(c state.Cell, _ int64) {
			var settings []string
			for _, field := range relation.Fields {
				settings = w.withSetting(settings, field.Name, state.Cell{Plane: rules.Fields[field], Who: c.Who})
			}
			lines = append(lines, "  start "+w.spell(c)+clause(" with ", settings))
		})
	}
	return lines
}

// spell writes an expression that reads a cell.
func (w *writer) spell(c state.Cell) string {
	first, second := w.names.IDs[c.Who[0]], w.names.IDs[c.Who[1]]
	switch {
	case c.Plane.Shape == state.Global:
		return c.Name()
	case c.Plane.Shape == state.Each:
		return first + "." + c.Name()
	case c.Plane.Relation == nil:
		return fmt.Sprintf("%s(%s, %s)", c.Name(), first, second)
	}
	relation := fmt.Sprintf("%s(%s, %s)", c.Plane.Relation.Name, first, second)
	if c.Plane.Field == nil {
		return relation
	}
	return relation + "." + c.Plane.Field.Name
}

// differences spells a condition on every value that differs between the start and end, which is true at the end.
func (w *writer) differences(end *game.Fight) string {
	var conditions []string
	for _, plane := range end.Rules().Planes {
		if plane.Field == nil && plane.Relation == nil {
			continue
		}
		for _, g := range []*game.Fight{end, w.start} {
			g.State.Visit(plane, func(c state.Cell, _ int64) {
				if now := end.State.Get(c); now != w.start.State.Get(c) && (plane.Field == nil || end.State.Exists(c)) {
					conditions = appendNew(conditions, w.condition(c, now))
				}
			})
		}
	}
	return strings.Join(conditions, " and ")
}

func (w *writer) condition(c state.Cell, value int64) string {
	switch {
	case c.Plane.Type.Kind != program.Bool:
		return w.spell(c) + " == " + c.Plane.Type.Format(value)
	case value == 0:
		return "not " + w.spell(c)
	}
	return w.spell(c)
}
