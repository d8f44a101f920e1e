package interpreter_test

import (
	"errors"
	"fmt"

	"github.com/clinch-rules/clinch/interpreter"
)

const armWrestling = `
play in turns
stat might = 0
state strain: 0..3 = 0
defeat beaten(who) when who.strain == 3
score push(who) = who.might
modifier tired on push: -who.strain

maneuver heave(target) {
  requires fresh: actor.strain < 2 else "{actor} is too tired"
  outcome gained when roll 1d6 by actor + push(actor) > 4 { target.strain += 1 }
  outcome stalled otherwise
}`

func newFight(options interpreter.Options) *interpreter.Fight {
	type sheet struct{ Might int }
	rules := must(interpreter.Loader{Texts: map[string]string{"arms.rules": armWrestling}}.Load("arms.rules"))
	encounter := must(rules.Encounter(interpreter.Combatant{ID: "ada", Sheet: sheet{2}}, interpreter.Combatant{ID: "bob"}))
	return must(encounter.Start(options))
}

func Example() {
	fight := newFight(interpreter.Options{Seed: 1})
	for _, change := range must(fight.Do("ada heave bob rolling 3")).Changes {
		fmt.Println(change.Who, change.Field, change.Old, change.New)
	}
	fmt.Println(must(fight.Eval("push(bob)")))
	// Output:
	// bob strain 0 1
	// -1
}

// A step that lacks an answer pauses. The fight can be saved while it waits.
func ExampleFight_Answer() {
	fight := newFight(interpreter.Options{Ask: interpreter.Later})
	question := must(fight.Do("ada heave bob")).Question
	fmt.Println(question.Who, question.Dice)

	save := must(interpreter.ReadSave("fight.json", fight.Save()))
	fight = must(fight.Ruleset().Resume(save, interpreter.Options{Ask: interpreter.Later}))
	fmt.Println(len(must(fight.Answer("6")).Changes), "change")
	// Output:
	// ada 1d6
	// 1 change
}

// The host may change what it likes, and the rules take it from there.
func ExampleFight_Set() {
	fight := newFight(interpreter.Options{})
	must(fight.Set("bob", "strain", 2))
	_, err := fight.Do("bob heave ada")
	if refusal, ok := errors.AsType[*interpreter.Refusal](err); ok {
		fmt.Println(refusal.Reason)
	}
	must(fight.Set("bob", "strain", 3))
	fmt.Println(fight.Winner(), "wins")
	// Output:
	// bob is too tired
	// ada wins
}

func ExampleFight_Moves() {
	for _, move := range must(newFight(interpreter.Options{}).Moves("ada")) {
		fmt.Println(move.Action, move.Refusal == nil)
	}
	// Output:
	// ada heave bob true
	// ada pass true
}

// A search tries an action many times without allocating.
func ExampleFight_Prepare() {
	fight := newFight(interpreter.Options{Quiet: true})
	heave, strain := must(fight.Prepare("ada heave bob")), must(fight.Compile("bob.strain"))
	gained := int64(0)
	for seed := range uint64(10_000) {
		fight.Reseed(seed)
		must(fight.Act(heave))
		gained += must(fight.Read(strain)).Int()
		fight.Undo()
	}
	fmt.Printf("%.1f\n", float64(gained)/10_000)
	// Output: 0.7
}
