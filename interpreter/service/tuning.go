package service

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
)

// base is what an encounter is played under.
type base struct {
	Rules []string `json:"rules"` // shipped names and paths, as a request gives them
	Files []string `json:"files"` // all that they load, shipped files aside
}

func baseOf(e *interpreter.Encounter, _ encounterParams) base {
	rules, base := inside.Of(e.Ruleset()), base{Files: []string{}}
	for _, ref := range rules.Recipe.Refs {
		base.Rules = append(base.Rules, rules.Recipe.Files.Portable(ref))
	}
	for _, source := range rules.Linked.Sources {
		if _, shipped := link.Shipped(source.Name); !shipped {
			base.Files = append(base.Files, source.Name)
		}
	}
	return base
}

// tuneParams give a threshold or a modifier a value, in the text of a rules file.
type tuneParams struct {
	Text string `json:"text"`
	Name string `json:"name"`
	// Value is as it would be written.
	Value string `json:"value"`
	// Usual says that this is the base's own value, so that a line which does nothing but replace it can go, with its comments.
	Usual bool `json:"usual,omitempty"`
}

// tune changes no more than it must, so the rest of the file may be in any layout, and may have mistakes.
func tune(p tuneParams) (text, error) {
	line := "replace " + p.Name + " = " + p.Value
	if alone, problems := dsl.Parse(&dsl.Source{Name: "(value)", Text: line}); problems.Err() != nil {
		return text{}, problems.Err()
	} else if len(alone.Decls) != 1 || strings.ContainsAny(line, "#\r\n") {
		return text{}, badParams("%.60q is not one value", p.Value)
	}
	file, _ := dsl.Parse(&dsl.Source{Name: "(text)", Text: p.Text})
	splice := func(start, end int, with string) (text, error) {
		return text{p.Text[:start] + with + p.Text[end:]}, nil
	}
	for _, decl := range slices.Backward(file.Decls) {
		value := valueOf(decl)
		if decl.Header().Name.Text != p.Name || value == nil {
			continue
		}
		if replace, ok := decl.(*dsl.Replace); ok && p.Usual && replace.Amount != nil {
			return text{withoutDecl(p.Text, replace.Header())}, nil
		}
		return splice(value.Where().Start, value.Where().End, p.Value)
	}
	for _, decl := range slices.Backward(file.Decls) {
		if replace, ok := decl.(*dsl.Replace); ok && replace.Amount != nil {
			if end := strings.IndexByte(p.Text[replace.End:], '\n'); end >= 0 {
				return splice(replace.End+end, replace.End+end, "\n"+line)
			}
		}
	}
	return text{strings.TrimRight(p.Text, " \t\r\n") + "\n\n" + line + "\n"}, nil
}

// valueOf gives the part of a declaration that a setting would change, or nil.
func valueOf(decl dsl.Decl) dsl.Node {
	switch decl := decl.(type) {
	case *dsl.Threshold:
		return decl.Value
	case *dsl.Modifier:
		return decl.Amount
	case *dsl.Replace:
		if decl.Amount != nil {
			return decl.Amount
		}
		return valueOf(decl.With)
	}
	return nil
}

// withoutDecl cuts a declaration from its file, with the comment above it, the one after it, and a blank line left over.
func withoutDecl(text string, head *dsl.Head) string {
	above, below := strings.TrimRight(text[:head.Start], " \t"), text[head.End:]
	for head.Doc != "" && strings.HasSuffix(above, "\n") {
		start := strings.LastIndexByte(above[:len(above)-1], '\n') + 1
		if !strings.HasPrefix(strings.TrimSpace(above[start:]), "#") {
			break
		}
		above = above[:start]
	}
	if rest, next, _ := strings.Cut(below, "\n"); strings.TrimSpace(rest) == "" || strings.TrimSpace(rest)[0] == '#' {
		below = next
	}
	if strings.HasSuffix(above, "\n\n") && (below == "" || below[0] == '\n') {
		above = above[:len(above)-1]
	}
	return above + below
}
