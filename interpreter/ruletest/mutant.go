package ruletest

import (
	"math/big"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
)

// A mutant is one small change to one declaration.
type mutant struct {
	decl   int // in the linked ruleset
	span   dsl.Span
	change string
	// edit makes the change when it is shown each node of a copy of the declaration.
	edit func(dsl.Node)
}

// mutants lists the changes to make to the ruleset's own files, in the order of their declarations.
func (s *suite) mutants() (all []mutant) {
	own := s.ownFiles()
	type identity struct {
		span   dsl.Span
		change string
	}
	seen := map[identity]bool{} // "previous" may have copied an expression
	for i, decl := range s.Linked.Decls {
		dsl.Walk(decl, func(node dsl.Node) bool {
			for _, m := range changesTo(node) {
				if id := (identity{m.span, m.change}); own[m.span.Source] && m.span.End > m.span.Start && !seen[id] {
					m.decl, seen[id] = i, true
					all = append(all, m)
				}
			}
			return affectsOutcomes(decl, node)
		})
	}
	return all
}

// affectsOutcomes reports whether a node can change how an action turns out. Tactics only choose actions, invariants and
// the ranges of stats only guard against mistakes, and messages are only read.
func affectsOutcomes(decl dsl.Decl, node dsl.Node) bool {
	switch node.(type) {
	case *dsl.Tactic, *dsl.Invariant, *dsl.Text:
		return false
	case *dsl.Type:
		return decl.Header().Keyword != "stat"
	}
	return true
}

var offByOne = map[string]string{"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="}

func changesTo(node dsl.Node) (changes []mutant) {
	switch n := node.(type) {
	case *dsl.Modifier:
		return []mutant{{span: n.Name.Span, change: "modifier " + n.Name.Text + " is dropped", edit: func(node dsl.Node) {
			if modifier, ok := node.(*dsl.Modifier); ok {
				modifier.On = nil // its name stays, since another factor may go after it
			}
		}}}
	case *dsl.Binary:
		if op, ok := offByOne[n.Op]; ok {
			written, now := core.OneLine(n.OpSpan), op
			if written != n.Op {
				now = map[string]string{"==": "is", "!=": "is not"}[op]
			}
			return []mutant{{span: n.OpSpan, change: `"` + written + `" becomes "` + now + `"`, edit: func(node dsl.Node) {
				if b, ok := node.(*dsl.Binary); ok && b.OpSpan == n.OpSpan {
					b.Op = op
				}
			}}}
		}
	case *dsl.Number:
		for _, step := range []int64{1, -1} {
			to := dsl.Number{Span: n.Span, Digits: n.Digits + step, Places: n.Places}
			change := n.Rat().FloatString(n.Places) + " becomes " + to.Rat().FloatString(n.Places)
			changes = append(changes, mutant{span: n.Span, change: change, edit: func(node dsl.Node) {
				if number, ok := node.(*dsl.Number); ok && number.Span == n.Span {
					*number = to
				}
			}})
		}
	case *dsl.Table:
		return movedBorders(n)
	}
	return changes
}

// movedBorders moves each border between two bands of a table, since moving one end alone would leave a gap.
func movedBorders(table *dsl.Table) (changes []mutant) {
	step, gap := big.NewRat(1, 1), big.NewRat(1, 1)
	if t := table.Param.Type; t != nil && t.Name.Text == "fraction" {
		step, gap = big.NewRat(1, 10), new(big.Rat)
	}
	var bands []*dsl.Band
	results := map[*dsl.Band]dsl.Expr{}
	for _, row := range table.Rows {
		for _, band := range row.Key.Bands {
			bands, results[band] = append(bands, band), row.Value
		}
	}
	for _, lower := range bands {
		end := lower.Max
		upper := slices.IndexFunc(bands, func(band *dsl.Band) bool {
			return band != lower && end != nil && band.Min != nil && band.Min.Value.Cmp(new(big.Rat).Add(end.Value, gap)) == 0
		})
		if upper < 0 || dsl.Equal(results[lower], results[bands[upper]]) { // between equal rows, a border changes nothing
			continue
		}
		for _, by := range []*big.Rat{step, new(big.Rat).Neg(step)} {
			moved := func(b *dsl.Bound) *dsl.Bound { return &dsl.Bound{Span: b.Span, Value: new(big.Rat).Add(b.Value, by)} }
			change := "the band ends at " + moved(end).Value.RatString() + " instead of " + end.Value.RatString()
			changes = append(changes, mutant{span: end.Span, change: change, edit: func(node dsl.Node) {
				switch band, _ := node.(*dsl.Band); {
				case band == nil:
				case band.Span == lower.Span:
					band.Max = moved(band.Max)
				case band.Span == bands[upper].Span:
					band.Min = moved(band.Min)
				}
			}})
		}
	}
	return changes
}

// apply gives the declarations with the change made. It leaves those that it was given as they are.
func (m mutant) apply(decls []dsl.Decl) []dsl.Decl {
	decls = slices.Clone(decls)
	decls[m.decl] = dsl.Rewrite(decls[m.decl], nil)
	dsl.Walk(decls[m.decl], func(node dsl.Node) bool { m.edit(node); return true })
	return decls
}
