package game_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
)

// One combatant rolls once, so there are few enough paths to replay them all, and every value that is read is kept.
func TestPoolsThatAreMergedCannotBeToldApart(t *testing.T) {
	compareWithReplaying(t, func(t *rapid.T) *game.Fight {
		w := &writer{T: t}
		rules := "play in turns" + commonRules + "relation tie(a ties b) {\nknots = 1\n}\nrelation pact(a, b) mutual\n"
		rules += "state done = false\nstate seen = 0\n"
		w.pools = []string{"rolled"}
		rules += w.declare("who", "n", false, "effect note(who, rolled: pool, n: int) {\nwho.tally += <small>\nwho.seen += <int>\n}")
		w.pools = nil
		rules += w.declare("actor target", "", false, "maneuver try(target) {\nlet early = <int>")
		rules += "let first = " + w.rollPool() + "\n"
		w.pools = []string{"first"}
		rules += w.declare("actor target", "early", false, "let between = <int>")
		if w.upTo(1) == 0 {
			w.pools = append(w.pools, "second")
			rules += "let second = " + w.rollPool() + "\nlet total = 2\n"
		} else {
			rules += "let total = roll 1d3 exploding by actor\n"
		}
		rules += w.declare("actor target", "early between total", false, `outcome good when <int> <order> <int> {
target.seen = <int>
actor.tally += 1
note(`+w.oneOf("actor", "target")+`, first, <int>)
}
outcome bad otherwise <block>
}
rule finish on try {
actor.done = true
}
tactic only {
try foe when actor.power == 2 and not actor.done
}`)
		rules = strings.ReplaceAll(rules, "‹", "<")
		t.Log(rules)
		fight := stage(t, rules, "combatants:\n  c0: {power: 2, tally: 1}\n  c1: {power: 1, dazed: true}\n").Fight
		fight.Automatic = true
		return fight
	})
}

// rollPool makes up an expression that rolls a pool.
func (w *writer) rollPool() string {
	return w.fill(1, w.oneOf("roll each 2d3 by <who>", "roll each 3d2 by <who>", "roll each 3d2 keep lowest 2 by <who>", "hand(<who>)",
		"best_hand(<who>)", "roll each 2d3 keep highest 1 by <who>", "if <who>.dazed then hand(<who>) else roll each 1d3 by <who>"))
}

// readPool makes up a number that is read from a pool.
func (w *writer) readPool(depth int, pool string) string {
	die, numbers, rolls := w.fresh(), w.numbers, w.rolls
	defer func() { w.numbers, w.rolls = numbers, rolls }()
	form := w.oneOf("@[1]", "@[2]", "@[<int> + 0]", "@.count", "@[@.count]",
		"hits(@, <int>)", "lucky_hits(<who>, @)", "count($ <order> <int> for $ in @)",
		"sum(<int> for $ in @ if <bool>)", "floor(sum($ / 2 for $ in @))", "max(<int> - $ for $ in @)", "min(band($) for $ in @)",
		"(if any($ <order> <int> for $ in @) then 1 else 0)", "(if all($ <order> <int> for $ in @) then 1 else 0)")
	if strings.Contains(form, "$") {
		w.numbers, w.rolls = append([]string{die, die, die}, numbers...), false
	}
	return strings.NewReplacer("$", die, "@", pool).Replace(w.fill(depth, form))
}
