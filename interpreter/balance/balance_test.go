package balance_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/balance"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// In darts the first hit wins, so every figure can be worked out by hand.
const darts = `play in turns
enum Grip = plain | tight | loose
stat aim = 0
state hit = false
defeat struck(who) when who.hit
maneuver toss(target) {
  option blind = false
  option grip: Grip = plain
  outcome landed when roll 1d4 by actor + actor.aim > (if blind or grip is not plain then 3 else 2) { target.hit = true }
  outcome missed otherwise
}
maneuver lob(target) {
  outcome landed when roll 1d4 by actor == 4 { target.hit = true }
  outcome missed otherwise
}
maneuver gloat(target) {
  requires won: target.hit else "too soon"
  outcome gloated otherwise
}
tactic lazy {
  lob foe
}
`

const pair = "ada: {}, bob: {}"

func open(t *testing.T, rules, combatants string, house ...string) *interpreter.Encounter {
	t.Helper()
	if !strings.Contains(rules, "\n") {
		text, err := os.ReadFile("../../testdata/examples/" + rules + ".rules")
		require.NoError(t, err)
		rules = string(text)
	}
	texts := map[string]string{"x.rules": rules + strings.Join(house, "\n"),
		"fight.yaml": "rules: ./x.rules\ncombatants: {" + combatants + "}"}
	encounter, err := interpreter.Loader{Texts: texts}.Open("fight.yaml", nil)
	require.NoError(t, err)
	return encounter
}

const quick = 0.05

func report(t *testing.T, e, before *interpreter.Encounter) *balance.Report {
	t.Helper()
	t.Parallel()
	r, err := balance.Of(t.Context(), e, before, balance.Options{Effort: quick})
	require.NoError(t, err)
	return r
}

func use(t *testing.T, f *balance.Findings, who, move string) balance.Use {
	t.Helper()
	at := slices.IndexFunc(f.Uses, func(u balance.Use) bool { return u.Who == who && strings.TrimSpace(u.Maneuver+" "+u.Option) == move })
	require.GreaterOrEqual(t, at, 0, "%s has no %s", who, move)
	return f.Uses[at]
}

func never(f *balance.Findings, who string) map[string]balance.Reason {
	reasons := map[string]balance.Reason{}
	for _, n := range f.Never {
		if n.Who == who {
			reasons[strings.TrimSpace(n.Maneuver+" "+n.Option)] = n.Reason
		}
	}
	return reasons
}

// first is the chance that the first to throw wins, given each one's chance of a hit.
func first(own, other float64) float64 { return own / (1 - (1-own)*(1-other)) }

func TestSolvedFiguresAreExact(t *testing.T) {
	r := report(t, open(t, darts, pair), nil)
	assert.Equal(t, "solved", r.Best.Method)
	assert.InDelta(t, first(0.5, 0.5), r.Sides[0].Value, 1e-9)
	assert.InDelta(t, first(0.5, 0.5)-first(0.25, 0.5), r.Sides[0].Usual.GivesAway, 1e-9)
	assert.InDelta(t, first(0.5, 0.25)-first(0.5, 0.5), r.Sides[1].Usual.GivesAway, 1e-9)

	ada, bob := use(t, &r.Findings, "ada", "toss"), use(t, &r.Findings, "bob", "toss")
	assert.InDelta(t, 4.0/3, ada.PerFight, 1e-9)
	assert.InDelta(t, 2.0/3, bob.PerFight, 1e-9)
	assert.InDelta(t, first(0.5, 0.5)-first(0.25, 0.5), ada.Worth, 1e-9)
	assert.InDelta(t, first(0.5, 0.25)-first(0.5, 0.5), bob.Worth, 1e-9)
	assert.Zero(t, ada.Margin+ada.PerFightMargin)

	want := map[string]balance.Reason{"toss blind": balance.Worse, "toss grip": balance.Worse, "lob": balance.Worse,
		"gloat": balance.Unreached}
	assert.Equal(t, want, never(&r.Findings, "ada"))
	assert.Equal(t, balance.Crowding{Who: "ada", Move: balance.Move{Maneuver: "toss"}, Share: 1}, r.Crowding[0])
	assert.Equal(t, []string{"toss foe"}, r.Plans[0].Lines)
}

