package dsl

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words spells a name for a reader: held_back is "held back".
func Words(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Article puts "a" or "an" before a noun.
func Article(noun string) string {
	if strings.IndexAny(noun, "aeiouAEIOU") == 0 {
		return "an " + noun
	}
	return "a " + noun
}

// Series joins a list as in "a, b or c".
func Series(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// Printable makes one line of a user's text harmless in a terminal. Tabs and line breaks become spaces,
// and other control characters, and those that reorder text, become U+FFFD.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, text)
}

// Quote writes text as the language reads it. A line break becomes a space, which Fold takes for the same.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "\r", " ").Replace(text) + `"`
}
