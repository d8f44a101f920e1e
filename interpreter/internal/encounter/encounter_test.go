package encounter

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/rulesets"
)

const tinyRules = `play in turns
enum Spot = torso | left_arm
stat ST = 10
stat Speed: fraction = 5
stat DR by Spot = 0
stat blow: dice = 1d6
state dazed = false
state aim: Spot = torso
relation tie(a, b) { knots = 0 }
relation bond(a, b) mutual
maneuver shove(target) { outcome done otherwise }
tactic all_out { shove foe }
`

func checked(t testing.TB, files link.Files, refs ...link.Ref) *check.Checked {
	t.Helper()
	linked, problems := link.Link(files, refs, link.Options{})
	require.NoError(t, problems.Err())
	rules, problems := check.Check(linked)
	require.NoError(t, problems.Err())
	return rules
}

func tiny(t testing.TB) *check.Checked {
	return checked(t, link.Memory(map[string]string{"tiny.rules": tinyRules}), link.Ref{Name: "tiny.rules"})
}

func load(rules *check.Checked, text string, others map[string]string) (*program.Scene, dsl.Diagnostics) {
	e, problems := Read(&dsl.Source{Name: "fights/fight.yaml", Text: text})
	if e == nil {
		return nil, problems
	}
	scene, more := Resolve(e, rules, link.Memory(others))
	return scene, append(problems, more...)
}

// summary spells a scene out, with each one's values in alphabetical order.
func summary(scene *program.Scene) string {
	values := func(settings []program.Setting) []string {
		return slices.Sorted(slices.Values(namesOf(settings, func(s program.Setting) string {
			name := s.Field.Name
			if s.Member > 0 {
				name += "." + s.Field.By.Members[s.Member-1]
			}
			return name + "=" + s.Value.Type.Format(s.Value.Value)
		})))
	}
	var lines []string
	for _, e := range scene.Entrants {
		line := fmt.Sprint(e.ID, "/", e.Name, "/", e.Side, values(e.Values))
		if e.Tactic != nil {
			line += fmt.Sprint(e.Tactic.Name, len(e.Tactic.Lines))
		}
		lines = append(lines, line)
	}
	for _, b := range scene.Bonds {
		lines = append(lines, fmt.Sprint(b.Relation.Name, b.First, b.Second, values(b.Values)))
	}
	return strings.Join(lines, " ")
}

const clean = `rules: ./tiny.rules
combatants:
  ada:
    ST: 12
    DR: {torso: 3, left_arm: 1}
    side: heroes
    tactic: all_out
  bob:
    name: Old Bob
    ST: 12
    side: heroes
    tactic:
      - shove ada when actor.dazed
      - pass
relations:
  - tie: [bob, ada]
    knots: 2
`

func TestEveryWayOfWritingItReadsAlike(t *testing.T) {
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"clean": clean,
		"CRLF":  swap("\n", "\r\n"),
		"letter case": swap("ST:", "st:", "left_arm", "Left Arm", "all_out", "All-Out", "combatants", "Combatants",
			"[bob", "[BOB", "heroes\n    tactic:\n", "Heroes\n    Tactic:\n"),
		"no-break spaces": swap(" ", "\u00a0"),
		"quotes":          swap("12", `"012"`, "Old Bob", "“Old Bob”", "knots: 2", "knots: '+2'"),
		"document marks":  "---\n" + clean + "---\n",
		"a merge": swap("  ada:", "  ada: &ada", "    ST: 12\n    side: heroes\n", "    <<: [*strong, {ST: 1}]\n",
			"combatants:", "templates: [&strong {st: 12, side: heroes}]\ncombatants:"),
		"a block of lines": swap("tactic:\n", "tactic: |\n", "      - ", "      "),
		"dotted members":   swap("DR: {torso: 3, left_arm: 1}", "DR.torso: 3\n    DR[left_arm]: 1"),
		"JSON": `{"combatants": [{"id": "ada", "ST": 12, "DR": {"torso": 3, "left_arm": 1}, ` +
			`"side": "heroes", "tactic": "all_out", "name": null},` + "\n\t" +
			`{"id": "bob", "name": "Old Bob", "ST": 12.0, "side": "heroes", "tactic": ["shove ada when actor.dazed", "pass"]}],` + "\n\t" +
			`"relations": [{"knots": 2, "tie": ["bob", "ada"]}], "description": "\ud83e\udd3c \\ud83e"}`,
	} {
		scene, problems := load(tiny(t), text, nil)
		if assert.Empty(t, problems, name) {
			const want = "ada/ada/heroes[DR.left_arm=1 DR.torso=3 ST=12]all_out1 bob/Old Bob/heroes[ST=12]2 tie1 0 [knots=2]"
			assert.Equal(t, want, summary(scene), name)
		}
	}
}

