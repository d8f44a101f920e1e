package check

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// lookup finds a name as it is spelled or, where names are loose, in any spelling.
func lookup[T any](c *checker, names map[string]T, name string) (T, bool) {
	found, exact := names[name]
	if exact || !c.loose {
		return found, exact
	}
	found, respelled := names[c.respell(name, sortedKeys(names))]
	return found, respelled
}

// respell is the first candidate that is another spelling of the name, or "".
func (c *checker) respell(name string, candidates []string) string {
	if c.spend(dsl.Span{}, len(candidates)) {
		folded := dsl.Fold(name)
		for _, candidate := range candidates {
			if dsl.Fold(candidate) == folded {
				return candidate
			}
		}
	}
	return ""
}

// global finds a declaration of one of the given kinds, or reports that there is none.
func (c *checker) global(name dsl.Name, keywords ...string) *symbol {
	sym, found := lookup(c, c.symbols, name.Text)
	if !found || !slices.Contains(keywords, sym.head.Keyword) {
		c.missing(name, keywords...)
		return nil
	}
	return sym
}

func (c *checker) combatant(id string, span dsl.Span) *program.Expr {
	if len(c.combatants) == 0 {
		return nil
	}
	position, found := c.combatants[dsl.Fold(id)]
	if !found {
		return nil
	}
	return constant(span, combatantType, int64(position))
}

// ref checks a bare name.
func (s *site) ref(name dsl.Name, want program.Type) *program.Expr {
	if found := s.value(name, want); found != nil {
		return found
	}
	if s.loose {
		if answer, is := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[dsl.Fold(name.Text)]; is {
			return truth(name.Span, answer)
		}
		if spelling := s.respell(name.Text, s.visibleNames(want)); spelling != "" {
			name.Text = spelling
			if found := s.value(name, want); found != nil {
				return found
			}
		}
	}
	s.explainName(name, want)
	return invalid(name.Span)
}

// value is what a bare name means, or nil.
func (s *site) value(name dsl.Name, want program.Type) *program.Expr {
	if want.Kind == program.Member {
		if member := s.member(s.enumOf[want.Enum], name); member != nil {
			return member
		}
	}
	if l := s.scope.find(name.Text); l != nil {
		return s.readLocal(l, name)
	}
	who, sym := s.combatant(name.Text, name.Span), s.symbols[name.Text]
	switch {
	case who != nil && (want == combatantType || sym == nil || !sym.isBareValue()):
		return who
	case s.bond != nil && s.bond.relation.fields[name.Text] != nil:
		return s.read(name.Span, name, s.bond.relation.fields[name.Text], nil, s.bond.pair[0].at(name.Span), s.bond.pair[1].at(name.Span))
	case sym != nil && sym.field != nil && s.owner != nil:
		return s.read(name.Span, name, sym, nil, s.owner.at(name.Span))
	case sym != nil && sym.isBareValue():
		return s.callFunction(name.Span, name, sym, nil)
	case len(s.members[name.Text]) == 1 && want.Kind != program.Member:
		if want == unknown || sym == nil && !s.isPart(name.Text) {
			return s.member(s.members[name.Text][0], name)
		}
	}
	return nil
}

func (sym *symbol) isBareValue() bool {
	return sym.function != nil && sym.function.Kind != program.Effect && len(sym.function.params) == 0
}

// namesValue reports whether a bare name means something other than a member.
func (s *site) namesValue(name string) bool {
	sym := s.symbols[name]
	return s.scope.find(name) != nil ||
		s.bond != nil && s.bond.relation.fields[name] != nil ||
		sym != nil && (sym.isBareValue() || sym.field != nil && s.owner != nil) ||
		s.combatant(name, dsl.Span{}) != nil
}

// vague reports whether an expression can only be understood once its type is known.
func (s *site) vague(e dsl.Expr) bool {
	switch e := e.(type) {
	case *dsl.Ref:
		return len(s.members[e.Name.Text]) != 1 && !s.namesValue(e.Name.Text)
	case *dsl.Cond:
		return s.spend(e.Span, 1) && s.vague(e.Then) && s.vague(e.Else)
	}
	return false
}

func (s *site) isPart(name string) bool { return s.maneuver != nil && s.maneuver.byName[name] != nil }

func (c *checker) member(e *enum, name dsl.Name) *program.Expr {
	position, found := e.positions[name.Text]
	if !found {
		return nil
	}
	c.use(name.Span, e.heads[position-1])
	return constant(name.Span, e.valueType(), position)
}

