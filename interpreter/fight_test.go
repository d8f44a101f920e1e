package interpreter_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

// changesOf plays some rounds by tactics, and lists what each step changed.
func changesOf(f *interpreter.Fight, rounds int) string {
	var text strings.Builder
	err := f.Finish(context.Background(), rounds, func(step interpreter.Step) {
		for _, c := range step.Changes {
			fmt.Fprintf(&text, "%d: %s %s %v to %v\n", f.Round(), strings.TrimSpace(c.Who+" "+c.With), c.Field, c.Old, c.New)
		}
	})
	return fmt.Sprintf("%sround %d, winner %q, error %v\n", &text, f.Round(), f.Winner(), err)
}

// The file pins what a seed gives, on every platform and in every release.
func TestOneSeedGivesOneFight(t *testing.T) {
	var text strings.Builder
	for _, name := range []string{examples + "bout.yaml", "testdata/scuffle.yaml", "testdata/timed.yaml"} {
		for _, seed := range []uint64{0, 1<<64 - 1} {
			fmt.Fprintf(&text, "%s, seed %d\n%s\n", name, seed, changesOf(start(t, name, interpreter.Options{Seed: seed}), 6))
		}
	}
	golden(t, "seeds.golden", text.String())
}

func TestOptionsDoNotChangeTheFight(t *testing.T) {
	everyEncounter(t, func(t *testing.T, e *interpreter.Encounter) {
		declining := func(interpreter.Question) (string, bool) { return "", false }
		fights := []*interpreter.Fight{
			must(e.Start(interpreter.Options{Seed: 3})),
			must(e.Start(interpreter.Options{Seed: 3, Quiet: true})),
			must(e.Start(interpreter.Options{Seed: 3, Ask: declining})),
		}
		want := changesOf(fights[0], 10)
		assert.Equal(t, want, changesOf(fights[1], 10))
		assert.Equal(t, want, changesOf(fights[2], 10))
	})
}

func TestALimitTripsAlikeWithExplanationsOnAndOff(t *testing.T) {
	const rules = `play in turns
state n = 0
define far(a, b, c) = a.n > 0 and count(d for d in everyone if d.n + b.n + c.n > 5) > 0
effect crowd(who) {
  who.n = 1
  who.n = count(a for a in everyone if any(any(far(who, b, c) for c in everyone) for b in everyone))
}`
	var crowd []interpreter.Combatant
	for i := range 120 {
		crowd = append(crowd, interpreter.Combatant{ID: fmt.Sprint("c", i)})
	}
	e := must(must(interpreter.Loader{Texts: map[string]string{"crowd.rules": rules}}.Load("crowd.rules")).Encounter(crowd...))
	var errs []string
	for _, quiet := range []bool{false, true} {
		f := must(e.Start(interpreter.Options{Quiet: quiet}))
		_, err := f.Do("crowd c0")
		require.ErrorContains(t, err, "too much work: the limit is")
		assert.Equal(t, "0", eval(f, "c0.n"))
		errs = append(errs, err.Error())
	}
	assert.Equal(t, errs[0], errs[1])
}

func TestGoroutinesShareARuleset(t *testing.T) {
	for _, name := range []string{"gurps/two-on-one", "wrestling/octopus"} {
		play := func(e *interpreter.Encounter, seed int) string {
			f := must(e.Start(interpreter.Options{Seed: uint64(seed), Quiet: seed%2 == 0}))
			return changesOf(f, 3) + fmt.Sprint(must(f.Moves(f.IDs()[0]))[0].Action) + string(f.Save())
		}
		// Each is loaded afresh, so that the goroutines also race to compile it.
		serial, shared := open(t, name), open(t, name)
		var results [64]string
		var group sync.WaitGroup
		for seed := range results {
			group.Go(func() { results[seed] = play(shared, seed) })
		}
		group.Wait()
		for seed, result := range results {
			require.Equal(t, play(serial, seed), result)
		}
	}
}

func TestPreparedActionsAndExpressionsDoNotAllocate(t *testing.T) {
	for name, texts := range map[string][2]string{
		examples + "bout.yaml":  {"ada grapple bob", "agility(bob) + defense(ada)"},
		"gurps/duel":            {"ada grapple bob", "bob.HP - bob.injury"},
		"testdata/scuffle.yaml": {"ada hit bob", "guard(bob)"},
	} {
		f := start(t, name, interpreter.Options{Quiet: true})
		action, expr, seed := must(f.Prepare(texts[0])), must(f.Compile(texts[1])), uint64(0)
		assert.Zero(t, testing.AllocsPerRun(200, func() {
			seed++
			f.Reseed(seed)
			must(f.Act(action))
			must(f.Read(expr))
			f.Undo()
		}), name)
	}
}

