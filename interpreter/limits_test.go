package interpreter_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// lines repeats a line n times, with its number for "#" and the next number for "@".
func lines(n int, line string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(line, "#", fmt.Sprint(i)), "@", fmt.Sprint(i+1)) + "\n")
	}
	return text.String()
}

// poking is a game in turns, with more parts and statements for its one maneuver, and more declarations.
func poking(parts, statements, more string) string {
	return "play in turns\nstate marks = 0\nmaneuver poke(target) {\n" + parts + "\noutcome done otherwise {\n" + statements + "\n}\n}\n" +
		more + "\ntactic plain { poke foe }\n"
}

func between(text string, ids ...string) (*interpreter.Encounter, error) {
	rules, err := interpreter.Loader{Texts: map[string]string{"x.rules": text}}.Load("x.rules")
	if err != nil {
		return nil, err
	}
	var combatants []interpreter.Combatant
	for _, id := range ids {
		combatants = append(combatants, interpreter.Combatant{ID: id})
	}
	return rules.Encounter(combatants...)
}

func firstTurn(text string, ids ...string) (interpreter.Step, error) {
	e, err := between(text, ids...)
	if err != nil {
		return interpreter.Step{}, err
	}
	return must(e.Start(interpreter.Options{})).Auto()
}

func TestLimitsHoldFromBothSides(t *testing.T) {
	for limit, try := range map[int]func(n int) error{
		limits.SheetValues: func(n int) error {
			_, err := firstTurn(poking("", "", "enum E = "+lines(n-2, "e# |")+"last\nstate wide by E = 0"), "a", "b")
			return err
		},
		limits.Name: func(n int) error {
			_, inRules := firstTurn(poking("", "", "state "+strings.Repeat("é", n)+" = 0"), "a", "b")
			_, asID := firstTurn(poking("", "", ""), "a", strings.Repeat("é", n))
			require.Equal(t, inRules == nil, asID == nil)
			return asID
		},
	} {
		assert.NoError(t, try(limit))
		assert.ErrorContains(t, try(limit+1), fmt.Sprint("the limit is ", limit))
	}
}

func TestAStepThatIsTooLargeToCompileIsRefusedEachTime(t *testing.T) {
	text := poking(lines(1000, `requires r#: actor.marks != @ else "no"`), "", "tactic long {\n"+lines(2000, "poke foe")+"}")
	f := must(must(between(text, "a", "b")).Start(interpreter.Options{}))
	for range 2 {
		_, err := f.Auto()
		assert.ErrorContains(t, err, fmt.Sprint("the limit for one step is ", limits.StepCode))
	}
	_, err := f.Do("a poke b")
	assert.NoError(t, err)
}

func TestManyChangeRulesStillRun(t *testing.T) {
	step, err := firstTurn(poking("", lines(100, "target.marks += 1"),
		"state bells = 0\n"+lines(100, "rule r# on change when who.marks == @ { who.bells += 1 }")), "a", "b")
	require.NoError(t, err)
	assert.Equal(t, "100", step.Changes[1].New.String())
}

func TestRequirementsWorkOutAChainOfLets(t *testing.T) {
	const last = 2000
	chain := "let v0 = actor.marks\n" + lines(last, "let v@ = v# + 1\n"+`requires r#: v@ < 2000 else "got to {v@}"`)
	_, err := must(must(between(poking(chain, "", ""), "a", "b")).Start(interpreter.Options{})).Do("a poke b")
	assert.ErrorContains(t, err, fmt.Sprint("got to ", last))
}

func TestKeptDiceCountAsWork(t *testing.T) {
	doubling := "define x0(who) = roll 1000d6 keep highest 1 by who\n" + lines(14, "define x@(who) = x#(who) + x#(who)")
	_, err := firstTurn(poking("let total = x14(actor)", "", doubling), "a", "b")
	assert.ErrorContains(t, err, fmt.Sprint("the limit is ", limits.StepWork))
}

