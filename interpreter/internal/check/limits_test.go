package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// numbered repeats a line n times, with its number for "#" and the next number for "@".
func numbered(n int, line string) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = strings.ReplaceAll(strings.ReplaceAll(line, "#", fmt.Sprint(i)), "@", fmt.Sprint(i+1)) + "\n"
	}
	return lines
}

func repeated(n int, line string) string { return strings.Join(numbered(n, line), "") }

// assertOneRefusal expects the limit to be named once, with no errors that follow from it.
func assertOneRefusal(t *testing.T, text string, limit int) {
	t.Helper()
	linked, checked, problems := load(t, "play in turns\n"+text)
	if len(problems) == 0 {
		_, problems = checked.Tests(linked.Tests)
	}
	require.Len(t, problems, 1)
	assert.Contains(t, problems[0].Message, fmt.Sprint("the limit is ", limit))
}

func TestChainsAreBoundedInEitherOrder(t *testing.T) {
	for link, last := range map[string]string{
		"define x# = x@":     "define x%d = 1\n",
		"stat s# = s@":       "stat s%d = 1\n",
		"effect e# { e@ }":   "effect e%d {}\n",
		"family f# is f@ {}": "family f%d {}\n",
	} {
		for _, length := range []int{limits.Nesting, limits.Nesting + 1, 20_000} {
			lines := append(numbered(length, link), fmt.Sprintf(last, length))
			for range 2 {
				if length == limits.Nesting {
					_, _, problems := load(t, "play in turns\n"+strings.Join(lines, ""))
					assert.NoError(t, problems.Err())
				} else {
					assertOneRefusal(t, strings.Join(lines, ""), limits.Nesting)
				}
				slices.Reverse(lines)
			}
		}
	}
}

func TestDoublingIsBounded(t *testing.T) {
	const doubling = "define x@ = x# + x#"
	_, _, problems := load(t, "play in turns\ndefine x0 = 1\n"+repeated(17, doubling))
	assert.NoError(t, problems.Err())

	for _, text := range []string{
		"define x0 = 1\n" + repeated(100, doubling),
		"score s0 = 1\n" + repeated(100, "score s@ = s#\nmodifier m# on s@: s#"),
		"effect e0 {}\n" + repeated(100, "effect e@ { e# }\nrule r# on e@ { e# }"),
		"test \"t\" {\nlet x0 = 1\n" + repeated(100, "let x@ = x# + x#") + "}\n",
		"define x0 = 1\n" + repeated(17, doubling) + "enum E = a | b | c\ntable t(e: E) { a, b, c: x17 }\n",
		"define x0 = 1\n" + repeated(17, doubling) + "maneuver m {\noutcome a when true\noutcome b otherwise\n}\nrule r on m when x17 > 0 {}\n",
	} {
		assertOneRefusal(t, text, limits.CompileWork)
	}
}

func TestWhatAppliesInManyPlacesIsBounded(t *testing.T) {
	maneuvers := repeated(3000, "maneuver m# is f { outcome done otherwise }")
	assertOneRefusal(t, maneuvers+"family f {}\n"+repeated(3000, `forbid b# on all when false because ""`), limits.CheckWork)
	assertOneRefusal(t, maneuvers+"family f {\n"+repeated(3000, "let x# = 1")+"}\n", limits.CheckWork)

	const ending = "outcome last otherwise\n}\n"
	assertOneRefusal(t, "maneuver m {\n"+repeated(3000, "outcome o# when true")+ending+repeated(3000, "rule r# on m {}"), limits.CheckWork)
	assertOneRefusal(t, "maneuver m {\n"+repeated(5000, "option o# = 1")+ending+"tactic t {\n"+repeated(5000, "m")+"}\n", limits.CheckWork)
}

func TestVeryManyMistakesStopEarly(t *testing.T) {
	_, checked, problems := load(t, "play in turns\n"+repeated(20_000, "define x# = missing#"))
	assert.Nil(t, checked.Program)
	assert.Len(t, problems, limits.Diagnostics+1)
}
