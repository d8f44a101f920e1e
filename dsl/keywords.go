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
	partKeywords = []string{"option", "requires", "score", "let", "outcome", "phase", "free", "replace", "remove"}
	lineKeywords = []string{"let", "return", "start", "end", "say", "emit", "given", "do", "expect"}
)

// isReserved lists the only words that can't be names.
func isReserved(word string) bool {
	switch word {
	case "and", "or", "not", "is", "in", "if", "then", "else", "when", "true", "false":
		return true
	}
	return false
}

// endsValue lists the words that may follow a value, and so can't be a relation's verb.
func endsValue(word string) bool {
	switch word {
	case "for", "by", "as", "because", "until", "with", "rolling", "choosing", "allowing", "rounded", "more", "once",
		"keep", "exploding", "phases":
		return true
	}
	return isReserved(word)
}

// opensItem lists the words that may start a statement or a part in the middle of a line.
func opensItem(word string) bool {
	switch word {
	case "let", "return", "start", "end", "emit", "option", "outcome", "while":
		return true
	}
	return false
}

// canBeVerb leaves out the words that have another job after a value.
func canBeVerb(word string) bool { return !endsValue(strings.ToLower(word)) && !opensItem(word) }

func isPlainWord(t *token) bool { return t.Type == wordToken && !endsValue(t.Value) }

func isKeyword(word string) bool {
	return endsValue(word) || slices.Contains(topKeywords, word) || slices.Contains(partKeywords, word) ||
		slices.Contains(lineKeywords, word) || slices.Contains([]string{
		"on", "otherwise", "before", "everyone", "roll", "while", "choose", "mutual", "except", "times", "at", "turns", "rounds",
	}, word)
}

// examples are the hints for a line that went wrong in no better-known way.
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
	"end":       `end lead(actor, target)`,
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
