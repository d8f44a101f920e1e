package check_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	p "github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

func each[T any](items []T, name func(T) string) []string {
	var names []string
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}

func source(text string) *dsl.Source { return &dsl.Source{Name: "typed", Text: text} }

const families = `
family armed(foe) is attack {
  requires has_weapon: actor.weapon is not none else "no"
  outcome fumbled when margin < -9
  outcome missed otherwise
}
family risky(victim) is attack { free }
maneuver stab(mark) is armed, risky {
  option deep = false
  let aim before to_hit = if deep then -2 else 0
  replace score to_hit = previous + aim + mark.DR[torso]
  remove upright
  outcome hit when margin >= 0
  let spare = 1
}
modifier keen on stab.to_hit: +1
modifier steady on attack.to_hit, stab.to_hit: -1d4 when target.stunned
forbid dazed on all except stand when actor.stunned because "no"
forbid twice on armed, stab when foe.stunned because "no"
rule first on stab.hit { say "a" }
rule second on attack, stab, stab.hit when margin > 2 { say "b" }
rule third on armed.missed { foe.stunned = true }
`

func TestFamiliesAreFoldedIn(t *testing.T) {
	_, checked := mustLoad(t, extendsBase+families)
	maneuvers := checked.Program.Maneuvers
	grab, stab := maneuvers[0], maneuvers[len(maneuvers)-1]
	modifiers := func(s *p.Step) []string { return each(s.Modifiers, func(m *p.Applied) string { return m.Name }) }
	triggers := func(s *p.Step) []string { return each(s.Triggers, func(t *p.Trigger) string { return t.Name }) }

	assert.True(t, stab.Free)
	assert.Equal(t, []string{"bonus", "deep"}, each(stab.Options, func(o *p.Option) string { return o.Name }))
	assert.Equal(t, []string{"has_weapon", "dazed", "twice"}, each(stab.Requires, func(r *p.Requirement) string { return r.Name }))
	assert.Equal(t, p.Not, stab.Requires[1].Holds.Op)
	require.Equal(t, []string{"aim", "to_hit", "margin", "fumbled", "hit", "spare", "missed"},
		each(stab.Steps, func(s *p.Step) string { return s.Name }))
	assert.Equal(t, []string{"keen", "steady"}, modifiers(stab.Steps[1]))
	assert.Equal(t, p.MinusDice, stab.Steps[1].Modifiers[1].Kind)
	assert.Equal(t, []string{"steady"}, modifiers(grab.Steps[0]))
	assert.Equal(t, []string{"first", "second"}, triggers(stab.Steps[4]))
	assert.Equal(t, []string{"second", "third"}, triggers(stab.Steps[6]))
	assert.Same(t, stab.Params[0], stab.Steps[6].Triggers[1].Body[0].Target.Args[0].Var, "a family's name for the target")
	assert.Equal(t, []*p.Maneuver{grab, stab}, checked.Program.Families[0].Members)
}

func TestBandsShareTheirEnds(t *testing.T) {
	_, checked := mustLoad(t, "play in turns\ntable t(x: fraction) {\n 2..: 3\n ..1/2: 0\n 1..2: 2.5\n 0.5..<1: 1\n}\n")
	table := checked.Program.Functions[0]
	assert.Equal(t, fractionType, table.Type)
	assert.Equal(t, []string{"[0]", "(1)", "[2.5]", "(3]"}, each(table.Rows, func(r *p.Row) string {
		return map[bool]string{false: "[", true: "("}[r.AboveMin] + fractionType.Format(r.Result.Value) +
			map[bool]string{false: "]", true: ")"}[r.BelowMax]
	}))
}

var ids = []string{"ada", "Old Tom"}

func TestLiteralsAreFolded(t *testing.T) {
	_, checked := mustLoad(t, extendsBase)
	for text, want := range map[string]string{
		"-5": "-5", "-1.5": "-1.5", "-1/3": "-1/3", "2d-1": "2d6-1", "1d6+2-5": "1d6-3", "d20": "1d20", "floor(7)": "7",
		"2d20 keep lowest 1": "2d20 keep lowest 1", "1d10 exploding + 1": "1d10 exploding+1",
		"prone": "prone", "weapon.KNIFE": "knife", "OLD_TOM": "1", `"old tom"`: "1", "Yes": "true",
	} {
		e, err := checked.Expr(source(text), ids)
		require.NoError(t, err, text)
		assert.Equal(t, p.Const, e.Op, text)
		assert.Equal(t, want, e.Type.Format(e.Value), text)
	}
}

