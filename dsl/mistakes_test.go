package dsl

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Lines of --- part mistakes.txt into files. A line that is at fault ends in "### message ### start of the hint",
// and no other line may have an error.
func TestMistakes(t *testing.T) {
	all := strings.ReplaceAll(readAll(t, "testdata/mistakes.txt")[0].Text, "\r\n", "\n")
	for text := range strings.SplitSeq(all, "---\n") {
		lines, wanted := strings.Split(text, "\n"), map[int]string{}
		for i, line := range lines {
			if code, want, marked := strings.Cut(line, " ### "); marked {
				lines[i], wanted[i+1] = code, want
			}
		}
		require.NotEmpty(t, wanted)
		_, diagnostics := Parse(&Source{Name: "x.rules", Text: strings.Join(lines, "\n")})
		for _, d := range diagnostics {
			want, marked := wanted[d.Span.Line()]
			assert.True(t, marked && strings.HasPrefix(d.Message+" ### "+d.Hint, want), "want %s\ngot %v", want, d)
			delete(wanted, d.Span.Line())
		}
		assert.Empty(t, wanted, "not reported")
	}
}

func TestNestingLimitFromBothSides(t *testing.T) {
	repeat := strings.Repeat
	for name, build := range map[string]func(int) string{
		"brackets":  func(n int) string { return "define a = " + repeat("(", n) + "1" + repeat(")", n) },
		"calls":     func(n int) string { return "define a = " + repeat("f(", n) + "1" + repeat(")", n) },
		"signs":     func(n int) string { return "define a = " + repeat("- ", n) + "1" },
		"nots":      func(n int) string { return "define a = " + repeat("not ", n) + "b" },
		"operators": func(n int) string { return "define a = 1" + repeat(" + 1", n) },
		"fields":    func(n int) string { return "define a = b" + repeat(".c", n) },
		"rollers":   func(n int) string { return "define a = " + repeat("roll d by (", n) + "b" + repeat(")", n) },
		"else":      func(n int) string { return "define a = " + repeat("if b then 1 else ", n) + "2" },
		"text":      func(n int) string { return `effect a { say "{` + repeat("(", n) + "1" + repeat(")", n) + `}" }` },
		"blocks":    func(n int) string { return "effect a {" + repeat("if b {", n-1) + repeat("}", n) },
		"else if":   func(n int) string { return "effect a {" + repeat("if b {} else ", n-1) + "{} }" },
	} {
		t.Run(name, func(t *testing.T) {
			mustParse(t, build(limits.Nesting))
			for _, depth := range []int{limits.Nesting + 1, 1500} {
				file, diagnostics := Parse(&Source{Text: build(depth) + "\nstat fine"})
				require.Len(t, diagnostics, 1)
				assert.Contains(t, diagnostics[0].Message, "the limit is 200")
				assert.Len(t, file.Decls, 1)
			}
		})
	}
}

func TestStatementLimitFromBothSides(t *testing.T) {
	longest := "enum E = | a" + strings.Repeat(" | a", (limits.Statement-6)/2)
	mustParse(t, longest)
	_, diagnostics := Parse(&Source{Text: longest + " | a"})
	assert.ErrorContains(t, diagnostics, "the limit is 10000 words and symbols")
}

func TestBrokenDeclarationsKeepTheirNames(t *testing.T) {
	file, diagnostics := Parse(&Source{Text: "stat a = ;\nstat b\nManeuver c {\n}\nreplace score d = \neffect e {\n  let 1\n}"})
	assert.Len(t, diagnostics, 4)
	require.Len(t, file.Decls, 1)
	var broken []string
	for _, head := range file.Broken {
		broken = append(broken, head.Keyword+" "+head.Name.Text)
	}
	assert.Equal(t, []string{"stat a", "maneuver c", "replace d", "effect e"}, broken)
}
