package check

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func title(head *dsl.Head) string { return head.Keyword + " " + head.Name.Text }

// excerpt is the source at span, or "…" if that is too long to repeat.
func excerpt(span dsl.Span) string {
	const longest = 48
	if text := span.Text(); text != "" && len(text) <= longest && !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return "…"
}

func quote(span dsl.Span) string {
	if text := excerpt(span); text != "…" {
		return `"` + strings.Trim(text, `"`) + `"`
	}
	return "this"
}

func describe(t program.Type) string {
	switch t.Kind {
	case program.Int:
		return "a whole number"
	case program.Fraction:
		return "a fraction"
	case program.Bool:
		return "a condition (true or false)"
	case program.Dice:
		return "dice"
	case program.Pool:
		return "a pool"
	case program.Member:
		return dsl.Article(t.Enum.Name)
	case program.Combatant:
		return "a combatant"
	}
	return "a value"
}

// list joins words as a sentence would, and stops short if there are very many.
func list(words []string, conjunction string) string {
	const most = 16
	switch {
	case len(words) == 0:
		return "none"
	case len(words) > most:
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:most], ", "), conjunction, len(words)-most)
	}
	return dsl.Series(words, conjunction)
}

func counted(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

func varNames(vars []*program.Var) []string {
	names := make([]string, len(vars))
	for i, v := range vars {
		names[i] = v.Name
	}
	return names
}

// signature is how a call is written.
func signature(name string, params []*program.Var) string {
	return name + "(" + strings.Join(varNames(params), ", ") + ")"
}

// suggest hints at the candidate that name nearly is, and reports whether there was one.
func (c *checker) suggest(d *dsl.Diagnostic, name string, candidates []string) bool {
	if c.suggested += len(candidates); c.suggested > limits.CheckWork/10 {
		return false
	}
	near := dsl.Suggest(name, candidates)
	switch {
	case near == "":
		return false
	case strings.EqualFold(near, name):
		d.WithHint("did you mean %q? Capital letters matter in rules", near)
	default:
		d.WithHint("did you mean %q?", near)
	}
	return true
}

// suggestOrList hints at the candidate that name nearly is, or else at all of them.
func (c *checker) suggestOrList(d *dsl.Diagnostic, name string, candidates []string) {
	switch {
	case c.suggest(d, name, candidates):
	case len(candidates) > 0:
		d.WithHint("write %s", list(candidates, "or"))
	default:
		d.WithHint("declare it, or take this use out")
	}
}

// knownAbsent reports whether a name is missing for a known reason, so that the caller should say no more: its declaration
// had an error, or it was removed, which is reported here. key is the name, or "owner.name" for a part.
func (c *checker) knownAbsent(key string, name dsl.Name) bool {
	if c.broken[key] || c.abandoned {
		c.failed = true
		return true
	}
	at, removed := c.removed[key]
	if removed {
		c.stillUsed(name, at)
	}
	return removed
}

func (c *checker) stillUsed(name dsl.Name, removal dsl.Span) {
	c.errorf(name.Span, "%q was removed, but is still used here", name.Text).
		WithHint("remove or replace what uses it too, or keep it").WithNote(removal, "%q is removed here", name.Text)
}

// missing reports that a name is not one of the kinds of declaration that belong here.
func (c *checker) missing(name dsl.Name, keywords ...string) {
	wanted := list(keywords, "or")
	if sym, found := lookup(c, c.symbols, name.Text); found {
		d := c.errorf(name.Span, "%q is %s, not %s", name.Text, dsl.Article(sym.head.Keyword), dsl.Article(wanted))
		c.suggestOrList(d, name.Text, c.declaredNames(keywords...))
	} else if !c.knownAbsent(name.Text, name) {
		c.suggestOrList(c.errorf(name.Span, "there is no %s called %q", wanted, name.Text), name.Text, c.declaredNames(keywords...))
	}
}

// missingPart reports that a declaration lacks a part.
func (c *checker) missingPart(owner *dsl.Head, kind string, name dsl.Name, candidates []string) {
	if c.knownAbsent(owner.Name.Text+"."+name.Text, name) || c.broken[owner.Name.Text] {
		c.failed = true
		return
	}
	c.suggestOrList(c.errorf(name.Span, "%s has no %s called %q", title(owner), kind, name.Text), name.Text, candidates)
}

func (c *checker) declaredNames(keywords ...string) []string {
	var names []string
	if !c.spend(dsl.Span{}, len(c.ordered)/8) {
		return nil
	}
	for _, sym := range c.ordered {
		if slices.Contains(keywords, sym.head.Keyword) {
			names = append(names, sym.head.Name.Text)
		}
	}
	return names
}
