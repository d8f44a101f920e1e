package core

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Heading gives the title of a file of rules, and the comment that stands above that or above its extends.
func Heading(source *dsl.Source) (title, doc string) {
	file, _ := dsl.Parse(source)
	for _, decl := range file.Decls {
		head := decl.Header()
		if head.Keyword == "ruleset" {
			title = head.Name.Text
		}
		if doc == "" && (head.Keyword == "ruleset" || head.Keyword == "extends") {
			doc = head.Doc
		}
	}
	return title, doc
}

// Doc is the comment at the head of the last file that was named.
func (r *Ruleset) Doc() string {
	source, problem := r.Recipe.Files.Open(r.Recipe.Refs[len(r.Recipe.Refs)-1], link.Rules)
	if problem != nil {
		return "" // it has gone since it was loaded
	}
	_, doc := Heading(source)
	return doc
}

// Sheet is the stats and state in the order in which they are written.
func (r *Ruleset) Sheet() []*program.Field {
	positions := map[string]int{}
	for i, decl := range r.Linked.Decls {
		if field, ok := decl.(*dsl.Field); ok {
			positions[field.Name.Text] = i
		}
	}
	return slices.SortedStableFunc(slices.Values(r.Program.Fields), func(a, b *program.Field) int {
		return positions[a.Name] - positions[b.Name]
	})
}

// Applied gives each modifier by its name, as it stands on one of its scores. One that reaches no score is left out.
func (r *Ruleset) Applied() map[string]*program.Applied {
	byName := map[string]*program.Applied{}
	r.attachments(func(modifiers []*program.Applied, _ []*program.Trigger) {
		for _, m := range modifiers {
			byName[m.Name] = m
		}
	})
	return byName
}

// Triggers is Applied for rules.
func (r *Ruleset) Triggers() map[string]*program.Trigger {
	byName := map[string]*program.Trigger{}
	r.attachments(func(_ []*program.Applied, triggers []*program.Trigger) {
		for _, t := range triggers {
			byName[t.Name] = t
		}
	})
	return byName
}

func (r *Ruleset) attachments(see func([]*program.Applied, []*program.Trigger)) {
	play := r.Program.Play
	see(nil, slices.Concat(play.TurnStart, play.TurnEnd, play.RoundStart, play.RoundEnd, play.Change, slices.Concat(play.OnPhase...)))
	for _, f := range r.Program.Functions {
		see(f.Modifiers, f.Triggers)
	}
	for _, m := range r.Program.Maneuvers {
		see(nil, m.Before)
		for _, step := range m.Steps {
			see(step.Modifiers, step.Triggers)
		}
	}
}

// Compare orders places by their files, as those were read, and then from the top. Settings come last.
func (r *Ruleset) Compare(a, b dsl.Span) int {
	if a.Source == b.Source {
		return a.Start - b.Start
	}
	all := slices.Concat(r.Linked.Sources, r.Recipe.Options.Set)
	return slices.Index(all, a.Source) - slices.Index(all, b.Source)
}

// Base loads the rules as they are without the ruleset's own files and settings. It gives nil if it has neither
// a base nor settings.
func (r *Ruleset) Base() (*Ruleset, error) {
	recipe := r.Recipe
	if len(r.Linked.Bases) > 0 {
		recipe.Refs = r.Linked.Bases
	} else if len(recipe.Options.Set) == 0 {
		return nil, nil
	}
	recipe.Options.Set = nil
	return recipe.Load()
}

// OneLine is an expression as it is written. Its span leaves out any brackets at its ends, which are put back.
func OneLine(span dsl.Span) string {
	text := strings.Join(strings.Fields(span.Text()), " ")
	depth, lowest := 0, 0
	for _, r := range text {
		if r == '(' {
			depth++
		} else if r == ')' {
			depth--
		}
		lowest = min(lowest, depth)
	}
	return strings.Repeat("(", -lowest) + text + strings.Repeat(")", depth-lowest)
}
