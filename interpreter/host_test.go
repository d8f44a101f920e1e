package interpreter_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

const fieldRules = `
play in turns
enum Limb = arm | leg
stat size: 1..9 = 1
stat toughness = size * 2
stat armor by Limb = 0
stat spot = 0
stat distance(a, b): 0..100 = abs(a.spot - b.spot)
state harm: 0..toughness = 0
state blessed = false
shared state dark = false
effect douse(who) {
  dark = true until end of who's next turn
}
defeat down(who) when who.harm == who.toughness
relation hold(a holds b) {
  while distance(a, b) <= 1
}
effect hurt(who, amount: dice) {
  who.harm += roll amount by who
}
maneuver bless {
  outcome done otherwise {
    actor.blessed = true for 2 more rounds
  }
}
maneuver grab(target) {
  requires near: distance(actor, target) <= 1 else "too far"
  outcome done otherwise {
    start hold(actor, target)
  }
}
maneuver throw(target) {
  option force: fraction = 1
  option limb: Limb = arm
  outcome hit when distance(actor, target) < force * roll 1d6 by actor - distance(actor, target) {
    target.harm += 9
  }
  outcome missed otherwise
}
tactic thrower {
  throw foe
}
`

func onField(options interpreter.Options, ids ...string) *interpreter.Fight {
	var cast []interpreter.Combatant
	for _, id := range ids {
		cast = append(cast, interpreter.Combatant{ID: id})
	}
	rules := must(interpreter.Loader{Texts: map[string]string{"field.rules": fieldRules}}.Load("./field.rules"))
	return must(must(rules.Encounter(cast...)).Start(options))
}

func resumed(f *interpreter.Fight) *interpreter.Fight {
	return must(interpreter.Loader{}.Resume(must(interpreter.ReadSave("save", f.Save())), interpreter.Options{}))
}

func TestAHostOwnsTheOrderAndTheRounds(t *testing.T) {
	f := onField(interpreter.Options{Hosted: true}, "a", "b", "c", "d")
	must(f.BeginRound())
	step := must(f.Do("d bless"))
	assert.Equal(t, interpreter.Duration{Until: "end of round", Count: 3}, step.Changes[0].Lasts)
	for round := 1; round <= 3; round++ {
		for _, who := range []string{"d", "c", "b", "a", "a", "d"} {
			must(f.BeginTurn(who))
			must(f.EndTurn())
			f = resumed(f)
		}
		assert.Equal(t, round, f.Round())
		assert.True(t, must(f.Eval("d.blessed")).Bool())
		must(f.BeginRound())
	}
	assert.False(t, must(f.Eval("d.blessed")).Bool())

	_, err := f.Auto()
	require.ErrorIs(t, err, interpreter.ErrNoTurn)
	must(f.BeginTurn("d"))
	assert.Len(t, explain.Find(must(f.Auto()).Events, explain.Action), 1)
	assert.False(t, inside.Of(f).BetweenRounds(), "the last in the rules' order doesn't end the round")
}

func TestAHostSaysWhenItIsOver(t *testing.T) {
	f := onField(interpreter.Options{Hosted: true}, "a", "b")
	must(f.Do("hurt b 9d6"))
	f = resumed(f)
	must(f.Do("a bless"))
	assert.Equal(t, []string{"a"}, f.Sides())
	assert.Empty(t, f.Winner())
	must(f.End())
	assert.Equal(t, "a", resumed(f).Winner())
	_, err := f.BeginRound()
	require.ErrorIs(t, err, interpreter.ErrOver)

	_, err = onField(interpreter.Options{}, "a", "b").End()
	assert.ErrorContains(t, err, "hosted")
}

func TestADurationOfSharedStateOutlastsWhoseTurnsItCounts(t *testing.T) {
	f := onField(interpreter.Options{Hosted: true}, "a", "b")
	must(f.BeginRound())
	must(f.Do("douse b"))
	must(f.Remove("b"))
	f = resumed(f)
	assert.True(t, must(f.Eval("dark")).Bool())
	must(f.BeginRound())
	assert.False(t, must(f.Eval("dark")).Bool())
}

