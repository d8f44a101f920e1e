// Package report collects the checker's errors, counts its work, and has the phrases that its messages share.
//
// A family's part, a modifier or a rule is checked many times, so a Log keeps only the first error at each place.
// All work is counted against one limit, so that no input takes long.
package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Log is the errors and the work of one run of the checker.
type Log struct {
	Diagnostics dsl.Diagnostics
	Failed      bool // also set by a use of something whose error an earlier stage reported
	Abandoned   bool // a limit was passed, and nothing more is checked
	HintWork    int  // what working out one hint may cost, by going through every declared name

	reported  map[dsl.Span]bool
	work      int
	suggested int // candidates compared for suggestions
}

// MostNotes is how many other places one error cites.
const MostNotes = 10

// Next returns an empty log that goes on counting the work of this one.
func (l *Log) Next() *Log { return &Log{HintWork: l.HintWork, work: l.work, suggested: l.suggested} }

// Errorf reports an error, unless that span has one already.
func (l *Log) Errorf(span dsl.Span, format string, args ...any) *dsl.Diagnostic {
	d := dsl.Errorf(span, format, args...)
	if l.reported[span] {
		l.Spend(span, l.HintWork)
		return d
	}
	if l.reported == nil {
		l.reported = map[dsl.Span]bool{}
	}
	l.reported[span] = true
	l.Add(d)
	return d
}

// Reported reports whether Errorf has been called for a span.
func (l *Log) Reported(span dsl.Span) bool { return l.reported[span] }

// Add reports an error, whatever else its span has.
func (l *Log) Add(d *dsl.Diagnostic) {
	l.Failed = true
	if !l.Abandoned {
		l.Diagnostics = append(l.Diagnostics, d)
		l.Abandoned = len(l.Diagnostics) > limits.Diagnostics
	}
}

// Abandon reports a limit, past which nothing more is checked.
func (l *Log) Abandon(d *dsl.Diagnostic) {
	l.Add(d)
	l.Abandoned = true
}

// TooDeep abandons the run at a chain of declarations that is too long.
func (l *Log) TooDeep(span dsl.Span) {
	l.Abandon(dsl.Errorf(span, "the nesting here is too deep: the limit is %d declarations that each use the next", limits.Nesting).
		WithHint("shorten the chain"))
}

// Spend counts work, and reports whether checking may go on.
func (l *Log) Spend(span dsl.Span, work int) bool {
	if l.work += work; l.work > limits.CheckWork && !l.Abandoned {
		l.Abandon(dsl.Errorf(span, "these rules are too large: the limit is %d operations", limits.CheckWork).
			WithHint("a family, modifier, forbid or rule counts once for each place where it applies: move long calculations into defines"))
	}
	return !l.Abandoned
}

// Final returns the diagnostics, and adds one if checking failed only because of an error reported elsewhere.
func (l *Log) Final(span dsl.Span) dsl.Diagnostics {
	if l.Failed && len(l.Diagnostics) == 0 {
		l.Errorf(span, "this uses something that has a mistake").WithHint("mend the rules first")
	}
	return l.Diagnostics
}

// Clash reports a name that is declared a second time.
func (l *Log) Clash(name dsl.Name, first *dsl.Head) {
	d := l.Errorf(name.Span, "there is already %s called %q here", Kind(first), name.Text).WithHint("give this one another name")
	if first.Name.Source != nil {
		d.WithNote(first.Name.Span, "the first %q", name.Text)
	}
}

// Once refuses a value for a name, or for one member of it, that is in seen already.
func (l *Log) Once(seen map[string]bool, span dsl.Span, name dsl.Name, member string) {
	key := dsl.Fold(name.Text) + " " + dsl.Fold(member)
	if seen[key] {
		l.Errorf(span, "%q is given twice", name.Text).WithHint("keep one of the two")
	}
	seen[key] = true
}

// Suggest changes the hint of d to the candidate that name nearly is, and reports whether there was one.
func (l *Log) Suggest(d *dsl.Diagnostic, name string, candidates []string) bool {
	if l.suggested += len(candidates); l.suggested > limits.CheckWork/10 {
		return false
	}
	near := dsl.Suggest(name, candidates)
	if near == "" {
		return false
	}
	d.WithHint("did you mean %q?", near)
	if strings.EqualFold(near, name) {
		d.Hint += " Capital letters matter in rules"
	}
	return true
}

// SuggestOrList hints at the candidate that name nearly is, or else at all of them.
func (l *Log) SuggestOrList(d *dsl.Diagnostic, name string, candidates []string) {
	d.WithHint("declare it, or take this use out")
	if !l.Suggest(d, name, candidates) && len(candidates) > 0 {
		d.WithHint("write %s", Or(candidates))
	}
}

// Title names a declaration with its keyword, as in "stat speed".
func Title(head *dsl.Head) string { return head.Keyword + " " + head.Name.Text }

// Kind says what a declaration is, as in "a stat".
func Kind(head *dsl.Head) string { return dsl.Article(head.Keyword) }

// Excerpt is the source of a node, or "…" if that is too long to repeat.
func Excerpt(node dsl.Node) string {
	const longest = 48
	if text := node.Where().Text(); text != "" && len(text) <= longest && !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return "…"
}

// Quote is Excerpt in quotes, or "this".
func Quote(node dsl.Node) string {
	if text := Excerpt(node); text != "…" {
		return `"` + strings.Trim(text, `"`) + `"`
	}
	return "this"
}

var typePhrases = map[program.Kind]string{
	program.Int: "a whole number", program.Fraction: "a fraction", program.Bool: "a condition (true or false)",
	program.Dice: "dice", program.Pool: "a pool", program.Combatant: "a combatant",
}

// Describe names a type for a reader.
func Describe(t program.Type) string {
	if t.Kind == program.Member {
		return dsl.Article(t.Enum.Name)
	}
	return cmp.Or(typePhrases[t.Kind], "a value")
}

// And lists words as in "a, b and c", and stops short if there are very many.
func And(words []string) string { return list(words, "and") }

// Or is And for alternatives.
func Or(words []string) string { return list(words, "or") }

func list(words []string, conjunction string) string {
	const most = 16
	if len(words) > most {
		words = append(words[:most:most], fmt.Sprint(len(words)-most, " more"))
	}
	return cmp.Or(dsl.Series(words, conjunction), "none")
}

// Counted is "no targets", "1 target" or "2 targets".
func Counted(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Signature is how a call is written.
func Signature(name string, params []*program.Var) string {
	var written []string
	for _, p := range params {
		written = append(written, p.Name)
	}
	return name + "(" + strings.Join(written, ", ") + ")"
}

// ActionForm is how an action is written.
func ActionForm(name string, params []*program.Var) string {
	for _, p := range params {
		name += " <" + p.Name + ">"
	}
	return name
}
