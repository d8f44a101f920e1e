package rulefiles

import "slices"

// Stacks gives what to load for each of some rules: those alone or, for a file that neither extends another nor is a
// ruleset, the rules named before it with that file last.
func Stacks(names []string) (stacks [][]string) {
	var stack []string
	for _, name := range names {
		if !isLoose(name) {
			stack = nil
		}
		stack = append(slices.Clip(stack), name)
		stacks = append(stacks, stack)
	}
	return stacks
}
