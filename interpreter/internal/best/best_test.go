package best_test

import (
	"context"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// start sets up a fight under some rules, or under one of the examples.
func start(t *testing.T, rules, combatants string, settings ...string) odds.Start {
	t.Helper()
	if !strings.Contains(rules, "\n") {
		text, err := os.ReadFile("../../../testdata/examples/" + rules + ".rules")
		require.NoError(t, err)
		rules = string(text)
	}
	texts := map[string]string{"x.rules": rules, "fight.yaml": "rules: ./x.rules\ncombatants: {" + combatants + "}"}
	encounter, err := interpreter.Loader{Texts: texts, Set: settings}.Open("fight.yaml", nil)
	require.NoError(t, err)
	return odds.FromEncounter(encounter)
}

func answer(t *testing.T, from odds.Start, q odds.Query) *odds.Result {
	t.Helper()
	result, err := odds.Of(t.Context(), from, q)
	require.NoError(t, err)
	return result
}

func payoff(r *odds.Result) float64 { return r.Wins["ada"] + (r.Draw+r.Endless+r.Unfinished)/2 }

const oneRound = `play in rounds
stat leads = false
state guess = 0
state secret = 0
state lost = false
defeat beaten(who) when who.lost
choice side(who): 1..2 = 1
`

// In each of these games the leader wins if a guess is right, and the other if it is wrong.
const judged = `rule judging on round_end when who.leads {
  for other in everyone if other is not who {
    if who.guess == other.secret { other.lost = true } else { who.lost = true }
  }
}
`

var hiddenChoices = map[string]struct {
	rules string
	want  float64
}{
	"another maneuver's roll is hidden": {oneRound + judged + `
maneuver hide {
  requires second: not actor.leads else "no"
  outcome hid otherwise { actor.secret = if roll 1d4 by actor == 1 then 1 else 2 }
}
maneuver seek {
  requires first: actor.leads else "no"
  outcome sought otherwise { actor.guess = side(actor) }
}
tactic usual {
  hide
  seek
}`, 0.75},
	"a maneuver's own roll is seen": {oneRound + judged + `
maneuver look(target) {
  requires first: actor.leads else "no"
  let seen = roll 1d2 by actor
  let guessed = side(actor)
  outcome sought otherwise {
    target.secret = if roll 1d10 by actor <= 8 then seen else 3 - seen
    actor.guess = guessed
  }
}
rule idling on round_start { who.secret = 3 }`, 0.8},
}

func TestAChoiceInRoundsSeesOnlyItsOwnRolls(t *testing.T) {
	for name, game := range hiddenChoices {
		t.Run(name, func(t *testing.T) {
			// The one who hides is listed first, so that his dice are rolled before the guess.
			from := start(t, game.rules, "bob: {}, ada: {leads: true, tactic: best}")
			assert.InDelta(t, game.want, answer(t, from, odds.Query{}).Wins["ada"], 1e-9)
			assert.InDelta(t, game.want, answer(t, from, odds.Query{Sample: 2000}).Wins["ada"], 0.03)
			assert.InDelta(t, game.want, answer(t, from, odds.Query{Learn: true, Effort: 0.002, Sample: 2000}).Wins["ada"], 0.03)
		})
	}
}

func TestOpposingChoicesInOnePhaseAreSimultaneous(t *testing.T) {
	const inTwoRules = `play in rounds { phases only }
rule guessing on only when who.leads { who.guess = side(who) }
rule hiding on only when not who.leads { who.secret = side(who) }
`
	const inOneRule = `play in rounds { phases only }
rule both on only when who.leads {
  for other in everyone if other is not who {
    other.secret = side(other)
    who.guess = side(who)
  }
}
`
	const withMoreBetween = `play in rounds { phases only }
state luck = 0
choice mood(who): bool = false
rule both on only when who.leads {
  for other in everyone if other is not who {
    other.secret = side(other)
    who.luck = roll 1d2 by who
    let calm = roll 1d2 by who == 1 and mood(who)
    who.guess = side(who)
  }
}
`
	for _, rules := range []string{inTwoRules, inOneRule, withMoreBetween} {
		from := start(t, strings.Replace(oneRound, "play in rounds\n", rules, 1)+judged, "bob: {}, ada: {leads: true}")
		assert.InDelta(t, 0.5, answer(t, from, odds.Query{Best: true}).Wins["ada"], 1e-9)
		assert.InDelta(t, 0.5, answer(t, from, odds.Query{Best: true, Sample: 2000}).Wins["ada"], 0.04)
	}
}

func TestAChoiceSeesTheRollsThatFollowAnOpposingChoice(t *testing.T) {
	// The secret is a die, which the guesser sees. Before it is rolled, the other may choose to turn it over one time in four.
	const rules = `play in rounds { phases only }
rule both on only when who.leads {
  for other in everyone if other is not who {
    let turned = side(other) == 2
    let face = roll 1d2 by who
    who.guess = side(who)
    other.secret = if turned and roll 1d4 by who == 1 then 3 - face else face
  }
}
`
	from := start(t, strings.Replace(oneRound, "play in rounds\n", rules, 1)+judged, "bob: {}, ada: {leads: true}")
	assert.InDelta(t, 0.75, answer(t, from, odds.Query{Best: true}).Wins["ada"], 1e-9)
}

// The fights of the examples, each with both sides free.
var examples = map[string]struct{ combatants, setting string }{
	"bout":     {"ada: {ST: 12, DX: 12, HT: 11, skill: 14, parry: 10}, bob: {ST: 13, DX: 11, HT: 12, skill: 13, parry: 9, DR: 1}", ""},
	"sumo":     {"ada: {weight: 1}, bob: {agility: 5}", ""},
	"skirmish": {"ada: {watchful: true, attack: 10}, bob: {luck: 1}", ""},
	"scuffle":  {"ada: {might: 1}, bob: {limbs: 2, grit: 4}", ""},
	"pig":      {"ada: {}, bob: {}", "goal=30"},
}

func TestPlayingTheSolutionGivesItsOdds(t *testing.T) {
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			from := start(t, name, example.combatants, strings.Fields(example.setting)...)
			exact, played := answer(t, from, odds.Query{Best: true}), answer(t, from, odds.Query{Best: true, Sample: 3000})
			require.Equal(t, "solved", exact.Best.Method)
			assert.Equal(t, odds.Exact, exact.Method)
			assert.InDelta(t, exact.Wins["ada"], played.Wins["ada"], 0.03)
			assert.InEpsilon(t, exact.Length.Mean, played.Length.Mean, 0.06)
		})
	}
}

