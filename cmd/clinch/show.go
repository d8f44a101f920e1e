package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/inspect"
	"github.com/clinch-rules/clinch/rulesets"
)

type showCommand struct {
	File   string   `arg:"" optional:"" help:"Rules, an encounter or a character sheet. Without one, what is shipped."`
	Name   string   `arg:"" optional:"" help:"A name in the rules, a section such as thresholds, or a combatant."`
	Rules  []string `sep:"none" placeholder:"FILE" help:"Stack house rules on top."`
	Set    []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value, or a combatant's stat, as in ada.ST=12."`
	Schema bool     `help:"Print a JSON Schema for encounters under the rules, for an editor."`
	jsonFlag
}

func (c *showCommand) Help() string {
	return `Examples:

	clinch show
	clinch show gurps
	clinch show gurps thresholds
	clinch show ours.rules pin
	clinch show gurps/duel
	clinch show ogre.gcs
	clinch show ogre.gcs --rules ours.rules`
}

func (c *showCommand) Run(console *term.Console) error {
	loader := interpreter.Loader{Disk: true, Set: c.Set}
	sort := inspect.SortOf(loader, c.File)
	if c.Schema && (c.File == "" || c.Name != "" || sort != inspect.RulesFile) {
		return usagef("--schema takes rules alone, as in: clinch show gurps --schema")
	}
	if c.File == "" {
		return present(c, console, inspect.Catalog(), printCatalog)
	}
	switch sort {
	case inspect.SheetFile:
		if c.Name != "" || c.Set != nil {
			return usagef("a character sheet is shown whole, and takes no --set")
		}
		sheet, err := inspect.ReadSheet(loader, c.File, c.Rules...)
		if err != nil {
			return err
		}
		return present(c, console, sheet, printSheet)
	case inspect.EncounterFile:
		return c.showEncounter(console)
	case inspect.RulesFile:
	}
	rules, err := loader.Load(append([]string{c.File}, c.Rules...)...)
	if err != nil {
		return err
	}
	if c.Schema {
		return console.Out.JSON(inspect.EncounterSchema(rules))
	}
	return c.showRules(console, rules)
}

func present[T any](c *showCommand, console *term.Console, value T, asText func(*term.Writer, T)) error {
	return c.print(console.Out, value, func() { asText(console.Out, value) })
}

func (c *showCommand) showRules(console *term.Console, rules *interpreter.Ruleset) error {
	described := inspect.Describe(rules)
	if c.Name == "" {
		return present(c, console, described, func(out *term.Writer, d *inspect.Description) { printOverview(out, d, c.File) })
	}
	definitions, err := inspect.Lookup(rules, c.Name)
	if err == nil {
		return present(c, console, definitions, printDefinitions)
	}
	for _, s := range sectionsOf(described) {
		if dsl.Fold(s.name) == dsl.Fold(c.Name) {
			return present(c, console, s.data, func(out *term.Writer, _ any) { s.print(out) })
		}
	}
	return err
}

func (c *showCommand) showEncounter(console *term.Console) error {
	encounter, err := (&encounterArgs{Encounter: c.File, Rules: c.Rules, Set: c.Set}).open(console)
	if err != nil {
		return err
	}
	scene, err := inspect.DescribeEncounter(encounter)
	if err != nil {
		return err
	}
	if c.Name == "" {
		return present(c, console, scene, printScene)
	}
	if at := slices.IndexFunc(scene.Combatants, func(who inspect.Combatant) bool { return dsl.Fold(who.ID) == dsl.Fold(c.Name) }); at >= 0 {
		return present(c, console, scene.Combatants[at], printCombatant)
	}
	return c.showRules(console, encounter.Ruleset())
}