func TestOfTwoEqualMovesOneIsTiedAndTheOtherCanBeSpared(t *testing.T) {
	r := report(t, open(t, darts, pair, `maneuver flick(target) {
  outcome landed when roll 1d2 by actor == 2 { target.hit = true }
  outcome missed otherwise
}`), open(t, darts, pair))
	assert.Equal(t, []balance.Addition{{Maneuver: "flick"}}, r.Added)
	assert.Equal(t, balance.Tied, never(&r.Findings, "ada")["flick"])
	assert.NotContains(t, never(&r.Findings, "ada"), "toss")
	assert.Zero(t, use(t, &r.Findings, "ada", "toss").Worth)
	assert.Empty(t, r.Crowding)
	assert.Positive(t, use(t, r.Before, "ada", "toss").Worth)
}

func TestAThreatHasWorthThoughItIsNeverCarriedOut(t *testing.T) {
	r := report(t, open(t, darts, pair, `state open = false
maneuver rush(target) {
  outcome landed when roll 1d10 by actor <= 6 { target.hit = true }
  outcome missed otherwise { actor.open = true }
}
maneuver punish(target) {
  requires exposed: target.open else "no opening"
  outcome landed otherwise { target.hit = true }
}`), nil)
	punish := use(t, &r.Findings, "bob", "punish")
	assert.Zero(t, punish.PerFight)
	assert.InDelta(t, first(0.6, 0.5)-first(0.5, 0.5), punish.Worth, 1e-9)
	assert.NotContains(t, never(&r.Findings, "bob"), "punish")
}

// trick takes two steps, of which the first gains nothing. It is best with an option, and only Ada has the skill.
const trick = `stat sly = false
state poised = false
maneuver crouch {
  outcome set otherwise { actor.poised = true }
}
maneuver pounce(target) {
  option from: Grip = plain
  requires ready: actor.poised and actor.sly else "not poised"
  outcome landed when from is loose or roll 1d4 by actor > 1 { target.hit = true }
  outcome missed otherwise
}`

func TestLearnedFiguresAreWithinTheirMargins(t *testing.T) {
	t.Parallel()
	const slow = "ada: {aim: -1, sly: true}, bob: {aim: -1}"
	var reports []*balance.Report
	for _, o := range []balance.Options{{Effort: quick}, {Effort: 0.01, Learn: true, Cores: 1}, {Effort: 0.01, Learn: true, Cores: 3}} {
		r, err := balance.Of(t.Context(), open(t, darts, slow, trick), nil, o)
		require.NoError(t, err)
		reports = append(reports, r)
	}
	solved, learned := reports[0], reports[1]
	assert.Equal(t, "learned", learned.Best.Method)
	assert.Equal(t, learned, reports[2], "the cores make no difference")
	assert.InDelta(t, 0.75, solved.Sides[0].Value, 1e-9)
	assert.InDelta(t, 0.75-first(0.25, 0.25), use(t, &solved.Findings, "ada", "crouch").Worth, 1e-9)
	for _, move := range []string{"crouch", "pounce", "pounce from=loose"} {
		want, got := use(t, &solved.Findings, "ada", move), use(t, &learned.Findings, "ada", move)
		assert.InDelta(t, want.Worth, got.Worth, got.Margin, move)
		assert.InDelta(t, want.PerFight, got.PerFight, 2*got.PerFightMargin, move)
		assert.Less(t, got.Margin, 0.05, move)
	}
	assert.Equal(t, []string{"pounce foe from=loose", "crouch"}, learned.Plans[0].Lines)
	assert.LessOrEqual(t, learned.Sides[1].Usual.Value, 1-learned.Fares[0].Value, "a plan is a reply too")
	assert.Equal(t, balance.Worse, never(&learned.Findings, "bob")["crouch"])
}

