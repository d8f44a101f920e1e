package rulesets_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/format"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/inspect"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/rulesets"
)

func shipped(kinds ...rulesets.Kind) []rulesets.Entry {
	return slices.DeleteFunc(rulesets.Catalog(), func(e rulesets.Entry) bool { return !slices.Contains(kinds, e.Kind) })
}

func load(t *testing.T, name string) *interpreter.Ruleset {
	t.Helper()
	rules, err := interpreter.Loader{}.Load(name)
	require.NoError(t, err)
	return rules
}

func source(t *testing.T, file string) *dsl.Source {
	t.Helper()
	text, err := fs.ReadFile(rulesets.FS(), file)
	require.NoError(t, err)
	return &dsl.Source{Name: file, Text: string(text)}
}

func TestRulesPassTheirTestsAndHaveNoWarnings(t *testing.T) {
	for _, entry := range shipped(rulesets.System, rulesets.HouseRule) {
		t.Run(entry.Name, func(t *testing.T) {
			rules := load(t, entry.Name)
			for _, warning := range rules.Warnings() {
				t.Error(warning)
			}
			report, err := ruletest.Run(t.Context(), rules, ruletest.Options{})
			require.NoError(t, err)
			for _, test := range report.Tests {
				if test.Failure != nil {
					t.Errorf("%s\n%v\n%s", test.Title, test.Failure.Problem, strings.Join(test.Failure.Values, "\n"))
				}
			}
		})
	}
}

func TestTestsReachEveryPartAndNoticeSmallChanges(t *testing.T) {
	for _, name := range []string{"gurps", "wrestling"} {
		report, err := ruletest.Run(t.Context(), load(t, name), ruletest.Options{Cover: true, Mutate: true})
		require.NoError(t, err)
		require.NotNil(t, report.Mutation, "the tests of %s must pass first", name)
		assert.Empty(t, report.Coverage.Missed, name)
		assert.Greater(t, min(report.Coverage.Parts, report.Mutation.Mutants), 100, name)
		assert.GreaterOrEqual(t, report.Mutation.Percent, 95.0, "see: clinch test %s --mutate", name)
	}
}

func TestEveryFileIsFormatted(t *testing.T) {
	require.NoError(t, fs.WalkDir(rulesets.FS(), ".", func(file string, _ fs.DirEntry, err error) error {
		if path.Ext(file) == ".rules" {
			written := source(t, file)
			formatted, err := format.Source(written)
			assert.NoError(t, err)
			assert.Equal(t, formatted, written.Text, file)
		}
		return err
	}))
}

func TestEachPairOfHouseRulesLoadsOrClashesCitingBoth(t *testing.T) {
	houses, loaded, clashed := shipped(rulesets.HouseRule), 0, 0
	for i, a := range houses {
		for _, b := range houses[:i] {
			if a.System != b.System {
				continue
			}
			_, err := interpreter.Loader{}.Load(a.Name, b.Name)
			if err == nil {
				loaded++
				continue
			}
			clashed++
			var problems dsl.Diagnostics
			require.ErrorAs(t, err, &problems)
			for _, problem := range problems {
				cited := []dsl.Span{problem.Span}
				for _, note := range problem.Notes {
					cited = append(cited, note.Span)
				}
				// The place may be in a house rule that one of the two extends.
				for _, house := range []rulesets.Entry{a, b} {
					files, _ := interpreter.Loader{}.Check(house.Name)
					assert.True(t, slices.ContainsFunc(cited, func(span dsl.Span) bool {
						return span.Source != nil && strings.Contains(span.Source.Name, "/house/") &&
							slices.Contains(files, span.Source.Name)
					}), "with %s and %s, this doesn't cite %s:\n%v", a.Name, b.Name, house.Name, problem)
				}
			}
		}
	}
	assert.Greater(t, loaded, 10*clashed)
	assert.Positive(t, clashed)
}

func TestDocumentedNamesExist(t *testing.T) {
	for _, system := range shipped(rulesets.System) {
		page, err := os.ReadFile(path.Join("../docs", system.Name+".md"))
		require.NoError(t, err)
		_, section, _ := strings.Cut(string(page), "## Names that house rules can rely on")
		section, _, _ = strings.Cut(section, "\n## ")
		names, rules := regexp.MustCompile("`([\\pL_][\\pL\\d_.]*)`").FindAllStringSubmatch(section, -1), load(t, system.Name)
		assert.Greater(t, len(names), 20, system.Name)
		for _, name := range names {
			found, err := inspect.Lookup(rules, name[1])
			if assert.NoError(t, err, system.Name) {
				assert.Equal(t, name[1], found[0].Name, "how %s spells it", system.Name)
			}
		}
	}
}

func TestMostHouseRulesAreShort(t *testing.T) {
	const short = 10
	var long []string
	all := 0
	for _, house := range shipped(rulesets.HouseRule) {
		if house.System == "5e" || house.Name == "gurps/basic-set" { // whole editions, rather than one table's idea
			continue
		}
		file, problems := dsl.Parse(source(t, house.Path))
		require.NoError(t, problems.Err())
		lines := 0
		for _, decl := range file.Decls {
			if slices.Contains([]string{"ruleset", "extends", "test"}, decl.Header().Keyword) {
				continue
			}
			for line := range strings.Lines(decl.Where().Text()) {
				if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
					lines++
				}
			}
		}
		all++
		if lines > short {
			long = append(long, house.Name)
		}
	}
	assert.GreaterOrEqual(t, all, 15)
	assert.GreaterOrEqual(t, all-len(long), 10, "these have more than %d lines of rules: %v", short, long)
}

func TestEveryEncounterEnds(t *testing.T) {
	const seeds, rounds = 200, 10_000
	for _, entry := range shipped(rulesets.Encounter) {
		encounter, err := interpreter.Loader{}.Open(entry.Name, nil)
		require.NoError(t, err)
		for seed := range uint64(seeds) {
			fight, err := encounter.Start(interpreter.Options{Seed: seed, Quiet: true})
			require.NoError(t, err)
			require.NoError(t, fight.Finish(t.Context(), rounds, nil), "%s with seed %d", entry.Name, seed)
			require.True(t, fight.Over(), "%s with seed %d", entry.Name, seed)
		}
	}
}
