package term

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func printed(print func(*Writer)) string {
	var text strings.Builder
	w := NewWriter(&text)
	print(w)
	w.Flush()
	return text.String()
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	const hostile = "a\x1b[2Jb\u009b\u202ec\r"
	for name, print := range map[string]func(*Writer){
		"Printf":  func(w *Writer) { w.Printf("%s", hostile) },
		"Println": func(w *Writer) { w.Println(Bold.Of(hostile), []string{hostile}) },
		"Wrap":    func(w *Writer) { w.Wrap("", "", hostile) },
		"Chart":   func(w *Writer) { w.Chart(0, []Share{{hostile, 0.5, hostile}}) },
		"JSON":    func(w *Writer) { w.JSON(hostile) },
		"Error":   func(w *Writer) { w.Error(FileError("read", hostile, fs.ErrClosed)) },
	} {
		text := printed(print)
		assert.Contains(t, text, "[2Jb", name)
		assert.False(t, strings.ContainsAny(text, "\x1b\u009b\u202e\r"), "%s printed %q", name, text)
	}
}

func TestTablesAlignWideCharactersAndWrap(t *testing.T) {
	table := Table{Right: []int{1}}
	table.Row("力士", 5, "short")
	table.Row("bob", 100, strings.Repeat("word ", 16))
	assert.Equal(t, "力士    5  short\nbob   100  "+strings.Repeat("word ", 13)+"word\n           word word\n",
		printed(func(w *Writer) { w.Table(&table) }))
}

func TestWrapKeepsEveryWordWithinTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringMatching(`[a-z力]{1,5}`)).Draw(t, "words")
		width := rapid.IntRange(10, 30).Draw(t, "width")
		lines := Wrap(strings.Join(words, " "), width, width)
		assert.Equal(t, strings.Join(words, " "), strings.Join(lines, " "))
		for _, line := range lines {
			assert.LessOrEqual(t, Width(line), width)
		}
	})
}

func TestPercentNeverRoundsToCertainty(t *testing.T) {
	for p, want := range map[float64]string{0: "0%", 1e-9: "<0.01%", 0.45364: "45.36%", 0.999999: ">99.99%", 1: "100%"} {
		assert.Equal(t, want, Percent(p))
	}
}

func TestCreateFileOverwritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	require.NoError(t, CreateFile(path, []byte("first")))
	assert.ErrorIs(t, CreateFile(path, []byte("second")), fs.ErrExist)
	data, _ := os.ReadFile(path)
	assert.Equal(t, "first", string(data))
	entries, _ := os.ReadDir(filepath.Dir(path))
	assert.Len(t, entries, 1, "no draft is left behind")
}

func TestWriteFileKeepsPermissionsAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither")
	}
	folder := t.TempDir()
	path, link := filepath.Join(folder, "notes"), filepath.Join(folder, "link")
	require.NoError(t, os.WriteFile(path, []byte("first"), 0o600))
	require.NoError(t, os.Chmod(path, 0o662))
	require.NoError(t, os.Symlink(path, link))
	require.NoError(t, WriteFile(link, []byte("second")))
	data, _ := os.ReadFile(path)
	assert.Equal(t, "second", string(data))
	info, _ := os.Stat(path)
	assert.Equal(t, fs.FileMode(0o662), info.Mode())

	require.NoError(t, os.Chmod(path, 0o444))
	assert.ErrorContains(t, WriteFile(path, nil), "read-only")
}