func TestExpressionsIgnoreCaseAndCannotRoll(t *testing.T) {
	_, checked := mustLoad(t, extendsBase)
	e, err := checked.Expr(source("Ada.st + AGILITY(old_tom) > Size_Bonus * ada.dr[NECK] "+
		"or ada.Posture is Prone or Hold(ada, old_tom).HANDS == MAX(1, 2)"), ids)
	require.NoError(t, err)
	auditor{TestingT: t}.expr(e, boolType)

	for text, want := range map[string]string{
		"luck(ada)": "cannot roll", "adda.ST": `did you mean "ada"?`, "injury": "ada.injury", "1 +": "typed:1:",
	} {
		_, err = checked.Expr(source(text), ids)
		assert.ErrorContains(t, err, want)
	}
}

func TestActions(t *testing.T) {
	_, checked := mustLoad(t, extendsBase)
	action, rolling, err := checked.Action(source("old-tom GRAB Ada Place=Neck choosing Retreat=yes rolling 9, -2"), ids)
	require.NoError(t, err)
	assert.Equal(t, "grab", action.Maneuver.Name)
	assert.Equal(t, []int64{1, 0, 3, 1}, []int64{action.Actor.Value, action.Args[0].Value, action.Options[1].Value, action.Answers[0].Value})
	assert.Nil(t, action.Options[0])
	assert.Equal(t, []value.Rolled{{Total: 9}, {Total: -2}}, rolling)

	action, rolling, err = checked.Action(source("injure ada 7"), ids)
	require.NoError(t, err)
	assert.Equal(t, "injure", action.Effect.Name)
	assert.Equal(t, int64(7), action.Args[1].Value)
	assert.Nil(t, action.Actor)
	assert.Nil(t, rolling)

	action, _, err = checked.Action(source("injure Pass"), []string{"injure"})
	require.NoError(t, err, "a combatant may have an effect's name")
	assert.True(t, action.Actor != nil && action.Maneuver == nil && action.Effect == nil)
}

func TestTacticsAreCheckedConcurrently(t *testing.T) {
	_, checked := mustLoad(t, extendsBase)
	var lines []dsl.Line
	for _, text := range []string{"grab ada", "stand when foe.stunned", "choose retreat = who is ada", "pass"} {
		line, problems := dsl.ParseTacticLine(source(text))
		require.NoError(t, problems.Err())
		lines = append(lines, line)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if tactic, err := checked.Tactic(lines, ids); assert.NoError(t, err) {
				assert.Equal(t, 1, slices.IndexFunc(tactic.Lines, func(l *p.Line) bool { return l.Foe != nil }))
				assert.Nil(t, tactic.Lines[2].Maneuver)
				assert.Same(t, tactic.Chooses[0].Choice.Params[0], tactic.Chooses[0].Value.Args[0].Var)
			}
		})
	}
	group.Wait()
}

const scene = `
test "sound" {
  given ada with DR[neck] = 2, DR = 1, side = Heroes
  given bob with side = "heroes", name = "Big Bob"
  given cy
  let hurt = bob.injury > 0
  injure(bob, 1)
  do ada grab bob rolling 9
  expect outcome seized
  expect hurt and said("has {target}") and emitted(moved) and not outcome(grab.missed)
  expect chance(hurt) is about 45.36%
  expect mean(bob.injury) is 2.5
  expect refused ada grab bob by upright
}
`

func TestOneBrokenTestLeavesTheOthers(t *testing.T) {
	linked, checked := mustLoad(t, extendsBase+"test \"broken\" { expect missing }"+scene)
	tests, problems := checked.Tests(linked.Tests)
	assert.Len(t, problems, 1)
	require.Len(t, tests, 1)

	entrants, lines := tests[0].Scene.Entrants, tests[0].Lines
	assert.Equal(t, []string{"ada Heroes", "Big Bob Heroes", "cy cy"},
		each(entrants, func(e p.Entrant) string { return e.Name + " " + e.Side }))
	assert.Equal(t, []int64{0, 3}, []int64{entrants[0].Values[0].Member, entrants[0].Values[1].Member}, "the one member wins over all")
	require.Len(t, lines, 7)
	assert.Equal(t, []value.Rolled{{Total: 9}}, lines[1].Rolling)
	assert.Equal(t, []p.Mark{{Span: checked.Program.Maneuvers[0].Steps[2].Span, Maneuver: checked.Program.Maneuvers[0].Name}},
		lines[2].Value.Marks)
	assert.Equal(t, p.Greater, lines[4].Value.Op, "a let is written out")
	assert.InDeltaSlice(t, []float64{45.36, 0.005, 2.5, 0}, []float64{lines[4].About, lines[4].Within, lines[5].About, lines[5].Within}, 1e-8)
	assert.Equal(t, "upright", lines[6].By)
}