func TestUndoRedoAndClone(t *testing.T) {
	everyEncounter(t, func(t *testing.T, e *interpreter.Encounter) {
		check(t, func(t *rapid.T) {
			f := must(e.Start(interpreter.Options{Seed: rapid.Uint64().Draw(t, "seed")}))
			saves := []string{string(f.Save())}
			for range 12 {
				step, clone := randomStep(t, f), f.Clone()
				_, cloneErr := step(clone)
				require.Equal(t, saves[len(saves)-1], string(f.Save()), "a clone's step must leave the original alone")
				if _, err := step(f); err == nil {
					saves = append(saves, string(f.Save()))
				} else {
					require.EqualError(t, cloneErr, err.Error())
				}
				require.Equal(t, saves[len(saves)-1], string(f.Save()), "a step that fails must change nothing")
				require.Equal(t, saves[len(saves)-1], string(clone.Save()))
			}
			for i := len(saves) - 2; i >= 0; i-- {
				require.True(t, f.Undo())
				require.Equal(t, saves[i], string(f.Save()))
			}
			require.False(t, f.Undo())
			for _, save := range saves[1:] {
				require.True(t, f.Redo())
				require.Equal(t, save, string(f.Save()))
			}
			require.False(t, f.Redo())
		})
	})
}

func TestPausingAtEveryQuestionGivesTheSameFight(t *testing.T) {
	everyEncounter(t, func(t *testing.T, e *interpreter.Encounter) {
		plain, pausing := must(e.Start(interpreter.Options{Seed: 5})), must(e.Start(interpreter.Options{Seed: 5, Ask: interpreter.Later}))
		for steps := 0; steps < 8 && !plain.Over(); steps++ {
			want, got := must(plain.Auto()), must(pausing.Auto())
			for got.Question != nil {
				require.Empty(t, got.Events)
				got = must(pausing.Answer(""))
			}
			require.Equal(t, explain.String(want.Events, true), explain.String(got.Events, true))
		}
	})
}

func TestAPausedStep(t *testing.T) {
	f := start(t, examples+"bout.yaml", interpreter.Options{Ask: interpreter.Later})
	before := string(f.Save())
	q := must(f.Do("ada grapple bob")).Question
	assert.Equal(t, []any{"ada", "3d6", int64(3), int64(18)}, []any{q.Who, q.Dice, q.Min, q.Max})

	_, err := f.Set("ada", "injury", 1)
	assert.ErrorIs(t, err, interpreter.ErrPaused)
	for _, wrong := range []string{"19", "nine", "9.5"} {
		_, err = f.Answer(wrong)
		assert.ErrorAs(t, err, new(*interpreter.AnswerError), wrong)
	}
	assert.Equal(t, "bob", must(f.Answer("9")).Question.Who)

	clone := f.Clone()
	must(clone.Answer("12"))
	assert.Equal(t, "true", eval(clone, "ada holds bob"))
	assert.Equal(t, "false", eval(f, "ada holds bob"))

	assert.True(t, f.Cancel())
	assert.Equal(t, before, string(f.Save()))
	_, err = f.Answer("9")
	assert.ErrorIs(t, err, interpreter.ErrNotPaused)
}

func TestAHostThatPanicsLeavesTheFightWhole(t *testing.T) {
	broken := true
	f := start(t, "testdata/timed.yaml", interpreter.Options{Ask: func(interpreter.Question) (string, bool) {
		if broken {
			panic("no dice")
		}
		return "", false
	}})
	before := string(f.Save())
	assert.PanicsWithValue(t, "no dice", func() { f.Auto() })
	assert.Equal(t, before, string(f.Save()))
	broken = false
	assert.Equal(t, changesOf(start(t, "testdata/timed.yaml", interpreter.Options{}), 3), changesOf(f, 3))
}

func TestErrorsAreTyped(t *testing.T) {
	f := start(t, examples+"bout.yaml", interpreter.Options{})
	before := string(f.Save())
	var refusal *interpreter.Refusal
	_, err := f.Do("ada grapple bob rolling 9, 12", "bob pin ada")
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, "holding", refusal.By)
	for _, action := range []string{"", "ada", "ada grapel bob", "zed grapple bob", "injure bob (1 / 0)"} {
		_, err = f.Do(action)
		assert.ErrorAs(t, err, new(*dsl.Diagnostic), action)
	}
	_, err = f.Do("ada grapple bob rolling 18, 3")
	assert.ErrorAs(t, err, new(*interpreter.AnswerError))
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, f.Finish(canceled, 1, nil), context.Canceled)
	assert.Equal(t, before, string(f.Save()))

	must(f.Do("injure bob 99"))
	_, err = f.Auto()
	assert.ErrorIs(t, err, interpreter.ErrOver)
}

func TestAShortlistIsTheFirstLegalMovesOnFoes(t *testing.T) {
	f := start(t, "bench/crowds/wrestling-20.yaml", interpreter.Options{})
	must(f.Relate("bout", "c1", "c18", nil))
	declared, listed := must(f.PrepareAll("c2 grab c1")), map[string]int{}
	var want []interpreter.Move
	for _, move := range must(f.Moves("c1", declared...)) {
		isAlly := len(move.Targets) > 0 && slices.Index(f.IDs(), move.Targets[0])%2 == 0
		if move.Refusal == nil && !isAlly && listed[move.Maneuver] < 2 {
			listed[move.Maneuver]++
			want = append(want, move)
		}
	}
	assert.Equal(t, want, must(f.Shortlist("c1", 2, declared...)))
	assert.Equal(t, 1, listed["wound"])
}
