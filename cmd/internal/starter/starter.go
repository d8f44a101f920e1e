// Package starter writes the first house rule or encounter that `clinch new` gives, from what a ruleset declares.
package starter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/inspect"
)

// HouseRule writes a commented house rule that changes nothing yet, with a test that passes.
// The file is what it will be called, and bases are the rules as it will name them.
func HouseRule(rules *interpreter.Ruleset, file string, bases ...string) string {
	d := inspect.Describe(rules)
	var text strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	write("# Say here what your table does differently. This heads the players' handout.")
	write("ruleset %s", quoted(d.Title+", our way"))
	for _, base := range bases {
		write("extends %s", quoted(base))
	}
	file = dsl.Printable(file)
	write("\n# To find what to change:  clinch show %s", file)
	write("# To try your changes:     clinch test %s --base", file)
	write("# To print them:           clinch handout %s", file)
	write("\n# A line that starts with # is a comment. To use an example, take its first # away.")

	names := combatantNames(rules)
	title, claim := "those who are given no side are not allies", fmt.Sprintf("not allied(%s, %s)", names[0], names[1])
	if at := slices.IndexFunc(d.Thresholds, func(t inspect.Threshold) bool { return t.Type.Kind == "int" && t.Value != nil }); at >= 0 {
		t := d.Thresholds[at]
		write("\n# replace %s = %d  # gives a threshold another value", t.Name, t.Value.(int64)+1)
		title, claim = dsl.Words(t.Name)+" is "+t.Text, t.Name+" == "+t.Text
	}
	if at := slices.IndexFunc(d.Modifiers, func(m inspect.Modifier) bool { _, err := strconv.Atoi(m.Amount); return err == nil }); at >= 0 {
		m := d.Modifiers[at]
		write("\n# replace %s = previous * 2  # doubles a modifier, which was %s", m.Name, m.Amount)
		write("\n# modifier our_bonus on %s: +1  # adds a modifier of your own", m.On[0])
	}

	write("\n# A test sets a scene and says what should be so. Write one for each change.")
	write("# When a change makes this one fail, put the new value in it.")
	write("test %s {", quoted(title))
	var required []string
	for _, f := range slices.Concat(d.Stats, d.State) {
		if f.Default == nil {
			required = append(required, f.Name+" = "+example(f.Type))
		}
	}
	for _, name := range names {
		write("  %s", strings.TrimSuffix("given "+name+" with "+strings.Join(required, ", "), " with "))
	}
	write("\n  expect %s\n}", claim)
	return text.String()
}

// Encounter writes a commented encounter between two, which names its rules as given.
func Encounter(rules *interpreter.Ruleset, names ...string) string {
	const statsWrittenOut = 3
	d := inspect.Describe(rules)
	var text strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	write("# Say here who is fighting, and why.")
	write("rules: %s", yamlNames(names))
	write("combatants:")
	ids := combatantNames(rules)
	for who, id := range ids {
		write("  %s:", id)
		line := func(setting, remark string) {
			firstSentence, _, _ := strings.Cut(strings.Join(strings.Fields(remark), " "), ". ")
			if who == 0 && firstSentence != "" {
				setting = fmt.Sprintf("%-22s # %s", setting, dsl.Printable(firstSentence))
			}
			write("    %s", setting)
		}
		line("side: "+[]string{"heroes", "villains"}[who], "Those on one side are allies.")
		if len(d.Tactics) > 0 {
			line("tactic: "+d.Tactics[0].Name, "For others: clinch show FILE tactics")
		} else {
			line("tactic: ["+strings.Join(tacticLines(d), ", ")+"]", "The first that is legal is taken.")
		}
		for i, f := range slices.Concat(d.Stats, d.State) {
			switch {
			case f.Default == nil:
				line(f.Name+": "+example(f.Type), f.Doc)
			case i >= len(d.Stats):
			case i < statsWrittenOut && f.Default.Value != nil:
				line(f.Name+": "+f.Default.Text, f.Doc)
			case who == 0 && f.Default.Value != nil:
				line("# "+f.Name+": "+f.Default.Text, f.Doc)
			case who == 0:
				line("# "+f.Name+": "+example(f.Type), "Unless it is given, "+f.Default.Text+".")
			}
		}
	}
	if len(d.Relations) > 0 {
		write("\n# To begin in the thick of it:\n# relations:\n#   - %s: [%s, %s]", d.Relations[0].Name, ids[0], ids[1])
	}
	return text.String()
}

// combatantNames gives two names for combatants that clash with no declaration.
func combatantNames(rules *interpreter.Ruleset) []string {
	names := []string{"ada", "bob"}
	for i := range names {
		for found, _ := inspect.Lookup(rules, names[i]); len(found) > 0; found, _ = inspect.Lookup(rules, names[i]) {
			names[i] += "2"
		}
	}
	return names
}

// tacticLines makes a tactic for rules that have none. It tries each maneuver with no required option, those with a
// target first, and the last declared first, since a later maneuver usually follows up an earlier one.
func tacticLines(d *inspect.Description) []string {
	var lines, alone []string
	for _, m := range slices.Backward(d.Maneuvers) {
		switch {
		case slices.ContainsFunc(m.Options, func(o inspect.Field) bool { return o.Default == nil }):
		case len(m.Targets) == 1:
			lines = append(lines, m.Name+" foe")
		case len(m.Targets) == 0:
			alone = append(alone, m.Name)
		}
	}
	return slices.Concat(lines, alone, []string{"pass"})
}

// example is a value that the type allows, as far as its range is the same in every fight.
func example(t inspect.Type) string {
	const usual = 10
	end := func(f *inspect.Formula) float64 {
		if f == nil || f.Value == nil {
			return usual
		}
		if n, whole := f.Value.(int64); whole {
			return float64(n)
		}
		return f.Value.(float64)
	}
	switch {
	case t.Kind == "enum":
		return t.Members[0]
	case t.Kind == "bool":
		return "false"
	case t.Kind == "dice":
		return "1d6"
	case end(t.Min) > usual, t.Min != nil && t.Min.Value != nil && t.Max != nil && t.Max.Value == nil:
		return t.Min.Text
	case end(t.Max) < usual:
		return t.Max.Text
	}
	return strconv.Itoa(usual)
}

func quoted(text string) string { return dsl.Quote(dsl.Printable(text)) }

// yamlNames writes one name as a YAML scalar, and several as a list.
func yamlNames(names []string) string {
	names = slices.Clone(names)
	for i, name := range names {
		if strings.ContainsAny(name, ` :#,[]{}"'\&*!|>%@`) {
			names[i] = quoted(name)
		}
	}
	if len(names) == 1 {
		return names[0]
	}
	return "[" + strings.Join(names, ", ") + "]"
}
