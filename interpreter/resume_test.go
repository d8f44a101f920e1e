package interpreter_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/clinch-rules/clinch/interpreter"
)

func fileText(name string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(name))), "\r\n", "\n")
}

// reopen resumes a save under testdata/timed.rules, with pairs of old and new text replaced in those.
func reopen(save string, edits ...string) (*interpreter.Fight, error) {
	read, err := interpreter.ReadSave("fight.json", []byte(save))
	if err != nil {
		return nil, err
	}
	rules := strings.NewReplacer(edits...).Replace(fileText("testdata/timed.rules"))
	return interpreter.Loader{Texts: map[string]string{"timed.rules": rules}}.Resume(read, interpreter.Options{})
}

// The file was saved in the first format, and must open in every release. It is never to be written again.
func firstSave() string { return fileText("testdata/version1.json") }

func TestTheFirstFormatOpens(t *testing.T) {
	save := firstSave()
	for _, asSaved := range []string{save, "\uFEFF" + strings.ReplaceAll(save, "\n", "\r\n"), must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(save))} {
		f := must(reopen(asSaved))
		assert.Equal(t, "ada", f.Question().Who)
		must(f.Answer("2"))
		for f.Question() != nil {
			must(f.Answer(""))
		}
		golden(t, "version1.golden", changesOf(f, 4))
	}
}

func TestASaveFindsItsRulesFromAnyFolder(t *testing.T) {
	e := must(interpreter.Loader{Disk: true, Set: []string{"success_dice=2d6"}}.Open(examples+"bout.yaml", []string{examples + "bout-house.rules"}))
	f := must(e.Start(interpreter.Options{}))
	t.Chdir(t.TempDir())
	save := must(interpreter.ReadSave("fight.json", f.Save()))
	resumed := must(interpreter.Loader{Disk: true}.Resume(save, interpreter.Options{}))
	assert.Equal(t, save.Fingerprint(), resumed.Ruleset().Fingerprint())
	assert.Equal(t, "2d6", eval(resumed, "success_dice"))

	_, err := interpreter.Loader{}.Resume(save, interpreter.Options{})
	assert.ErrorContains(t, err, "cannot find", "a save must not open the disk to a loader that has none")
}

func TestASaveOpensUnderEditedRules(t *testing.T) {
	f := must(reopen(firstSave(), "2 * speed", "3 * speed", "stat speed", "stat fresh = 4\nstat speed", "arm | leg", "head | leg | arm"))
	assert.NotEqual(t, must(interpreter.ReadSave("", []byte(firstSave()))).Fingerprint(), f.Ruleset().Fingerprint())
	for text, want := range map[string]string{"ada.vigor": "18", "bob.vigor": "30", "ada.fresh": "4", "ada.armor[leg]": "2", "ada.reach": "1/3"} {
		assert.Equal(t, want, eval(f, text), text)
	}
}

func TestAStatLeftToItsDefaultFollowsTheDefault(t *testing.T) {
	rules := must(interpreter.Loader{}.Load("gurps"))
	given := interpreter.Combatant{ID: "bob", Sheet: map[string]any{"Will": 10}}
	f := must(must(rules.Encounter(interpreter.Combatant{ID: "ada"}, given, interpreter.Combatant{ID: "cy"})).Start(interpreter.Options{}))
	must(f.Set("cy", "Will", 10))
	strong := must(rules.StackText("will.rules", "replace Will = 14"))
	f = must(strong.Resume(must(interpreter.ReadSave("", f.Save())), interpreter.Options{}))
	assert.Equal(t, []string{"14", "10", "10"}, []string{eval(f, "ada.Will"), eval(f, "bob.Will"), eval(f, "cy.Will")})
}

func TestEditedRulesSayWhatNoLongerFits(t *testing.T) {
	for want, edits := range map[string][]string{
		`no stat or state "reach"`:                   {"stat reach", "stat span"},
		`armor has no Limb "arm"`:                    {"arm |", "hand |", "actor, arm", "actor, hand"},
		"bob's vigor must be from 1 to 20, not 30":   {"1..99", "1..20"},
		"ada's fresh must be given":                  {"stat speed", "stat fresh: int\nstat speed"},
		`no relation "grip"`:                         {"grip(", "clasp("},
		`no tactic "brawler"`:                        {"brawler", "bruiser"},
		"duration on dazed, until the start of turn": {" until start of actor's next turn", ""},
		`no define "luck" that is once per round`:    {" once per round", ""},
		`no free maneuver "taunt"`:                   {"  free\n", ""},
		"no longer comes to this question":           {"roll 1d6", "roll 1d8"},
	} {
		_, err := reopen(firstSave(), edits...)
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "fight.json:", want)
	}
}

