// Package rulefiles checks and formats the files and folders that are named on a command line.
//
// It decides what each name stands for: a folder, an encounter, a ruleset, or a fragment. A fragment is a rules file with
// neither "extends" nor "play", so it cannot be loaded alone and is stacked on the rules named before it.
package rulefiles

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/format"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/rulesets"
)

// Expand replaces each folder among names with the .rules files under it, except hidden ones.
func Expand(names []string) (files []string, err error) {
	for _, name := range names {
		if info, err := os.Stat(name); err != nil || !info.IsDir() {
			files = append(files, name)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return term.FileError("read", filepath.Join(name, path), err)
			case path != "." && strings.HasPrefix(entry.Name(), "."):
				if entry.IsDir() {
					return fs.SkipDir
				}
			case !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".rules"):
				files = append(files, filepath.Join(name, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fmt.Errorf("there is no .rules file in the folder %s", name)
		}
	}
	return files, nil
}

// IsRules reports whether a name stands for a ruleset or a house rule.
func IsRules(name string) bool {
	entry, shipped := Shipped(name)
	return shipped && entry.Kind != rulesets.Encounter || strings.EqualFold(filepath.Ext(name), ".rules")
}

// read gives a file's text, and the bytes that it was decoded from.
func read(path string) (*dsl.Source, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, term.FileError("read", path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limits.FileBytes+1))
	if err != nil {
		return nil, nil, term.FileError("read", path, err)
	}
	source, err := dsl.Decode(path, data)
	return source, data, err
}

// Format lays a file out in the standard style, or with write unset only looks. It reports whether the two differ.
func Format(path string, write bool) (differs bool, err error) {
	source, data, err := read(path)
	if err != nil {
		return false, err
	}
	formatted, err := format.Source(source)
	if err != nil || formatted == source.Text {
		return false, err
	}
	if write {
		err = term.WriteFile(path, encodeLike(data, formatted))
	}
	return err == nil, err
}

// encodeLike gives text the encoding and the byte order mark that a file had.
func encodeLike(file []byte, text string) []byte {
	for mark, kind := range map[string]encoding.Encoding{
		"\uFEFF":   unicode.UTF8BOM,
		"\xff\xfe": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"\xfe\xff": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		if bytes.HasPrefix(file, []byte(mark)) {
			text, _ = kind.NewEncoder().String(text) // Unicode can hold any text
		}
	}
	return []byte(text)
}

// Stacks returns the files to load for each name: just that one or, for a fragment, the rules named before it as well.
func Stacks(names []string) (stacks [][]string) {
	var stack []string
	for _, name := range names {
		if !isFragment(name) {
			stack = nil
		}
		stack = append(slices.Clip(stack), name)
		stacks = append(stacks, stack)
	}
	return stacks
}
