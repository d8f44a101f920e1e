package interpreter_test

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/handout"
	"github.com/clinch-rules/clinch/interpreter/odds"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/rulesets"
)

// FuzzPlay takes any rules that load through everything that runs them. An error is fine, but not a panic,
// and explaining a fight or saving it must not change it.
func FuzzPlay(f *testing.F) {
	for files, patterns := range map[fs.FS][]string{
		os.DirFS(".."): {"testdata/*/*.rules", "interpreter/testdata/*.rules", "interpreter/odds/testdata/*.rules", "dsl/testdata/*.rules"},
		rulesets.FS():  {"*/house/*.rules"},
	} {
		for _, pattern := range patterns {
			for _, name := range must(fs.Glob(files, pattern)) {
				f.Add(comments.ReplaceAllString(string(must(fs.ReadFile(files, name))), ""), []byte{}, uint8(0))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string, swaps []byte, size uint8) {
		rules, err := interpreter.Loader{Texts: map[string]string{"x.rules": swapped(text, swaps)}}.Load("x.rules")
		if err != nil {
			return
		}
		// Rules may rightly ask for seconds of work, which would stall the fuzzer.
		ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		handout.Markdown(rules, handout.Options{})
		everybody := []interpreter.Combatant{{ID: "ada"}, {ID: "bob"}, {ID: "cy"}}
		if e, err := rules.Encounter(everybody[:2+size%2]...); err == nil {
			playEveryWay(t, e, uint64(size))
			odds.Of(ctx, odds.FromEncounter(e), odds.Query{Rounds: 2, Effort: 0.001, Maneuvers: true, Cores: 1})
			odds.Of(ctx, odds.FromEncounter(e), odds.Query{Rounds: 5, Sample: 5, Cores: 1})
		}
		ruletest.Run(ctx, rules, ruletest.Options{})
	})
}

// FuzzBestPlay finds best play for any rules that load, on a tiny budget, and plays a fight with it.
// Its chances must be chances, and whatever it chooses must leave a fight that can be saved.
func FuzzBestPlay(f *testing.F) {
	for _, name := range must(filepath.Glob("../testdata/*/*.rules")) {
		f.Add(comments.ReplaceAllString(fileText(name), ""), []byte{})
	}
	f.Add("play in turns"+guessing, []byte{})
	f.Add("play in rounds"+guessing, []byte{})
	f.Fuzz(func(t *testing.T, text string, swaps []byte) {
		const effort = 0.002
		e, err := between(swapped(text, swaps), "ada", "bob")
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		result, err := odds.Of(ctx, odds.FromEncounter(e), odds.Query{Best: true, Effort: effort, Cores: 1})
		if err != nil {
			return
		}
		for _, chance := range []float64{result.Wins["ada"], result.Wins["bob"], result.Wins["ada"] + result.Wins["bob"]} {
			require.InDelta(t, 0.5, chance, 0.5+1e-9)
		}
		fight, err := e.Start(interpreter.Options{Best: true})
		if err != nil {
			return
		}
		fight.SetTraining(ctx, interpreter.Training{Effort: effort})
		fight.Finish(ctx, 3, func(interpreter.Step) {})
		resume(t, fight, interpreter.Options{})
	})
}

var (
	comments = regexp.MustCompile(`#.*`)
	tokens   = regexp.MustCompile(`\d*d\d+|\d+|\w+|[-+*/<>=]+`)
	extremes = []string{"0", "1", "-1", "1/3", "999999999999999999", "(-999999999999999999 * 9)", "1000", "0d6", "1d1", "1000d10000",
		"1d2 exploding"}
)

// swapped puts others in place of some words, numbers and operators, which leaves rules that load far more often than
// changing their bytes does.
func swapped(text string, swaps []byte) string {
	for swap := range slices.Chunk(swaps[:min(len(swaps)/3, 4)*3], 3) {
		places := tokens.FindAllStringIndex(text, -1)
		if places == nil {
			break
		}
		at := (int(swap[0])<<8 | int(swap[1])) % len(places)
		to, from := places[at], places[(at+int(swap[2]))%len(places)]
		word := text[from[0]:from[1]]
		if strings.ContainsAny(text[to[0]:to[0]+1], "0123456789") {
			word = extremes[int(swap[2])%len(extremes)]
		}
		text = text[:to[0]] + word + text[to[1]:]
	}
	return text
}

func playEveryWay(t *testing.T, e *interpreter.Encounter, seed uint64) {
	told, err := e.Start(interpreter.Options{Seed: seed})
	if err != nil {
		return
	}
	quiet := must(e.Start(interpreter.Options{Seed: seed, Quiet: true}))
	for step := range 6 {
		before := string(told.Save())
		move := ""
		moves, _ := told.Moves(told.IDs()[step%2])
		if moves = slices.DeleteFunc(moves, func(m interpreter.Move) bool { return m.Refusal != nil }); step%3 > 0 && len(moves) > 0 {
			move = moves[(int(seed)+step)%len(moves)].Action
		}
		_, toldErr := takeOrAuto(told, move)
		_, quietErr := takeOrAuto(quiet, move)
		require.Equal(t, toldErr == nil, quietErr == nil, "%v, but quietly %v", toldErr, quietErr)
		require.Equal(t, string(told.Save()), string(quiet.Save()))
		if toldErr != nil {
			require.Equal(t, before, string(told.Save()), "a step that fails changes nothing")
		}
		told.Status()
	}
	resumed, err := e.Ruleset().Resume(must(interpreter.ReadSave("x.json", told.Save())), interpreter.Options{})
	require.NoError(t, err)
	require.Equal(t, string(told.Save()), string(resumed.Save()))
}

func takeOrAuto(f *interpreter.Fight, move string) (interpreter.Step, error) {
	if move == "" {
		return f.Auto()
	}
	return f.Do(move)
}
