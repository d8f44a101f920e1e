package tabletop

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
)

// Snapshots and saves are shared while the fight stays the same, so each way of changing it must be noticed.
func TestEveryKindOfChangeIsSavedAndUndone(t *testing.T) {
	edits := map[string]func(*interpreter.Fight) error{
		"a value": func(f *interpreter.Fight) error { _, err := f.Set("ada", "wounds", 2); return err },
		"a name":  func(f *interpreter.Fight) error { _, err := f.Set("ada", "name", "Ada L."); return err },
		"a round": func(f *interpreter.Fight) error { _, err := f.Auto(); return err },
		"a third": func(f *interpreter.Fight) error { _, err := f.Add(interpreter.Combatant{ID: "cy"}); return err },
		"a seed":  func(f *interpreter.Fight) error { f.Reseed(2); return nil },
		"a bound stat": func(f *interpreter.Fight) error {
			return f.Bind("health", func(_, _ string) any { return 37 })
		},
	}
	rules, err := interpreter.Loader{}.Load("wrestling")
	require.NoError(t, err)
	e, err := rules.Encounter(interpreter.Combatant{ID: "ada"}, interpreter.Combatant{ID: "bob"})
	require.NoError(t, err)
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			table, err := Start(e, 1, Settings{})
			require.NoError(t, err)
			saved := func() string {
				file, err := Read("fight.json", table.Encode(""))
				require.NoError(t, err)
				return string(file.Fight) + "\n"
			}
			declare := func() error { return nil }
			require.NoError(t, table.Change("first", declare))
			require.NoError(t, table.Change("second", declare))
			require.Same(t, table.past[0].Fight, table.past[1].Fight)
			before := saved()

			require.NoError(t, table.Change(name, func() error { return edit(table.Fight) }))
			require.NotEqual(t, before, saved())
			require.Equal(t, string(table.Fight.Save()), saved())

			// An edit of a moment that undo has brought back leaves the earlier ones alone.
			for range 3 {
				_, err = table.Undo()
				require.NoError(t, err)
				require.Equal(t, before, saved())
				require.NoError(t, edit(table.Fight))
			}
		})
	}
}
