package main

import (
	"context"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// The paths are from this folder, where "go run ." and "go test" both start.
const (
	boutFile  = "../../testdata/examples/bout.yaml"
	meleeFile = "./melee.yaml"
)

func open(name string) *interpreter.Encounter {
	return must(interpreter.Loader{Disk: true}.Open(name, nil))
}

func solve(e *interpreter.Encounter, q odds.Query) *odds.Result {
	return must(odds.Of(context.Background(), odds.FromEncounter(e), q))
}

// sampled plays fights as a user would, so each batch pays for compiling and for counting its results too.
func sampled(e *interpreter.Encounter, rounds, cores int) func(n int) {
	return func(n int) { solve(e, odds.Query{Sample: n, Rounds: rounds, Cores: cores}) }
}

// clinched is the bout with ada holding bob, who has enough hit points to be strangled for a long time.
func clinched() (*interpreter.Fight, [2]boxer) {
	f := must(must(open(boutFile).With("bob", "HP", "10000")).Start(interpreter.Options{Quiet: true, Seed: 1}))
	must(f.Relate("hold", "ada", "bob", nil))
	cast := boutCast()
	cast[0].Holding, cast[1].HP = true, 10000
	return f, cast
}

// singles are the expressions that the formulas readAgility and readCondition stand for, and whom those call a.
var singles = []struct {
	text    string
	formula move
	actor   int
}{
	{"agility(bob)", readAgility, 1},
	{"ada holds bob and (bob.posture is prone or 3 * hp_left(bob) <= bob.HP)", readCondition, 0},
}

const strangleAction = "ada strangle bob"

// strangling takes the prepared action, healing bob before he can be knocked out.
func strangling() func(n int) {
	f, _ := clinched()
	action := must(f.Prepare(strangleAction))
	return func(n int) {
		for i := range n {
			if i%2000 == 0 {
				must(f.Set("bob", "injury", 0))
			}
			must(f.Act(action))
		}
	}
}
