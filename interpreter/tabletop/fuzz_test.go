package tabletop

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/interpreter"
)

// FuzzFile opens any bytes as a table's file. One that opens can be undone, redone and played, and then opens again with the same fight.
func FuzzFile(f *testing.F) {
	loader := interpreter.Loader{FS: os.DirFS("../../testdata")}
	for _, name := range []string{"examples/skirmish", "examples/siege", "examples/pools", "language/shared", "language/reactions-in-rounds"} {
		rules, err := loader.Load(name + ".rules")
		require.NoError(f, err)
		e, err := rules.Encounter(interpreter.Combatant{ID: "ada"}, interpreter.Combatant{ID: "bob"})
		require.NoError(f, err)
		table, err := Start(e, 1, Settings{Title: name, RealDice: true})
		require.NoError(f, err)
		require.NoError(f, playOn(table))
		f.Add(table.Fight.Save())
		file := table.Encode("")
		require.NoError(f, playOn(table))
		require.NoError(f, playOn(table))
		_, err = table.Undo()
		require.NoError(f, err)
		file = append(file, table.Sequel("")...)
		_, err = openFile(file)
		require.NoError(f, err)
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := openFile(data)
		if err != nil {
			return
		}
		table.Redo()
		table.Undo()
		table.Undo()
		playOn(table)
		table.Cancel()
		again, err := openFile(table.Encode(""))
		require.NoError(t, err)
		require.Equal(t, string(table.Fight.Save()), string(again.Fight.Save()))
	})
}

// playOn answers the open question with generated dice, or else takes a step by tactics.
func playOn(table *Table) error {
	return table.Change("step", func() error {
		_, err := table.Take(func() (interpreter.Step, error) {
			if table.Fight.Question() != nil {
				return table.Fight.Answer("")
			}
			return table.Fight.Auto()
		})
		return err
	})
}

func openFile(data []byte) (*Table, error) {
	file, err := Read("fight.json", data)
	if err != nil {
		return nil, err
	}
	if _, err := file.Summary(); err != nil {
		return nil, err
	}
	save, err := file.Save()
	if err != nil {
		return nil, err
	}
	loader := interpreter.Loader{AsSaved: true}
	rules, err := loader.RulesOf(save)
	if err != nil {
		return nil, err
	}
	return file.Open(save, rules, loader)
}
