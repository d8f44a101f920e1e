package game_test

import (
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// A writer makes up a small ruleset that uses most of the language, with dice small enough to follow by hand.
type writer struct {
	*rapid.T
	rounds  bool
	people  []string // the combatants in scope
	numbers []string // the ints in scope
	pools   []string // the pools in scope
	calls   int      // how many of the defines, scores and effects below may be called
	rolls   bool
	reacts  bool // it has costs, reactions and a define that changes the fight
	names   int
}

func (w *writer) upTo(n int) int { return rapid.IntRange(0, n).Draw(w.T, "n") }

func (w *writer) oneOf(options ...string) string { return options[w.upTo(len(options)-1)] }

// fill replaces each <kind> in a form with something of that kind.
func (w *writer) fill(depth int, form string) string {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(form, "<")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		var kind string
		kind, form, _ = strings.Cut(rest, ">")
		text.WriteString(w.make(kind, depth-1))
	}
}

func (w *writer) make(kind string, depth int) string {
	switch kind {
	case "who":
		return w.oneOf(w.people...)
	case "small":
		return fmt.Sprint(w.upTo(6) - 2)
	case "order":
		return w.oneOf("‹", "‹=", ">", ">=", "==", "!=")
	case "int":
		return w.fill(depth, w.intForm(depth))
	case "fraction":
		return w.fill(depth, w.oneOf("<who>.pace", "1.5", "(<int> / 3)", "(<who>.load + <int>)", "(<int> / (1 + <who>.power))",
			"min(<who>.load, <int> / 2)"))
	case "bool":
		return w.fill(depth, w.boolForm(depth))
	case "lasts":
		if w.rounds {
			return w.oneOf("", "", " until end of this round", " until end of next round", " until end of this round or longer")
		}
		return w.fill(1, w.oneOf("", "", " until end of this round", " for 1 more round", " until end of <who>'s next turn",
			" until start of <who>'s next turn", " until end of this round or longer", " until end of <who>'s turn or longer"))
	case "block":
		numbers, pools := w.numbers, w.pools
		defer func() { w.numbers, w.pools = numbers, pools }()
		var lines []string
		for range 1 + w.upTo(2) {
			lines = append(lines, w.statement(depth))
		}
		return "{\n" + strings.Join(lines, "\n") + "\n}"
	}
	panic(kind)
}

func (w *writer) fresh() string {
	w.names++
	return fmt.Sprint("v", w.names)
}

// overEveryone fills a form in which $ is a loop's combatant.
func (w *writer) overEveryone(depth int, form string) string {
	name, people, rolls := w.fresh(), w.people, w.rolls
	w.people, w.rolls = append([]string{name, name}, people...), false
	defer func() { w.people, w.rolls = people, rolls }()
	return strings.ReplaceAll(w.fill(depth, form), "$", name)
}

func (w *writer) intForm(depth int) string {
	forms := append([]string{"<small>", "<who>.power", "<who>.harm", "<who>.tally", "clock", "gap(<who>, <who>)",
		"tie(<who>, <who>).knots", "<who>.guard[<who>.mood]"}, w.numbers...)
	if depth <= 0 {
		return w.oneOf(forms...)
	}
	forms = append(forms, "(<int> + <int>)", "(<int> - <int>)", "(<small> * <int>)", "(<int> * <int>)", "min(<int>, <int>)",
		"max(<int>, <int>)",
		"abs(<int>)", "floor(<fraction>)", "ceil(<fraction>)", "round(<fraction> * <fraction>)", "trunc(<fraction> - <fraction>)",
		"(if <bool> then <int> else <int>)", "band(<int>)", "sum", "max")
	for range w.pools {
		forms = append(forms, "read", "read", "read", "read", "read", "read")
	}
	if w.calls > 0 {
		forms = append(forms, "weigh(<who>, <int>)", "edge(<who>, <who>)")
	}
	if w.rolls && w.calls > 2 && w.reacts {
		forms = append(forms, "spend(<who>, <int>)", "spend(<who>, <int>)")
	}
	if w.rolls {
		forms = append(forms, "roll 1d2 by <who>", "roll 1d3 by <who>", "luck(<who>)", "stake(<who>)", "pick(p for p in everyone).power",
			"roll 1d2 + 1d(1 + <who>.power) + <small> by <who>", "pool", "min(roll 1d2 exploding by <who>, <small>)")
	}
	switch form := w.oneOf(forms...); form {
	case "sum":
		return escape(w.overEveryone(depth, "sum(<int> for $ in everyone if <bool>)"))
	case "read":
		return escape(w.readPool(depth, w.oneOf(w.pools...)))
	case "pool":
		return escape(w.readPool(depth, "("+w.rollPool()+")"))
	case "max":
		return escape(w.overEveryone(depth, "max(<int> for $ in everyone)"))
	default:
		return form
	}
}

