package link

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/rulesets"
)

func TestShippedRulesLinkHoweverTheyAreSpelled(t *testing.T) {
	require.NotEmpty(t, rulesets.Catalog())
	cache := new(Cache)
	for _, entry := range rulesets.Catalog() {
		name := strings.NewReplacer("-", " ", "/", `\`).Replace(strings.ToUpper(entry.Name))
		if entry.Kind == rulesets.Encounter {
			_, problem := Files{}.Open(Ref{Name: name}, Encounter)
			assert.Nil(t, problem)
			continue
		}
		r, problems := Link(Files{}, refsTo(name), Options{Tests: true, Cache: cache})
		if assert.NoError(t, problems.Err(), name) {
			assert.NotEmpty(t, r.Tests, name)
		}
	}
}

func TestPathsAreRelativeToTheFileThatNamesThem(t *testing.T) {
	r, problems := linked(map[string]string{
		"our rules/main.rules":      "extends \"../base.rules\"\ninclude \"./parts/one.rules\"\ninclude \"parts/two.rules\"",
		"our rules/parts/one.rules": "include \"two.rules\"\nstat one = 1",
		"our rules/parts/two.rules": "stat two = 2",
	}, Options{}, `.\our rules\main.rules`, "./base.rules")
	require.NoError(t, problems.Err())
	assertHas(t, r, "stat one = 1\nstat two = 2")
}

func TestOneFileByTwoPathsIsLoadedOnce(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	require.NoError(t, os.WriteFile("base.rules", []byte(base), 0o600))
	require.NoError(t, os.WriteFile("ours.rules", []byte(extends), 0o600))
	r, problems := Link(Disk(), refsTo(filepath.Join(folder, "base.rules"), "ours.rules"), Options{})
	require.NoError(t, problems.Err())
	assert.Len(t, r.Sources, 2)

	_, problems = Link(Files{}, refsTo("base.rules"), Options{})
	assert.ErrorContains(t, problems, "only shipped files")
	_, problems = Link(Disk(), refsTo("."), Options{})
	assert.ErrorContains(t, problems, "cannot read .")
}

func TestTestsFolderIsReadOnlyOnRequest(t *testing.T) {
	texts := map[string]string{
		"tests/main.rules":      "include \"./part.rules\"\ninclude \"./tests/all.rules\"",
		"tests/part.rules":      "stat one = 1",
		"tests/tests/all.rules": "test \"one\" { given ada }\nstat stray = 1",
	}
	r, problems := linked(texts, Options{}, "tests/main.rules")
	require.NoError(t, problems.Err())
	assert.Len(t, r.Decls, 1)
	assert.Empty(t, r.Tests)

	r, problems = linked(texts, Options{Tests: true}, "tests/main.rules")
	assert.ErrorContains(t, problems, "may hold only tests")
	assert.Len(t, r.Tests, 1)
}

func TestFilesThatCannotBeLoaded(t *testing.T) {
	texts := map[string]string{
		"x.rules": `extends "./y.rules"`, "y.rules": `include "./x.rules"`,
		"other.rules": "play in turns", "theirs.rules": `extends "./other.rules"`, "mixed.rules": extends + `extends "./theirs.rules"`,
		"lost.rules": "extends \"./bsae.rules\"\nreplace bonus = 1", "notes.rules.txt": "",
	}
	for names, want := range map[string]string{
		"x.rules":                 "x.rules, then y.rules, then x.rules again",
		"base.rules theirs.rules": "theirs.rules extends other.rules, and base.rules is a ruleset of its own",
		"base.rules other.rules":  "cannot be stacked",
		"mixed.rules":             "mixed.rules:2:",
		"lost.rules":              `did you mean "./base.rules"?`,
		"base":                    `did you mean "base.rules"?`,
		"notes.rules":             `did you mean "notes.rules.txt"?`,
		"gurp":                    `did you mean "gurps"?`,
		"gurps.rules":             `did you mean "gurps"?`,
		"gurps/duel":              "is a shipped encounter",
		"":                        "no ruleset is named",
	} {
		r, problems := linked(texts, Options{}, strings.Fields(names)...)
		assert.Nil(t, r, names)
		assert.Len(t, problems, 1, names)
		assert.ErrorContains(t, problems, want, names)
	}
}

func TestAMistakeIsReportedOnce(t *testing.T) {
	r, problems := linked(map[string]string{"ours.rules": extends + "threshold odd = 1 1\nreplace odd = 2"}, Options{}, "ours.rules")
	assert.Len(t, problems, 1)
	assert.True(t, r.Broken["odd"])
}

func TestLimits(t *testing.T) {
	chain := func(length int, body string) error {
		texts := map[string]string{"1.rules": base}
		for i := 2; i <= length; i++ {
			texts[fmt.Sprint(i, ".rules")] = fmt.Sprintf("extends \"./%d.rules\"\n%s", i-1, body)
		}
		_, problems := linked(texts, Options{}, fmt.Sprint(length, ".rules"))
		return problems.Err()
	}
	assert.NoError(t, chain(limits.Nesting, "replace bonus = previous + 1"))
	assert.ErrorContains(t, chain(limits.Nesting+1, ""), "too deeply: the limit is 200")
	assert.ErrorContains(t, chain(60, "replace bonus = previous + previous"), "too much work")
	assert.ErrorContains(t, chain(10, "#"+strings.Repeat("x", limits.FileBytes-100)), "too large together")

	families := "family f0 { let x = 1 }\n"
	for i := 1; i < limits.Nesting; i++ {
		families += fmt.Sprintf("family f%d is f%d { }\n", i, i-1)
	}
	for i := range 10 {
		families += fmt.Sprintf("modifier m%d on %sf0.x: 1\n", i, strings.Repeat("f199.x, ", 600))
	}
	_, problems := linked(map[string]string{"deep.rules": families, "ours.rules": "amend family f0 { remove x }"},
		Options{}, "deep.rules", "ours.rules")
	assert.ErrorContains(t, problems, "too much work")

	wide := func(count int) error {
		texts := map[string]string{}
		for i := 1; i < count; i++ {
			texts[fmt.Sprint(i, ".rules")] = ""
			texts["main.rules"] += fmt.Sprintf("include \"./%d.rules\"\n", i)
		}
		_, problems := linked(texts, Options{}, "main.rules")
		return problems.Err()
	}
	assert.NoError(t, wide(limits.Files))
	assert.ErrorContains(t, wide(limits.Files+1), "too many files")
}