func TestAnAccountStopsAtItsSizeAndTheStepGoesOn(t *testing.T) {
	echoes := `effect e0 { say "` + strings.Repeat("x", 100_000) + "\" }\n" + lines(12, "effect e@ {\ne#\ne#\n}")
	step, err := firstTurn(poking("", "e12\ntarget.marks = 7", echoes), "a", "b")
	require.NoError(t, err)
	size, account := 0, explain.Account(step.Events, true)
	for _, line := range account {
		size += len(line.Text)
	}
	assert.InDelta(t, limits.AccountBytes, size, 200_000)
	assert.Contains(t, account[len(account)-1].Text, "stops here")
	assert.Equal(t, "7", step.Changes[0].New.String())
}

func TestCostlyTurnsMakeASmallerSample(t *testing.T) {
	doubling := "define x0(who) = roll 1d6 by who\n" + lines(12, "define x@(who) = x#(who) + x#(who)")
	e := must(between(poking("", "target.marks = x12(actor)", doubling), "a", "b"))
	sample := must(odds.Of(t.Context(), odds.FromEncounter(e), odds.Query{Rounds: 20, Effort: 0.00004})).Sample
	assert.Less(t, sample.Fights, sample.Wanted)
}

func TestCallsThatReadNothingCountInExactOdds(t *testing.T) {
	doubling := "define x0(who) = 1\n" + lines(16, "define x@(who) = x#(who) + x#(who)")
	query := odds.Query{Rounds: 20, Effort: 0.002}
	for call, want := range map[string]odds.Method{"x0": odds.Exact, "x16": odds.Sampled} {
		e := must(between(poking("", "target.marks += "+call+"(actor)", doubling), strings.Fields(lines(9, "c#"))...))
		assert.Equal(t, want, must(odds.Of(t.Context(), odds.FromEncounter(e), query)).Method, call)
	}
}

func TestAChoiceAtTheEndOfTheIntsIsListed(t *testing.T) {
	e := must(between(poking("", "target.marks = far(actor)",
		"define top = 922337203685477580 * 10 + 7\nchoice far(who): (top - 1)..top = top"), "a", "b"))
	step := must(must(e.Start(interpreter.Options{Ask: interpreter.Later})).Do("a poke b"))
	assert.Equal(t, []string{"9223372036854775806", "9223372036854775807"}, step.Question.Answers)
}

func TestAnyIDCanBeReadBackFromAMove(t *testing.T) {
	for _, id := range []string{"Old\u00a0Tom", "👨‍🔧", `a "b" \ c`, "two\nlines", "\x1b[2J", "if", "{x}"} {
		f := must(must(between(poking("", "target.marks = 1", ""), "a", id)).Start(interpreter.Options{}))
		step, err := f.Do(must(f.Moves("a"))[0].Action)
		if assert.NoError(t, err, id) {
			assert.Equal(t, id, step.Changes[0].Who)
		}
	}
}

func TestSidesThatLookAlikeAreOne(t *testing.T) {
	rules := must(between(poking("", "", ""))).Ruleset()
	e := must(rules.ReadEncounter("x.yaml", "combatants:\n  a: {side: king's men}\n  b: {side: King’s\u00a0men\u200b}"))
	assert.Equal(t, "true", eval(must(e.Start(interpreter.Options{})), "allied(a, b)"))
}

// However a turn was played, a fight that ended in it and is taken up again runs the turn's end just once.
func TestARevivedFightEndsItsTurnOnce(t *testing.T) {
	const rules = "state ends = 0\ndefeat out(who) when who.marks > 0\nrule count on turn_end { who.ends += 1 }\n"
	for _, text := range []string{
		poking("", "target.marks = 1", rules),
		poking("", "", rules+"rule faint on turn_end { who.marks = 1 }"),
	} {
		for _, quiet := range []bool{false, true} {
			for _, move := range []string{"", "a poke b"} {
				f := must(must(between(text, "a", "b")).Start(interpreter.Options{Quiet: quiet}))
				must(f.EndTurn())
				must(takeOrAuto(f, move))
				require.True(t, f.Over())
				must(f.Set("a", "marks", 0))
				must(f.Set("b", "marks", 0))
				must(f.Advance())
				assert.Equal(t, "1", eval(f, "a.ends"), "quiet %v, %q", quiet, move)
			}
		}
	}
}
