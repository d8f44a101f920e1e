package check

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Reference is one use of a name.
type Reference struct {
	Span dsl.Span
	// To is the declaration, whose Keyword is its kind. Besides the words that open declarations and parts, that may be
	// "field", "member", "phase", "parameter" or a loop's "combatant".
	To *dsl.Head
}

// References are the uses of declared names in the rules and their own tests, by file name and then by place.
// A name in a family, a modifier, a forbid or a rule has one for each declaration that it reaches.
// It works on a ruleset with mistakes too. Each call checks the rules again.
func (k *Checked) References() []Reference {
	_, found := k.recordUsage()
	slices.SortStableFunc(found.references, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Name, b.Span.Source.Name), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return found.references
}

// usage records how names are used, for References and Warnings. An ordinary load records nothing.
type usage struct {
	references []Reference
	referred   map[[2]dsl.Span]bool
	used       map[dsl.Span]bool // the names of the declarations whose values are read, or which are called
	set        map[any]bool      // the fields that are assigned, and the relations that are started
	conditions []*program.Expr
}

// recordUsage checks the rules and their tests again, this time recording their usage.
func (k *Checked) recordUsage() (*checker, *usage) {
	found := &usage{referred: map[[2]dsl.Span]bool{}, used: map[dsl.Span]bool{}, set: map[any]bool{}}
	c := run(k.linked, found)
	conditions := found.conditions
	if !c.abandoned {
		c.checkTests(k.linked.Tests)
	}
	found.conditions = conditions
	return c, found
}

// noteReference records a name that refers to a declaration without reading it, as the score after a modifier's "on" does.
func (c *checker) noteReference(span dsl.Span, to *dsl.Head) {
	if c.usage == nil || span.Source == nil || to.Name.Source == nil {
		return
	}
	if pair := [2]dsl.Span{span, to.Name.Span}; !c.usage.referred[pair] {
		c.usage.referred[pair] = true
		c.usage.references = append(c.usage.references, Reference{span, to})
	}
}

// noteUse records a name that reads or calls a declaration. A threshold that only tests read still counts as unused.
func (c *checker) noteUse(span dsl.Span, of *dsl.Head) {
	if c.usage == nil {
		return
	}
	c.noteReference(span, of)
	if c.test == nil || of.Keyword != "threshold" {
		c.usage.used[of.Name.Span] = true
	}
}

func (c *checker) noteSet(fieldOrRelation any) {
	if c.usage != nil && c.test == nil {
		c.usage.set[fieldOrRelation] = true
	}
}
