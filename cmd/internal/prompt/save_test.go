package prompt

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestALongSaveGrowsByAStepAndOpensAtTheLastWholeOne(t *testing.T) {
	s := quietSession(t, "gurps/brawl")
	enter := func(line string) string {
		_, err := s.obey(line)
		require.NoError(t, err, line)
		require.NoError(t, s.carryOn())
		s.save()
		data, err := os.ReadFile(s.keeper.path)
		require.NoError(t, err)
		return string(data)
	}
	opens := func(text string) string {
		file, err := decode(text)
		require.NoError(t, err)
		assert.Equal(t, len(s.Log), len(file.Log))
		return string(file.Fight)
	}
	s.note("%s", strings.Repeat("long ", longSave))
	before := enter("pass")
	for _, line := range []string{"attack", "attack", "undo", "undo", "redo", "pass"} {
		after := enter(line)
		require.True(t, strings.HasPrefix(after, before), "%s wrote the whole file", line)
		assert.JSONEq(t, string(s.fight.Save()), opens(after), line)
		file, _ := decode(after)
		assert.Equal(t, s.Log, file.Log, line)
		before = after
	}
	assert.JSONEq(t, string(s.fight.Save()), opens(before+`{"clinchTable":1,"fight":{"clin`))

	require.NoError(t, os.WriteFile(s.keeper.path, []byte(before+"\n"), 0o666))
	first := s.keeper.path
	enter("pass")
	assert.NotEqual(t, first, s.keeper.path, "a file that something else has changed is left alone")
}
