package verify_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/interpreter/verify"
)

const (
	turns  = "play in turns\n"
	rounds = "play in rounds { phases only }\n"
	// game can always end.
	game = `
state down = false
state count: 0..1000000 = 0
defeat out(who) when who.down
maneuver yield { outcome done otherwise { actor.down = true } }
`
	pair = "ada: {}, bob: {}"
)

func search(t require.TestingT, rules, combatants string, options verify.Options) *verify.Report {
	loader := interpreter.Loader{Texts: map[string]string{"game.rules": rules,
		"fight.yaml": "rules: ./game.rules\ncombatants: {" + combatants + "}"}}
	encounter, err := loader.Open("fight.yaml", nil)
	require.NoError(t, err)
	report, err := verify.Run(context.Background(), encounter, options)
	require.NoError(t, err)
	return report
}

// pasted adds a finding's test to the rules, as its user would, and gives why it fails.
func pasted(t require.TestingT, rules string, finding *verify.Finding) *ruletest.Failure {
	require.NotNil(t, finding)
	loaded, err := interpreter.Loader{Texts: map[string]string{"game.rules": rules + "\n" + finding.Test}}.Load("game.rules")
	require.NoError(t, err, finding.Test)
	report, err := ruletest.Run(context.Background(), loaded, ruletest.Options{})
	require.NoError(t, err, finding.Test)
	return report.Tests[0].Failure
}

func TestFindings(t *testing.T) {
	const never = "\ninvariant low(who): who.count < 2"
	for name, c := range map[string]struct {
		rules, combatants string
		kind              verify.Kind
		steps             int
		has               string
	}{
		"rare dice in a call": {turns + game + never + `
			define luck(who) = roll 3d6 by who + roll 3d6 by who + roll (who.count)d6 by who
			maneuver pray { outcome heard when luck(actor) == 36 + 6 * actor.count { actor.count += 1 }
				outcome unheard otherwise }`, pair, verify.Invariant, 3,
			"do ada pray rolling 18, 18\n  do bob pass\n  do ada pray rolling 18, 18, 6\n"},
		"options": {turns + game + never + `
			maneuver aim(target) { option high: 0..5 = 0
				option low: 0..high = 0
				option calm = false
				outcome hit when high == 4 and low == 3 { target.count = 2 }
				outcome missed otherwise }`, pair, verify.Invariant, 1, "do ada aim bob high=4 low=3\n"},
		"a choice against the tactic": {turns + game + never + `
			choice give(who): 0..3 = 0 allowing answer != 1
			tactic meek { choose give = 3 }
			maneuver ask(target) { outcome got when give(target) == 2 and roll 1d4 by actor == 4 { target.count = 2 }
				outcome not_got otherwise }`, "ada: {}, bob: {tactic: meek}", verify.Invariant, 1, "do ada ask bob choosing give=2 rolling 4"},
		"an error as a turn starts": {turns + game + `
			maneuver poke(target) { outcome poked otherwise { target.count = 1 } }
			rule share on turn_start when who.count == 1 { who.count = floor(6 / (roll 1d6 by who - 5)) }`, pair, verify.Error, 2,
			"do bob pass rolling 5"},
		"an error in a requirement": {turns + game + `
			maneuver split { option ways: 0..2 = 1
				requires even: 6 / ways > 0 else "no"
				outcome done otherwise }`, pair, verify.Error, 1, "do ada split ways=0"},
		"the defeated's turn": {turns + game + never + `
			rule rot on turn_end when who.down { who.count += 1 }`, `Old Tom: {side: a}, "<b>": {side: a}, cy: {}`, verify.Invariant, 4,
			"given combatant2 with side = old_tom"},
		"broken from the start": {turns + game + never, "ada: {count: 2}, bob: {}", verify.Invariant, 0, "given ada with count = 2"},
		"declared together": {rounds + game + never + `
			choice duck(who): bool = false
			maneuver lure { outcome done otherwise }
			maneuver pounce(target) { requires lured: declared(target, lure) else "no"
				outcome hit when duck(target) and not duck(actor) and roll 2d10 by actor == 20 { target.count += 1 }
				outcome missed otherwise }`, pair, verify.Invariant, 2, "pass choosing duck=true rolling 20"},
		"a trap": {turns + game + `
			relation glue(a, b) mutual { strength = 0 }
			maneuver hug(target) { outcome stuck when roll 1d6 by actor == 1 { start glue(actor, target) with strength = 3 }
				outcome free_again otherwise }
			forbid glued on all when any(glue(actor, other) for other in everyone) because "no"`, pair, verify.Endless, 1,
			"expect not (glue(ada, bob) and glue(ada, bob).strength == 3)"},
	} {
		t.Run(name, func(t *testing.T) {
			f := search(t, c.rules, c.combatants, verify.Options{}).Finding
			failure := pasted(t, c.rules, f)
			require.NotNil(t, failure, f.Test)
			assert.Equal(t, []any{c.kind, c.steps, true, true}, []any{f.Kind, f.Steps, f.Shortest, f.Fails}, f.Test)
			assert.Contains(t, f.Test, c.has)
			if c.kind != verify.Endless {
				assert.Equal(t, dsl.Fold(f.Message), dsl.Fold(failure.Message))
			}
		})
	}
}

