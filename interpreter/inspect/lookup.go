package inspect

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Definition is all that is known of one name.
type Definition struct {
	Entry
	Kind   string `json:"kind"`            // the word that declares it, or "field"
	Value  string `json:"value,omitempty"` // of a threshold
	Source string `json:"source"`
	// History starts with its declaration, and ends with what changed it last.
	History    []Change    `json:"history"`
	AffectedBy []Influence `json:"affectedBy"`
	UsedBy     []string    `json:"usedBy"` // the declarations that name it
}

// An Influence is a threshold or a table that something reads, a modifier, a forbid or a rule that is placed on it or
// on what it reads, or a declaration that sets it.
type Influence struct {
	Entry
	Kind   string `json:"kind"`
	Detail string `json:"detail,omitempty"` // such as a threshold's value or a modifier's amount
}

// mostListed is how many names one answer offers.
const mostListed = 12

// A named thing is a declaration, or a part of one.
type named struct {
	path  string
	owner *dsl.Head // the declaration that it is written in
	part  *dsl.Head // the owner itself for a whole declaration
}

// Lookup finds a declaration, or a part as "owner.part" or by its own name. A name that isn't found as it is spelled
// is matched in any letter case. There may be several, such as outcomes of one name in different maneuvers.
func Lookup(rules *interpreter.Ruleset, name string) ([]Definition, error) {
	d := newDescriber(rules)
	all, folded := d.names(), dsl.Fold(name)
	for _, matches := range []func(named) bool{
		func(n named) bool { return n.path == name },
		func(n named) bool { return dsl.Fold(n.path) == folded },
		func(n named) bool { return dsl.Fold(n.part.Name.Text) == folded && n.isOwn() },
	} {
		found := slices.DeleteFunc(slices.Clone(all), func(n named) bool { return !matches(n) })
		if len(found) > mostListed {
			return nil, dsl.Errorf(dsl.Span{}, "%d parts of these rules are called %q", len(found), name).
				WithHint("say which, as in %s", found[0].path)
		} else if len(found) > 0 {
			meanings := d.meanings()
			return each(found, func(n named) Definition { return d.define(n, meanings) }), nil
		}
	}
	return nil, d.notFound(name, all)
}

// isOwn reports whether the path names the owner that declares the part, rather than a maneuver that inherits it.
func (n named) isOwn() bool { return strings.HasPrefix(n.path+".", n.owner.Name.Text+".") }

func (d *describer) names() (all []named) {
	for _, decl := range d.Linked.Decls {
		head := decl.Header()
		if d.Linked.Hidden[head.Name.Text] {
			continue
		}
		all = append(all, named{head.Name.Text, head, head})
		if head.Keyword == "enum" { // it may share its name with a maneuver
			continue
		}
		for _, part := range d.Checked.Parts(head.Name.Text) {
			all = append(all, named{head.Name.Text + "." + part.Name.Text, part.Owner, part.Head})
		}
	}
	return all
}

func (d *describer) notFound(name string, all []named) error {
	problem := dsl.Errorf(dsl.Span{}, "nothing in these rules is called %q", name)
	var paths, containing []string
	for _, n := range all {
		paths = append(paths, n.path)
		if n.isOwn() && strings.Contains(dsl.Fold(n.part.Name.Text), dsl.Fold(name)) {
			containing = append(containing, n.path)
		}
	}
	if removal, gone := d.Linked.Removed[name]; gone {
		return problem.WithNote(removal, "it is removed here")
	}
	problem.WithSuggestion(name, paths)
	if len(containing) > 0 {
		problem.WithHint("these have it in their names: %s", strings.Join(containing[:min(len(containing), mostListed)], ", "))
	}
	return problem
}

// meanings maps the span of each use of a name to the spans of the declared names that it resolves to.
func (d *describer) meanings() map[dsl.Span][]dsl.Span {
	meanings := map[dsl.Span][]dsl.Span{}
	for _, reference := range d.Checked.References() {
		meanings[reference.Span] = append(meanings[reference.Span], reference.To.Name.Span)
	}
	return meanings
}

func (d *describer) define(n named, meanings map[dsl.Span][]dsl.Span) Definition {
	head := n.part
	definition := Definition{
		Entry: Entry{n.path, head.Doc, head.Span.Place()}, Kind: head.Keyword,
		Source: sourceOf(head.Span), History: d.history(n), AffectedBy: d.influences(n), UsedBy: []string{},
	}
	for _, f := range d.functions(program.Threshold) {
		if f.Name == n.path && head.Keyword == "threshold" {
			definition.Value = d.formula(f.Result).Text
		}
	}
	for _, decl := range d.Linked.Decls {
		uses, sets := usage(decl, func(name dsl.Name) bool { return slices.Contains(meanings[name.Span], head.Name.Span) })
		user := decl.Header()
		if sets {
			setter := Entry{user.Name.Text, user.Doc, user.Span.Place()}
			definition.AffectedBy = append(definition.AffectedBy, Influence{setter, user.Keyword, "sets it"})
		} else if uses && user != n.part && !d.Linked.Hidden[user.Name.Text] {
			definition.UsedBy = append(definition.UsedBy, user.Name.Text)
		}
	}
	return definition
}

// usage reports whether a declaration mentions a name that meant accepts, and whether it assigns, starts or ends it.
func usage(decl dsl.Decl, meant func(dsl.Name) bool) (uses, sets bool) {
	dsl.Walk(decl, func(node dsl.Node) bool {
		switch node := node.(type) {
		case *dsl.Name:
			uses = uses || meant(*node)
		case *dsl.Assign:
			target := node.Target
			if index, ok := target.(*dsl.Index); ok {
				target = index.X
			}
			if dot, ok := target.(*dsl.Dot); ok {
				sets = sets || meant(dot.Name)
			} else if shared, ok := target.(*dsl.Ref); ok {
				sets = sets || meant(shared.Name)
			}
		case *dsl.Start:
			sets = sets || meant(node.Relation.Name) || slices.ContainsFunc(node.With, func(s *dsl.Setting) bool { return meant(s.Name) })
		case *dsl.End:
			sets = sets || meant(node.Relation.Name)
		}
		return true
	})
	return uses, sets
}

func (d *describer) history(n named) []Change {
	history := []Change{}
	part := n.part
	for _, c := range d.Linked.History(n.owner.Name.Text) {
		whole := c.Part == ""
		switch {
		case c.New != nil && whole && (c.New.Header().Keyword == "enum") != (n.owner.Keyword == "enum"):
			// An enum may share its name with another declaration.
		case n.part == n.owner && whole, n.part != n.owner && c.Part == part.Name.Text:
			history = append(history, change(c))
		case n.part != n.owner && whole && c.New != nil && c.Verb != link.Amends:
			// A part that came with the whole of its owner has no change of its own.
			dsl.Walk(c.New, func(node dsl.Node) bool {
				old, isDecl := node.(dsl.Decl)
				if !isDecl || old == c.New {
					return isDecl
				}
				span := old.Where()
				inChange := span.Source == c.Span.Source && span.Start >= c.Span.Start && span.End <= c.Span.End
				if inChange && old.Header().Name.Text == part.Name.Text && old.Header().Keyword != "remove" {
					history = append(history, Change{string(c.Verb), n.path, c.File, span.Place(), sourceOf(span)})
				}
				return false
			})
		}
	}
	return history
}
