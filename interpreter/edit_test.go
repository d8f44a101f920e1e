package interpreter_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

func TestAHostsEditEndsExactlyOneHold(t *testing.T) {
	type fight = *interpreter.Fight
	for name, test := range map[string]struct {
		edit func(fight) (interpreter.Step, error)
		rule string
	}{
		"unconscious": {func(f fight) (interpreter.Step, error) { return f.Set("ada", "conscious", false) }, "not unconscious(Ada)"},
		"removed":     {func(f fight) (interpreter.Step, error) { return f.Remove("ada") }, "Ada is in the fight"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, "gurps/two-on-one", interpreter.Options{})
			must(f.Relate("hold", "ada", "brutus", nil))
			must(f.Relate("hold", "bob", "brutus", map[string]any{"location": "neck"}))

			step := must(test.edit(f))
			ended := explain.Find(step.Events, explain.While)
			require.Len(t, ended, 1)
			assert.Equal(t, []any{"hold", "ada", []string{"brutus"}, test.rule}, []any{ended[0].Name, ended[0].Who, ended[0].With, ended[0].Value})
			assert.Regexp(t, `\.rules:\d+$`, ended[0].Place)
			assert.Len(t, explain.Find(step.Events, explain.End), 1)
			relations := must(f.Status()).Relations
			require.Len(t, relations, 1)
			assert.Equal(t, "bob", relations[0].Who)
			assert.Equal(t, "neck", eval(f, "hold(bob, brutus).location"))

			require.True(t, f.Undo())
			assert.Len(t, must(f.Status()).Relations, 2)
		})
	}
}

func TestStatsFollowTheirDefaultsUntilTheyAreSet(t *testing.T) {
	f := start(t, examples+"bout.yaml", interpreter.Options{})
	must(f.Set("ADA", "st", 15.0))
	assert.Equal(t, "15", eval(f, "ada.HP"))
	must(f.Set("ada", "HP", "9"))
	f = resume(t, f, interpreter.Options{})
	must(f.Set("ada", "ST", 20))
	must(f.Set("bob", "ST", 20))
	assert.Equal(t, []string{"9", "20"}, []string{eval(f, "ada.HP"), eval(f, "bob.HP")})
}

func TestABadEditChangesNothing(t *testing.T) {
	f := start(t, examples+"bout.yaml", interpreter.Options{})
	before := string(f.Save())
	failure := func(_ interpreter.Step, err error) error { return err }
	for want, err := range map[string]error{
		"nobody in this fight":     failure(f.Set("zed", "ST", 1)),
		"no stat or state":         failure(f.Set("ada", "STR", 1)),
		"must be from 1 to 1000":   failure(f.Set("ada", "ST", 0)),
		"takes a whole number":     failure(f.Set("ada", "ST", 1.5)),
		"has no value":             failure(f.Set("ada", "ST", nil)),
		"two different combatants": failure(f.Relate("hold", "ada", "ada", nil)),
		"pinned_lie_down":          failure(f.Relate("hold", "ada", "bob", map[string]any{"pinned": true})),
		"two combatants":           failure(f.Add(interpreter.Combatant{ID: "ada"})),
		"needs an ID":              failure(f.Add(interpreter.Combatant{})),
		"something other than":     failure(f.Add(interpreter.Combatant{ID: "cy", Sheet: func() {}})),
	} {
		assert.ErrorContains(t, err, want)
		assert.ErrorAs(t, err, new(*dsl.Diagnostic), want)
	}
	assert.Equal(t, before, string(f.Save()))
}

func TestWhoIsInTheFightDecidesWhetherItIsOver(t *testing.T) {
	for name, knockOut := range map[string][2]any{examples + "bout.yaml": {"injury", 13}, "testdata/scuffle.yaml": {"hurt", 9}} {
		f := start(t, name, interpreter.Options{})
		must(f.Set("bob", knockOut[0].(string), knockOut[1]))
		assert.Equal(t, "ada", f.Winner())
		must(f.Add(interpreter.Combatant{ID: "cy"}))
		assert.False(t, f.Over())
		must(f.Auto())
		must(f.Set("cy", "side", "ada"))
		assert.Equal(t, "ada", f.Winner())
		f.Undo()
		must(f.Remove("cy"))
		assert.Equal(t, "ada", f.Winner())
	}
}

func TestWhatWasPreparedOutlivesAChangeOfCombatants(t *testing.T) {
	f := start(t, "testdata/timed.yaml", interpreter.Options{})
	action, expr := must(f.Prepare("bob taunt cy")), must(f.Compile("cy.dazed"))
	must(f.Remove("ada"))
	must(f.Act(action))
	assert.True(t, must(f.Read(expr)).Bool())
	must(f.Remove("cy"))
	_, err := f.Read(expr)
	assert.ErrorContains(t, err, "cy")
}

func TestAHostGivesAndTakesTactics(t *testing.T) {
	f := start(t, "testdata/timed.yaml", interpreter.Options{})
	must(f.Set("bob", "tactic", []string{"taunt cy", "pass"}))
	assert.Equal(t, []string{"cy"}, explain.Find(must(f.Auto()).Events, explain.Action)[0].With)
	must(f.Set("bob", "tactic", ""))
	assert.False(t, must(f.Status()).Combatants[1].Tactic)
}

func TestAHostRunsInitiative(t *testing.T) {
	f := start(t, "testdata/timed.yaml", interpreter.Options{})
	must(f.BeginTurn("cy"))
	must(f.Do("cy taunt bob"))
	must(f.BeginTurn("ada"))
	who, actions := f.Turn()
	assert.Equal(t, []any{"ada", 1, 2, "true"}, []any{who, actions, f.Round(), eval(f, "bob.dazed")})
	must(f.BeginTurn("cy"))
	assert.Equal(t, "false", eval(f, "bob.dazed"))
}

func TestACacheGoesByContent(t *testing.T) {
	files := fstest.MapFS{
		"ours.rules": {Data: []byte("play in turns\ninclude \"part.rules\"")},
		"part.rules": {Data: []byte("threshold x = 1")},
	}
	loader := interpreter.Loader{FS: files, Cache: &interpreter.Cache{}}
	first := must(loader.Load("ours.rules"))
	assert.Same(t, inside.Of(first).Program, inside.Of(must(loader.Load("./ours.rules"))).Program)
	assert.NotSame(t, inside.Of(first).Program, inside.Of(must(first.Set("x=2"))).Program)

	files["part.rules"].Data = []byte("threshold x = 3")
	assert.Equal(t, "3", eval(must(must(must(loader.Load("ours.rules")).Encounter()).Start(interpreter.Options{})), "x"))

	_, err := interpreter.Loader{Cache: loader.Cache}.Load("ours.rules")
	assert.ErrorContains(t, err, "cannot find", "one caller's files must not reach another")
}
