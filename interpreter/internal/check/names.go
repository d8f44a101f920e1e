package check

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// lookup finds a name as it is spelled or, if anyCase is set, in any spelling that dsl.Fold makes equal.
func lookup[T any](c *checker, names map[string]T, name string) (T, bool) {
	found, exact := names[name]
	if exact || !c.anyCase {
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
	position, found := c.combatants.Find(id)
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
	if s.anyCase {
		if spelling := s.respell(name.Text, s.visibleNames(want)); spelling != "" && !s.combatants.Alike(spelling) {
			name.Text = spelling
			if found := s.value(name, want); found != nil {
				return found
			}
		}
		if answer, is := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[dsl.Fold(name.Text)]; is {
			return boolean(name.Span, answer)
		}
	}
	if !s.reported[name.Span] {
		s.explainName(name, want)
	}
	return invalid(name.Span)
}

// value resolves a bare name, or returns nil. It tries a member of the wanted enum, a local, a combatant,
// a field of the enclosing declaration, a function without parameters, and last a member of any one enum.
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
	case s.relation != nil && s.relation.fields[name.Text] != nil:
		pair := s.relation.pair
		return s.read(name.Span, name, s.relation.fields[name.Text], nil, pair[0].at(name.Span), pair[1].at(name.Span))
	case sym.ownedBy(0):
		return s.read(name.Span, name, sym, nil)
	case sym.ownedBy(1) && s.owner != nil:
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
	return sym.ownedBy(0) || sym.function != nil && sym.function.Kind != program.Effect && len(sym.function.params) == 0
}

// namesValue reports whether a bare name means something other than a member.
func (s *site) namesValue(name string) bool {
	sym := s.symbols[name]
	return s.scope.find(name) != nil ||
		s.relation != nil && s.relation.fields[name] != nil ||
		sym != nil && (sym.isBareValue() || sym.field != nil && s.owner != nil) ||
		s.combatant(name, dsl.Span{}) != nil
}

// needsType reports whether an expression can be resolved only against an expected type, as a member of several enums can.
func (s *site) needsType(e dsl.Expr) bool {
	switch e := e.(type) {
	case *dsl.Ref:
		return len(s.members[e.Name.Text]) != 1 && !s.namesValue(e.Name.Text)
	case *dsl.Cond:
		return s.spend(e.Span, 1) && s.needsType(e.Then) && s.needsType(e.Else)
	}
	return false
}

func (s *site) isPart(name string) bool { return s.maneuver != nil && s.maneuver.byName[name] != nil }

func (c *checker) member(e *enum, name dsl.Name) *program.Expr {
	position, found := e.positions[name.Text]
	if !found {
		return nil
	}
	c.noteUse(name.Span, e.heads[position-1])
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
	s.noteUse(name.Span, l.head)
	if l.expansion != nil {
		s.includeCallee(name.Span, name.Text, l.summary)
		return l.expansion
	}
	if l.rolls.found() {
		s.summary.include(summary{rolls: l.rolls})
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
	if s.relation != nil {
		names = append(names, sortedKeys(s.relation.fields)...)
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
