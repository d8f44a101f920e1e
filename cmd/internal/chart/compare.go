package chart

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

func columnNames(c *odds.Comparison) []string {
	return shortNames(each(c.After, func(column odds.Column) string { return column.Name }))
}

// differs reports whether a figure changes under some house rule. The outcomes of a maneuver that is made on only one side
// of the comparison don't count, since the row of its tries shows that.
func differs(row odds.Row) bool {
	return slices.ContainsFunc(row.After, func(d *odds.Difference) bool {
		return !isUnmatched(d) && (d.Verdict == odds.Differs || d.Verdict == odds.Unsure && row.Kind == odds.TriesKind)
	})
}

// isUnmatched reports whether a figure has no reading before, or none after.
func isUnmatched(d *odds.Difference) bool { return d == nil || d.Change == nil }

// worthShowing gives the rows about the whole fight, and those about maneuvers that differ.
func worthShowing(c *odds.Comparison) (whole, outcomes []odds.Row, others int) {
	endings := map[string]int{}
	for _, row := range c.Rows {
		if row.Kind == odds.EndingKind {
			endings[row.Of]++
		}
	}
	for _, row := range c.Rows {
		switch {
		case row.Kind == odds.EndingKind && (endings[row.Of] == 1 || !differs(row)):
		case !row.IsOfManeuver():
			whole = append(whole, row)
		case differs(row):
			outcomes = append(outcomes, row)
		case row.Kind == odds.OutcomeKind && !slices.ContainsFunc(row.After, isUnmatched):
			others++
		}
	}
	return whole, outcomes, others
}

// Comparison prints what each house rule changes: in the rules, in the whole fight, and in each maneuver.
// Where that was weighed under best play too, it leads with that.
func Comparison(w *term.Writer, c *odds.Comparison) {
	for _, column := range c.After {
		printChanges(w, column)
	}
	if c.Best == nil {
		printFigures(w, c, "")
		return
	}
	for _, finding := range BestFindings(c) {
		w.Wrap("", "", finding)
		w.Println()
	}
	printFigures(w, c.Best, " under best play")
	w.Println()
	if showsNothing(c) {
		w.Wrap("", "", term.Dim.Of("Under the tactics, no figure changes. "+comparisonPlay(c)))
	} else {
		printFigures(w, c, " under the tactics")
	}
}

// printFigures prints one comparison's tables and notes. under follows its title, as in " under best play".
func printFigures(w *term.Writer, c *odds.Comparison, under string) {
	names := columnNames(c)
	whole, outcomes, others := worthShowing(c)
	printRows(w, "Odds"+under, names, whole)
	if len(outcomes) > 0 {
		printRows(w, "Maneuvers", names, outcomes)
	}
	if others > 0 && len(outcomes) > 0 && !isLearned(c) {
		w.Printf("No change shows in %s.\n", counted(others, "other outcome"))
	}
	printFoot(w, ComparisonNotes(c), comparisonPlay(c), comparisonMethod(c))
}

func printChanges(w *term.Writer, column odds.Column) {
	w.Println(term.Bold.Of(column.Name))
	for _, verb := range []string{"replaced", "amended", "removed", "declared"} {
		var names []string
		for _, change := range column.Changes {
			if change.Verb == verb {
				names = append(names, strings.TrimSuffix(change.Name+" ("+strings.Join(change.Parts, ", ")+")", " ()"))
			}
		}
		if names != nil {
			w.Wrap(fmt.Sprintf("  %-10s", verb), strings.Repeat(" ", 12), strings.Join(names, ", "))
		}
	}
	if len(column.Changes) == 0 {
		w.Println("  changes no declaration: it is empty, or the encounter uses it already")
	}
	w.Println()
}

// printRows puts as many house rules side by side as fit, and the rest in more tables.
func printRows(w *term.Writer, title string, names []string, rows []odds.Row) {
	const before, gutter = len("  ~100.0%"), 2
	label := term.Width(title)
	for _, row := range rows {
		label = max(label, 2+term.Width(Label(row.Figure)))
	}
	for first, next := 0, 0; first < len(names); first = next {
		table := term.Table{Right: []int{1}}
		above, header := []any{"", ""}, []any{term.Bold.Of(title), "before"}
		for used := label + before; next < len(names); next++ {
			top, bottom := halves(names[next])
			if len(names) == 1 {
				top, bottom = "", "after"
			}
			after, change := max(term.Width(top), term.Width(bottom)), len("change")
			for _, row := range rows {
				after, change = max(after, len("~100.0%")), max(change, term.Width(spellChange(row.Figure, row.After[next]).Text))
			}
			if used += after + change + 2*gutter; used > w.Width && next > first {
				break
			}
			table.Right, header = append(table.Right, len(header), len(header)+1), append(header, bottom, "change")
			above = append(above, top, "")
		}
		if slices.ContainsFunc(above, func(cell any) bool { return cell != "" }) {
			table.Row(above...)
		}
		table.Row(header...)
		for _, row := range rows {
			cells := []any{"  " + Label(row.Figure), spell(row.Figure, row.Before)}
			for _, d := range row.After[first:next] {
				cells = append(cells, spell(row.Figure, readingOf(d)), spellChange(row.Figure, d))
			}
			table.Row(cells...)
		}
		w.Table(&table)
		w.Println()
	}
}

