package interpreter

import "github.com/clinch-rules/clinch/interpreter/internal/core"

// StackText is Stack for a house rule that is given as text, under a name for its mistakes to cite.
func (r *Ruleset) StackText(name, text string) (*Ruleset, error) {
	recipe := r.core.Recipe.Stack(name)
	recipe.Files = core.Overlay(map[string]string{name: text}, recipe.Files)
	return load(recipe, nil)
}
