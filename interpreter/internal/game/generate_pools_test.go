package game_test

import "strings"

// rollPool makes up an expression that rolls a pool.
func (w *writer) rollPool() string {
	return w.fill(1, w.oneOf("roll each 2d3 by <who>", "roll each 3d2 by <who>", "roll each 3d2 keep lowest 2 by <who>", "hand(<who>)",
		"roll each 2d3 keep highest 1 by <who>", "if <who>.dazed then hand(<who>) else roll each 1d3 by <who>"))
}

// readPool makes up a number that is read from a pool.
func (w *writer) readPool(depth int, pool string) string {
	die, numbers, rolls := w.fresh(), w.numbers, w.rolls
	defer func() { w.numbers, w.rolls = numbers, rolls }()
	form := w.oneOf("@[1]", "@[2]", "@[<int> + 0]", "@.count", "hits(@, <int>)", "lucky_hits(<who>, @)", "count($ <order> <int> for $ in @)",
		"sum(<int> for $ in @ if <bool>)", "floor(sum($ / 2 for $ in @))", "max(<int> - $ for $ in @)", "min(band($) for $ in @)",
		"(if any($ <order> <int> for $ in @) then 1 else 0)", "(if all($ <order> <int> for $ in @) then 1 else 0)")
	if strings.Contains(form, "$") {
		w.numbers, w.rolls = append([]string{die, die, die}, numbers...), false
	}
	return strings.NewReplacer("$", die, "@", pool).Replace(w.fill(depth, form))
}
