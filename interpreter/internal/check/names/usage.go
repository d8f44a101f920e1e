package names

import (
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

// Usage records how names are used, for editors and warnings. An ordinary load records nothing.
type Usage struct {
	References []Reference
	Used       map[dsl.Span]bool // the names of the declarations whose values are read, or which are called
	Set        map[any]bool      // the fields that the rules assign, and the relations that they start
	Conditions []*program.Expr   // of the rules; a test may well have a false one

	referred map[[2]dsl.Span]bool // nil if References aren't wanted
}

// NewUsage returns an empty record.
func NewUsage(withReferences bool) *Usage {
	u := &Usage{Used: map[dsl.Span]bool{}, Set: map[any]bool{}}
	if withReferences {
		u.referred = map[[2]dsl.Span]bool{}
	}
	return u
}

// NoteReference records a name that refers to a declaration without reading it, as the score after a modifier's "on" does.
func (r *Resolver) NoteReference(span dsl.Span, to *dsl.Head) {
	u, pair := r.Usage, [2]dsl.Span{span, to.Name.Span}
	if u != nil && u.referred != nil && span.Source != nil && to.Name.Source != nil && !u.referred[pair] {
		u.referred[pair], u.References = true, append(u.References, Reference{span, to})
	}
}

// NoteUse records a name that reads or calls a declaration. A threshold that only tests read still counts as unused.
func (r *Resolver) NoteUse(span dsl.Span, of *dsl.Head) {
	if r.Usage != nil && (!r.InTest || of.Keyword != "threshold") {
		r.Usage.Used[of.Name.Span] = true
	}
	r.NoteReference(span, of)
}

// NoteSet records that a field is assigned, or a relation started.
func (r *Resolver) NoteSet(fieldOrRelation any) {
	if r.Usage != nil && !r.InTest {
		r.Usage.Set[fieldOrRelation] = true
	}
}