// Banking as part of a throw is worth the same as banking after it. The game is too large to memoize, and is built on several lanes.
func TestAChoiceWithinALargeGameIsSolvedAlikeOnAnyNumberOfCores(t *testing.T) {
	pig, err := os.ReadFile("../../../testdata/examples/pig.rules")
	require.NoError(t, err)
	const banking = `outcome banked when banks(actor) {
    actor.total += actor.pot + face
    end turn
  }
  outcome scored`
	rules := strings.Replace(string(pig), "outcome scored", banking, 1) + "choice banks(who): bool = true\n"
	plain := answer(t, start(t, "pig", "ada: {}, bob: {}", "goal=25"), odds.Query{Best: true})
	from := start(t, rules, "ada: {}, bob: {}", "goal=25")
	one, two := answer(t, from, odds.Query{Best: true, Cores: 1}), answer(t, from, odds.Query{Best: true, Cores: 2})
	assert.Equal(t, one, two)
	assert.InDelta(t, plain.Wins["ada"], two.Wins["ada"], 1e-9)
	assert.InDelta(t, plain.Length.Mean, two.Length.Mean, 1e-6)
	assert.Less(t, plain.Length.Longer, 0.01)
}

// Either runner can be set back, so nearly all the states are one component, in which poor strategies make the race almost endless.
const race = `play in turns
state place: 0..15 = 0
state tired: 0..4 = 0
state shield = false
defeat passed(who) when any(other.place == 15 for other in everyone if other is not who)
maneuver walk {
  outcome done otherwise { actor.place += roll 1d3 by actor }
}
maneuver dash {
  let length = roll 1d8 by actor
  outcome fell when length <= actor.tired + 1 { actor.place -= 3 }
  outcome done otherwise {
    actor.place += length
    actor.tired += 1
  }
}
maneuver rest {
  outcome done otherwise {
    actor.tired = 0
    actor.shield = true
  }
}
maneuver hex(target) {
  outcome blocked when target.shield { target.shield = false }
  outcome done otherwise { target.place -= floor(target.place / 4) }
}`

// The value is that of strategy iteration without a warm start, which takes many times the budget.
func TestATangledGameIsSolvedWithinTheBudget(t *testing.T) {
	result := answer(t, start(t, race, "ada: {}, bob: {place: 2}"), odds.Query{Best: true})
	assert.Equal(t, "solved", result.Best.Method)
	assert.InDelta(t, 0.4907402884668, result.Wins["ada"], 1e-10)
}

