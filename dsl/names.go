package dsl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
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
		case lex.IsInvisible(r):
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFC.String(strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || lex.IsInvisible(r) })))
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

// swapsNeighbors reports whether other is letters with two neighbors transposed: a common typo, which edit distance counts as two.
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