func TestABatchIsOneStep(t *testing.T) {
	f := onField(interpreter.Options{}, "a", "b")
	must(f.Do("a grab b"))
	batch := new(interpreter.Batch).Set("a", "spot", 5).Add(interpreter.Combatant{ID: "c"}).Set("b", "spot", 6)
	step := must(f.Apply(batch.Add(interpreter.Combatant{ID: "d"}).SetPair("distance", "c", "d", 7)))
	assert.True(t, must(f.Eval("a holds b and distance(c, b) == 6 and distance(c, d) == 7")).Bool())
	var spots []int64
	for _, change := range step.Changes {
		if change.Field == "spot" {
			spots = append(spots, change.New.Int())
		}
	}
	assert.Equal(t, []int64{5, 6}, spots)

	before := f.Save()
	_, err := f.Apply(new(interpreter.Batch).Remove("c").Set("a", "spot", 9).Set("b", "size", 99))
	require.Error(t, err)
	assert.Equal(t, before, f.Save())
	f.Undo()
	assert.True(t, must(f.Eval("count(x for x in everyone) == 2 and a.spot == 0")).Bool())
}

func TestABoundStatIsAskedOnceAStep(t *testing.T) {
	for _, quiet := range []bool{false, true} {
		f := onField(interpreter.Options{Quiet: quiet, Ask: interpreter.Later}, "a", "b", "c")
		gap, asked := 1, map[string]int{}
		require.NoError(t, f.Bind("distance", func(who, with string) any { asked[who+with]++; return gap }))
		must(f.Do("a throw b"))
		gap = 50 // too late for the step that is under way
		must(f.Answer("3"))
		assert.Equal(t, map[string]int{"ab": 1}, asked)
		assert.True(t, must(f.Eval("down(b)")).Bool())
		assert.EqualValues(t, 50, must(f.Eval("distance(a, c)")).Int())
	}
}

func TestTheFightFollowsBoundStats(t *testing.T) {
	f := onField(interpreter.Options{Hosted: true}, "a", "b")
	var gap, size any = 1, 1
	require.NoError(t, f.Bind("distance", func(string, string) any { return gap }))
	require.NoError(t, f.Bind("size", func(string, string) any { return size }))
	must(f.Do("a grab b"))
	must(f.Add(interpreter.Combatant{ID: "c"}))
	must(f.Reload(must(f.Ruleset().StackText("mod.rules", "stat more = 1"))))

	gap, size = 2, 4
	assert.True(t, must(f.Clone().Eval("not a holds b and c.toughness == 8")).Bool())
	assert.True(t, must(resumed(f).Eval("distance(c, a) == 2 and c.toughness == 8")).Bool())
	result := must(odds.Outcomes(context.Background(), odds.FromFight(f), "a throw b"))
	assert.InDelta(t, 2.0/6, result.Outcomes[0].P, 1e-9)
	assert.Len(t, explain.Find(must(f.Do("c pass")).Events, explain.While), 1)

	_, err := f.SetPair("distance", "a", "b", 1)
	require.ErrorContains(t, err, "bound")
	for wrong, message := range map[any]string{101: "distance(a, b) must be from 0 to 100", "far": "takes a whole number"} {
		gap = wrong
		_, err = f.Do("a grab b")
		require.ErrorContains(t, err, message)
		_, err = odds.Outcomes(context.Background(), odds.FromFight(f), "a throw b")
		require.ErrorContains(t, err, message)
	}
	require.ErrorContains(t, f.Bind("distanse", nil), "no stat")

	gap = 1
	before := f.Save()
	require.NoError(t, f.Bind("distance", func(string, string) any { panic("the host's own") }))
	assert.PanicsWithValue(t, "the host's own", func() { _, _ = f.Do("a grab b") })
	require.NoError(t, f.Bind("distance", func(string, string) any { return gap }))
	assert.Equal(t, before, f.Save())
}

