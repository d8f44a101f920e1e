package main

import (
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/inspect"
)

// A rulesSection is one list of a ruleset's description.
type rulesSection struct {
	name     string
	data     any // for --json
	listings []listing
	brief    bool // the overview gives only its names
}

// A listing is one declaration as a section prints it.
type listing struct {
	inspect.Entry
	signature string   // follows its name
	details   []string // lines under its comment
}

func sectionOf[T any](name string, brief bool, list []T, describe func(T) listing) rulesSection {
	s := rulesSection{name: name, data: list, brief: brief}
	for _, item := range list {
		s.listings = append(s.listings, describe(item))
	}
	return s
}

func (s rulesSection) print(out *term.Writer) {
	for _, l := range s.listings {
		out.Wrap("  ", "        ", term.Cyan.Of(l.Name+l.signature))
		for _, line := range append([]string{oneParagraph(l.Doc)}, l.details...) {
			if line != "" {
				out.Wrap("      ", "      ", line)
			}
		}
	}
}

func sectionsOf(d *inspect.Description) []rulesSection {
	field := func(f inspect.Field) listing { return listing{f.Entry, fieldForm(f), nil} }
	plain := func(e inspect.Entry) listing { return listing{e, "", nil} }
	function := func(f inspect.Function) listing {
		return listing{f.Entry, inBrackets(joinNames(f.Params, func(p inspect.Param) string { return p.Name })), nil}
	}
	return []rulesSection{
		sectionOf("Thresholds", false, d.Thresholds, func(t inspect.Threshold) listing { return listing{t.Entry, " = " + t.Text, nil} }),
		sectionOf("Stats", false, d.Stats, field),
		sectionOf("Maneuvers", false, d.Maneuvers, func(m inspect.Maneuver) listing {
			outcomes := joinNames(m.Outcomes, func(e inspect.Entry) string { return e.Name })
			lines := fieldLines("option ", m.Options)
			if m.Cost != nil {
				lines = append(lines, "cost "+m.Cost.Text)
			}
			return listing{m.Entry, inBrackets(m.Targets...), append(lines, "outcomes: "+outcomes)}
		}),
		sectionOf("Modifiers", false, d.Modifiers, func(m inspect.Modifier) listing { return listing{m.Entry, ": " + m.String(), nil} }),
		sectionOf("State", true, d.State, field),
		sectionOf("Shared state", true, d.Shared, field), sectionOf("Stats of a pair", false, d.Pairs, field),
		sectionOf("Relations", true, d.Relations, func(r inspect.Relation) listing {
			return listing{r.Entry, inBrackets(r.Params...), fieldLines("field ", r.Fields)}
		}),
		sectionOf("Enums", true, d.Enums, func(e inspect.Enum) listing {
			return listing{e.Entry, " = " + strings.Join(e.Members, " | "), nil}
		}),
		sectionOf("Scores", true, d.Scores, function), sectionOf("Tables", true, d.Tables, function),
		sectionOf("Defines", true, d.Defines, function), sectionOf("Choices", true, d.Choices, function),
		sectionOf("Effects", true, d.Effects, function), sectionOf("Defeats", true, d.Defeats, function),
		sectionOf("Forbids", true, d.Forbids, plain), sectionOf("Rules", true, d.Rules, plain),
		sectionOf("Events", true, d.Events, function), sectionOf("Tactics", true, d.Tactics, plain),
	}
}

func inBrackets(names ...string) string {
	return strings.TrimSuffix("("+strings.Join(names, ", ")+")", "()")
}

func fieldForm(f inspect.Field) string {
	form := ": " + f.Type.String()
	if f.Default != nil {
		form += " = " + f.Default.Text
	}
	if f.By != nil {
		form += ", for each of " + strings.Join(f.By, ", ")
	}
	return form
}

func fieldLines(keyword string, fields []inspect.Field) (lines []string) {
	for _, f := range fields {
		lines = append(lines, keyword+f.Name+fieldForm(f))
	}
	return lines
}

func joinNames[T any](list []T, name func(T) string) string {
	var names []string
	for _, item := range list {
		names = append(names, name(item))
	}
	return strings.Join(names, ", ")
}

func printOverview(out *term.Writer, d *inspect.Description, file string) {
	out.Println(term.Bold.Of(d.Title))
	printDoc(out, d.Doc)
	if len(d.Changes) > 0 {
		printHeading(out, "Changes to its base")
		table := term.Table{Indent: 2}
		for _, change := range d.Changes {
			table.Row(change.Verb, term.Cyan.Of(change.Name), term.Dim.Of(change.Place))
		}
		out.Table(&table)
	}
	rest := term.Table{Indent: 2}
	for _, s := range sectionsOf(d) {
		switch {
		case len(s.listings) == 0:
		case s.brief:
			rest.Row(term.Cyan.Of(strings.ToLower(s.name)), joinNames(s.listings, func(l listing) string { return l.Name }))
		default:
			printHeading(out, s.name)
			s.print(out)
		}
	}
	printHeading(out, "The rest")
	out.Table(&rest)
	out.Printf("\nFor one name, or one section such as thresholds: clinch show %s NAME\n", file)
}

func printDefinitions(out *term.Writer, definitions []inspect.Definition) {
	for i, d := range definitions {
		if i > 0 {
			out.Println()
		}
		out.Println(term.Bold.Of(strings.TrimSuffix(d.Kind+" "+d.Name+" = "+d.Value, " = ")))
		printDoc(out, d.Doc)
		printHistory(out, d)
		if len(d.AffectedBy) > 0 {
			printHeading(out, "Affected by")
		}
		for _, influence := range d.AffectedBy {
			separator := ": "
			if influence.Kind == "threshold" {
				separator = " = "
			}
			out.Wrap("  ", "      ", strings.TrimSuffix(influence.Kind+" "+influence.Name+separator+influence.Detail, separator))
		}
		if len(d.UsedBy) > 0 {
			printHeading(out, "Used by")
			out.Wrap("  ", "  ", strings.Join(d.UsedBy, ", "))
		}
	}
}

func printHistory(out *term.Writer, d inspect.Definition) {
	history := d.History
	if len(history) == 0 {
		history = []inspect.Change{{Verb: "declared", Place: d.Place, Source: d.Source}}
	}
	for i, change := range history {
		heading := change.Verb + " at " + change.Place
		if i > 0 && i == len(history)-1 {
			heading = "last changed by " + change.File + ": " + heading
		}
		out.Printf("\n%s\n", term.Dim.Of(heading))
		for line := range strings.Lines(change.Source) {
			out.Println(strings.TrimRight("  "+line, " \n"))
		}
	}
}
