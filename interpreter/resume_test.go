package interpreter_test

import (
	"fmt"
	"os"
	"path/filepath"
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
	for _, asSaved := range []string{save, "\uFEFF" + strings.ReplaceAll(save, "\n", "\r\n"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(save))} {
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
	e := must(interpreter.Loader{Disk: true, Set: []string{"success_dice=2d6"}}.Open(examples+"bout.yaml",
		[]string{examples + "bout-house.rules"}))
	f := must(e.Start(interpreter.Options{}))
	t.Chdir(t.TempDir())
	save := must(interpreter.ReadSave("fight.json", f.Save()))
	resumed := must(interpreter.Loader{Disk: true}.Resume(save, interpreter.Options{}))
	assert.Equal(t, save.Fingerprint(), resumed.Ruleset().Fingerprint())
	assert.Equal(t, "2d6", eval(resumed, "success_dice"))

	assert.Empty(t, resumed.Ruleset().Missing())

	resumed = must(interpreter.Loader{}.Resume(save, interpreter.Options{}))
	assert.Equal(t, save.Fingerprint(), resumed.Ruleset().Fingerprint())
	assert.Len(t, resumed.Ruleset().Missing(), 2, "a save must not open the disk to a loader that has none")
}

func TestASaveFindsItsRulesOrUsesItsCopies(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o777))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o666))
	}
	write("old/rules/ours.rules", "extends \"gurps\"\ninclude \"../parts/luck.rules\"")
	write("old/parts/luck.rules", "threshold luck = 1")
	disk := interpreter.Loader{Disk: true}
	f := must(must(disk.Open("gurps/duel", []string{"old/rules/ours.rules"})).Start(interpreter.Options{}))
	data := f.SaveWith(interpreter.SaveOptions{Folder: "old"})
	luck := func(l interpreter.Loader, data []byte, name string, more ...string) string {
		return eval(must(l.Resume(must(interpreter.ReadSave(name, data)), interpreter.Options{}, more...)), "luck")
	}

	require.NoError(t, os.CopyFS("new", os.DirFS("old")))
	write("new/parts/luck.rules", "threshold luck = 2")
	write("old/parts/luck.rules", "threshold luck = 3")
	assert.Equal(t, "2", luck(disk, data, "new/s.json"), "copied with its rules")
	assert.Equal(t, "3", luck(disk, data, "s.json"), "moved alone")
	assert.Equal(t, "1", luck(interpreter.Loader{Disk: true, AsSaved: true}, data, "new/s.json"))

	require.NoError(t, os.RemoveAll("old"))
	assert.Equal(t, "2", luck(disk, f.SaveWith(interpreter.SaveOptions{Bare: true}), "new/s.json"), "with no folder and no copies")
	assert.Equal(t, "2", luck(disk, data, "s.json", "new/rules/ours.rules"), "told where they are")
	assert.Equal(t, "1", luck(disk, data, "s.json"), "gone")
	require.NoError(t, os.RemoveAll("new/parts"))
	assert.Equal(t, "1", luck(disk, data, "new/s.json"), "gone in part")
}

