package ruletest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
)

const base = `play in turns
stat aim: 0..9 = 0
state hits = 0
state down = false
threshold goal = 4
table worth(total: int): int {
  ..5: 1
  6..: 2
}
defeat out(who) when who.down
modifier steady on shoot.skill: +1 when actor.hits > 0
maneuver shoot(target) {
  requires able: actor.aim < 9 else "too good"
  score skill = actor.aim
  let total = skill + roll 1d6 by actor
  outcome hit when total >= goal { actor.hits += worth(total) }
  outcome missed otherwise
}
rule cheer on shoot.hit { say "hooray" }
tactic eager { shoot foe when actor.hits < 7 }
invariant sane(who): who.hits < 100
`

func scene(title, lines string) string {
	return "test \"" + title + "\" {\ngiven ada\ngiven bob\n" + strings.ReplaceAll(lines, "; ", "\n") + "\n}\n"
}

// run tests the last of some files, each of which extends the one before.
func run(ctx context.Context, options ruletest.Options, files ...string) (*ruletest.Report, error) {
	loader, name := interpreter.Loader{Texts: map[string]string{}}, ""
	for i, text := range files {
		if i > 0 {
			text = "extends \"./" + name + "\"\n" + text
		}
		name = string(rune('a'+i)) + ".rules"
		loader.Texts[name] = text
	}
	rules, err := loader.Load(name)
	if err != nil {
		return nil, err
	}
	return ruletest.Run(ctx, rules, options)
}

func report(t *testing.T, options ruletest.Options, files ...string) *ruletest.Report {
	t.Helper()
	r, err := run(t.Context(), options, files...)
	require.NoError(t, err)
	return r
}

func TestFailuresSayWhy(t *testing.T) {
	for lines, why := range map[string]string{
		"expect ada.hits == 0 and bob.hits + bob.aim > goal":    "this is not so|bob.hits + bob.aim is 0|bob.hits is 0|bob.aim is 0|goal is 4",
		"expect not (ada.down or ada.hits == 0)":                "this is not so|ada.hits is 0",
		"expect ada.aim > 0 and 1 / ada.aim > 0":                "this is not so|ada.aim is 0",
		"do ada shoot bob; expect ada.hits > 0":                 "this is not so 50% of the time|ada.hits is 0",
		"do ada shoot bob rolling 3; expect outcome hit":        "this is not so|the outcome was shoot.missed",
		"do ada pass; expect outcome hit":                       "this is not so|there was no outcome",
		`do ada shoot bob rolling 3; expect said("hooray")`:     `this is not so|said("hooray") is false`,
		"do ada shoot bob; expect chance(ada.hits == 2) is 17%": "the chance is 16.6667%",
		"do ada shoot bob; expect mean(ada.hits) is about 0.66": "the mean is 0.666667",
		"do ada shoot bob rolling 3, 4":                         "too many totals: the rules took 1 of the 2 given",
		"do ada shoot bob rolling 7":                            "total number 1 is impossible: 1d6 cannot total 7",
		"expect refused ada shoot bob":                          "this is allowed",
		"ada.down = true; do bob shoot ada":                     "the fight is already over",
		"expect 1 / ada.aim == 1":                               "division by zero",
	} {
		failure := report(t, ruletest.Options{}, base+scene("x", lines)).Tests[0].Failure
		if assert.NotNil(t, failure, lines) {
			assert.Contains(t, strings.Join(append([]string{failure.Message}, failure.Values...), "|")+"$",
				why+map[bool]string{true: "$"}[failure.Values != nil], lines)
		}
	}
}

func TestAFailureTellsTheLastScriptedAction(t *testing.T) {
	again := "rule again on shoot.hit { actor.hits += roll 1d4 by actor }\n"
	failure := report(t, ruletest.Options{}, base+again+scene("x", "do ada shoot bob rolling 1; do bob shoot ada rolling 5")).Tests[0].Failure
	assert.Equal(t, "too few totals: the rules go on to roll 1d4", failure.Message)
	var account string
	for _, line := range failure.Account {
		account += line.Text + "\n"
	}
	assert.Contains(t, account, "hooray")
	assert.NotContains(t, account, "missed")
}

