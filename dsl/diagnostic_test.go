package dsl

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl/limits"
)

func TestDiagnosticShowsItsPlace(t *testing.T) {
	source := &Source{Name: "x.rules", Text: "first\r\n\t力 é\x1b[2J word\n"}
	start := strings.Index(source.Text, "word")
	d := Errorf(source.Span(start, start+4), "wrong").WithHint("mend it").WithNote(source.Span(0, 99), "see here")
	assert.Equal(t, `x.rules:2:10: wrong
    力 é�[2J word
             ^^^^
  hint: mend it
x.rules:1:1: note: see here
    first
    ^^^^^`, d.Error())
	assert.Equal(t, start, source.Offset(2, 10))
	assert.Equal(t, "nowhere", Errorf(Span{}, "nowhere").Error())

	long := &Source{Text: strings.Repeat("x", 10_000)}
	assert.Less(t, len(Errorf(long.Span(5000, 9000), "wrong").Error()), 400)
}

func TestDiagnosticsAreSortedAndCapped(t *testing.T) {
	source := &Source{Text: strings.Repeat("x", 1000)}
	var list Diagnostics
	for i := range limits.Diagnostics {
		list = append(list, &Diagnostic{Span: source.Span(i, i), Warning: true})
	}
	assert.NoError(t, list.Err())
	list = append(list, Errorf(source.Span(900, 900), "b"), Errorf(source.Span(800, 800), "a"), Errorf(source.Span(900, 900), "b"))
	assert.Error(t, list.Err())
	for _, sorted := range []Diagnostics{list.Sorted(), list.Sorted().Sorted()} {
		require.Len(t, sorted, limits.Diagnostics+1)
		last := sorted[len(sorted)-4:]
		assert.Equal(t, []string{"", "a", "b", "there are more: only the first 100 are shown"},
			[]string{last[0].Message, last[1].Message, last[2].Message, last[3].Message})
	}
}

func TestDecode(t *testing.T) {
	for _, data := range []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9"} {
		source, err := Decode("x", []byte(data))
		require.NoError(t, err)
		assert.Equal(t, "aé", source.Text)
	}
	for _, data := range []string{"a\xe9", "a\x00b\x00", "\xef\xbb\xbfa\xe9"} {
		_, err := Decode("x", []byte(data))
		assert.ErrorContains(t, err, "x:1:2: this file is not UTF-8 text")
	}
	_, err := Decode("x", bytes.Repeat([]byte("#"), limits.FileBytes))
	assert.NoError(t, err)
	_, err = Decode("x", bytes.Repeat([]byte("#"), limits.FileBytes+1))
	assert.ErrorContains(t, err, "the limit is 1 MiB")
}

func TestNames(t *testing.T) {
	assert.Equal(t, "síla_of_tom", Fold("SI\u0301LA of-Tom"))
	assert.Equal(t, "a b\uFFFD\uFFFD", Printable("a\nb\x1b\u202e"))
	candidates := []string{"size_bonus", "agility", "ST", "DX", "pace"}
	for typed, want := range map[string]string{"size_bonsu": "size_bonus", "agilty": "agility", "st": "ST",
		"apce": "pace", "luck": "", "x": ""} {
		assert.Equal(t, want, Suggest(typed, candidates), typed)
	}
}
