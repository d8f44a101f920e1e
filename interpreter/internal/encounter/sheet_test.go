package encounter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

const troll = `{"version": 5, "profile": {"name": "Trøll", "player_name": "private", "portrait": "PORTRAIT"},
"settings": {"body_type": {"locations": [{"id": "torso", "calc": {"dr": {"all": 3}}}, {"id": "face", "calc": {"dr": {"all": 1}}}]}},
"attributes": [{"attr_id": "st", "calc": {"value": 18}}, {"attr_id": "dx", "calc": {"value": 9}}, {"attr_id": "ht", "calc": {"value": 12}},
  {"attr_id": "will", "calc": {"value": 8}}, {"attr_id": "basic_speed", "calc": {"value": 5.25}}, {"attr_id": "hp", "calc": {"value": 20}}],
"calc": {"dodge": [8, 7, 6, 5, 4]}}`

func TestGCSSheetsMakeAnEncounter(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(troll)
	require.NoError(t, err)
	files := link.Memory(map[string]string{
		"a/Old Troll.GCS": strings.Replace(troll, "PORTRAIT", strings.Repeat("A", 2*limits.FileBytes), 1), "b/old_troll.gcs": utf16,
	})
	var e Encounter
	e.AddSheet(`a\Old Troll.GCS`)
	e.AddSheet("b/old_troll.gcs")
	e.Combatants[1].Set(Text{Text: "fp"}, Text{Text: "5"})
	e.Combatants[1].Set(Text{Text: "name"}, Text{Text: "Mother"})

	scene, problems := Resolve(&e, checked(t, files, e.Rules...), files)
	require.Len(t, problems, 1)
	assert.ErrorContains(t, problems, "a/Old Troll.GCS:1:1: warning: the sheet has no FP")
	const first = "[DR.arm=3 DR.head=1 DR.leg=3 DR.neck=3 DR.torso=3 DX=9 "
	const rest = "HP=20 HT=12 SM=0 ST=18 Speed=5.25 Will=8 arms=2 dodge=8 fatigue=0 injury=0 judo=0 lifting_ST=0 load=0 " +
		"no_legs=true no_neck=true parry_bonus=0 striking_ST=0 sumo=0 weight=1000 wrestling=0]"
	assert.Equal(t, "Old Troll/Trøll/Old Troll"+first+rest+" old_troll_2/Mother/old_troll_2"+first+"FP=5 "+rest, summary(scene))
}

func TestGCSSheetUnderOtherRules(t *testing.T) {
	const fight = "combatants: {x: {sheet: ./troll.gcs}}"
	texts := map[string]string{"fights/troll.gcs": troll, "lean.rules": "play in turns\nstat ST = 1\nstat DX = 1\nstat HT = 1\nstat DR = 0"}
	scene, problems := load(checked(t, link.Memory(texts), link.Ref{Name: "lean.rules"}), fight, texts)
	assert.Equal(t, "x/Trøll/x[DR=3 DX=9 HT=12 ST=18]", summary(scene))
	assert.ErrorContains(t, problems, "no place for the sheet's Will, HP, Speed, dodge, arms")

	_, problems = load(tiny(t), fight, texts)
	assert.ErrorContains(t, problems, "fight.yaml:1:25: a GCS sheet is for gurps")
}

func TestBadGCSSheetIsCitedButNotQuoted(t *testing.T) {
	for text, want := range map[string]string{
		strings.Replace(troll, `"profile": {`, `"profile": {,`, 1): "troll.gcs:1:1: cannot read",
		strings.Replace(troll, "ø", "\xf8", 1):                     "troll.gcs:1:1: this file is not UTF-8 text",
		troll[:len(troll)-5]:                                       "troll.gcs:5:1: cannot read",
		strings.Repeat(" ", limits.SheetBytes+1):                   "the limit is 32 MiB",
	} {
		_, problems := ReadSheet(link.Memory(map[string]string{"troll.gcs": text}), link.Ref{Name: "troll.gcs"})
		assert.ErrorContains(t, problems, want)
		assert.NotContains(t, problems.Error(), "private")
	}
}