func TestIDsAreTheHostsOwn(t *testing.T) {
	ids := []string{"aB3x", "Ab3X", "a-1", "a_1", `say "hi"`, "pass", "bless", "arm", "7", "true", "1d6"}
	f := resumed(onField(interpreter.Options{Hosted: true}, ids...))
	assert.Equal(t, ids, f.Sides())
	for i, id := range ids {
		target := ids[(i+1)%len(ids)]
		parts := interpreter.ActionParts{Who: id, Do: "throw", Targets: []string{target}, Options: map[string]any{"force": "7/2", "limb": "arm"}}
		assert.Equal(t, target, must(f.Clone().Act(must(f.Build(parts)))).Changes[0].Who)
		hurt := must(f.Build(interpreter.ActionParts{Do: "hurt", Values: []any{id, "1d4 + 1"}}))
		assert.Equal(t, id, must(f.Clone().Act(hurt)).Changes[0].Who)
	}
	_, err := f.Do("AB3X pass")
	require.Error(t, err, "it would fit two")

	stale := must(f.Prepare("aB3x pass"))
	gone, staying := must(f.Compile("aB3x.spot")), must(f.Compile("Ab3X.spot"))
	must(f.Remove("aB3x"))
	_, err = f.Read(gone)
	require.ErrorContains(t, err, "nobody")
	assert.Zero(t, testing.AllocsPerRun(1, func() { must(f.Read(staying)) }))
	_, err = f.Act(stale)
	require.ErrorContains(t, err, "nobody")
	_, err = f.Set("aB3x", "spot", 1)
	require.ErrorContains(t, err, "nobody")
	must(f.Do("AB3X pass"))
}

func TestAHostsOwnObjectIsASheetOnRequest(t *testing.T) {
	f := onField(interpreter.Options{}, "a")
	sheet := map[string]any{"id": 7, "Size": 3, "spot": nil, "sprite": []int{1}, "sheet": "x.png",
		"armor": map[string]any{"arm": 2, "leg": nil, "tail": 1}}
	_, err := f.Add(interpreter.Combatant{ID: "b", Sheet: sheet})
	require.Error(t, err)
	must(f.Add(interpreter.Combatant{ID: "b", Sheet: sheet, Lenient: true}))
	assert.EqualValues(t, 32, must(f.Eval("b.size * 10 + b.armor[arm] + b.armor[leg]")).Int())

	_, err = must(f.Eval("2d6")).AsInt()
	assert.ErrorContains(t, err, "2d6 is not a number")
}

func TestARollThatIsOncePerRoundIsAskedForByItsOwnName(t *testing.T) {
	f := start(t, "wrestling/duel", interpreter.Options{Ask: interpreter.Later})
	assert.Equal(t, "defense_roll", must(f.Do("ada wound bob rolling 3")).Question.For)
}

func TestAQuestionSaysWhatADefenderRollsFor(t *testing.T) {
	f := must(must(interpreter.Loader{}.Open("gurps/duel", nil)).Start(interpreter.Options{Ask: interpreter.Later}))
	question := must(f.Do("ada grapple bob choosing defense=dodge, retreat=false rolling 9")).Question
	assert.Equal(t, "Bob rolls 3d6 for dodging (defense score 8)", question.Text)
	assert.EqualValues(t, 8, question.Against.Value)
}

func TestTheLegalMovesAreListedWithoutAllocating(t *testing.T) {
	f := must(must(interpreter.Loader{}.Open("gurps/duel", nil)).Start(interpreter.Options{Seed: 3, Quiet: true}))
	var legal []*interpreter.Action
	for !f.Over() {
		for _, who := range f.IDs() {
			var want, got []string
			for _, move := range must(f.Moves(who)) {
				if move.Refusal == nil {
					want = append(want, fmt.Sprint(move.Action, move.Maneuver, move.Targets))
				}
			}
			assert.Zero(t, testing.AllocsPerRun(1, func() { legal = must(f.AppendLegal(legal[:0], who)) }))
			for _, action := range legal {
				got = append(got, fmt.Sprint(action.String(), action.Maneuver(), action.Targets()))
			}
			require.Equal(t, want, got)
		}
		must(f.Auto())
	}
}

func TestBestPlayServesAHostedFightWithABoundStat(t *testing.T) {
	f, gap := onField(interpreter.Options{Hosted: true}, "a", "b"), 0
	require.NoError(t, f.Bind("distance", func(string, string) any { return gap }))
	must(f.BeginRound())
	for _, gap = range []int{0, 2} {
		must(f.BeginTurn("b"))
		assert.Equal(t, "throw", must(f.BestMove("b"))[0].Maneuver())
	}
	must(f.Set("b", "tactic", "best"))
	assert.Equal(t, "throw", explain.Find(must(f.Auto()).Events, explain.Action)[0].Name)
	assert.Equal(t, 1, f.Round())
	assert.False(t, f.Over())
}
