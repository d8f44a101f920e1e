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
	found := newUsage()
	found.referred = map[[2]dsl.Span]bool{}
	run(k.linked, found).recordTests(k.linked.Tests)
	slices.SortStableFunc(found.references, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Name, b.Span.Source.Name), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return found.references
}

// usage records how names are used, for References and Warnings. An ordinary load records nothing.
type usage struct {
	references []Reference
	referred   map[[2]dsl.Span]bool // nil if references aren't wanted
	used       map[dsl.Span]bool    // the names of the declarations whose values are read, or which are called
	set        map[any]bool         // the fields that are assigned, and the relations that are started
	conditions []*program.Expr
}

func newUsage() *usage { return &usage{used: map[dsl.Span]bool{}, set: map[any]bool{}} }

// recordTests adds the names that tests use to the usage. Their conditions are left out, since a test may well have a false one.
func (c *checker) recordTests(tests []*dsl.Test) {
	conditions := c.usage.conditions
	if !c.abandoned {
		c.checkTests(tests)
	}
	c.usage.conditions = conditions
}

// noteReference records a name that refers to a declaration without reading it, as the score after a modifier's "on" does.
func (c *checker) noteReference(span dsl.Span, to *dsl.Head) {
	if c.usage == nil || c.usage.referred == nil || span.Source == nil || to.Name.Source == nil {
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