func TestTheLearnerAgreesWithTheSolver(t *testing.T) {
	for name, example := range examples {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			from := start(t, name, example.combatants, strings.Fields(example.setting)...)
			learned := answer(t, from, odds.Query{Best: true, Learn: true, Effort: 0.15, Sample: 10000})
			require.Equal(t, "learned", learned.Best.Method)
			exact := answer(t, from, odds.Query{Best: true})
			assert.InDelta(t, payoff(exact), payoff(learned), 0.025)
			assert.Less(t, learned.Best.Gap, 0.03)
			assert.InDelta(t, exact.Wins["ada"], learned.Wins["ada"], learned.Sample.Margin, "the margin must cover the truth")
		})
	}
}

func TestSelfPlayGoesOnFromAReplyThatBeatsIt(t *testing.T) {
	from := start(t, "scuffle", examples["scuffle"].combatants)
	// At this effort the first course mostly ends with Ada certain to win.
	const truth = 0.66
	near := 0
	for seed := range uint64(4) {
		if math.Abs(payoff(answer(t, from, odds.Query{Best: true, Learn: true, Effort: 0.035, Sample: 1000, Seed: seed}))-truth) < 0.06 {
			near++
		}
	}
	assert.GreaterOrEqual(t, near, 3)
}

func TestTheMarginCoversTheTruthWhereLearningFails(t *testing.T) {
	grind, err := interpreter.Loader{}.Open("gurps/tiny", nil)
	require.NoError(t, err)
	for name, c := range map[string]struct {
		from   odds.Start
		effort float64
	}{
		"too little work":                     {start(t, "scuffle", examples["scuffle"].combatants), 0.01},
		"a fight that only rare luck can end": {odds.FromEncounter(grind), 0.02},
	} {
		truth := answer(t, c.from, odds.Query{Best: true, Exact: true}).Wins["ada"]
		for seed := range uint64(3) {
			learned := answer(t, c.from, odds.Query{Best: true, Learn: true, Effort: c.effort, Sample: 200, Seed: seed})
			wins := learned.Wins["ada"]
			assert.InDelta(t, truth, wins, learned.Intervals.Wins["ada"].Margin(wins), "%s, seed %d", name, seed)
		}
	}
}

func TestLearningIsTheSameOnAnyNumberOfCores(t *testing.T) {
	for _, name := range []string{"skirmish", "scuffle"} {
		from := start(t, name, examples[name].combatants)
		on := func(cores int) *odds.Result {
			return answer(t, from, odds.Query{Best: true, Learn: true, Effort: 0.002, Sample: 200, Seed: 5, Cores: cores})
		}
		assert.Equal(t, on(1), on(3), name)
	}
}

const plantedTrick = `
stat tricky = false
state harm: 0..40 = 0
state wound_up = false
enum Way = low | high | wide | close
defeat out(who) when who.harm == 40
maneuver hit(target) {
  outcome done otherwise { target.harm += roll 1d6 by actor }
}
maneuver wind_up {
  option way: Way = low
  option hard = false
  outcome ready when way is wide and hard and actor.tricky { actor.wound_up = true until end of next round }
  outcome nothing otherwise
}
maneuver swing(target) {
  option way: Way = low
  outcome crushed when actor.wound_up and way is close { target.harm += 20 }
  outcome missed otherwise
}
tactic usual { hit foe }`

func TestLearningFindsATrickWhoseFirstStepGainsNothing(t *testing.T) {
	for _, play := range []string{"play in turns", "play in rounds"} {
		from := start(t, play+plantedTrick, "bob: {}, ada: {tricky: true}")
		for seed := range uint64(3) {
			learned := answer(t, from, odds.Query{Best: true, Learn: true, Effort: 0.05, Sample: 100, Seed: seed})
			assert.Greater(t, learned.Wins["ada"], 0.95, "%s, seed %d", play, seed)
		}
	}
}

const standoff = `play in turns
stat armed = false
state out = false
state stance: 0..30 = 0
defeat beaten(who) when who.out
maneuver shift {
  option to: 0..30 = 0
  outcome shifted otherwise { actor.stance = to }
}
maneuver lunge(target) {
  requires able: actor.armed else "no"
  outcome won when roll 1d20 by actor <= 11 { target.out = true }
  outcome lost otherwise { actor.out = true }
}`

