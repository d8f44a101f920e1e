package dsl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Fold gives one spelling to names that differ only in letter case, in how their accents and apostrophes were typed,
// in the invisible marks that come with pasted text, or in having a space or a hyphen for an underscore.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r) || r == '-' || r > unicode.MaxASCII && unicode.Is(unicode.Pd, r):
			return '_'
		case r == '’' || r == '‘':
			return '\''
		case isInvisible(r):
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || isInvisible(r) })))
}

// Suggest returns the candidate that name was most likely meant to be, or "" if none is near.
// Of equally near ones it takes the first in alphabetical order, so the order of candidates doesn't matter.
func Suggest(name string, candidates []string) string {
	const longestCompared = 64
	folded := Fold(name)
	length := utf8.RuneCountInString(folded)
	if length > longestCompared {
		return ""
	}
	allowed := min((length+1)/3, 3)
	best, bestDistance := "", allowed+1
	for _, candidate := range candidates {
		if candidate == name || len(candidate) > utf8.UTFMax*longestCompared {
			continue
		}
		other := Fold(candidate)
		distance := levenshtein.ComputeDistance(folded, other)
		if distance == 2 && swapsNeighbors([]rune(folded), other) {
			distance = 1
		}
		if distance < bestDistance || distance == bestDistance && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// swapsNeighbors spots the commonest slip of the fingers, which edit distance counts as two.
func swapsNeighbors(letters []rune, other string) bool {
	for i := 1; i < len(letters); i++ {
		letters[i-1], letters[i] = letters[i], letters[i-1]
		if string(letters) == other {
			return true
		}
		letters[i-1], letters[i] = letters[i], letters[i-1]
	}
	return false
}

// Words spells a name for a reader: held_back is "held back".
func Words(name string) string { return strings.ReplaceAll(name, "_", " ") }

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
