package interpreter_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/rulesets"
)

func resume(t require.TestingT, f *interpreter.Fight, options interpreter.Options) *interpreter.Fight {
	save, err := interpreter.ReadSave("fight.json", f.Save())
	require.NoError(t, err)
	resumed, err := f.Ruleset().Resume(save, options)
	require.NoError(t, err)
	return resumed
}

// randomStep draws a step that any fight in the same state as f can be asked for.
func randomStep(t *rapid.T, f *interpreter.Fight) func(*interpreter.Fight) (interpreter.Step, error) {
	if q := f.Question(); q != nil {
		answer := ""
		if q.Dice == "" {
			answer = rapid.SampledFrom(q.Answers).Draw(t, "answer")
		}
		return func(f *interpreter.Fight) (interpreter.Step, error) { return f.Answer(answer) }
	}
	who := rapid.SampledFrom(f.IDs()).Draw(t, "who")
	switch kind := rapid.IntRange(0, 19).Draw(t, "kind"); {
	case kind < 8:
		return func(f *interpreter.Fight) (interpreter.Step, error) { return f.Auto() }
	case kind < 10:
		return (*interpreter.Fight).Advance
	case kind == 10 && len(f.IDs()) > 2:
		return func(f *interpreter.Fight) (interpreter.Step, error) { return f.Remove(who) }
	case kind == 11:
		return func(f *interpreter.Fight) (interpreter.Step, error) {
			return f.Add(interpreter.Combatant{ID: who + " too"})
		}
	}
	moves, err := f.Moves(who)
	require.NoError(t, err)
	var legal []string
	for _, move := range moves {
		if move.Refusal == nil {
			legal = append(legal, move.Action)
		}
	}
	action := rapid.SampledFrom(legal).Draw(t, "action")
	return func(f *interpreter.Fight) (interpreter.Step, error) { return f.Do(action) }
}

func everyEncounter(t *testing.T, test func(*testing.T, *interpreter.Encounter)) {
	names := []string{"testdata/timed.yaml", "testdata/scuffle.yaml"}
	for _, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.Encounter {
			names = append(names, entry.Name)
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			e, err := interpreter.Loader{Disk: true}.Open(name, nil)
			require.NoError(t, err)
			test(t, e)
		})
	}
}

func TestResumingEqualsAnUnbrokenRun(t *testing.T) {
	everyEncounter(t, func(t *testing.T, e *interpreter.Encounter) {
		check(t, func(t *rapid.T) {
			options := interpreter.Options{Seed: rapid.Uint64().Draw(t, "seed")}
			if rapid.Bool().Draw(t, "pausing") {
				options.Ask = interpreter.Later
			}
			unbroken, err := e.Start(options)
			require.NoError(t, err)
			broken := unbroken.Clone()
			for range 20 {
				broken = resume(t, broken, options)
				step := randomStep(t, unbroken)
				want, wantErr := step(unbroken)
				got, gotErr := step(broken)
				require.Equal(t, wantErr == nil, gotErr == nil, "%v, %v", wantErr, gotErr)
				require.Equal(t, explain.String(want.Events, true), explain.String(got.Events, true))
				require.Equal(t, want.Changes, got.Changes)
				require.Equal(t, want.Question, got.Question)
				require.Equal(t, string(unbroken.Save()), string(broken.Save()))
			}
		})
	})
}
