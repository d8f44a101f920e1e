package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

const extendsBase = "extends \"./base.rules\"\n"

func readFile(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

// load links and checks a text that may extend testdata/base.rules. It gives no Checked if the files couldn't be loaded.
func load(t testing.TB, text string) (*link.Ruleset, *check.Checked, dsl.Diagnostics) {
	files := link.Memory(map[string]string{"case.rules": text, "base.rules": readFile(t, "testdata/base.rules")})
	linked, problems := link.Link(files, []link.Ref{{Name: "case.rules"}}, link.Options{Tests: true})
	if linked == nil {
		return nil, nil, problems
	}
	checked, more := check.Check(linked)
	return linked, checked, append(problems, more...)
}

func mustLoad(t testing.TB, text string) (*link.Ruleset, *check.Checked) {
	linked, checked, problems := load(t, text)
	require.NoError(t, problems.Err())
	assertSound(t, checked.Program)
	return linked, checked
}

var expectation = regexp.MustCompile(`# (?:error|warning):([^#]*)`)

// The cases in testdata are parted by "---". A comment such as "# error: a | b" expects one diagnostic on its line,
// whose message and hint hold both a and b. No other diagnostic may appear.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		linesAbove := 0
		for _, text := range strings.Split(readFile(t, path), "---\n") {
			linked, checked, problems := load(t, text)
			require.NotNil(t, checked, problems.Error())
			if checked.Program != nil {
				assertSound(t, checked.Program)
				_, more := checked.Tests(linked.Tests)
				problems = append(problems, more...)
			}
			if strings.Contains(text, "# warning:") {
				problems = append(problems, checked.Warnings()...)
			}
			for i, line := range strings.Split(text, "\n") {
				for _, want := range expectation.FindAllStringSubmatch(line, -1) {
					at := slices.IndexFunc(problems, func(d *dsl.Diagnostic) bool { return d.Span.Line() == i+1 && says(d, want[1]) })
					if assert.GreaterOrEqual(t, at, 0, "%s:%d: nothing says%s", path, linesAbove+i+1, want[1]) {
						assert.Equal(t, strings.HasPrefix(want[0], "# warning"), problems[at].Warning, problems[at].Error())
						assert.NotEmpty(t, problems[at].Hint, problems[at].Error())
						problems = slices.Delete(problems, at, at+1)
					}
				}
			}
			for _, d := range problems {
				t.Errorf("%s:%d: unexpected: %v", path, linesAbove+d.Span.Line(), d)
			}
			linesAbove += strings.Count(text, "\n") + 1
		}
	}
}

func says(d *dsl.Diagnostic, parts string) bool {
	return !slices.ContainsFunc(strings.Split(parts, "|"), func(part string) bool {
		return !strings.Contains(d.Message+"\n"+d.Hint, strings.TrimSpace(part))
	})
}

func TestExamplesAndShippedRulesAreClean(t *testing.T) {
	examples, _ := filepath.Glob("../../../testdata/examples/*.rules")
	houseRules, _ := filepath.Glob("../../../rulesets/*/house/*.rules")
	require.NotEmpty(t, examples)
	require.NotEmpty(t, houseRules)
	for _, name := range slices.Concat(examples, houseRules, []string{"gurps", "wrestling", "5e"}) {
		linked, problems := link.Link(link.Disk(), []link.Ref{{Name: name}}, link.Options{Tests: true})
		require.NoError(t, problems.Err())
		checked, problems := check.Check(linked)
		require.NoError(t, problems.Err())
		assertSound(t, checked.Program)

		tests, problems := checked.Tests(linked.Tests)
		require.NoError(t, problems.Err())
		assert.Len(t, tests, len(linked.Tests))

		var warnings, want []string
		for _, d := range checked.Warnings() {
			warnings = append(warnings, d.Message)
		}
		if filepath.Base(name) == "bout.rules" {
			want = []string{"no rule changes state stunned"}
		}
		assert.Equal(t, want, warnings, name)
	}
}

func TestAddedMemberIsBlamedForATableThatLacksIt(t *testing.T) {
	files := link.Memory(map[string]string{
		"base.rules":  "play in turns\nenum Size = small | large\ntable reach(size: Size) {\n small: 1\n large: 2\n}\n",
		"house.rules": extendsBase + "amend enum Size { huge }\n",
	})
	linked, problems := link.Link(files, []link.Ref{{Name: "house.rules"}}, link.Options{})
	require.NoError(t, problems.Err())
	_, problems = check.Check(linked)
	assert.ErrorContains(t, problems.Err(), "house.rules:2:19: table reach has no row for huge")
}

func TestReferences(t *testing.T) {
	text := extendsBase + "modifier dazed on agility: -size_bonus when who.posture is prone and missing\n"
	_, checked, problems := load(t, text)
	require.Error(t, problems.Err(), "editors need references while a file has mistakes")
	var got []string
	for _, r := range checked.References() {
		if r.Span.Source.Name == "case.rules" {
			got = append(got, r.Span.Text()+": "+r.To.Keyword+" in "+r.To.Name.Source.Name)
			assert.Equal(t, r.Span.Text(), r.To.Name.Span.Text())
		}
	}
	assert.Equal(t, []string{
		"agility: score in base.rules", "size_bonus: threshold in base.rules", "who: parameter in base.rules",
		"posture: state in base.rules", "prone: member in base.rules",
	}, got)
}

// What a house rule leaves of a base's "after" and "follow".
func TestOrdersAndFollowsOutlastHouseRules(t *testing.T) {
	const base = `play in turns
score harm = 7
modifier frail on harm: times 2 after tough
modifier tough on harm: times 1/2 rounded down
maneuver rest { outcome done otherwise }
tactic wary { follow lazy
  pass }
tactic lazy { rest }
`
	for house, want := range map[string]string{
		"":                                     "tough frail, 2 lines",
		"replace frail = 3":                    "tough frail, 2 lines",
		"replace frail = times 3 before tough": "frail tough, 2 lines",
		"remove tough\nremove lazy":            "frail, 1 lines",
		"amend tactic lazy { pass }":           "tough frail, 3 lines",
	} {
		files := link.Memory(map[string]string{"base.rules": base, "house.rules": extendsBase + house})
		linked, problems := link.Link(files, []link.Ref{{Name: "house.rules"}}, link.Options{})
		checked, more := check.Check(linked)
		require.NoError(t, append(problems, more...).Err(), house)
		var names []string
		for _, m := range checked.Program.Functions[0].Modifiers {
			names = append(names, m.Name)
		}
		assert.Equal(t, want, fmt.Sprintf("%s, %d lines", strings.Join(names, " "), len(checked.Program.Tactics[0].Lines)), house)
	}
}

func BenchmarkCheck(b *testing.B) {
	linked, problems := link.Link(link.Files{}, []link.Ref{{Name: "gurps"}}, link.Options{})
	require.NoError(b, problems.Err())
	b.ReportAllocs()
	for b.Loop() {
		check.Check(linked)
	}
}
