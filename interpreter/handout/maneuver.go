package handout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A layout gathers the parts of a maneuver or a family by where they go on the page.
type layout struct {
	notes, needs []string
	options      [][]string
	steps        []item
	hasOutcome   bool
}

// maneuver tells only the parts that a maneuver or a family has of its own, and points to its families for the rest.
func (b *book) maneuver(e *entry, d *dsl.Maneuver) {
	members := b.members[e.name]
	if len(members) == 0 {
		return
	}
	var l layout
	if d.Keyword == "family" {
		l.notes = append(l.notes, "these rules are part of "+dsl.Series(each(members, func(m *program.Maneuver) string { return term(m.Name) }), "and"))
	}
	if len(d.Families) > 0 {
		l.notes = append(l.notes, "it begins as any "+dsl.Series(each(d.Families, func(n dsl.Name) string { return term(n.Text) }), "and any")+" does")
	}
	for _, part := range d.Parts {
		b.part(&l, part, members)
	}

	for _, note := range l.notes {
		e.say(note)
	}
	unsaid := slices.DeleteFunc(each(l.notes, sentence), func(note string) bool { return strings.Contains(e.doc, note) })
	e.blocks = paragraph(joined(e.doc, joined(unsaid...)))
	for _, need := range l.needs {
		e.say("required: " + need)
	}
	if len(l.needs) == 1 && !strings.HasPrefix(l.needs[0], "if ") {
		e.blocks = append(e.blocks, block{text: bold("Only if") + " " + l.needs[0] + "."})
	} else if len(l.needs) > 0 {
		e.blocks = append(e.blocks, block{text: bold("Requirements:")}, block{items: each(l.needs, func(need string) item { return item{text: sentence(need)} })})
	}
	for _, row := range l.options {
		e.items = append(e.items, item{text: joined("Option "+row[0]+": "+row[2]+" (usually "+row[3]+").", row[1])})
	}
	e.items = append(e.items, l.steps...)
	e.blocks = append(e.blocks, table([]string{"Option", "Meaning", "Can be", "Unless you say"}, l.options)...)
	// A maneuver that leaves everything to the GM has only its comment to say so.
	if only := members[0].Steps; len(l.steps) > 0 && (len(only) > 1 || len(only[0].Body) > 0 || e.doc == "") {
		e.blocks = append(e.blocks, block{items: l.steps, numbered: len(l.steps) > 1})
	}
	e.blocks = append(e.blocks, b.modifierTable(e.name)...)
}

func (b *book) part(l *layout, part dsl.Part, members []*program.Maneuver) {
	head := part.Header()
	// A family's part is told as it stands in a member that hasn't replaced it.
	isIt := func(span dsl.Span) bool {
		return span.Source == head.Source && span.Start >= head.Start && span.End <= head.End
	}
	switch head.Keyword {
	case "free":
		l.notes = append(l.notes, "it takes no action")
		return
	case "remove":
		l.notes = append(l.notes, "it leaves out "+term(head.Name.Text))
		return
	}
	for _, m := range members {
		if at := slices.IndexFunc(m.Options, func(o *program.Option) bool { return isIt(o.Span) }); at >= 0 {
			l.options = append(l.options, b.option(m.Options[at]))
		} else if at := slices.IndexFunc(m.Requires, func(r *program.Requirement) bool { return isIt(r.Span) }); at >= 0 {
			l.needs = append(l.needs, b.demand(m.Requires[at].Holds))
		} else if at := slices.IndexFunc(m.Steps, func(s *program.Step) bool { return isIt(s.Span) }); at >= 0 {
			l.steps = append(l.steps, b.step(l, m, at, part))
		} else if m.Phase != nil && isIt(m.Phase.Span) {
			l.notes = append(l.notes, "its phase is "+b.value(m.Phase))
		} else {
			continue
		}
		return
	}
}

func (b *book) option(o *program.Option) []string {
	values, usual := b.values(o.Var.Type, o.Range), "must be given"
	if o.ByGM {
		values += ", set by the GM"
	}
	if o.Default != nil {
		usual = b.value(o.Default)
	}
	return []string{bold(words(o.Name)), prose(o.Doc), values, usual}
}

func isOutcome(s *program.Step) bool { return s.Kind == program.OutcomeStep }

func (b *book) step(l *layout, m *program.Maneuver, at int, written dsl.Part) item {
	step := m.Steps[at]
	var told item
	switch name := bold(words(step.Name)); {
	case step.Kind != program.OutcomeStep:
		told.text = sentence(b.naming(step.Name, step.Value))
	case step.Value != nil:
		told = b.outcome("if "+b.condition(step.Value, true)+", the result is "+name, step.Body)
	case slices.ContainsFunc(m.Steps[:at], isOutcome) && !l.hasOutcome:
		told = b.outcome("if it gets this far, the result is "+name, step.Body)
	case l.hasOutcome:
		told = b.outcome("otherwise the result is "+name, step.Body)
	default:
		told = b.outcome("the result is "+name, step.Body)
	}
	if isOutcome(step) {
		l.hasOutcome, told.result = true, step.Name
	}
	var aside string
	if head := written.Header(); head.Before.Text != "" {
		aside = "This comes before " + term(head.Before.Text) + "."
	} else if head.Keyword == "replace" && (step.Value == nil || step.Value.Op != program.Const) {
		aside = "This takes the place of the usual step."
	}
	if remarks := joined(prose(written.Header().Doc), aside); len(told.items) == 0 {
		told.text = joined(told.text, remarks)
	} else if remarks != "" {
		told.items = append(told.items, item{text: remarks})
	}
	return told
}

func (b *book) outcome(opening string, body []*program.Stmt) item {
	if len(body) == 0 {
		return item{text: sentence(opening)}
	}
	return b.under(opening, body)
}

func scoreName(on *dsl.Path) string {
	if on.Owner.Text == "" {
		return term(on.Name.Text)
	}
	return term(on.Name.Text) + " in " + term(on.Owner.Text)
}

// when is the condition of a modifier after a word to open it, and the kind that limits how it stacks.
func (b *book) when(m *program.Applied, opening string) (text string) {
	if m.When != nil {
		text = opening + b.condition(m.When, true)
	}
	if m.BestAndWorst {
		text = joined(text, "(as "+term(m.Stacking)+")")
	}
	return text
}

// modifierTable lists the modifiers to the scores of a maneuver or a family, or with "", to all other scores.
func (b *book) modifierTable(owner string) []block {
	var rows [][]string
	for _, written := range b.modifiers[owner] {
		m := b.applied[written.Name.Text]
		if m == nil {
			continue
		}
		var scores []string
		for _, on := range written.On {
			if on.Owner.Text == owner {
				scores = append(scores, term(on.Name.Text))
			}
		}
		rows = append(rows, []string{joined(bold(title(m.Name)+"."), prose(m.Doc)), dsl.Series(scores, "and"), b.amount(m), cmp.Or(b.when(m, ""), "always")})
	}
	return table([]string{"Modifier", "To", "Amount", "When"}, rows)
}
