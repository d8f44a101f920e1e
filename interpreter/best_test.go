package interpreter_test

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// guessing is a duel whose default answer is always wrong: only a defender who reads the die and the attack answers well.
const guessing = `
stat reach: 1..3 = 1
state harm: 0..3 = 0
defeat out(who) when who.harm == 3
choice duck(who, high: bool): bool = not high
maneuver swing(target) {
  option wild: bool = false
  let high = roll 1d2 by actor == 2
  let guard = duck(target, high)
  outcome parried when guard == high and roll 1d6 by target > actor.reach + (if wild then 2 else 0)
  outcome hit otherwise { target.harm += 1 }
}
maneuver rest {
  outcome done when roll 1d2 by actor == 1 { actor.harm -= 1 }
  outcome failed otherwise
}
tactic swinger {
  swing foe
}
`

func duel(t *testing.T, play, ada, bob string) *interpreter.Encounter {
	t.Helper()
	rules, err := interpreter.Loader{Texts: map[string]string{"x.rules": "play in " + play + guessing}}.Load("x.rules")
	require.NoError(t, err)
	e, err := rules.ReadEncounter("x.yaml", fmt.Sprintf("combatants: {ada: {tactic: %s}, bob: {reach: 2, tactic: %s}}", ada, bob))
	require.NoError(t, err)
	return e
}

func account(t *testing.T, f *interpreter.Fight, rounds int) (lines []explain.Line) {
	t.Helper()
	require.NoError(t, f.Finish(t.Context(), rounds, func(s interpreter.Step) { lines = append(lines, explain.Account(s.Events, false)...) }))
	return lines
}

func TestPlayedFightsComeOutAsBestPlaysOddsSay(t *testing.T) {
	const fights = 1500
	for _, play := range []string{"turns", "rounds"} {
		for _, bob := range []string{"best", "swinger"} {
			e := duel(t, play, "best", bob)
			want, wins := must(odds.Of(t.Context(), odds.FromEncounter(e), odds.Query{})), 0.0
			for seed := range uint64(fights) {
				f := must(e.Start(interpreter.Options{Seed: seed, Quiet: true}))
				account(t, f, 1000)
				if f.Winner() == "ada" {
					wins++
				}
			}
			p := want.Wins["ada"]
			assert.InDelta(t, p, wins/fights, 4*math.Sqrt(p*(1-p)/fights), "in %s against %s", play, bob)
		}
	}
}

func TestBestPlayGivesOneFightThroughPausesSavesAndUndoing(t *testing.T) {
	for _, play := range []string{"turns", "rounds"} {
		for seed := range uint64(5) {
			e := duel(t, play, "best", "best")
			want := account(t, must(e.Start(interpreter.Options{Seed: seed})), 1000)

			var got []explain.Line
			options := interpreter.Options{Seed: seed, Ask: interpreter.Later}
			for f := must(duel(t, play, "best", "best").Start(options)); !f.Over(); {
				step := must(f.Auto())
				for step.Question != nil {
					f = must(f.Ruleset().Resume(must(interpreter.ReadSave("x.json", f.Save())), options)).Clone()
					step = must(f.Answer(""))
				}
				require.True(t, f.Undo() && f.Redo())
				got = append(got, explain.Account(step.Events, false)...)
			}
			assert.Equal(t, want, got, "in %s", play)
		}
	}
}

func TestBestPlayAnswersFromRealDice(t *testing.T) {
	for _, play := range []string{"turns", "rounds"} {
		for total, want := range map[string]string{"1": "false", "2": "true"} {
			f := must(duel(t, play, "swinger", "best").Start(interpreter.Options{Ask: interpreter.Later}))
			f.SetTraining(t.Context(), interpreter.Training{Humans: []string{"ada"}})
			must(f.Do("ada swing bob"))
			question := must(f.Answer(total)).Question
			assert.Equal(t, []string{"duck", want}, []string{question.For, question.Default}, "in %s", play)
		}
	}
}