// escape keeps finished text from being filled again.
func escape(text string) string { return strings.ReplaceAll(text, "<", "‹") }

func (w *writer) boolForm(depth int) string {
	forms := []string{"<who>.dazed", "lit[<who>.mood]", "<who>.mood is calm", "<who> ties <who>", "anyone ties <who>",
		"pact(<who>, <who>)", "allied(<who>, <who>)", "<int> <order> <int>"}
	if w.rounds && w.calls > 1 {
		forms = append(forms, "declared(<who>, first)")
	}
	if depth > 0 {
		forms = append(forms, "(not <bool>)", "(<bool> and <bool>)", "(<bool> or <bool>)", "<fraction> <order> <fraction>",
			"<int> in (<small>, <int>)", "any")
	}
	if form := w.oneOf(forms...); form != "any" {
		return form
	}
	return escape(w.overEveryone(depth, w.oneOf("any", "all")+"(<bool> for $ in everyone)"))
}

func (w *writer) statement(depth int) string {
	forms := []string{
		"<who>.harm += <int><lasts>", "<who>.harm += 1", "<who>.tally = <int><lasts>", "<who>.dazed = <bool><lasts>",
		"<who>.mood = " + w.oneOf("calm", "wild") + "<lasts>",
		"clock += <int><lasts>", "lit[<who>.mood] = <bool><lasts>",
		"<who>.load += <fraction>", "end tie(<who>, <who>)", "end pact(<who>, <who>)",
	}
	if a, b := w.oneOf(w.people...), w.oneOf(w.people...); a != b {
		guard := fmt.Sprintf("if %s is not %s {\n", a, b)
		pair := "(" + a + ", " + b + ")"
		forms = append(forms, guard+"start tie"+pair+"<lasts>\n}", guard+"start tie"+pair+" with knots = <int>\n}",
			guard+"start pact"+pair+"<lasts>\n}",
			"if tie"+pair+" {\ntie"+pair+".knots += 1<lasts>\n}")
	}
	if w.calls > 2 {
		forms = append(forms, "hurt(<who>, <int>)")
	}
	if depth > 0 {
		forms = append(forms, "if <bool> <block> else <block>", "let", "for")
	}
	if w.rolls {
		forms = append(forms, "pool")
	}
	switch form := w.oneOf(forms...); form {
	case "let":
		name, value := w.fresh(), w.make("int", 2)
		w.numbers = append(w.numbers, name)
		return "let " + name + " = " + value
	case "pool":
		name, rolled := w.fresh(), w.rollPool()
		w.pools = append(slices.Clip(w.pools), name)
		return "let " + name + " = " + rolled + "\n" + w.statement(depth-1) + "\n" + w.fill(3, "<who>.tally = "+escape(w.readPool(2, name)))
	case "for":
		return w.overEveryone(depth, "for $ in everyone if <bool> <block>")
	default:
		return w.fill(min(depth+1, 2), form)
	}
}

// declare fills a form with some names in scope.
func (w *writer) declare(people, numbers string, rolls bool, form string) string {
	w.people, w.numbers, w.rolls = strings.Fields(people), strings.Fields(numbers), rolls
	return w.fill(3, form) + "\n"
}

const commonRules = `
enum Mood = calm | wild
stat power: 0..5 = 1
stat pace: fraction 0..9 = 1
stat guard by Mood = 0
state harm: 0..(power + 4) = 0
state tally: -3..9 = 0
state load: fraction 0..4 = 0
state dazed = false
shared state clock: 0..3 = 1
shared state lit by Mood = false
stat gap(a, b): 0..9 = a.power
state mood: Mood = calm
defeat spent(who) when who.harm >= who.power + 4
table band(key: int): int {
  ..-1: 2
  0..2: key
  3..: -1
}
stacking terrain = best_and_worst
define luck(who) once per round = roll 1d2 by who
define hits(rolled: pool, goal: int) = count(die >= goal for die in rolled)
define lucky_hits(who, rolled: pool) = count(die > who.tally for die in rolled)
define hand(who) = roll each (min(who.power, 2))d3 by who
define best_hand(who) {
  if who.dazed { return hand(who) }
  return roll each 2d2 by who
}
choice stake(who): 0..2 = 1 allowing answer <= who.power
`

