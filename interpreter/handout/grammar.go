package handout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Names carry no part of speech, so it is guessed from their shape. Where there is no clue, the wording suits any name.

// A mood is how a claim is made.
type mood uint8

const (
	affirmed mood = iota
	denied
	begun // it is now so
	ended // it is no longer so
)

func moodOf(truth bool) mood {
	if truth {
		return affirmed
	}
	return denied
}

func isPreposition(word string) bool {
	return slices.Contains([]string{"in", "on", "off", "of", "by", "at", "to", "from", "for", "with", "under", "behind", "beyond", "down", "up", "out", "away"}, word)
}

func endsInAny(word string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return len(word) > len(ending)+1 && strings.HasSuffix(word, ending) })
}

// describesState reports whether a name can follow "is", as "on_guard" and "badly_hurt" can.
func describesState(name string) bool {
	last := lastWord(name)
	return slices.ContainsFunc(strings.Split(name, "_"), isPreposition) ||
		endsInAny(last, "ed", "ing", "ous", "less", "ive", "able", "ful", "ic", "en", "one", "ught") ||
		slices.Contains([]string{"won", "lost", "hurt", "held", "bound", "heavy", "ready"}, last)
}

// you is the one whom a rule is about.
const you = "you"

// agree puts a verb, or words that start with one, after its subject.
func agree(subject, verb string) string {
	if subject == you {
		first, rest, _ := strings.Cut(verb, " ")
		verb = joined(stem(first), rest)
	}
	return subject + " " + verb
}

// stem is a verb without the ending that it has after "he".
func stem(verb string) string {
	irregular := map[string]string{"is": "are", "has": "have", "does": "do", "goes": "go"}
	switch {
	case irregular[verb] != "":
		return irregular[verb]
	case endsInAny(verb, "sses", "ches", "shes", "xes"):
		return strings.TrimSuffix(verb, "es")
	case endsInAny(verb, "ies"):
		return strings.TrimSuffix(verb, "ies") + "y"
	}
	return strings.TrimSuffix(verb, "s")
}

func possessive(owner string) string {
	if owner == you {
		return "your "
	}
	return owner + "'s "
}

// predicate says of a subject what a name says, as in "the target cannot run". It reports false if the name is no verb or adjective.
func predicate(subject, name string, m mood) (string, bool) {
	first, rest, _ := strings.Cut(name, "_")
	say := func(what string, verbs ...string) (string, bool) {
		return agree(subject, verbs[m]) + " " + term(what), true
	}
	switch {
	case first == "is" && rest != "":
		return say(rest, "is", "is not", "is now", "is no longer")
	case first == "can" && rest != "":
		return say(rest, "can", "cannot", "can now", "can no longer")
	case first == "has" && rest != "":
		return say(rest, "has", "has no", "has gained", "has lost")
	case endsInAny(first, "s") && !endsInAny(first, "ss", "us", "is"):
		if m == denied || subject == you {
			name = stem(first) + name[len(first):]
		}
		return joined(strings.TrimSpace(agree(subject, []string{"", "does not", "now", "no longer"}[m])), term(name)), true
	case describesState(name):
		return say(name, "is", "is not", "is now", "is no longer")
	}
	return "", false
}

// applies is the wording for any name.
func applies(name string, m mood) string {
	return term(name) + " " + []string{"applies", "does not apply", "now applies", "no longer applies"}[m]
}

func claim(subject, name string, m mood) string {
	if text, ok := predicate(subject, name, m); ok {
		return text
	}
	return applies(name, m) + " to " + subject
}

func lastWord(name string) string { return name[strings.LastIndex(name, "_")+1:] }

// capital starts text with a capital letter, past any emphasis.
func capital(text string) string {
	at := len(text) - len(strings.TrimLeft(text, openTerm+openBold))
	first, size := utf8.DecodeRuneInString(text[at:])
	if size == 0 {
		return text
	}
	return text[:at] + string(unicode.ToUpper(first)) + text[at+size:]
}

func sentence(text string) string {
	if text == "" || strings.HasSuffix(text, ":") {
		return capital(text)
	}
	return capital(text) + "."
}

func title(name string) string { return capital(words(name)) }

// joined puts spaces between those of some texts that aren't empty.
func joined(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), " ")
}

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
