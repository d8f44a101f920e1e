package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/playback"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

type runCommand struct {
	encounterArgs
	Do     []string `sep:"none" placeholder:"ACTION" help:"Take this action in place of tactics. In rounds, \"next\" opens another."`
	Dice   []string `placeholder:"TOTALS" help:"Use these totals for the first rolls, as in 10,12. A pool takes its faces, as in [6,4,2]."`
	Seed   *uint64  `placeholder:"N" help:"Decide the dice, to repeat a run."`
	Rounds *int     `placeholder:"N" help:"Stop after so many rounds."`
	Best   bool     `help:"Have everyone follow best play, which in a large fight must first be learned."`
	Effort effort   `default:"1" placeholder:"N" help:"Work N times as long at finding best play."`
	Why    bool     `help:"Take every score apart, and give each rule's file and line."`
	jsonFlag
}

func (c *runCommand) Help() string {
	return `Examples:

	clinch run gurps/duel
	clinch run 5e/duel --tactic bob=best
	clinch run gurps/duel --do "ada grapple bob" --dice 9,12 --why`
}

func (c *runCommand) Run(ctx context.Context, console *term.Console) error {
	script, err := c.script()
	if err != nil {
		return err
	}
	encounter, err := c.open(console)
	if err != nil {
		return err
	}
	script.Training.Progress = console.Err.Learning()
	if c.JSON {
		return runAsJSON(ctx, encounter, script, console.Out)
	}
	out, begun := console.Out, false
	heading := func() { // it waits for the first step, so that a refused script prints only its error
		if !begun {
			out.Printf("%s, seed %d\n", term.Bold.Of(encounter.Ruleset().Title()), script.Seed)
		}
		begun = true
	}
	result, err := playback.Play(ctx, encounter, script, func(step interpreter.Step) {
		heading()
		out.Account(explain.Account(step.Events, c.Why))
	})
	if err != nil {
		return err
	}
	heading()
	out.Println()
	if result.Generated > 0 {
		out.Printf("The totals of --dice ran out, so Clinch made the last %s.\n", term.Count(result.Generated, "roll"))
	}
	out.Wrap("", "", term.Bold.Of(runEnding(result)))
	return nil
}

// givenRoll finds each total, or list of faces, in --dice.
var givenRoll = regexp.MustCompile(`\[[^\]]*\]?|[^\s,\[]+`)

func (c *runCommand) script() (script playback.Script, err error) {
	script.Do, script.Seed, script.Best, script.Training.Effort = c.Do, seedOr(c.Seed), c.Best, float64(c.Effort)
	if c.Rounds != nil {
		if script.Rounds = *c.Rounds; script.Rounds < 1 || script.Rounds > limits.Rounds {
			return script, usagef("--rounds must be from 1 to %d", limits.Rounds)
		}
	}
	for _, word := range givenRoll.FindAllString(strings.Join(c.Dice, ","), -1) {
		if _, err := strconv.ParseInt(word, 10, 64); err != nil && !strings.HasSuffix(word, "]") {
			return script, usagef(`--dice takes whole totals, as in --dice 10,12, or faces, as in --dice "[6,4,2],9", and %q is neither`, word)
		}
		if strings.Trim(word, "[ ]") != "" { // no dice ask for nothing
			script.Dice = append(script.Dice, word)
		}
	}
	return script, nil
}

// seedOr gives the seed that was asked for, or a fresh one that is short enough to type again.
func seedOr(asked *uint64) uint64 {
	if asked != nil {
		return *asked
	}
	return rand.Uint64N(1_000_000)
}

func runEnding(result playback.Result) string {
	rounds := term.Count(result.Fight.Round(), "round")
	switch result.Stop {
	case playback.Over:
		return playback.Ending(result.Fight)
	case playback.ScriptDone:
		return "The actions are done, and the fight is not over."
	case playback.RoundsDone:
		return fmt.Sprintf("Stopped after %s, and the fight is not over.", rounds)
	default:
		return fmt.Sprintf("Stopped after %s: this fight may never end. Try other tactics, or more rounds with --rounds.", rounds)
	}
}

func runAsJSON(ctx context.Context, encounter *interpreter.Encounter, script playback.Script, out *term.Writer) error {
	var report struct {
		Seed   uint64             `json:"seed"`
		Stop   playback.Stop      `json:"stop"`
		Steps  []json.RawMessage  `json:"steps"`
		Status interpreter.Status `json:"status"`
		// Generated counts the rolls that were made after the totals of --dice ran out.
		Generated int `json:"generated,omitempty"`
	}
	report.Steps = []json.RawMessage{}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	size := 0
	result, err := playback.Play(ctx, encounter, script, func(step interpreter.Step) {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.Encode(step) // it is plain data
		if report.Steps, size = append(report.Steps, text.Bytes()), size+text.Len(); size > limits.ToldBytes {
			stop()
		}
	})
	if size > limits.ToldBytes {
		return dsl.Errorf(dsl.Span{}, "this fight is too long to give as JSON: the limit is %d MiB", limits.ToldBytes>>20).
			WithHint(`stop it sooner with --rounds, or take it a step at a time with "clinch rpc"`)
	} else if err != nil {
		return err
	}
	report.Seed, report.Stop, report.Generated = script.Seed, result.Stop, result.Generated
	if report.Status, err = result.Fight.Status(); err != nil {
		return err
	}
	return out.JSON(report)
}