func printCatalog(out *term.Writer, catalog []inspect.Shipped) {
	for _, group := range []struct {
		kind    rulesets.Kind
		heading string
	}{{rulesets.System, "Rulesets"}, {rulesets.HouseRule, "House rules"}, {rulesets.Encounter, "Encounters"}} {
		table := term.Table{Indent: 2}
		for _, shipped := range catalog {
			if shipped.Kind == group.kind {
				first, _, _ := strings.Cut(oneParagraph(shipped.Doc), ". ")
				table.Row(term.Cyan.Of(shipped.Name), strings.TrimSuffix(first, ".")+".")
			}
		}
		out.Println(term.Bold.Of(group.heading))
		out.Table(&table)
		out.Println()
	}
	out.Println("Each name works wherever a file does. For more on one: clinch show gurps")
}

func printHeading(out *term.Writer, heading string) { out.Printf("\n%s\n", term.Bold.Of(heading)) }

// printDoc prints a comment, if there is one, as a paragraph.
func printDoc(out *term.Writer, doc string) {
	if doc != "" {
		out.Wrap("", "", oneParagraph(doc))
	}
}

func oneParagraph(doc string) string { return strings.Join(strings.Fields(doc), " ") }

func printSheet(out *term.Writer, sheet *inspect.Sheet) {
	out.Printf("%s (%s)\n", term.Bold.Of(cmp.Or(sheet.Name, sheet.File)), sheet.Format)
	table := term.Table{Indent: 2}
	for _, v := range sheet.Values {
		if v.Member != "" {
			v.Name += "[" + v.Member + "]"
		}
		table.Row(v.Name, v.Value, term.Dim.Of(v.Note))
	}
	out.Table(&table)
	for _, list := range []struct {
		heading string
		names   []string
	}{
		{"Traits that bear on a fight and are not modeled", sheet.Unmodeled},
		{"Traits not used", sheet.Unused},
		{`Attacks not used ("wields" beside the sheet picks another)`, sheet.Attacks},
	} {
		if list.names != nil {
			printHeading(out, list.heading)
			out.Wrap("  ", "  ", strings.Join(list.names, "; "))
		}
	}
	for _, doubt := range sheet.Doubts {
		out.Wrap("", "  ", term.Yellow.Of("warning: "+doubt))
	}
}

func printScene(out *term.Writer, scene *inspect.Scene) {
	printDoc(out, scene.Doc)
	out.Printf("Rules: %s\n", scene.Rules)
	for _, who := range scene.Combatants {
		out.Println()
		printCombatant(out, who)
	}
	if len(scene.Shared) > 0 {
		printHeading(out, "Shared")
		out.Wrap("  ", "    ", settingsOf(scene.Shared))
	}
	if len(scene.Relations)+len(scene.Pairs) > 0 {
		printHeading(out, "Relations")
	}
	for _, bond := range scene.Relations {
		out.Wrap("  ", "    ", strings.TrimSuffix(bond.Text+": "+settingsOf(bond.Fields), ": "))
	}
	for _, pair := range scene.Pairs {
		out.Wrap("  ", "    ", pair.String())
	}
}

func printCombatant(out *term.Writer, who inspect.Combatant) {
	var given, usual []interpreter.Field
	for _, field := range slices.Concat(who.Stats, who.State) {
		if field.Usual {
			usual = append(usual, field)
		} else {
			given = append(given, field)
		}
	}
	if who.Name == who.ID {
		out.Println(term.Bold.Of(who.ID))
	} else {
		out.Printf("%s (%s)\n", term.Bold.Of(who.Name), who.ID)
	}
	table := term.Table{Indent: 2}
	for _, row := range [][2]string{
		{"side", who.Side}, {"sheet", who.Sheet}, {"tactic", who.Tactic}, {"defeated", who.Defeat},
		{"values", settingsOf(given)}, {"as usual", settingsOf(usual)},
	} {
		if row[1] != "" {
			table.Row(term.Dim.Of(row[0]), row[1])
		}
	}
	out.Table(&table)
}

func settingsOf(fields []interpreter.Field) string {
	return joinNames(fields, func(f interpreter.Field) string { return f.Name + "=" + f.Value.String() })
}