func TestATestThatCannotFailIsOwnedUpTo(t *testing.T) {
	rules := turns + game + `
		invariant low(who): who.count == 0
		choice flip(who): bool = false
		maneuver waver { outcome torn when flip(actor) != flip(actor) { actor.count = 1 }
			outcome firm otherwise }`
	f := search(t, rules, pair, verify.Options{}).Finding
	assert.Nil(t, pasted(t, rules, f))
	assert.False(t, f.Fails)
}

func TestAFightThatCanNeverEnd(t *testing.T) {
	f := search(t, turns+game+`forbid proud on yield when true because "no"`, pair, verify.Options{}).Finding
	require.NotNil(t, f)
	assert.Equal(t, []any{verify.Endless, 0, ""}, []any{f.Kind, f.Steps, f.Test})
}

func TestWalksFindWhatLiesTooDeep(t *testing.T) {
	for _, play := range []string{turns, rounds} {
		rules := play + `
			state count: 0..100 = 0
			state noise: 0..1000 = 0
			defeat out(who) when who.count == 100
			invariant low(who): who.count < 12
			choice stride(who): 0..1 = 0
			maneuver step { outcome done otherwise { actor.count += stride(actor)
				actor.noise = roll 1d1000 by actor } }`
		report := search(t, rules, pair, verify.Options{Effort: 0.005})
		require.NotNil(t, pasted(t, rules, report.Finding))
		assert.Equal(t, []any{"work", false, false, true}, []any{report.Limit, report.Complete, report.Finding.Shortest, report.Finding.Fails})
		assert.Equal(t, report, search(t, rules, pair, verify.Options{Effort: 0.005}))
	}
}

func TestWhatIsLeftOutIsNamed(t *testing.T) {
	report := search(t, turns+game+`
		invariant low(who): who.count == 0
		maneuver bid { option amount: 0.. = 0
			option luck = 0 by gm
			outcome high when amount == 500 or luck == 1 { actor.count = 1 }
			outcome low otherwise }`, pair, verify.Options{})
	assert.Nil(t, report.Finding)
	assert.Equal(t, []any{false, "", []string{"bid.amount"}, []string{"luck"}},
		[]any{report.Complete, report.Limit, report.Bounded, report.ByGM})
}

// The search is held against a plain one, of a counter that each of two players moves by a die, around a ring.
func TestTheSearchAgreesWithArithmetic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ring, stride := rapid.IntRange(2, 30).Draw(t, "ring"), rapid.IntRange(1, 9).Draw(t, "stride")
		sides, bad := rapid.IntRange(2, 4).Draw(t, "sides"), rapid.IntRange(1, ring-1).Draw(t, "bad")
		moves := map[int]int{0: 0}
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			for face := 1; face <= sides; face++ {
				if to := (queue[0] + face*stride) % ring; moves[to] == 0 && to != 0 {
					moves[to], queue = moves[queue[0]]+1, append(queue, to)
				}
			}
		}
		inTurns := rapid.Bool().Draw(t, "in turns")
		rules := map[bool]string{true: turns, false: rounds}[inTurns] + game + fmt.Sprintf(`
			invariant safe(who): who.count != %d
			maneuver hop { let far = actor.count + %d * (roll 1d%d by actor)
				outcome done otherwise { actor.count = far - %d * floor(far / %[4]d) } }`, bad, stride, sides, ring)
		report := search(t, rules, pair, verify.Options{})
		want, reachable := moves[bad]
		if !reachable {
			require.True(t, report.Complete && report.Finding == nil)
			return
		}
		if inTurns {
			want = 2*want - 1
		}
		require.NotNil(t, report.Finding)
		require.Equal(t, []any{want, true}, []any{report.Finding.Steps, report.Finding.Fails})
	})
}

