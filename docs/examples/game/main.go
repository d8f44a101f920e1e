// Game plays a fight, with the first move its own and the rest by tactics.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

func main() {
	rules := must(interpreter.Loader{}.Load("gurps"))
	encounter := must(rules.Encounter(
		interpreter.Combatant{ID: "ada", Sheet: map[string]any{"ST": 12, "judo": 14}},
		interpreter.Combatant{ID: "bob", Sheet: map[string]any{"ST": 13}},
	))
	fight := must(encounter.Start(interpreter.Options{Seed: 1}))

	tell := func(step interpreter.Step) { fmt.Print(explain.String(step.Events, false)) }
	tell(must(fight.Do("ada grapple bob")))
	if err := fight.Finish(context.Background(), 100, tell); err != nil {
		log.Fatal(err)
	}
	fmt.Println("winner:", fight.Winner())
}

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}
