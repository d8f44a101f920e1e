package encounter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clinch-rules/clinch/dsl"
)

func TestJSONIsReadAsJSON(t *testing.T) {
	longKey := strings.Repeat("k", 1100) // YAML allows 1,024 characters
	for _, c := range [][2]string{
		{"\t{\"combatants\":\t{\"a\"\n:" + `{"name":"A\/B \ud83e\udd3c"}}}`, "a/A/B 🤼/a[]"},
		{`{"combatants": {"a": {"Speed": 0.25e1, "ST": 1E+1, "DR": 1.000}}}`, "a/a/a[DR=1 ST=10 Speed=2.5]"},
		{`{"combatants": {"a": {"Speed": 1.200, "ST": -0.0, "DR": 100}}}`, "a/a/a[DR=100 ST=0 Speed=1.2]"},
		{`{"combatants": {"<<": {"name": "null"}}, "templates": {"` + longKey + `": 1}}`, "<</null/<<[]"},
		{`{"combatants": {"a": {"name": "` + "\u3000“x\u00a0y\u0085z”" + `"}}}`, "a/\u3000“x\u00a0y\u0085z”/a[]"},
	} {
		if scene, problems := load(tiny(t), c[0], nil); assert.Empty(t, problems, c[0]) {
			assert.Equal(t, c[1], summary(scene))
		}
	}
}

func TestMistakesInJSONNameTheirPlaceAndCause(t *testing.T) {
	for _, c := range []struct{ text, place, words string }{
		{"{\n \"ST\": 1,\n}", "3:1", "only between two entries"},
		{"{\"ST\": 1\n \"DR\": 2}", "2:2", "comma or a closing bracket"},
		{"{\n // strong\n \"ST\": 1}", "2:2", "no comments"},
		{`{“ST”: 1}`, "1:2", "straight double quotes"},
		{`{"sheet": ".\ogre.json"}`, "1:13", "backslash twice"},
		{"{\"ST\": 1\n", "1:9", "cut short"},
		{"", "1:1", "cut short"},
		{`{"ST": 1} 2`, "1:11", "after the end"},
		{`{"é": 1, "É": 2}`, "1:11", "given twice"},
		{"{\r\n\t\"ST\": [1]}", "2:8", "single value"},
	} {
		_, problems := ReadCombatant(&dsl.Source{Name: "a.JSON", Text: c.text})
		if assert.Len(t, problems, 1, c.text) {
			assert.Equal(t, "a.JSON:"+c.place, problems[0].Span.String(), c.text)
			assert.Contains(t, problems[0].Message+problems[0].Hint, c.words, c.text)
		}
	}
}

func TestNamesAndPathsKeepTheirSpacesAndQuotes(t *testing.T) {
	for written, want := range map[string]string{
		"\"\u3000a\u00a0\\\"b\\\"\"": "\u3000a\u00a0\"b\"", "&n 'a\u3000''b'''": "a\u3000'b'", `"“a”"`: "“a”",
		"“a\u00a0b”": "a\u00a0b", "a\u3000b": "a\u3000b", "a\u00a0b": "a b",
	} {
		c, problems := ReadCombatant(&dsl.Source{Text: "sheet:\u00a0" + written + "\nname: " + written})
		if assert.Empty(t, problems, written) {
			assert.Equal(t, []string{want, want}, []string{c.Sheet.Text, c.Name.Text}, written)
		}
	}
}