func TestMistakesNameTheirPlaceAndCause(t *testing.T) {
	const ada = "combatants:\n  ada:\n"
	const two = "combatants: [ada, bob]\nrelations:\n"
	for text, want := range map[string]string{
		"":                                             "1:1|keys with values",
		"rules: x":                                     "1:1|no combatants",
		ada + "combatents: 1":                          `3:1|did you mean "combatants"?`,
		ada + "    TS: 12":                             `3:5|did you mean "ST"?`,
		ada + "    tactics: all_out":                   `3:5|did you mean "tactic"?`,
		ada + "    ST: 12.7":                           "3:9|ST takes a whole number",
		ada + "    ST:\n    dazed: no":                 "3:5|ST has no value",
		ada + "    ST: ~":                              "3:9|ST has no value",
		ada + "    ST: [1]":                            "3:9|single value",
		ada + "    ST: {torso: 1}":                     "3:10|single value",
		ada + "    ST: 12\n    st: 14":                 "4:5|given twice",
		ada + "    DR: {tosro: 1}":                     `3:10|did you mean "torso"?`,
		ada + "    ST: 12\n\tdazed: no":                "4:1|tab",
		ada + "    ST: 12\n    aim: torso\n   DR: 1":   "5:4|line up",
		ada + "    ST: 12\n      DR: 1":                "4:7|colon",
		ada + "    ST:12":                              "2:3|space after each colon",
		ada + "  ST: 12":                               "3:3|indent a stat",
		ada + "    DR: {torso: 1\n    ST: 1":           `3:5|"{" is not closed`,
		ada + "    name: \"Ada\n    ST: 1\n":           "3:5|quote is not closed",
		ada + "    <<: *nobody":                        "3:5|anchor 'nobody'",
		ada + "    ST: !big 1":                         "3:9|YAML tag",
		ada + `    sheet: ".\ogre.gcs"`:                "3:5|backslash",
		ada + `    sheet: ".\bob.gcs"`:                 "3:12|backslash",
		ada + "    sheet: ogre.gcs":                    "3:12|there is no fights/ogre.gcs",
		ada + "    tactic: al_out":                     `3:13|did you mean "all_out"?`,
		ada + "    tactic: [pass, 'shove foe when']":   "3:31|when",
		ada + "    tactic:\n    - shove foe when zzz":  "4:22|zzz",
		ada + "  ADA:":                                 "3:3|given twice",
		ada + "---\nrules: x":                          "4:1|second document",
		"combatants: &a {ada: *a}":                     "1:22|inside the value",
		"combatants: {é: {Speed: 5,75}}":               "1:27|decimal with a point",
		"```yaml\n" + ada:                              "1:1|Markdown fence",
		"// Ours\n{\"combatants\": [\"ada\"]}":         "2:1|starts with #",
		"combatants: [ada, Ada]":                       "1:19|two combatants",
		"combatants: [{ST: 1}]":                        `1:14|needs an "id"`,
		two + "- tie: [ada, bop]":                      `3:14|did you mean "bob"?`,
		two + "- tie: [ada, ada]":                      "3:14|two different",
		two + "- tie: [ada]":                           "3:8|exactly two",
		two + "- tie: ada, bob":                        "3:3|whom it joins",
		two + "- tei: [ada, bob]":                      `3:3|did you mean "tie"?`,
		two + "- {tie: [ada, bob], knot: 1}":           `3:21|did you mean "knots"?`,
		two + "- bond: [ada, bob]\n- bond: [bob, ada]": "4:3|given twice",
	} {
		_, problems := load(tiny(t), text, nil)
		place, words, _ := strings.Cut(want, "|")
		if assert.Len(t, problems, 1, text) {
			assert.Equal(t, "fights/fight.yaml:"+place, problems[0].Span.String(), text)
			assert.Contains(t, problems[0].Message+problems[0].Hint, words, text)
		}
	}
}