func TestSmallEncountersAreSearchedInFull(t *testing.T) {
	for _, name := range []string{"../../testdata/examples/bout.yaml", "gurps/tiny", "wrestling/tiny", "5e/tiny"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			encounter, err := interpreter.Loader{Disk: true}.Open(name, nil)
			require.NoError(t, err)
			report, err := verify.Run(t.Context(), encounter, verify.Options{})
			require.NoError(t, err)
			assert.Nil(t, report.Finding)
			assert.True(t, report.Complete)
			assert.NotEmpty(t, report.Invariants)
		})
	}
}

func TestAFalseInvariantOfEachSystemGivesATestThatFails(t *testing.T) {
	for name, claim := range map[string]string{
		"gurps/duel": "not who.stunned or not anyone holds who", "gurps/two-on-one": "who.conscious",
		"wrestling/duel": "who.conscious", "wrestling/octopus": "not who.prone", "5e/duel": "not unconscious(who)",
	} {
		loader := interpreter.Loader{Texts: map[string]string{"claim.rules": "invariant claim(who): " + claim}}
		encounter, err := loader.Open(name, []string{"claim.rules"})
		require.NoError(t, err)
		report, err := verify.Run(t.Context(), encounter, verify.Options{Effort: 0.02})
		require.NoError(t, err)
		require.NotNil(t, report.Finding, name)
		assert.True(t, report.Finding.Fails, report.Finding.Test)
	}
}

func TestCanceling(t *testing.T) {
	encounter, err := interpreter.Loader{}.Open("gurps/duel", nil)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = verify.Run(ctx, encounter, verify.Options{Effort: 1000})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestErrorsInTactics(t *testing.T) {
	const counting = game + `
		choice flinch(who): bool = false
		maneuver add(target) { outcome done otherwise { if flinch(target) or true { target.count = min(target.count + 1, 3) } } }
	`
	const fragile = " when 1 / (actor.count - 2) != 0"
	for name, c := range map[string]struct {
		rules, combatants string
		kind              verify.Kind
	}{
		"the default tactic":  {turns + counting + "tactic t { add foe" + fragile + " }", pair, verify.Tactic},
		"in rounds":           {rounds + counting + "tactic t { add foe" + fragile + " }", pair, verify.Tactic},
		"an encounter's own":  {turns + counting, "ada: {tactic: [add foe" + fragile + "]}, bob: {}", verify.Tactic},
		"a choose line":       {turns + counting + "tactic t { choose flinch = true" + fragile + " }", pair, verify.Error},
		"choosing, in rounds": {rounds + counting + "tactic t { choose flinch = true" + fragile + " }", pair, verify.Error},
	} {
		t.Run(name, func(t *testing.T) {
			finding := search(t, c.rules, c.combatants, verify.Options{}).Finding
			require.NotNil(t, finding)
			assert.Equal(t, c.kind, finding.Kind)
			assert.Contains(t, finding.Message, "zero")
			assert.Equal(t, c.kind == verify.Error, finding.Fails, finding.Test)
		})
	}
	// Ada adds twice, bob passes once between, and his tactic then fails.
	assert.Equal(t, 4, search(t, turns+counting+"tactic t { add foe"+fragile+" }", pair, verify.Options{}).Finding.Steps)
	unused := turns + counting + "tactic first { pass }\ntactic second { add foe" + fragile + " }"
	assert.Nil(t, search(t, unused, pair, verify.Options{}).Finding)
}
