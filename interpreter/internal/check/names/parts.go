package names

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// PartWork is what placing or searching for a part costs, in operations.
const PartWork = 4

// MissingPart reports that a declaration lacks a part.
func (r *Resolver) MissingPart(owner *dsl.Head, kind string, name dsl.Name, candidates []string) {
	if r.KnownAbsent(owner.Name.Text+"."+name.Text, name) || r.Broken[owner.Name.Text] {
		r.Log.Failed = true
		return
	}
	r.Log.SuggestOrList(r.Log.Errorf(name.Span, "%s has no %s called %q", report.Title(owner), kind, name.Text), name.Text, candidates)
}

// MissingFrom is MissingPart for a maneuver's part of one kind or, for "", of any.
func (r *Resolver) MissingFrom(m *Maneuver, kind string, name dsl.Name) {
	if !r.partKnownAbsent(m, name) {
		r.MissingPart(m.Head, cmp.Or(kind, "part"), name, m.PartNames(kind))
	}
}

// partKnownAbsent is KnownAbsent for a part of a maneuver or of its families.
func (r *Resolver) partKnownAbsent(m *Maneuver, name dsl.Name) bool {
	inLayer := func(layer *Symbol) bool { return r.KnownAbsent(layer.Head.Name.Text+"."+name.Text, name) }
	r.Log.Failed = r.Log.Failed || m.Incomplete
	return m.Incomplete || m.ByName[name.Text] == nil &&
		(r.wasRemoved(m.Removed, name.Text, name) || !r.Log.Spend(name.Span, len(m.Lineage)) || slices.ContainsFunc(m.Lineage, inLayer))
}

// PartOwner returns the owner in "owner.part", or reports that it has no part of that kind and name.
func (r *Resolver) PartOwner(path *dsl.Path, kind string) *Symbol {
	sym, name := r.Global(path.Owner, "maneuver", "family"), path.Name
	switch {
	case sym == nil:
	case sym.Maneuver.Has(kind, name.Text):
		r.NoteReference(name.Span, sym.Maneuver.ByName[name.Text].Header())
		return sym
	case sym.Maneuver.Has("let", name.Text) && kind == "score":
		r.Log.Errorf(name.Span, "%q is a let, and modifiers only change scores", name.Text).
			WithHint("change it with: amend %s { replace %s = previous + 1 }", report.Title(sym.Head), name.Text)
	default:
		r.MissingFrom(sym.Maneuver, kind, name)
	}
	return nil
}

// Option finds an option's declaration, or reports that there is none.
func (r *Resolver) Option(m *Maneuver, name dsl.Name) *dsl.Option {
	part := m.ByName[name.Text]
	if part == nil && r.AnyCase {
		part = m.ByName[r.Respell(name.Text, m.PartNames("option"))]
	}
	option, is := part.(*dsl.Option)
	if is {
		r.NoteReference(name.Span, &option.Head)
	} else {
		r.MissingFrom(m, "option", name)
	}
	return option
}

// WrongTargets reports a maneuver that is given too many targets or too few.
func (r *Resolver) WrongTargets(m *Maneuver, name dsl.Name, given int) {
	d := r.Log.Errorf(name.Span, "%s takes %s, but is given %d", m.Name, report.Counted(len(m.Params), "target"), given).
		WithHint("write %s", report.ActionForm(m.Name, m.Params))
	if options := m.PartNames("option"); given > len(m.Params) && len(options) > 0 {
		d.Hint += ", and any option as name=value; the options are " + report.And(options)
	}
}

// RelationField finds a field of a relation, or reports that there is none.
func (r *Resolver) RelationField(relation *Symbol, name dsl.Name) *Symbol {
	field := Lookup(r, relation.Fields, name.Text)
	if field == nil {
		r.MissingPart(relation.Head, "field", name, In(relation.Fields))
	}
	return field
}

// Member returns the member of an enum that is spelled exactly so, or nil.
func (r *Resolver) Member(e *Enum, name dsl.Name) *program.Expr {
	position := e.Positions[name.Text]
	if position == 0 {
		return nil
	}
	r.NoteUse(name.Span, e.Heads[position-1])
	return types.Const(name.Span, e.Type(), position)
}

// MemberOf finds a member that must be of one enum.
func (r *Resolver) MemberOf(e *Enum, name dsl.Name) *program.Expr {
	if position := Lookup(r, e.Positions, name.Text); position != 0 {
		return r.Member(e, dsl.Name{Span: name.Span, Text: e.Members[position-1]})
	}
	r.MissingPart(e.Head, "member", name, e.Members)
	return types.Invalid(name.Span)
}

// Outcomes finds the outcomes that "name" or "owner.name" stands for.
func (r *Resolver) Outcomes(path *dsl.Path) (marks []program.Mark) {
	if !r.Log.Spend(path.Span, PartWork*len(r.Program.Maneuvers)) {
		return nil
	}
	var owners []*Maneuver
	if path.Owner.Text == "" {
		for _, m := range r.Program.Maneuvers {
			owners = append(owners, r.Symbols[m.Name].Maneuver)
		}
	} else if owner := r.PartOwner(path, "outcome"); owner != nil {
		owners = append([]*Maneuver{owner.Maneuver}, owner.Maneuver.Members...)
	}
	for _, m := range owners {
		if outcome, is := m.ByName[path.Name.Text].(*dsl.Outcome); is {
			r.NoteReference(path.Name.Span, &outcome.Head)
			marks = append(marks, program.Mark{Span: outcome.Span, Maneuver: m.Name})
		}
	}
	if len(marks) == 0 && path.Owner.Text == "" {
		var all []string
		for _, m := range owners {
			all = append(all, m.PartNames("outcome")...)
		}
		slices.Sort(all)
		r.Log.SuggestOrList(r.Log.Errorf(path.Span, "no maneuver has an outcome called %q", path.Name.Text), path.Name.Text, slices.Compact(all))
	}
	return marks
}

// Says finds the say statements that have some text in them.
func (r *Resolver) Says(part *dsl.String) (marks []program.Mark) {
	has := func(text string) bool { return strings.Contains(text, part.Value) }
	for notice := range r.Notices {
		if !r.Log.Spend(part.Span, 1+len(notice.Where().Text())/256) {
			return nil
		}
		if say, is := notice.(*dsl.Say); is && (has(say.Text.Span.Text()) || slices.ContainsFunc(say.Text.Pieces, has)) {
			marks = append(marks, program.Mark{Span: say.Span})
		}
	}
	if len(marks) == 0 {
		r.Log.Errorf(part.Span, "no rule says %q", part.Value).
			WithHint(`copy part of a "say" as it is written, with its {braces} rather than what goes in them`)
	}
	return marks
}

// Emits finds the statements that emit an event.
func (r *Resolver) Emits(event dsl.Name) (marks []program.Mark) {
	if r.Global(event, "event") == nil || !r.Log.Spend(event.Span, len(r.Notices)) {
		return nil
	}
	for notice := range r.Notices {
		if emit, is := notice.(*dsl.Emit); is && emit.Call.Name.Text == event.Text {
			marks = append(marks, program.Mark{Span: emit.Span})
		}
	}
	return marks
}
