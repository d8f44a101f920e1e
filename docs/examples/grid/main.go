// Grid is a small game that owns the map, the order of turns and spawning, and leaves the blows to Clinch.
package main

import (
	"context"
	"embed"
	"fmt"
	"log"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/moves"
)

//go:embed *.rules
var files embed.FS

// A unit is the game's own object. Clinch takes from it the side and the stats that the rules know.
type unit struct {
	ID, Side    string
	X, Y        int
	Reach, Grit int
}

// waves are who comes in as each round begins.
var waves = map[int][]*unit{
	1: {{"archer", "town", 0, 0, 5, 3}, {"guard", "town", 1, 2, 1, 5}, {"orc-1", "horde", 6, 1, 1, 3}},
	3: {{"orc-2", "horde", 7, 0, 1, 3}, {"orc-3", "horde", 7, 3, 3, 2}},
}

// goal is what every unit wants: wounds on its foes, and best of all the last one.
const goal = "sum(x.wounds + (if down(x) then 2 else 0) for x in everyone if not allied(x, actor))"

type game struct {
	fight  *interpreter.Fight
	units  []*unit // in the order of their turns
	picker moves.Picker
}

func main() {
	rules := must(interpreter.Loader{FS: files}.Load("./arena.rules"))
	g := &game{fight: must(must(rules.Encounter()).Start(interpreter.Options{Seed: 7, Hosted: true}))}
	check(g.fight.Bind("distance", func(from, to string) any { return distance(g.unit(from), g.unit(to)) }))

	for round := 1; round <= 3 || len(g.fight.Sides()) > 1; round++ {
		g.tell(g.fight.BeginRound())
		g.spawn(waves[round])
		if round == 4 {
			dropped := must(g.fight.Reload(must(rules.Stack("./fog.rules"))))
			fmt.Println("Fog rolls in. Values dropped:", len(dropped))
		}
		for _, u := range g.units {
			g.play(u)
		}
	}
	g.tell(g.fight.End())
	fmt.Println("winner:", g.fight.Winner())
}

// spawn brings in a wave as one step. Newcomers take their turns first.
func (g *game) spawn(wave []*unit) {
	var batch interpreter.Batch
	for _, u := range wave {
		batch.Add(interpreter.Combatant{ID: u.ID, Sheet: u, Lenient: true})
	}
	g.units = slices.Concat(wave, g.units)
	g.tell(g.fight.Apply(&batch))
}

// play has a unit close in on the nearest foe, and then make its best move.
func (g *game) play(u *unit) {
	foes := slices.DeleteFunc(slices.Clone(g.units), func(other *unit) bool { return other.Side == u.Side || g.isDown(other) })
	if g.isDown(u) || len(foes) == 0 {
		return
	}
	g.tell(g.fight.BeginTurn(u.ID))
	nearest := slices.MinFunc(foes, func(a, b *unit) int { return distance(u, a) - distance(u, b) })
	if distance(u, nearest) > u.Reach {
		g.move(u, nearest, 1)
	}
	pick := must(g.picker.Pick(context.Background(), g.fight, u.ID, goal))
	g.tell(g.fight.Do(pick.Do...))
}

// tell prints a step, and carries out what the rules ask of the map.
func (g *game) tell(step interpreter.Step, err error) {
	check(err)
	fmt.Print(explain.String(step.Events, false))
	for _, pushed := range explain.Find(step.Events, explain.Emit) {
		g.move(g.unit(pushed.Args[1].Value.(string)), g.unit(pushed.Args[0].Value.(string)), -1)
	}
}

// move takes a unit a square toward another, or with -1 away from it, if that square is free.
func (g *game) move(u, other *unit, direction int) {
	x, y := u.X+direction*sign(other.X-u.X), u.Y+direction*sign(other.Y-u.Y)
	if !slices.ContainsFunc(g.units, func(at *unit) bool { return at.X == x && at.Y == y && !g.isDown(at) }) {
		u.X, u.Y = x, y
		fmt.Printf("%s is now at %d,%d\n", u.ID, x, y)
	}
}

func (g *game) unit(id string) *unit {
	return g.units[slices.IndexFunc(g.units, func(u *unit) bool { return u.ID == id })]
}

func (g *game) isDown(u *unit) bool { return g.fight.Defeat(u.ID) != "" }

func distance(a, b *unit) int { return min(max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y), 20) }

func sign(n int) int { return max(-1, min(n, 1)) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}