const fencing = `play in turns
stat strong = false
stat gap(a, b) = 1
state harm: 0..2 = 0
defeat out(who) when who.harm == 2
maneuver jab(target) {
  outcome hit when roll 1d6 by actor > 3 { target.harm += 1 }
  outcome missed otherwise
}
maneuver smash(target) {
  outcome hit when actor.strong and gap(actor, target) == 1 { target.harm += 2 }
  outcome missed otherwise
}
`

func TestBestPlayIsFoundAgainWhenTheFightChanges(t *testing.T) {
	rules := must(interpreter.Loader{Texts: map[string]string{"x.rules": fencing}}.Load("x.rules"))
	e := must(rules.Encounter(interpreter.Combatant{ID: "ada"}, interpreter.Combatant{ID: "bob"}))
	for _, hosted := range []bool{false, true} {
		f, gap := must(e.Start(interpreter.Options{Best: true, Hosted: hosted})), 1
		require.NoError(t, f.Bind("gap", func(string, string) any { return gap }))
		_, err := f.BestMove("ada")
		assert.ErrorContains(t, err, "nothing to decide now")
		must(f.BeginTurn("ada"))
		is := func(want string) {
			t.Helper()
			assert.Equal(t, "ada "+want+" bob", must(f.BestMove("ada"))[0].String())
			copied := f.Clone()
			must(copied.Auto())
			assert.Equal(t, want == "smash", must(copied.Eval("bob.harm")).String() == "2")
		}
		is("jab")
		must(f.Set("ada", "strong", true))
		is("smash")
		gap = 2
		is("jab")
		gap = 1
		must(f.Add(interpreter.Combatant{ID: "cy", Sheet: map[string]any{"side": "ada", "tactic": "best"}}))
		is("smash")
		f.Revert(2)
		is("jab")
		must(f.Reload(must(rules.StackText("y.rules", "extends \"./x.rules\"\nreplace stat strong = true"))))
		is("smash")
	}
}

func TestLearnedPlayIsSharedAndCanBeStopped(t *testing.T) {
	e := must(interpreter.Loader{}.Open("gurps/duel", nil))
	start := func() *interpreter.Fight { return must(e.Start(interpreter.Options{Best: true, Seed: 3})) }
	ctx, cancel := context.WithCancel(t.Context())
	stopped := start()
	stopped.SetTraining(ctx, interpreter.Training{Effort: 0.002, Progress: func(float64) { cancel() }})
	before := stopped.Save()
	_, err := stopped.Auto()
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, before, stopped.Save())

	var shares []float64
	training := interpreter.Training{Effort: 0.002, Progress: func(done float64) { shares = append(shares, done) }}
	require.NoError(t, start().Train(t.Context(), training))
	assert.IsNonDecreasing(t, shares)
	var group sync.WaitGroup
	accounts := make([][]explain.Line, 3)
	for i := range accounts {
		group.Go(func() {
			f := start()
			f.SetTraining(t.Context(), interpreter.Training{Progress: func(float64) { t.Error("it was learned again") }})
			accounts[i] = account(t, f, 10)
		})
	}
	group.Wait()
	assert.Equal(t, [][]explain.Line{accounts[0], accounts[0]}, accounts[1:])
}

func TestOnlyOneOfThreeSidesFollowsBestPlay(t *testing.T) {
	e := must(duel(t, "turns", "best", "swinger").Ruleset().ReadEncounter("x.yaml", "combatants: {ada: {tactic: best}, bob: {}, cy: {}}"))
	_, err := e.Start(interpreter.Options{Best: true})
	assert.ErrorContains(t, err, "with 3 sides, only one of them can follow best play")
	f := must(e.Start(interpreter.Options{}))
	f.SetTraining(t.Context(), interpreter.Training{Humans: []string{"bob", "cy"}})
	account(t, f, 1000)
	assert.True(t, f.Over())
}