func TestEveryMistakeIsFoundInOneRun(t *testing.T) {
	scene, problems := load(tiny(t), "oops: 1\ncombatants:\n  ada: {ST: x, SX: 1, tactic: y}\nrelations:\n- tie: [ada, eve]", nil)
	assert.Nil(t, scene)
	assert.Len(t, problems, 5)
}

func TestLimits(t *testing.T) {
	crowd := func(size int) error {
		text := "combatants:\n"
		for i := range size {
			text += fmt.Sprintf("  c%d: {}\n", i)
		}
		_, problems := load(tiny(t), text, nil)
		return problems.Err()
	}
	assert.NoError(t, crowd(limits.Combatants))
	assert.ErrorContains(t, crowd(limits.Combatants+1), "the limit is 200")

	doubling := "templates:\n- &a0 {ST: 1}\n"
	for i := range 100 {
		doubling += fmt.Sprintf("- &a%d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for text, want := range map[string]string{
		doubling: "too many values",
		strings.Repeat("[", 300) + strings.Repeat("]", 300): "nested too deeply",
		strings.Repeat("[", 300_000):                        "nested too deeply",
		strings.Repeat("#", limits.FileBytes+1):             "too large",
	} {
		_, problems := load(tiny(t), text, nil)
		assert.ErrorContains(t, problems, want)
	}
}

func TestParseValue(t *testing.T) {
	types := map[string]program.Type{}
	for _, field := range tiny(t).Program.Fields {
		types[field.Name] = field.Type
	}
	for given, want := range map[string]string{
		"ST 010": "10", `ST "12"`: "12", "ST −3": "-3", "ST １２": "12", "ST 12.0": "12",
		"ST 3.0000000000000004": "3", "ST 1e3": "1000", "Speed 0.30000000000000004": "0.3", "Speed 0.3333333333333": "1/3",
		"Speed 5.75": "5.75", "Speed 010/30": "1/3", "Speed .5": "0.5", "dazed YES": "true", "dazed False": "false", "aim Left-Arm": "left_arm",
		"blow 1d6+1": "1d6+1", "blow 2D–1": "2d6-1", "blow d20": "1d20",
		"blow 2d20 keep lowest 1 + 2": "2d20 keep lowest 1+2", "blow 1d10 exploding": "1d10 exploding",
	} {
		name, text, _ := strings.Cut(given, " ")
		if constant, problem := ParseValue(name, Text{Text: text}, types[name]); assert.Nil(t, problem, given) {
			assert.Equal(t, want, constant.Type.Format(constant.Value), given)
		}
	}
	for given, want := range map[string]string{
		"ST 12.7": "round it", "ST 1.000": "without the point", "ST 0x10": "whole number",
		"Speed 1e30": "too large", "ST 1_0": "whole number", "ST  ": "no value",
		"ST 99999999999999999999": "too large", "Speed 5,75": "write 5.75", "Speed 1.200": "write 1.2 for a decimal, or 1200",
		"Speed 1/0": "a number", "Speed 1 1/2": "a number", "Speed 1/33333333": "too many digits",
		"dazed 1": "yes or no", "aim tors": `did you mean "torso"?`,
		"blow 3": "dice such as", "blow 1d6*2": "dice such as", "blow 2000d6": "the limit is 1000",
	} {
		name, text, _ := strings.Cut(given, " ")
		if _, problem := ParseValue(name, Text{Text: text}, types[name]); assert.NotNil(t, problem, given) {
			assert.ErrorContains(t, problem, want, given)
		}
	}
}

func TestYAMLSheets(t *testing.T) {
	sheets := map[string]string{
		"folk/goblin.yaml": "name: Goblin\nST: oops\nDR: 2\ntactic: all_out\nsheet: ./small.yaml",
		"folk/small.yaml":  "Speed: 6\nDR: {left_arm: 9}\nside: horde",
		"fights/loop.yaml": "sheet: ./loop.yaml",
	}
	scene, problems := load(tiny(t), `combatants: {g: {ST: 8, sheet: ..\folk\goblin.yaml, DR: {torso: 3}, tactic: []}}`, sheets)
	require.Empty(t, problems)
	assert.Equal(t, "g/Goblin/horde[DR.torso=3 DR=2 ST=8 Speed=6]0", summary(scene))
	assert.Zero(t, scene.Entrants[0].Values[1].Member, "the value for all comes before the one that wins over it")

	scene, problems = load(tiny(t), "combatants: {a: &g {ST: 8, sheet: ../folk/goblin.yaml}, b: *g, c: {name: X}, d: {name: X}}", sheets)
	require.Empty(t, problems)
	assert.Equal(t, []string{"a", "b", "X", "X"}, namesOf(scene.Entrants, func(e program.Entrant) string { return e.Name }))

	_, problems = load(tiny(t), "combatants: {g: {sheet: ../folk/goblin.yaml}, h: {sheet: loop.yaml}}", sheets)
	assert.ErrorContains(t, problems, "folk/goblin.yaml:2:5: ST takes")
	assert.ErrorContains(t, problems, "in a circle")
}

func TestFromGoValues(t *testing.T) {
	source, problem := SourceOf("fight", map[string]any{"combatants": []any{
		map[string]any{"id": "zed", "Speed": 5.25, "dazed": true}, struct {
			ID string
			ST int
		}{"amy", 7},
	}})
	require.Nil(t, problem)
	e, problems := Read(source)
	require.Empty(t, problems)
	extra := &Combatant{ID: Text{Text: "eve"}, Lines: []Text{{Text: "shove zed"}}}
	extra.Set(Text{Text: "Side"}, Text{Text: "ZED"})
	e.Combatants = append(e.Combatants, extra)
	scene, problems := Resolve(e, tiny(t), link.Files{})
	require.Empty(t, problems)
	assert.Equal(t, "zed/zed/zed[Speed=5.25 dazed=true] amy/amy/amy[ST=7] eve/eve/zed[]1", summary(scene))

	_, problem = e.Stack()
	assert.ErrorContains(t, problem, "which rules")
}

func TestDescription(t *testing.T) {
	e, _ := Read(&dsl.Source{Text: "# yaml-language-server: $schema=x\n\n# Two friends\n# fall out.\n\n# Not this.\n" + clean})
	assert.Equal(t, "Two friends\nfall out.", e.Description)
	e, _ = Read(&dsl.Source{Text: strings.ReplaceAll("# Old line ends.\n"+clean, "\n", "\r")})
	assert.Equal(t, "Old line ends.", e.Description)
}

func TestShippedEncountersResolve(t *testing.T) {
	for _, entry := range rulesets.Catalog() {
		if entry.Kind != rulesets.Encounter {
			continue
		}
		source, problem := link.Files{}.Open(link.Ref{Name: entry.Name}, link.Encounter)
		require.Nil(t, problem)
		e, problems := Read(source)
		require.Empty(t, problems)
		assert.NotEmpty(t, e.Description, entry.Name)
		_, problems = Resolve(e, checked(t, link.Files{}, e.Rules...), link.Files{})
		assert.NoError(t, problems.Err(), entry.Name)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(clean)
	f.Add("combatants:\n- ada: &a {blow: 2d6+1, Speed: 1/3, sheet: s.yaml}\n- {id: b, <<: *a, aim: “torso”}\n---\nx")
	f.Add(`{"combatants": ["\ud83e\udd3c", {"name": "b", "tactic": "shove foe"}], "relations": {"bond": ["b", "c"]}}`)
	rules := tiny(f)
	f.Fuzz(func(t *testing.T, text string) {
		scene, problems := load(rules, text, map[string]string{"fights/s.yaml": text})
		if err := problems.Err(); err == nil {
			assert.NotEmpty(t, summary(scene))
		} else {
			assert.Contains(t, err.Error(), "fights/")
		}
	})
}