// valueUnder returns the first side's exact value when some follow the plans of a report, as a user would load them.
func valueUnder(t *testing.T, e *interpreter.Encounter, r *balance.Report, plans ...balance.Plan) float64 {
	t.Helper()
	rules, err := e.Ruleset().StackText("plans.rules", r.Rules)
	require.NoError(t, err)
	e, err = e.Under(rules)
	require.NoError(t, err)
	for _, plan := range plans {
		assert.LessOrEqual(t, len(plan.Lines), 15)
		e, err = e.With(plan.Who, "tactic", plan.Name)
		require.NoError(t, err)
	}
	result, err := odds.Of(t.Context(), odds.FromEncounter(e), odds.Query{})
	require.NoError(t, err)
	return result.Wins[r.Sides[0].Who] + (result.Draw+result.Endless)/2
}

func TestPlansLoadAndFareAsReported(t *testing.T) {
	e := open(t, "bout", "ada: {ST: 12, skill: 14, HP: 6}, bob: {ST: 13, skill: 13, HP: 6}")
	r := report(t, e, nil)
	usual, plans, best := r.Fares[0], r.Fares[1], r.Fares[2]
	assert.InDelta(t, valueUnder(t, e, r, r.Plans[0]), usual.Value, 1e-9)
	assert.InDelta(t, valueUnder(t, e, r, r.Plans...), plans.Value, 1e-9)
	assert.Zero(t, usual.Margin+plans.Margin)
	assert.Equal(t, balance.AgainstBest, best.Against)
	assert.InDelta(t, r.Sides[0].Value-0.01, best.Value, 0.01+1e-9, "it is near best play, and no better")
}

func TestAPlanIsReadyForWhatBestPlayNeverTries(t *testing.T) {
	r := report(t, open(t, darts, pair, `state down = false
forbid lying on all except rise when actor.down because "down"
maneuver trip(target) {
  outcome felled when roll 1d10 by actor <= 9 { target.down = true }
  outcome missed otherwise
}
maneuver rise {
  requires fallen: actor.down else "up"
  free
  outcome risen otherwise { actor.down = false }
}
amend maneuver trip {
  requires upright: not target.down else "down"
}`), nil)
	assert.Zero(t, use(t, &r.Findings, "ada", "rise").PerFight)
	assert.Contains(t, r.Plans[0].Lines, "rise")
	assert.InDelta(t, r.Sides[0].Value, r.Fares[2].Value, 1e-9)
}

func TestAPlanDoesNotDitherInAWonPosition(t *testing.T) {
	const rules = `play in turns
stat armed = false
state harm: 0..20 = 0
defeat out(who) when who.harm == 20
maneuver chip(target) {
  requires able: actor.armed else "unarmed"
  outcome chipped when roll 1d2 by actor == 1 { target.harm += 1 }
  outcome missed otherwise
}
tactic idle { pass }`
	report, err := balance.Of(t.Context(), open(t, rules, "ada: {armed: true}, bob: {}"), nil, balance.Options{Effort: 0.1})
	require.NoError(t, err)
	assert.Equal(t, []string{"chip foe"}, report.Plans[0].Lines)
}

func TestAPlanAnswersChoices(t *testing.T) {
	r := report(t, open(t, darts, pair, `choice duck(who, low: bool): bool = false
maneuver hurl(target) {
  let low = roll 1d2 by actor == 1
  outcome landed when duck(target, low) == low or roll 1d4 by actor > 1 { target.hit = true }
  outcome missed otherwise
}`), open(t, darts, pair))
	assert.Contains(t, r.Added, balance.Addition{Choice: "duck"})
	assert.Equal(t, []string{"hurl foe", "choose duck = true when not low"}, r.Plans[1].Lines)
	duck := r.Choices[1]
	assert.Equal(t, []string{"bob", "duck", "true"}, []string{duck.Who, duck.Choice, duck.Answer})
	assert.InDelta(t, use(t, &r.Findings, "ada", "hurl").PerFight/2, duck.PerFight, 2*duck.PerFightMargin)
}