func TestASaveOpensUnderEditedRules(t *testing.T) {
	f := must(reopen(firstSave(), "2 * speed", "3 * speed", "stat speed", "stat fresh = 4\nstat speed", "arm | leg", "head | leg | arm"))
	assert.NotEqual(t, must(interpreter.ReadSave("", []byte(firstSave()))).Fingerprint(), f.Ruleset().Fingerprint())
	for text, want := range map[string]string{"ada.vigor": "18", "bob.vigor": "30", "ada.fresh": "4", "ada.armor[leg]": "2",
		"ada.reach": "1/3"} {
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

func TestEditedRulesSayWhatWasDropped(t *testing.T) {
	for want, edits := range map[string][]string{
		"ada's reach = 1/3":    {"stat reach", "stat span"},
		"ada's armor[leg] = 2": {"| leg", "| foot", "[leg]", "[foot]", ", leg,", ", foot,"},
		"bob's vigor = 30, which is out of range: the nearest is 20": {"1..99", "1..20"},
		"grip(cy, bob)":                {"grip(", "clasp("},
		"cy's tactic brawler":          {"brawler", "bruiser"},
		`bob's tactic line "kick ada"`: {"kick", "stomp"},
		"the duration of bob's dazed, which will no longer end by itself": {" until start of actor's next turn", ""},
		"the step that was waiting for an answer":                         {"roll 1d6", "roll 1d8"},
	} {
		f := must(reopen(firstSave(), edits...))
		assert.Contains(t, f.Dropped(), want)
		f.Cancel()
		must(f.Auto())
	}
	_, err := reopen(firstSave(), "stat speed", "stat fresh: int\nstat speed")
	assert.ErrorContains(t, err, "ada's fresh must be given")
}

func TestReloadingSwapsTheRulesInPlace(t *testing.T) {
	const house = "extends \"gurps\"\nstat luck = 3\nstate winded: 0..5 = 1\nreplace Will = 14"
	loader := interpreter.Loader{Texts: map[string]string{"ours.rules": house}}
	f := start(t, "gurps/duel", interpreter.Options{})
	pass := must(f.Prepare("ada pass"))
	assert.Empty(t, must(f.Reload(must(loader.Load("ours.rules")))))
	must(f.Set("bob", "winded", 0))
	must(f.Act(pass))
	before := string(f.Save())

	assert.Equal(t, []string{"bob's winded = 0"}, must(f.Reload(must(f.Ruleset().Without("ours")))))
	assert.Equal(t, "10", eval(f, "bob.Will"))
	require.True(t, f.Undo())
	assert.Equal(t, before, string(f.Save()))
	assert.Equal(t, "14", eval(f, "bob.Will"))

	_, err := f.Reload(must(loader.Load("wrestling")))
	assert.ErrorContains(t, err, "played in rounds")
	assert.Equal(t, before, string(f.Save()))
}

func TestASaveOfOverAMillionValuesOpens(t *testing.T) {
	rules := "play in turns\nrelation sees(a, b) {\n"
	for i := range 110 {
		rules += fmt.Sprintf("f%d = 0\n", i)
	}
	rules += "}\neffect deploy() { for a in everyone { for b in everyone if a != b { start sees(a, b) } } }"
	crowd := make([]interpreter.Combatant, 100)
	for i := range crowd {
		crowd[i].ID = fmt.Sprint("c", i)
	}
	ruleset := must(interpreter.Loader{Texts: map[string]string{"crowd.rules": rules}}.Load("crowd.rules"))
	f := must(must(ruleset.Encounter(crowd...)).Start(interpreter.Options{Quiet: true}))
	must(f.Do("deploy"))
	assert.Equal(t, "true", eval(resume(t, f, interpreter.Options{}), "sees(c99, c98)"))
}

func TestADamagedSaveGetsAClearError(t *testing.T) {
	for want, edit := range map[string][2]string{
		"it is damaged":                      {"\n}\n", ""},
		"this is not a saved fight":          {"clinchSave", "rules2"},
		"use a newer Clinch":                 {`"clinchSave": 1`, `"clinchSave": 3`},
		`there is no key "duration"`:         {`"durations"`, `"duration"`},
		`"speed" is given twice`:             {`"speed": 6`, `"speed": 6, "speed": 7`},
		`"round.number" takes a whole`:       {`"number": 1`, `"number": "one"`},
		"full of empty entries":              {`"durations": [`, `"durations": [` + strings.Repeat("{},", 9999)},
		"32 hexadecimal digits":              {`"generator": "`, `"generator": "0`},
		"no place for ada's speed = 6.5":     {`"speed": 6`, `"speed": 6.5`},
		"hurt = -1, which is out of range":   {`"hurt": 0`, `"hurt": -1`},
		"must name each combatant once":      {"\"order\": [\n   \"bob\"", `"order": ["ada"`},
		"must be from 0 to 3, not 4":         {`"turnsBegun": 3`, `"turnsBegun": 4`},
		"must be from 0 to 101, not 900":     {`"actions": 1`, `"actions": 900`},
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
	save := must(interpreter.ReadSave("", []byte(strings.Replace(string(f.Save()), `"injury":0`, `"injury":12`, 1))))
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
	assert.Contains(t, string(f.Save()), `"big":"-9223372036854774001"`)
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
