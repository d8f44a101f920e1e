package check

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// explainName reports a bare name that doesn't resolve, with the likeliest reason.
func (s *site) explainName(name dsl.Name, want program.Type) {
	sym, enums := s.symbols[name.Text], s.members[name.Text]
	switch {
	case s.maneuver != nil && (s.maneuver.incomplete || s.partKnownAbsent(s.maneuver, name)):
		s.failed = true
	case s.isPart(name.Text) && isValue(s.maneuver.byName[name.Text]):
		s.tooEarly(name)
	case want.Kind == program.Member && sym == nil && s.knownAbsent(want.Enum.Name+"."+name.Text, name):
	case want.Kind == program.Member && (sym == nil || len(enums) > 0 || sym.field == nil && sym.function == nil):
		if !s.knownAbsent(name.Text, name) {
			s.notMember(name, want)
		}
	case len(enums) > 1 && (want == unknown || sym == nil):
		var forms []string
		for _, e := range enums {
			forms = append(forms, e.Name+"."+name.Text)
		}
		s.errorf(name.Span, "%q is a member of more than one enum", name.Text).WithHint("write %s", list(forms, "or"))
	case sym != nil && (s.attachedTo == "" || sym.field != nil || sym.function != nil || sym.relation != nil):
		s.needsArguments(name, sym)
	case s.enums[name.Text] != nil:
		s.errorf(name.Span, "%q is an enum, not a value", name.Text).WithHint("write %s", list(s.enums[name.Text].Members, "or"))
	case !s.knownAbsent(name.Text, name):
		s.unknownName(name, want)
	}
}

func (s *site) notMember(name dsl.Name, want program.Type) {
	if s.broken[want.Enum.Name] {
		return
	}
	d := s.errorf(name.Span, "%q is not a member of %s", name.Text, want.Enum.Name)
	if !s.suggest(d, name.Text, append(s.localNames(), want.Enum.Members...)) {
		d.WithHint("write %s", list(want.Enum.Members, "or"))
	}
}

// needsArguments reports a declaration that is named bare where it needs an owner or arguments.
func (s *site) needsArguments(name dsl.Name, sym *symbol) {
	kind := dsl.Article(sym.head.Keyword)
	switch {
	case sym.ownedBy(2):
		s.notOfOne(name, sym.field)
	case sym.field != nil:
		d := s.errorf(name.Span, "%q is %s, so say whose it is", name.Text, kind).WithHint("write %s.%s", s.exampleCombatant(), name.Text)
		if len(s.ids) == 0 && s.scope.find(s.exampleCombatant()) == nil {
			d.WithHint("there is no combatant here; a define or a score can take one, as in: define name(who) = who.%s", name.Text)
		}
	case sym.relation != nil:
		s.errorf(name.Span, "%q is %s, so say whom it joins", name.Text, kind).
			WithHint("write %s", signature(name.Text, sym.relation.Params[:]))
	case sym.function != nil && sym.function.Kind != program.Effect:
		s.errorf(name.Span, "%q is %s that needs %s in brackets", name.Text, kind, counted(len(sym.function.params), "value")).
			WithHint("write %s", signature(name.Text, sym.function.Params))
	default:
		s.noValue(name, sym)
	}
}

// noValue reports the use in an expression of a declaration that never has a value.
func (s *site) noValue(name dsl.Name, sym *symbol) {
	d := s.errorf(name.Span, "%q is %s, which has no value", name.Text, dsl.Article(sym.head.Keyword))
	switch {
	case sym.function != nil:
		d.WithHint("call it on a line of its own")
	case sym.event != nil:
		d.WithHint("send it with: emit %s", signature(name.Text, sym.event.Params))
	case sym.maneuver != nil && s.program.Play.Rounds:
		d.WithHint("to ask whether someone takes it, write declared(%s, %s)", s.exampleCombatant(), name.Text)
	default:
		d.WithHint("to name a number, declare a threshold or a define")
	}
}

// exampleCombatant names a combatant that is in scope, for use in a hint.
func (s *site) exampleCombatant() string {
	for _, name := range append([]string{"actor", "who"}, s.localNames()...) {
		if l := s.scope.find(name); l != nil && l.variable.Type == combatantType {
			return name
		}
	}
	if len(s.ids) > 0 {
		return s.ids[0]
	}
	return "who"
}

// misplacedWords has the hints for words that work only in certain places, or that people expect to work.
var misplacedWords = map[string]string{
	"previous": `"previous" only works in a "replace", where it stands for what was replaced`,
	"anyone":   `"anyone" only works beside a relation's verb; elsewhere write any(… for other in everyone)`,
	"everyone": `go through them with "for other in everyone"`,
	"answer":   `"answer" only works after a choice's "allowing"`,
	"yes":      "write true",
	"no":       "write false",
}

func (s *site) unknownName(name dsl.Name, want program.Type) {
	var d *dsl.Diagnostic
	switch {
	case s.attachedTo != "":
		d = s.errorf(name.Span, "%s has nothing called %q", s.attachedTo, name.Text)
	case want == combatantType && (s.ids != nil || s.test != nil):
		d = s.errorf(name.Span, "there is no combatant called %q", name.Text)
	default:
		d = s.errorf(name.Span, "there is nothing called %q here", name.Text)
	}
	visible := append(s.localNames(), s.ids...)
	switch {
	case misplacedWords[name.Text] != "":
		d.WithHint("%s", misplacedWords[name.Text])
	case s.suggest(d, name.Text, append(s.visibleNames(want), "true", "false")):
	case s.attachedTo != "" && want == combatantType:
		others := slices.DeleteFunc(visible, func(name string) bool { return s.scope.find(name).variable.Type != combatantType })
		d.WithHint("the combatants that it offers are: %s", list(others, "and"))
	case s.attachedTo != "":
		d.WithHint("the names that it offers here are: %s", list(visible, "and"))
	case s.test != nil && want == combatantType:
		d.WithHint("bring the combatant in with: given %s", strings.ReplaceAll(name.Text, " ", "_"))
	case want == combatantType && len(visible) > 0:
		d.WithHint("the names here are: %s", list(visible, "and"))
	case len(visible) > 0:
		d.WithHint("declare it, as a threshold or with let, or use one of the names here: %s", list(visible, "or"))
	default:
		d.WithHint("declare it, as a threshold, a define or a member of an enum")
	}
}
