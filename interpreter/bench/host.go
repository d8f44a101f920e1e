package main

import (
	"context"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/moves"
)

// hosting times what a game does in each frame.
func hosting() []*entry {
	const goal, bound = "bob.injury - ada.injury + (if ada holds bob then 2 else 0)", "a bound stat, Clinch"
	duel := open("gurps/duel")
	start := must(duel.Start(interpreter.Options{Quiet: true}))
	var legal []*interpreter.Action
	picking := func(fights ...*interpreter.Fight) func(n int) {
		var picker moves.Picker
		return repeated(func() {
			must(picker.Pick(context.Background(), fights[0], "ada", goal))
			fights = append(fights[1:], fights[0])
		})
	}
	const situations = 200
	met := adasTurns(duel, 10*situations)
	return []*entry{
		{name: "the legal maneuvers", against: unit, batch: 50_000, run: repeated(func() { legal = must(start.AppendLegal(legal[:0], "ada")) })},
		{name: "the best move by a goal, at the start", against: unit, batch: situations, run: picking(start)},
		{name: "the best move by a goal, all through fights", against: unit, batch: situations, run: picking(met...)},
		{name: "a move from trained best play", against: unit, batch: situations, run: askingBestPlay(met)},
		{name: bound, batch: 1_000_000, run: readingBound(duel)},
		{name: "a bound stat, expr", against: bound, batch: 1_000_000, run: callingFromExpr()},
	}
}

// askingBestPlay asks for ada's move in each of some fights in turn. It trains when it is first run, which is not timed.
func askingBestPlay(fights []*interpreter.Fight) func(n int) {
	return repeated(func() {
		must(fights[0].BestMove("ada"))
		fights = append(fights[1:], fights[0])
	})
}

// adasTurns lists situations from fights that tactics play, each with another seed, as ada's turn begins.
func adasTurns(e *interpreter.Encounter, count int) (fights []*interpreter.Fight) {
	for seed := uint64(0); len(fights) < count; seed++ {
		for f := must(e.Start(interpreter.Options{Quiet: true, Seed: seed})); !f.Over(); {
			must(f.Advance())
			if who, _ := f.Turn(); who == "ada" && !f.Over() {
				fights = append(fights, f.Clone())
			}
			if !f.Over() {
				must(f.Auto())
			}
		}
	}
	return fights
}

// gap stands in for a host's map. It is so cheap that only the engines' own work is timed.
func gap(from, to string) int { return len(from) + len(to) }

func readingBound(e *interpreter.Encounter) func(n int) {
	rules := must(e.Ruleset().StackText("map.rules", "stat distance(a, b): 0..100 = 0"))
	f := must(must(e.Under(rules)).Start(interpreter.Options{Quiet: true}))
	check(f.Bind("distance", func(from, to string) any { return gap(from, to) }))
	near := must(f.Compile("distance(ada, bob) <= 1"))
	return repeated(func() { must(f.Read(near)) })
}

func callingFromExpr() func(n int) {
	distance := expr.Function("distance", func(args ...any) (any, error) { return gap(args[0].(string), args[1].(string)), nil }, gap)
	near := must(expr.Compile(`distance("ada", "bob") <= 1`, distance, expr.AsBool()))
	var machine vm.VM
	return repeated(func() { must(machine.Run(near, nil)) })
}
