package main

import (
	"math/rand/v2"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// dice are what every contender rolls: Clinch's generator and its one draw for 3d6. So nobody wins on dice,
// and one seed must give everybody the very same fights.
type dice struct {
	generator rand.PCG
	threeD6   [216]int32
}

func newDice(seed uint64) *dice {
	var m game.Fight
	m.Seed(seed)
	d := &dice{generator: m.Generator}
	threeD6, _ := value.DiceParts{Count: 3, Sides: 6}.Pack() // these parts are in bounds
	copy(d.threeD6[:], threeD6.Table())
	return d
}

func (d *dice) roll3d6() int { return int(d.threeD6[value.Scale(d.generator.Uint64(), 216)]) }

func (d *dice) roll1d6() int { return 1 + value.Scale(d.generator.Uint64(), 6) }