func TestADamagedSaveGetsAClearError(t *testing.T) {
	for want, edit := range map[string][2]string{
		"it is damaged":                      {"\n}\n", ""},
		"this is not a saved fight":          {"clinchSave", "rules2"},
		"use a newer Clinch":                 {`"clinchSave": 1`, `"clinchSave": 2`},
		`there is no key "duration"`:         {`"durations"`, `"duration"`},
		`"speed" is given twice`:             {`"speed": 6`, `"speed": 6, "speed": 7`},
		`"round.number" takes a whole`:       {`"number": 1`, `"number": "one"`},
		"32 hexadecimal digits":              {`"generator": "`, `"generator": "0`},
		"speed takes a whole number":         {`"speed": 6`, `"speed": 6.5`},
		"hurt must be from 0 to":             {`"hurt": 0`, `"hurt": -1`},
		"must name each combatant once":      {"\"order\": [\n   \"bob\"", `"order": ["ada"`},
		"must be from 0 to 3, not 4":         {`"turnsBegun": 3`, `"turnsBegun": 4`},
		"must be from 0 to 2, not 9":         {`"actions": 1`, `"actions": 9`},
		"must be from 1 to":                  {`"count": 1`, `"count": 0`},
		`nobody in this fight is called "z"`: {`"of": "cy"`, `"of": "z"`},
		"cannot last until":                  {`"start of turn"`, `"dawn"`},
		"a turn can be open only":            {`"underWay": true`, `"underWay": false`},
		`played in "rounds"`:                 {`"turns"`, `"rounds"`},
		"is not a kind of step":              {`"kind": "act"`, `"kind": "dance"`},
		"only_the_hurt_are_sore is broken":   {`"sore[leg]": 0`, `"sore[leg]": 1`},
	} {
		require.Contains(t, firstSave(), edit[0])
		_, err := reopen(strings.Replace(firstSave(), edit[0], edit[1], 1))
		assert.ErrorContains(t, err, want)
	}
}

func TestAnEditedStateIsSettledByTheNextStep(t *testing.T) {
	f := start(t, examples+"bout.yaml", interpreter.Options{})
	must(f.Do("ada grapple bob rolling 9, 12"))
	save := must(interpreter.ReadSave("", []byte(strings.Replace(string(f.Save()), `"injury": 0`, `"injury": 12`, 1))))
	f = must(f.Ruleset().Resume(save, interpreter.Options{}))
	assert.Equal(t, "hold", must(f.Auto()).Changes[0].Field)
	assert.Equal(t, "bob", f.Winner())
}

func TestASaveKeepsAwkwardValuesExactly(t *testing.T) {
	const rules = `play in turns
relation arms(a, b) { blade: dice = 1d6 }
state big = 0
state part: fraction = 0
state swing: dice = 1d6
effect odd(a, b) {
  a.big = -4611686018427387 * 2000 - 1
  a.part = 1 / 16777216
  a.swing = arms(a, b).blade
}`
	ruleset := must(interpreter.Loader{Texts: map[string]string{"odd.rules": rules}}.Load("odd.rules"))
	f := must(must(ruleset.Encounter(interpreter.Combatant{ID: `a/"b" <c>`}, interpreter.Combatant{ID: "null"})).Start(interpreter.Options{}))
	must(f.Do(`odd "null" "a/\"b\" <c>"`))
	assert.Contains(t, string(f.Save()), `"big": "-9223372036854774001"`)
	assert.Equal(t, string(f.Save()), string(resume(t, f, interpreter.Options{}).Save()))
}

func FuzzResume(f *testing.F) {
	f.Add([]byte(firstSave()))
	scuffle := start(f, "testdata/scuffle.yaml", interpreter.Options{Ask: interpreter.Later})
	must(scuffle.Auto())
	f.Add(scuffle.Save())
	rulesets := []*interpreter.Ruleset{open(f, "testdata/timed.yaml").Ruleset(), scuffle.Ruleset()}
	f.Fuzz(func(t *testing.T, data []byte) {
		save, err := interpreter.ReadSave("fight.json", data)
		if err != nil {
			return
		}
		for _, rules := range rulesets {
			if fight, err := rules.Resume(save, interpreter.Options{}); err == nil {
				fight = resume(t, fight, interpreter.Options{})
				fight.Cancel()
				changesOf(fight, 3)
				resume(t, fight, interpreter.Options{})
			}
		}
	})
}

func BenchmarkSave(b *testing.B) {
	f := start(b, "gurps/duel", interpreter.Options{})
	for b.Loop() {
		f.Save()
	}
}