func (w *writer) ruleset() string {
	w.rounds, w.reacts = w.upTo(1) == 1, w.upTo(1) == 1
	text, phase, events := "", "", []string{"turn_start", "turn_end", "round_start", "round_end"}
	if w.rounds {
		text, events = "play in rounds {\nphases early, late\nactions = min(who.power, 2)\n}",
			[]string{"early", "late", "round_start", "round_end"}
		phase = "phase if <bool> then early else late\n"
	} else {
		text = w.oneOf("play in turns", "play in turns { order = who.pace }", "play in turns { order = who.tally, who.power }")
	}
	costs := []string{"", "", "free\n"}
	if w.reacts {
		costs = append(costs, "cost 2\n", "cost 1 + push\n")
	}
	if w.reacts && !w.rounds {
		text = w.oneOf(text, "play in turns { actions = 2 }", "play in turns { actions = min(who.power + who.tally, 3) }")
	}
	text += commonRules
	text += w.declare("a b", "", false, "relation tie(a ties b) {\nknots: 0..3 = 1\nwhile <bool> or not a.dazed\n}")
	text += w.declare("a b", "", false, "relation pact(a, b) mutual {\nwhile <bool> or a ties b\n}")
	text += w.declare("who", "n", false, "define weigh(who, n: int) {\nif <bool> {\nreturn <int>\n}\nreturn <int>\n}")
	text += w.declare("who foe", "", false, `score edge(who, foe) = <int>
modifier m1 on edge: <int> when <bool>
modifier m2 on edge: <int> as terrain when <bool>
modifier m3 on edge: <small> as terrain
modifier m4 on edge: times 1/2 rounded up when <bool>
modifier m5 on edge: at most 4 when <bool>
modifier m6 on edge: -1d2 when <bool> and who.dazed`)
	w.calls = 2
	text += w.declare("who", "n", true, "effect hurt(who, n: int) <block>\nrule after_hurt on hurt when <bool> <block>")
	if w.reacts {
		text += w.declare("who", "n", false, "define spend(who, n: int) {\nif <bool> <block>\nwho.tally += 1\nreturn n + <int>\n}")
	}
	w.calls = 3
	for i := range w.upTo(2) {
		text += w.declare("who", "", w.upTo(5) == 0, fmt.Sprintf("rule changed%d on change when <bool> <block>", i))
	}
	for i := range w.upTo(2) {
		text += w.declare("who", "", true, fmt.Sprintf("rule timed%d on %s when <bool> <block>", i, w.oneOf(events...)))
	}
	for _, name := range []string{"first", "second"} {
		text += w.declare("actor target", "", false, "maneuver "+name+"(target) {\n"+phase+w.oneOf(costs...)+
			`option push: 0..2 = min(1, actor.power)
requires able: <bool> or <bool> else "no"`)
		text += w.declare("actor target", "push", true, "let margin = <int> + roll 1d2 by actor")
		text += w.declare("actor target", "push margin", true, "outcome good when margin > <int> <block>\noutcome bad otherwise <block>\n}")
	}
	if !w.rounds {
		text += w.declare("actor target", "", false, "rule again on first.good when <bool> {\nact again\n}")
	}
	if w.reacts {
		text += w.reactions(events)
	}
	text += w.declare("actor foe", "", false, "tactic usual {\nfirst foe push=(<int>) when <bool>\nsecond foe\nfirst foe")
	text += w.declare("actor who", "", false, "choose stake = <int> when <bool>\n}")
	return strings.ReplaceAll(text, "‹", "<")
}

// reactions makes up some rules that make maneuvers, of which one is in no tactic.
func (w *writer) reactions(events []string) string {
	text := w.declare("actor target", "", false, "maneuver third(target) {\noutcome good when <bool> <block>\noutcome bad otherwise\n}")
	do := func() string {
		return "do <who> " + w.oneOf("first <who> push=(<int>)", "second <who>", "third <who>") + "\n"
	}
	text += w.declare("actor target", "push", false,
		"rule ward before "+w.oneOf("first", "second")+" when <bool> {\n"+do()+"if outcome(good) or <bool> {\nspoil\n}\n}")
	text += w.declare("actor target", "", false, "rule counter on "+w.oneOf("first.bad", "second", "third")+" {\n"+do()+"}")
	text += w.declare("who", "", false, "rule opening on "+w.oneOf(append(events, "change")...)+
		" when <bool> {\nfor foe in everyone if foe.dazed {\ndo who third foe\n}\n}")
	if !w.rounds {
		text += w.declare("actor target", "", false, "rule tire on second.bad when <bool> {\nend turn\n}")
		text += w.declare("who", "", false, w.oneOf("", "hidden rule tidy on turn_end <block>"))
	}
	return text
}

func (w *writer) encounter(more int) string {
	text := "combatants:\n"
	for who := range 2 + w.upTo(1) + more {
		text += fmt.Sprintf("  c%d: {power: %d, pace: %d.5, guard: {wild: %d}, side: s%d, dazed: %t}\n", who, w.upTo(3), w.upTo(2),
			w.upTo(2), min(who, 1+w.upTo(1)), w.upTo(3) == 0)
	}
	text += w.oneOf("", "shared: {clock: 2, lit: {wild: true}}\n")
	return text + w.oneOf("", "relations: [{tie: [c0, c1]}]", "relations: [{pact: [c1, c0]}]", "relations: [{gap: [c1, c0], value: 4}]")
}