func TestThereMustBeASoundTest(t *testing.T) {
	passing := base + scene("Some Title", "expect goal == 4")
	assert.Equal(t, 1, report(t, ruletest.Options{Only: "some title"}, passing+scene("other", "expect goal == 5")).Passed)
	_, err := run(t.Context(), ruletest.Options{}, passing, "replace goal = 5")
	assert.ErrorContains(t, err, "there is no test in")
	_, err = run(t.Context(), ruletest.Options{Only: "absent"}, passing)
	assert.ErrorContains(t, err, "there is no test in")
	_, err = run(t.Context(), ruletest.Options{}, passing+scene("x", "expect gaol == 4"))
	assert.ErrorContains(t, err, `did you mean "goal"?`)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = run(ended, ruletest.Options{Mutate: true}, passing)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestCoverage(t *testing.T) {
	tested := base + scene("x", "do ada shoot bob rolling 4")
	assert.Equal(t, &ruletest.Coverage{Parts: 7, Reached: 3, Percent: 300.0 / 7, Missed: []ruletest.Part{
		{Kind: "row", Name: "6.. of worth", Place: "a.rules:8"}, {Kind: "modifier", Name: "steady", Place: "a.rules:11"},
		{Kind: "requirement", Name: "shoot.able", Place: "a.rules:13"}, {Kind: "outcome", Name: "shoot.missed", Place: "a.rules:17"},
	}}, report(t, ruletest.Options{Cover: true}, tested).Coverage)

	house := "amend maneuver shoot { outcome jammed when total == 1 }\nreplace steady = 2\n" + scene("y", "do ada shoot bob")
	coverage := report(t, ruletest.Options{Cover: true}, tested, house).Coverage
	assert.Equal(t, []ruletest.Part{{Kind: "modifier", Name: "steady", Place: "b.rules:3"}}, coverage.Missed)
	assert.Equal(t, 2, coverage.Parts)
}

func survivors(m *ruletest.Mutation) (list []string) {
	for _, s := range m.Survivors {
		list = append(list, s.Name+": "+s.Change)
	}
	return list
}

func TestMutation(t *testing.T) {
	tests := scene("x", "expect ada.aim == 0 and ada.hits == 0; do ada shoot bob; expect mean(ada.hits) is about 0.667")
	mutation := report(t, ruletest.Options{Mutate: true}, base+tests).Mutation
	assert.Equal(t, []string{
		"steady: modifier steady is dropped", "steady: 1 becomes 2", "steady: 1 becomes 0", "steady: 0 becomes 1",
		`shoot: "<" becomes "<="`, "shoot: 9 becomes 10", "shoot: 9 becomes 8",
	}, survivors(mutation))
	assert.Equal(t, "a.rules:13:30", mutation.Survivors[5].Place)
	assert.Equal(t, mutation.Mutants-7, mutation.Caught)

	// A house rule answers only for what it writes itself, though "previous" brings in the base's 4.
	mutation = report(t, ruletest.Options{Mutate: true}, base, "replace goal = previous + 1\n"+scene("y", "expect goal >= 5")).Mutation
	assert.Equal(t, []string{"goal: 1 becomes 2"}, survivors(mutation))
	assert.Equal(t, 2, mutation.Mutants)

	assert.Nil(t, report(t, ruletest.Options{Mutate: true}, base+scene("x", "expect goal == 5")).Mutation)
}

func TestBaseReportsOnlyWhatTheHouseRuleChanged(t *testing.T) {
	tested := base + scene("goal", "expect goal == 4") + scene("rows", "expect worth(6) == 2") +
		scene("cheers", `do ada shoot bob rolling 6; expect said("hooray")`) + scene("kept", "expect worth(5) == 1")
	changed := report(t, ruletest.Options{Base: true}, tested, "replace goal = 5", "remove cheer\namend table worth { replace 6..: 3 }").Base
	assert.Equal(t, 4, changed.Tests)
	require.Len(t, changed.Changed, 2)
	assert.Equal(t, []string{"worth(6) is 3"}, changed.Changed[0].Failure.Values)
	assert.Equal(t, `no rule says "hooray"`, changed.Changed[1].Failure.Message)

	_, err := run(t.Context(), ruletest.Options{Base: true}, tested)
	assert.ErrorContains(t, err, "extends nothing")
}
