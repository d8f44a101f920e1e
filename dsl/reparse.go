package dsl

import (
	"reflect"
	"slices"
	"sort"
	"strings"
)

// Reparse gives what Parse does, but sooner after a small edit. Earlier is nil, or a version of the file that had no mistake.
// The declarations around the changed text are parsed, and the others are copied from earlier.
func Reparse(source *Source, earlier *File) (*File, Diagnostics) {
	if earlier == nil {
		return Parse(source)
	}
	old, text, decls := earlier.Source.Text, source.Text, earlier.Decls
	prefix, suffix, shift := 0, 0, len(text)-len(old)
	for prefix < min(len(old), len(text)) && old[prefix] == text[prefix] {
		prefix++
	}
	for prefix+suffix < min(len(old), len(text)) && old[len(old)-1-suffix] == text[len(text)-1-suffix] {
		suffix++
	}
	// One unchanged declaration on each side is parsed too, since the edit may continue it or be its comment.
	first := sort.Search(len(decls), func(i int) bool { return decls[i].Where().End >= prefix }) - 1
	last := sort.Search(len(decls), func(i int) bool { return decls[i].Where().Start > len(old)-suffix })
	before, after := decls[:max(first, 0)], decls[min(last+1, len(decls)):]
	start, end := 0, len(text)
	if len(before) > 0 {
		start = decls[first].Where().Start
	}
	if len(after) > 0 {
		end = after[0].Where().Start + shift
	}
	// Names are slices of the text. The clone keeps declarations that are copied on and on from holding every version in memory.
	p := newParser(source, strings.Clone(text[start:end]), start)
	defer parsers.Put(p)
	paired := p.unclosed == 0
	file, diagnostics := p.file()
	// After an unpaired brace, or a mistake that takes in the last declaration, recovery would read on.
	if n := len(file.Decls); !paired || len(after) > 0 && (n == 0 || file.Decls[n-1].Where().Start != decls[last].Where().Start+shift) {
		return Parse(source)
	}
	copier{source: source}.copy(reflect.ValueOf(&before).Elem())
	copier{source: source, shift: shift}.copy(reflect.ValueOf(&after).Elem())
	file.Decls = slices.Concat(before, file.Decls, after)
	return file, diagnostics
}
