package interpreter

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// A Cache spares a Loader compiling the same rules again. It goes by the files' content, so it is never stale.
// It holds the last few rulesets, and the best play that was last found for them.
// The zero value is ready, and goroutines may share it.
type Cache struct {
	parsed link.Cache
	plays  best.Book
	mutex  sync.Mutex
	recent []*Ruleset // the latest first
}

// find returns the cached rules whose files and settings are the same as the recipe's are now, or nil.
func (c *Cache) find(recipe core.Recipe, stack []string) *Ruleset {
	if c == nil {
		return nil
	}
	c.mutex.Lock()
	candidates := slices.Clone(c.recent)
	c.mutex.Unlock()
	for _, known := range candidates {
		sameSettings := slices.EqualFunc(known.core.Recipe.Options.Set, recipe.Options.Set,
			func(a, b *dsl.Source) bool { return a.Text == b.Text })
		if sameSettings && slices.Equal(known.stack, stack) && recipe.Files.StillHold(known.core.Linked.Sources) {
			c.promote(known)
			return known.withRecipe(recipe)
		}
	}
	return nil
}

func (c *Cache) add(r *Ruleset) {
	if c != nil {
		c.promote(r.withRecipe(core.Recipe{Options: r.core.Recipe.Options})) // without the loader's files, which may be large
	}
}

func (c *Cache) promote(r *Ruleset) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	others := slices.DeleteFunc(c.recent, func(known *Ruleset) bool { return known == r })
	c.recent = append([]*Ruleset{r}, others[:min(len(others), limits.KeptRulesets-1)]...)
}

// withRecipe gives the same compiled rules, with another recipe for whatever is read later, such as sheets and tests.
func (r *Ruleset) withRecipe(recipe core.Recipe) *Ruleset {
	copied, inner := *r, *r.core
	inner.Recipe, copied.core, copied.rulesetView = recipe, &inner, inside.Expose(&copied.core)
	return &copied
}