func TestAPlanPicksItsFoeAndHasALegalName(t *testing.T) {
	e := open(t, darts, `"1st Tom": {side: red, aim: 2}, "st-Tom": {side: blue, aim: -1}, cy: {side: blue, aim: 1}`,
		"tactic cy_plan {\n pass\n}")
	r := report(t, e, nil)
	assert.Equal(t, []string{"toss foe when foe.aim >= 1", "toss foe"}, r.Plans[0].Lines)
	assert.Equal(t, []string{"st_Tom_plan", "st_Tom_plan_2", "cy_plan"}, []string{r.Plans[0].Name, r.Plans[1].Name, r.Plans[2].Name})
	assert.InDelta(t, 0.75, valueUnder(t, e, r, r.Plans...), 1e-9)
}

func TestRoundsGiveMixes(t *testing.T) {
	r := report(t, open(t, `play in rounds
state lost = false
stat seeker = false
defeat beaten(who) when who.lost
maneuver left {
  outcome gone otherwise
}
maneuver right {
  outcome gone otherwise
}
rule judging on round_end when who.seeker {
  for other in everyone if other is not who {
    if declared(who, left) and not declared(other, right) or declared(who, right) and not declared(other, left) and roll 1d3 by who == 1 {
      other.lost = true
    } else {
      who.lost = true
    }
  }
}
`, "ada: {seeker: true}, bob: {}"), nil)
	assert.InDelta(t, 0.25, r.Sides[0].Value, 1e-7)
	assert.InDelta(t, 0.75, use(t, &r.Findings, "ada", "right").PerFight, 1e-7)
	assert.InDelta(t, 0.25, use(t, &r.Findings, "ada", "right").Worth, 1e-7)
	assert.Empty(t, r.Plans)
	require.Len(t, r.Situations, 1)
	assert.Empty(t, r.Situations[0].Facts)
	likeliest := r.Situations[0].Mixes[0].Moves[0]
	assert.Equal(t, []string{"right"}, likeliest.Actions)
	assert.InDelta(t, 0.75, likeliest.P, 1e-7)
}

func TestAFightThatNobodyCanWinIsUndecided(t *testing.T) {
	r := report(t, open(t, darts, pair, "forbid truce on all when true because \"peace\""), nil)
	assert.InDelta(t, 1, r.Undecided, 1e-9)
	assert.InDelta(t, 0.5, r.Sides[0].Value, 1e-9)
	assert.Equal(t, []string{"pass"}, r.Plans[0].Lines)
}

func TestOfThreeSidesOneIsStudied(t *testing.T) {
	_, err := balance.Of(t.Context(), open(t, darts, pair+", cy: {}"), nil, balance.Options{})
	assert.ErrorContains(t, err, "with 3 sides")
	_, err = balance.Of(t.Context(), open(t, darts, "ada: {}"), nil, balance.Options{})
	assert.ErrorContains(t, err, "two sides")

	r := report(t, open(t, darts, pair+", cy: {tactic: best}"), nil)
	require.Len(t, r.Sides, 1)
	assert.Equal(t, "cy", r.Sides[0].Who)
	assert.Contains(t, r.Rules, "any(struck(other) for other in everyone)", "he waits while the others fight")
	assert.InDelta(t, r.Sides[0].Value, r.Fares[0].Value, 0.02)
}

func TestProgressRisesAndCancelingStops(t *testing.T) {
	t.Parallel()
	var told []float64
	_, err := balance.Of(t.Context(), open(t, darts, pair), nil, balance.Options{Effort: quick, Progress: func(done float64) {
		told = append(told, done)
	}})
	require.NoError(t, err)
	assert.IsIncreasing(t, told)
	assert.InDelta(t, 1, told[len(told)-1], 1e-9)
	for _, at := range []float64{0.1, 0.5, 0.8} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := balance.Of(ctx, open(t, darts, pair), nil, balance.Options{Effort: quick, Progress: func(done float64) {
			if done >= at {
				cancel()
			}
		}})
		assert.ErrorIs(t, err, context.Canceled, at)
		cancel()
	}
}