// memberOf finds a member that must be of one enum.
func (c *checker) memberOf(e *enum, name dsl.Name) *program.Expr {
	if position, found := lookup(c, e.positions, name.Text); found {
		name.Text = e.Members[position-1]
		return c.member(e, name)
	}
	c.missingPart(e.head, "member", name, e.Members)
	return invalid(name.Span)
}

func (s *site) readLocal(l *local, name dsl.Name) *program.Expr {
	s.use(name.Span, l.head)
	if l.standsFor != nil {
		s.invoke(name.Span, name.Text, l.facts)
		return l.standsFor
	}
	if l.rolls.found() {
		s.facts.include(facts{rolls: l.rolls})
		if s.beforeDice {
			s.errorf(name.Span, "%s is tested before any dice or choices, so it cannot use %q", s.noDice, name.Text).
				WithHint("to act on a roll, add an outcome").WithNote(l.rolls.span, "the maneuver %s here", l.rolls.does)
		}
	}
	return l.at(name.Span)
}

func (s *site) localNames() []string {
	var names []string
	for sc := s.scope; sc != nil; sc = sc.outer {
		names = append(names, sortedKeys(sc.locals)...)
	}
	if s.bond != nil {
		names = append(names, sortedKeys(s.bond.relation.fields)...)
	}
	return names
}

// visibleNames are the bare names that mean something here, in the order in which they are tried.
func (s *site) visibleNames(want program.Type) []string {
	var names []string
	if want.Kind == program.Member {
		names = append(names, want.Enum.Members...)
	}
	names = append(append(names, s.localNames()...), s.ids...)
	if want == combatantType {
		return names
	}
	for _, sym := range s.ordered {
		if sym.function != nil || sym.field != nil {
			names = append(names, sym.head.Name.Text)
		}
	}
	if want == unknown {
		names = append(names, sortedKeys(s.members)...)
	}
	return names
}

// explainName says why a bare name means nothing here.
func (s *site) explainName(name dsl.Name, want program.Type) {
	sym, enums := s.symbols[name.Text], s.members[name.Text]
	switch {
	case s.maneuver != nil && (s.maneuver.incomplete || s.lost(s.maneuver, name)):
		s.failed = true
	case s.isPart(name.Text) && isValue(s.maneuver.byName[name.Text]):
		s.tooEarly(name)
	case want.Kind == program.Member && sym == nil && s.accounted(want.Enum.Name+"."+name.Text, name):
	case want.Kind == program.Member && (sym == nil || len(enums) > 0 || sym.field == nil && sym.function == nil):
		if !s.accounted(name.Text, name) {
			s.notMember(name, want)
		}
	case len(enums) > 1 && (want == unknown || sym == nil):
		var forms []string
		for _, e := range enums {
			forms = append(forms, e.Name+"."+name.Text)
		}
		s.errorf(name.Span, "%q is a member of more than one enum", name.Text).WithHint("write %s", list(forms, "or"))
	case sym != nil && (s.host == "" || sym.field != nil || sym.function != nil || sym.relation != nil):
		s.notValue(name, sym)
	case s.enums[name.Text] != nil:
		s.errorf(name.Span, "%q is an enum, not a value", name.Text).WithHint("write %s", list(s.enums[name.Text].Members, "or"))
	case !s.accounted(name.Text, name):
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

func (s *site) notValue(name dsl.Name, sym *symbol) {
	kind := article(sym.head.Keyword)
	switch {
	case sym.field != nil:
		s.errorf(name.Span, "%q is %s, so say whose it is", name.Text, kind).WithHint("write %s.%s", s.someone(), name.Text)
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
	d := s.errorf(name.Span, "%q is %s, which has no value", name.Text, article(sym.head.Keyword))
	switch {
	case sym.function != nil:
		d.WithHint("call it on a line of its own")
	case sym.event != nil:
		d.WithHint("send it with: emit %s", signature(name.Text, sym.event.Params))
	case sym.maneuver != nil && s.program.Play.Rounds:
		d.WithHint("to ask whether someone takes it, write declared(%s, %s)", s.someone(), name.Text)
	default:
		d.WithHint("to name a number, declare a threshold or a define")
	}
}

// someone names a combatant that is visible here, to use as an example.
func (s *site) someone() string {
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

// Words that mean something only in some places, or that people expect to.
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
	case s.host != "":
		d = s.errorf(name.Span, "%s has nothing called %q", s.host, name.Text)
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
	case s.host != "":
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