func TestALearnedLeaderDoesNotWaitForEver(t *testing.T) {
	from := start(t, standoff, "ada: {armed: true}, bob: {}")
	for seed := range uint64(6) {
		learned := answer(t, from, odds.Query{Best: true, Learn: true, Effort: 0.002, Sample: 20, Seed: seed})
		assert.Zero(t, learned.Unfinished+learned.Endless, "seed %d", seed)
	}
}

func TestAmongEqualMovesItEndsTheFightSoonerAndChangesFewestOptions(t *testing.T) {
	const rules = `play in turns
state harm: 0..6 = 0
state flourishes: 0..9 = 0
defeat out(who) when who.harm == 6
choice showing_off(who): bool = false
maneuver tap(target) {
  outcome done otherwise { target.harm += 2 }
}
maneuver thump(target) {
  option style: 0..2 = 1
  outcome done otherwise {
    target.harm += if showing_off(actor) or showing_off(actor) then 3 else 2
    actor.flourishes += abs(style - 1)
  }
}`
	result := answer(t, start(t, rules, "ada: {tactic: best}, bob: {}"), odds.Query{Ask: []string{"ada.flourishes"}})
	assert.Equal(t, "solved", result.Best.Method)
	assert.InDelta(t, 2, result.Length.Mean, 1e-9)
	assert.Zero(t, *result.Asks[0].Mean)
}

func TestItMakesNoManeuverThatIsTheGMsCall(t *testing.T) {
	const rules = `
state harm: 0..3 = 0
defeat out(who) when who.harm == 3
family mishap by gm
maneuver tap(target) { outcome done otherwise { target.harm += 1 } }
maneuver rockfall(target) by gm { outcome done otherwise { target.harm = 3 } }
maneuver pitfall(target) is mishap { outcome done otherwise { target.harm = 3 } }
tactic idle { pass }`
	for _, play := range []string{"play in turns", "play in rounds"} {
		for _, learn := range []bool{false, true} {
			result := answer(t, start(t, play+rules, "ada: {tactic: best}, bob: {}"), odds.Query{Learn: learn, Effort: 0.002})
			assert.InDelta(t, 3, result.Length.Mean, 1e-9, play)
		}
	}
}

func TestItAnswersItsChoicesDuringAScript(t *testing.T) {
	rules, err := os.ReadFile("../../../testdata/examples/skirmish.rules")
	require.NoError(t, err)
	never := strings.Replace(string(rules), "bool = result < success", "bool = false", 1)
	spent := func(tactic string) float64 {
		from := start(t, never, "ada: {HP: 1}, bob: {luck: 1, HP: 1, tactic: "+tactic+"}")
		return 1 - *answer(t, from, odds.Query{Do: []string{"bob heavy_blow ada", "bob strike ada"}, Ask: []string{"bob.luck"}}).Asks[0].Mean
	}
	assert.Zero(t, spent("slugger"))
	assert.InDelta(t, 0.4, spent("best"), 1e-9)
}

func TestThreeSidesMayHaveOnlyOneThatFollowsIt(t *testing.T) {
	_, err := odds.Of(t.Context(), start(t, "pig", "ada: {}, bob: {}, cal: {}", "goal=6"), odds.Query{Best: true})
	require.ErrorContains(t, err, "only one of them")
	usual := answer(t, start(t, "pig", "ada: {}, bob: {}, cal: {}", "goal=6"), odds.Query{})
	reply := answer(t, start(t, "pig", "ada: {}, bob: {tactic: best}, cal: {}", "goal=6"), odds.Query{})
	assert.GreaterOrEqual(t, reply.Wins["bob"], usual.Wins["bob"]-1e-9)
}

func TestALongManeuverWithManyOptionsIsCompiledOnce(t *testing.T) {
	rules := `play in turns
state harm = 0
state tally = 0
defeat out(who) when who.harm > 0
maneuver blow(target) {
  option x: 0..15 = 0
  option y: 0..15 = 0
  option z: 0..15 = 0
  outcome done otherwise {
    target.harm += 1
` + strings.Repeat("    if actor.tally * target.harm > x + y + z { actor.tally = actor.tally * actor.tally - target.harm }\n", 200)
	rules += "  }\n}"
	assert.InDelta(t, 1, answer(t, start(t, rules, "ada: {}, bob: {}"), odds.Query{Best: true}).Wins["ada"], 1e-9)
}

func TestLearningStopsWhenItsContextEnds(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	q := odds.Query{Best: true, Learn: true, Effort: 10, Learning: func(float64) { cancel() }}
	_, err := odds.Of(ctx, start(t, "sumo", examples["sumo"].combatants), q)
	assert.ErrorIs(t, err, context.Canceled)
}
