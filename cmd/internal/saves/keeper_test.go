package saves

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

func TestALongSaveGrowsByAStepAndOpensAtTheLastWholeOne(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	encounter, err := interpreter.Loader{}.Open("gurps/brawl", nil)
	require.NoError(t, err)
	table, err := tabletop.Start(encounter, 1, tabletop.Settings{})
	require.NoError(t, err)
	var k Keeper
	keep := func(err error) string {
		require.NoError(t, err)
		require.NoError(t, k.Keep(table))
		data, err := os.ReadFile(k.Path)
		require.NoError(t, err)
		return string(data)
	}
	play := func() (string, error) {
		return "", table.Change("auto", func() error {
			_, err := table.Take(func() (interpreter.Step, error) { return table.Fight.Auto() })
			return err
		})
	}
	opensAsItStands := func(text string) {
		file, err := tabletop.Read("long.json", []byte(text))
		require.NoError(t, err)
		assert.Equal(t, table.Log, file.Log)
		assert.JSONEq(t, string(table.Fight.Save()), string(file.Fight))
	}

	table.Note("%s", strings.Repeat("long ", longSave))
	before := keep(nil)
	for i, step := range []func() (string, error){play, play, table.Undo, table.Undo, table.Redo, play} {
		_, err := step()
		after := keep(err)
		require.True(t, strings.HasPrefix(after, before), "step %d wrote the whole file", i)
		opensAsItStands(after)
		before = after
	}
	opensAsItStands(before + `{"clinchTable":2,"fight":{"clin`)

	first := k.Path
	require.NoError(t, os.WriteFile(first, []byte(before+"\n"), 0o666))
	opensAsItStands(keep(nil))
	assert.NotEqual(t, first, k.Path, "a file that something else has changed is left alone")
}

func TestWritersAtTheSameInstantLoseNothing(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	for range 10 {
		path := filepath.Join(t.TempDir(), "ours.json")
		require.NoError(t, os.WriteFile(path, []byte("start"), 0o666))
		keepers := make([]*Keeper, 4)
		var group sync.WaitGroup
		for i := range keepers {
			keepers[i] = KeeperOf(path, versionOf([]byte("start")))
			group.Go(func() { assert.NoError(t, keepers[i].Write("", fmt.Append(nil, i))) })
		}
		group.Wait()
		for i, k := range keepers {
			found, _ := os.ReadFile(k.Path)
			require.Equal(t, fmt.Sprint(i), string(found))
		}
		entries, _ := os.ReadDir(filepath.Dir(path))
		require.Len(t, entries, len(keepers), "nothing else is left in the folder")
	}
}
