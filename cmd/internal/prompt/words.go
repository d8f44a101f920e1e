package prompt

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl"
)

// split cuts a line into words. Quotes and brackets hold a word together, and so does "=" with spaces around it.
func split(line string) (words []string) {
	var word strings.Builder
	depth, quoted := 0, false
	for _, r := range strings.NewReplacer("“", `"`, "”", `"`).Replace(line) + " " {
		switch {
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case unicode.IsSpace(r) && depth <= 0:
			words = appendWord(words, word.String())
			word.Reset()
			continue
		}
		word.WriteRune(r)
	}
	return appendWord(words, strings.TrimSpace(word.String())) // what a quote or a bracket left open
}

func appendWord(words []string, word string) []string {
	last := len(words) - 1
	switch {
	case word == "":
		return words
	case last >= 0 && (word[0] == '=' || strings.HasSuffix(words[last], "=")):
		words[last] += word
		return words
	}
	return append(words, word)
}

func unquote(word string) string {
	text, _ := dsl.ParseExpr(&dsl.Source{Text: word})
	if strings.HasPrefix(word, `"`) {
		if quoted, ok := text.(*dsl.String); ok {
			return quoted.Value
		}
	}
	return word
}

// assignment reads a word such as ST=12, with or without a comma after it.
func assignment(word string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(strings.TrimSuffix(word, ","), "=")
	return name, value, ok && name != "" && !strings.ContainsAny(name, `("`)
}

// startingWith lists the names that begin with a word, whatever their letter case.
func startingWith(word string, names []string) (found []string) {
	folded := dsl.Fold(unquote(word))
	for _, name := range names {
		if strings.HasPrefix(dsl.Fold(name), folded) && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return found
}

// matching lists the names that a word may stand for: the first that it spells whole, or else all that it begins.
func matching(word string, names []string) []string {
	if i := slices.Index(names, unquote(word)); i >= 0 {
		return names[i : i+1]
	}
	found := startingWith(word, names)
	if i := slices.IndexFunc(found, func(name string) bool { return dsl.Fold(name) == dsl.Fold(unquote(word)) }); i >= 0 {
		return found[i : i+1]
	}
	return found
}

// choose gives the one name that a word stands for. What says what the names are, as in "a combatant".
func choose(word, what string, names []string) (string, error) {
	switch found := matching(word, names); {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return "", fmt.Errorf("%q could be %s", unquote(word), either(found))
	}
	problem := dsl.Errorf(dsl.Span{}, "%q is not %s", unquote(word), what)
	problem.WithSuggestion(unquote(word), names)
	if problem.Hint == "" && len(names) > 0 && len(names) <= mostListed {
		problem.WithHint("try %s", either(names))
	}
	return "", problem
}

// lengthen is choose for a word that the rules may yet make sense of, such as a number. That is left as it is.
func lengthen(word string, names []string) (string, error) {
	if word == "" || len(matching(word, names)) == 0 {
		return word, nil
	}
	return choose(word, "", names)
}

// mostListed is how many names a message lists.
const mostListed = 12

func either(names []string) string {
	if len(names) > mostListed {
		return fmt.Sprintf("%s or %d others", strings.Join(names[:mostListed-1], ", "), len(names)-mostListed+1)
	}
	return dsl.Series(names, "or")
}

func hinted(hint, format string, args ...any) error {
	return dsl.Errorf(dsl.Span{}, format, args...).WithHint("%s", hint)
}
