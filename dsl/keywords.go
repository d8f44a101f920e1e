package dsl

import (
	"slices"
	"strings"
)

// The words that open a line. Anywhere else they are ordinary names.
var (
	topKeywords = []string{
		"ruleset", "extends", "include", "play", "enum", "stat", "state", "relation", "threshold", "define", "table",
		"score", "modifier", "stacking", "maneuver", "family", "forbid", "effect", "rule", "choice", "event", "defeat",
		"tactic", "invariant", "test", "replace", "remove", "amend",
	}
	partKeywords = []string{"option", "requires", "score", "let", "outcome", "phase", "cost", "free", "replace", "remove"}
	lineKeywords = []string{"let", "return", "start", "end", "say", "emit", "given", "do", "expect"}
	qualifiers   = []string{"hidden", "shared"} // these go before a keyword
)

func opensLine(word string) bool {
	return slices.Contains(topKeywords, word) || slices.Contains(partKeywords, word) || slices.Contains(lineKeywords, word)
}

// isReserved reports whether word is one of the few that can't be a name.
func isReserved(word string) bool {
	switch word {
	case "and", "or", "not", "is", "in", "if", "then", "else", "when", "true", "false":
		return true
	}
	return false
}

// endsValue reports whether word is a keyword that may follow an expression, and so is never part of one.
func endsValue(word string) bool {
	switch word {
	case "for", "by", "as", "because", "until", "with", "rolling", "choosing", "allowing", "rounded", "more", "once",
		"keep", "exploding", "phases":
		return true
	}
	return isReserved(word)
}

// opensItem reports whether word may start a statement or a part in the middle of a line.
func opensItem(word string) bool {
	switch word {
	case "let", "return", "start", "end", "emit", "option", "outcome", "while":
		return true
	}
	return false
}

// canBeVerb reports whether word may be a relation's verb, as it can mean nothing else after an expression.
func canBeVerb(word string) bool { return !endsValue(strings.ToLower(word)) && !opensItem(word) }

func isPlainWord(t *token) bool { return t.Type == nameToken && !endsValue(t.Value) }

func isKeyword(word string) bool {
	return endsValue(word) || opensLine(word) || slices.Contains(qualifiers, word) || slices.Contains([]string{
		"on", "otherwise", "before", "everyone", "roll", "while", "choose", "mutual", "except", "times", "at", "turns", "rounds",
	}, word)
}

// examples has a correct line for each keyword: the hint for a mistake that explain has no special advice for.
var examples = map[string]string{
	"ruleset":   `ruleset "Our rules"`,
	"extends":   `extends "./base.rules"`,
	"include":   `include "./part.rules"`,
	"play":      `play in turns { order = who.speed }, or play in rounds { phases first, second }`,
	"enum":      `enum Size = small | large`,
	"stat":      `stat speed: 1..20 = 10`,
	"state":     `state tired = false`,
	"field":     `distance: 0..10 = 0`,
	"while":     `while not leader.tired`,
	"relation":  `relation lead(leader leads follower) { … }`,
	"threshold": `threshold bonus = 3`,
	"define":    `define pace(who, extra: int) = who.speed + extra`,
	"table":     `table bonus(level: int): int { … }`,
	"row":       `3..4: 1`,
	"score":     `score pace(who) = who.speed`,
	"modifier":  `modifier weary on pace: -2 as fatigue when who.tired`,
	"stacking":  `stacking fatigue = best_and_worst`,
	"maneuver":  `maneuver chase(target) is running { … }`,
	"family":    `family running(target) { … }`,
	"option":    `option effort: 0..3 = 0`,
	"requires":  `requires fresh: not actor.tired else "{actor} is tired"`,
	"outcome":   `outcome caught when margin > 0 { … }, or outcome lost otherwise`,
	"phase":     `phase first`,
	"cost":      `cost 2`,
	"hidden":    `hidden state attacks_made = 0`,
	"shared":    `shared state dark = false`,
	"free":      `free`,
	"forbid":    `forbid too_tired on chase when actor.tired because "{actor} is tired"`,
	"effect":    `effect tire(who, amount: int) { … }`,
	"rule":      `rule recover on turn_start when who.tired { … }`,
	"choice":    `choice effort(who): 0..3 = 0 allowing answer <= who.speed`,
	"event":     `event stumbled(who)`,
	"defeat":    `defeat spent(who) when who.fatigue >= 10`,
	"tactic":    `tactic eager { … }`,
	"line":      `chase foe effort=2 when not actor.tired`,
	"choose":    `choose effort = 2 when not actor.tired`,
	"invariant": `invariant awake(who): who.fatigue <= 10`,
	"test":      `test "what it shows" { … }`,
	"replace":   `replace bonus = 2, or "replace" and then a whole declaration`,
	"remove":    `remove bonus`,
	"amend":     `amend maneuver chase { … }`,
	"member":    `huge | tiny before small`,
	"let":       `let margin = 3`,
	"if":        `if margin > 0 { … } else { … }`,
	"for":       `for other in everyone if other.tired { … }`,
	"return":    `return margin`,
	"assign":    `target.tired = true until end of next round, or tire(target, 2)`,
	"start":     `start lead(actor, target) with distance = 2`,
	"end":       `end lead(actor, target), or end turn`,
	"say":       `say "{actor} stumbles"`,
	"emit":      `emit stumbled(actor)`,
	"act":       `act again`,
	"given":     `given ada with speed = 12, tired = true`,
	"do":        `do ada chase bob effort=2 rolling 9, 12`,
	"expect":    `expect ada.tired, or expect chance(ada.tired) is about 12.5%`,
	"action":    `ada chase bob effort=2 rolling 9, 12`,
}

// DeclarationKeywords are the words that may open a line at the top of a file.
func DeclarationKeywords() []string { return slices.Clone(topKeywords) }