// halves breaks a long name over two lines, after the hyphen or the like that is nearest its middle.
func halves(name string) (top, bottom string) {
	const short = 9
	top, bottom = "", name
	for i, letter := range name {
		if len(name) > short && strings.ContainsRune("-_/ ", letter) && max(i+1, len(name)-i-1) < max(len(top), len(bottom)) {
			top, bottom = name[:i+1], name[i+1:]
		}
	}
	return top, bottom
}

func readingOf(d *odds.Difference) *odds.Reading {
	if d == nil {
		return nil
	}
	return &d.Reading
}

// ComparisonNotes say what the numbers alone might hide.
func ComparisonNotes(c *odds.Comparison) (notes []string) {
	if c.Before == nil {
		notes = append(notes, "Without a house rule: "+firstLine(c.Error))
	} else {
		notes = lackNotes(withoutHouseRule, c.Before.Omitted, c.Before.Replaced)
	}
	for i, name := range columnNames(c) {
		column := c.After[i]
		if column.Result == nil {
			notes = append(notes, "With "+name+": "+firstLine(column.Error))
			continue
		}
		notes = append(notes, lackNotes("With "+name, column.Result.Omitted, column.Result.Replaced)...)
		unused := column.Unused
		if isWeighed(c, column) || column.Counted > 0 { // BestFindings tell of these
			unused = slices.DeleteFunc(slices.Clone(unused), odds.Unused.IsPlayable)
		}
		notes = append(notes, unusedNotes(name, unused, column.Result.Players)...)
		switch {
		case column.Verdict == odds.Differs, isWeighed(c, column), column.Counted > 0:
		case len(column.Unused) > 0:
			notes = append(notes, "No change shows with "+name+", but what was never tried may still matter.")
		case column.Result.Best.Learned():
			notes = append(notes, "With "+name+", no chance of winning moves by more than its margin; more --effort may narrow that.")
		case column.Verdict == odds.Same && len(column.Changes) > 0 && isAllBest(column.Result.Players):
			notes = append(notes, "No change with "+name+" under best play. It may still matter to other fighters: use --set to weigh it.")
		case column.Verdict == odds.Same && len(column.Changes) > 0:
			notes = append(notes, "No change with "+name+" as this fight is played. What was never tried may still matter: "+
				"use --tactic, --do or --set to weigh it.")
		case column.Verdict == odds.Same:
			notes = append(notes, "Nothing changed with "+name+".")
		case c.IsAlike(i):
			notes = append(notes, "No change with "+name+": the same dice gave the same figures.")
		default:
			notes = append(notes, "With "+name+", every difference is within the noise of the sample; a larger --sample may show one.")
		}
	}
	if c.NoBest != "" {
		notes = append(notes, "What was never tried could not be weighed under best play: "+strings.Join(strings.Fields(c.NoBest), " ")+".")
	}
	isEndless := func(r *odds.Result) bool { return r.Endless > 0 && r.Maneuvers != nil }
	if slices.ContainsFunc(resultsOf(c), isEndless) {
		notes = append(notes, "Tries are counted only while a fight can still end.")
	}
	for _, r := range resultsOf(c) {
		if r.Unfinished > 0 {
			return append(notes, cutOff(r.Sample.GivenUp))
		}
	}
	return notes
}

// resultsOf returns the results before and after, without those that are missing.
func resultsOf(c *odds.Comparison) []*odds.Result {
	after := each(c.After, func(column odds.Column) *odds.Result { return column.Result })
	return those(append([]*odds.Result{c.Before}, after...), func(r *odds.Result) bool { return r != nil })
}

func comparisonPlay(c *odds.Comparison) string {
	after := each(c.After, func(column odds.Column) []odds.Player { return orNone(column.Result).Players })
	best := each(resultsOf(c), func(r *odds.Result) *odds.Best { return r.Best })
	return withBest(playOfSeveral(orNone(c.Before).Players, columnNames(c), after), best...)
}

// orNone lets a result that is missing be read as an empty one.
func orNone(r *odds.Result) *odds.Result { return cmp.Or(r, &odds.Result{}) }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func comparisonMethod(c *odds.Comparison) string {
	samples := each(resultsOf(c), func(r *odds.Result) *odds.Sample { return r.Sample })
	text := methodOfSeveral(samples) + " A chance's change is in points of percentage."
	if isLearned(c) {
		text += " A change marked " + unsureMark + " may come only of having learned other moves of about equal worth."
	} else if slices.ContainsFunc(samples, func(s *odds.Sample) bool { return s != nil }) {
		text += ` "noise" is a change that is within its 95% margin.`
	}
	return text
}

// methodOfSeveral says how some results were found, given the sample of each or nil.
func methodOfSeveral(samples []*odds.Sample) string {
	samples = those(samples, func(s *odds.Sample) bool { return s != nil })
	if len(samples) == 0 {
		return "Exact."
	}
	least := slices.MinFunc(samples, func(x, y *odds.Sample) int { return x.Fights - y.Fights })
	size := counted(least.Fights, "fight")
	if slices.ContainsFunc(samples, func(s *odds.Sample) bool { return s.Fights != least.Fights }) {
		size += " or more"
	}
	return fmt.Sprintf("%s marks a figure sampled from %s (seed %d). A fight's chances are good to ±%.1f points of percentage.",
		sampledMark, size, least.Seed, max(100*least.Margin, 0.1))
}
