package prompt

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
)

func TestSplitKeepsQuotesAndBracketsTogether(t *testing.T) {
	assert.Equal(t, []string{"set", `"Old Tom"`, "ST=12", "bonus=(1 + 2)", "DR[ neck ]=2"},
		split("set\u00a0“Old Tom”\tST = 12  bonus=(1 + 2) DR[ neck ]= 2"))
}

func TestEscapeLeavesNoMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"Ada rolls 9 on 3d6 (skill 14, prone -4)": "Ada rolls 9 on 3d6 (skill 14, prone -4)",
		"<img src=x> *a* _b_ `c` [d](e) &amp;":    "\\<img src=x\\> \\*a\\* \\_b\\_ \\`c\\` \\[d\\](e) \\&amp;",
		"1. first\n# second":                      `1\. first \# second`,
		"  - www.example.com http://x":            `\- www\.example.com http:/\/x`,
	} {
		assert.Equal(t, want, escape(text))
	}
}

// quietSession is at the start of an encounter, with no input and its output thrown away.
func quietSession(t *testing.T, name string) *session {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	nothing, err := os.Create(filepath.Join(t.TempDir(), "input"))
	require.NoError(t, err)
	t.Cleanup(func() { nothing.Close() })
	s := newSession(t.Context(), &term.Console{In: nothing, Out: term.NewWriter(io.Discard), Err: term.NewWriter(io.Discard)})
	encounter, err := interpreter.Loader{}.Open(name, nil)
	require.NoError(t, err)
	require.NoError(t, s.begin(name, encounter, 1))
	require.NoError(t, s.proceed())
	return s
}

func TestCompletion(t *testing.T) {
	s := quietSession(t, "gurps/duel")
	for before, want := range map[string]string{
		"": "grapple", "ada ": "takedown", "grap ": "bob", "grapple bob ": "location=", "odds ada grapple bob loc=": "neck",
		"grapple bob choosing ": "defense=", "grapple choosing defense=": "dodge", "injure ": "ada", "set ": "hold",
		"set ada ": "ST=", "set ada posture=": "prone", "set hold ada bob ": "hands=", "why ": "dexterity", "remove ": "bob",
	} {
		assert.Contains(t, s.complete(before), want, "after %q", before)
	}
	assert.NotContains(t, s.complete("grapple bob "), "ada")
}

// Whatever is typed, nothing panics, a line that fails changes nothing, and undo reverses one that succeeds.
func TestAnyLineIsWholeOrNothing(t *testing.T) {
	words := strings.Fields(`set add remove end turn auto manual go why status pass grapple wound takedown drop injure hold bout
		ada bob cid 3 -1 ST=12 side=x health=0 hands=1 = x= " "" ( ) . choosing rolling`)
	for _, name := range []string{"gurps/duel", "wrestling/duel"} {
		blank := quietSession(t, name)
		encounter, err := interpreter.Loader{}.Open(name, nil)
		require.NoError(t, err)
		rapid.Check(t, func(t *rapid.T) {
			s := *blank
			require.NoError(t, s.begin(name, encounter, 1))
			require.NoError(t, s.proceed())
			now := func() string { return fmt.Sprint(string(s.Fight.Save()), s.Notes) }
			for _, typed := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(words), 1, 4), 1, 12).Draw(t, "lines") {
				line, before := strings.Join(typed, " "), now()
				s.complete(line + " ")
				if _, err := s.obey(line); err == nil && now() != before {
					after := now()
					require.NoError(t, s.undo(nil))
					require.Equal(t, before, now(), "after undoing %q", line)
					require.NoError(t, s.redo(nil))
					before = after
				}
				require.Equal(t, before, now(), "after %q", line)
			}
		})
	}
}

func TestAnEditedLogIsNotOverwritten(t *testing.T) {
	s, path := quietSession(t, "gurps/duel"), filepath.Join(t.TempDir(), "log.md")
	require.NoError(t, s.writeLog([]string{path}))
	require.NoError(t, s.writeLog([]string{path}))
	require.NoError(t, os.WriteFile(path, []byte("my notes"), 0o666))
	assert.ErrorContains(t, s.writeLog([]string{path}), "exists already")
}
