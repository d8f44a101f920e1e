package link

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
)

// set applies "name=value" as a house rule on top of all the others.
func (l *linker) set(setting *dsl.Source) {
	whole := setting.Span(0, len(setting.Text))
	written, text, found := strings.Cut(setting.Text, "=")
	if !found || strings.TrimSpace(text) == "" {
		l.report(dsl.Errorf(whole, "a setting needs a name and a value").WithHint("write it as name=value"))
		return
	}
	name := dsl.Name{Span: setting.Span(0, len(written)), Text: strings.TrimSpace(written)}
	preset := l.preset(name)
	var e *entry
	if preset == nil {
		e = l.settable(name)
	}
	value, problems := dsl.ParseExpr(&dsl.Source{Name: setting.Name, Text: text})
	l.problems = append(l.problems, problems...)
	if preset != nil && problems.Err() == nil {
		preset.Value, l.out.Presets = value, append(l.out.Presets, preset)
	}
	if e == nil || problems.Err() != nil {
		return
	}
	name.Text = nameOf(e.decl)

	l.unit = &unit{name: setting.Name, own: true, sees: map[*unit]bool{}}
	l.settings = append(l.settings, l.unit)
	for _, u := range slices.Concat(l.units, l.settings) {
		l.unit.sees[u] = true
	}
	l.replaceEntry(l.top, e, e.decl, &dsl.Replace{
		Head:   dsl.Head{Span: whole, Keyword: "replace", Name: name},
		Amount: &dsl.Amount{Span: value.Where(), Value: value},
	})
}

// preset returns a setting that has yet to get its value, if a name such as "dark" or "lit[hall]" is that of shared state.
func (l *linker) preset(name dsl.Name) *dsl.Setting {
	field, member, _ := strings.Cut(strings.TrimSuffix(name.Text, "]"), "[")
	e := l.top.byKey[keyOf("", field)]
	if e == nil || e.removed || !isShared(e.decl) {
		return nil
	}
	return &dsl.Setting{Name: dsl.Name{Span: name.Span, Text: nameOf(e.decl)}, Key: dsl.Name{Span: name.Span, Text: member}}
}

func isShared(decl dsl.Decl) bool {
	field, ok := decl.(*dsl.Field)
	return ok && field.Shared
}

// settable returns the threshold or the modifier that a setting names, or reports why it cannot be set.
func (l *linker) settable(name dsl.Name) *entry {
	can := func(e *entry) bool {
		return !e.removed && (is[*dsl.Threshold](e.decl) || is[*dsl.Modifier](e.decl) || isShared(e.decl))
	}
	switch e := l.top.byKey[keyOf("", name.Text)]; {
	case e != nil && can(e):
		return e
	case e != nil && e.removed:
		l.report(dsl.Errorf(name.Span, "%q was removed", name.Text).WithNote(e.lastRemoval().node.Where(), "it is removed here"))
	case e != nil:
		problem := dsl.Errorf(name.Span, "%q is %s; only a threshold, a modifier or shared state can be set",
			nameOf(e.decl), dsl.Article(kindOf(e.decl)))
		problem.Hint = "change it in a house rule"
		if is[*dsl.Field](e.decl) {
			problem.Hint = "give it to a combatant in the encounter"
		}
		l.report(problem)
	case !l.out.Broken[name.Text]:
		var names []string
		for _, e := range l.top.entries {
			if can(e) {
				names = append(names, nameOf(e.decl))
			}
		}
		l.report(dsl.Errorf(name.Span, "the ruleset has no threshold or modifier %q", name.Text).WithSuggestion(name.Text, names))
	}
	return nil
}
