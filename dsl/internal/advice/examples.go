package advice

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/internal/lex"
)

// Examples has a correct line for each keyword: the hint for a mistake that has no advice of its own.
var Examples = map[string]string{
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

// ExampleFor is a correct line of the kind that line seems to be.
func ExampleFor(block string, line []lex.Token) string { return Examples[exampleKey(block, line)] }

func exampleKey(block string, line []lex.Token) string {
	if lex.Is(&line[0], lex.Qualifiers...) && lex.Is(&line[1], "state", "rule", "let") ||
		line[0].Value == "replace" && lex.OpensLine(line[1].Value) && line[2].Value != "=" {
		line = line[1:]
	}
	switch word := line[0].Value; {
	case block == lex.PlayBlock:
		return lex.PlayBlock
	case lex.Keywordless[block] != "" && !lex.Is(&line[0], "while", "choose", "replace", "remove"):
		return lex.Keywordless[block]
	case block != lex.StatementBlock && block != lex.TestBlock:
		return word
	case slices.Contains(lex.LineKeywords, word) || word == "if" || word == "for" || word == "act":
		return word
	}
	return "assign"
}
