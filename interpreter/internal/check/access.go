package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// dot checks "x.name", or "x.name[key]" if index isn't nil.
func (s *site) dot(e *dsl.Dot, index *dsl.Index) *program.Expr {
	if named := s.enumBefore(e); named != nil {
		s.noteUse(e.X.Where(), named.head)
		member := s.memberOf(named, e.Name)
		member.Span = e.Span
		return s.unindexed(member, index)
	}
	switch x := s.receiver(e.X); {
	case x.Type == unknown:
	case x.Type == combatantType:
		if sym := s.combatantField(e.Name); sym != nil {
			return s.read(e.Span, e.Name, sym, index, x)
		}
	case x.Op == program.Related:
		if sym := s.relationField(s.symbols[x.Relation.Name], e.Name); sym != nil {
			return s.read(e.Span, e.Name, sym, index, x.Args...)
		}
	case x.Type == diceType:
		return s.unindexed(s.dicePart(e, x), index)
	case x.Type == poolType:
		return s.unindexed(s.poolCount(e, x), index)
	default:
		s.errorf(e.Name.Span, "%s is %s, which has no %q", quote(x.Span), describe(x.Type), e.Name.Text).
			WithHint("only a combatant, a relation, dice, a pool or an enum's name can stand before a dot")
	}
	return invalid(e.Span)
}

// receiver checks the x of "x.name". It expects a combatant, unless x is another spelling of a declared value.
func (s *site) receiver(e dsl.Expr) *program.Expr {
	if ref, bare := e.(*dsl.Ref); bare && s.anyCase && s.combatant(ref.Name.Text, ref.Span) == nil {
		if sym, found := lookup(s.checker, s.symbols, ref.Name.Text); found && sym.isBareValue() {
			return s.expr(e, diceType)
		}
	}
	return s.expr(e, combatantType)
}

// enumBefore returns the enum in "Enum.member", or nil if e is some other use of a dot.
func (s *site) enumBefore(e *dsl.Dot) *enum {
	ref, bare := e.X.(*dsl.Ref)
	if !bare {
		return nil
	}
	if exact := s.enums[ref.Name.Text]; exact != nil && exact.positions[e.Name.Text] != 0 {
		return exact
	}
	if s.namesValue(ref.Name.Text) {
		return nil
	}
	named, _ := lookup(s.checker, s.enums, ref.Name.Text)
	return named
}

func (s *site) index(e *dsl.Index) *program.Expr {
	switch x := e.X.(type) {
	case *dsl.Dot:
		return s.dot(x, e)
	case *dsl.Ref:
		if sym, _ := lookup(s.checker, s.symbols, x.Name.Text); sym.ownedBy(0) && s.scope.find(x.Name.Text) == nil {
			return s.read(e.Span, x.Name, sym, e)
		} else if sym.ownedBy(1) && s.owner != nil {
			return s.read(e.Span, x.Name, sym, e, s.owner.at(x.Span))
		} else if sym != nil && sym.head.Keyword == "table" {
			s.errorf(e.Span, "a table is read with round brackets").WithHint("write %s(%s)", x.Name.Text, excerpt(e.Key.Where()))
			return invalid(e.Span)
		}
	}
	x := s.expr(e.X, unknown)
	if x.Type == poolType {
		return s.poolDie(e, x)
	}
	return s.unindexed(x, e)
}

// unindexed returns e, which has a single value, and refuses an index after it.
func (c *checker) unindexed(e *program.Expr, index *dsl.Index) *program.Expr {
	if index == nil || e.Type == unknown {
		return e
	}
	c.errorf(index.Key.Where(), "%s has only one value", quote(e.Span)).WithHint("leave the square brackets out")
	return invalid(index.Span)
}

func (s *site) combatantField(name dsl.Name) *symbol {
	sym, found := lookup(s.checker, s.symbols, name.Text)
	switch {
	case sym.ownedBy(1):
		return sym
	case found && sym.field != nil:
		s.notOfOne(name, sym.field)
	case found && sym.function != nil && len(sym.function.params) > 0:
		s.errorf(name.Span, "%q is %s, not a stat or a state", name.Text, dsl.Article(sym.head.Keyword)).
			WithHint("write %s", signature(name.Text, sym.function.Params))
	case !found && name.Text == "side":
		s.errorf(name.Span, "a combatant's side cannot be read").WithHint("compare two sides with allied(one, other)")
	case !found && name.Text == "name":
		s.errorf(name.Span, "a combatant's name is not a stat").WithHint("in a message, {%s} shows the name", s.exampleCombatant())
	default:
		for _, owner := range s.ordered {
			if owner.relation != nil && owner.relation.fields[name.Text] != nil {
				s.errorf(name.Span, "%q is a field of %s, not of a combatant", name.Text, title(owner.head)).
					WithHint("write %s.%s", signature(owner.relation.Name, owner.relation.Params[:]), name.Text)
				return nil
			}
		}
		s.missing(name, "stat", "state")
	}
	return nil
}

func (c *checker) relationField(owner *symbol, name dsl.Name) *symbol {
	sym, found := lookup(c, owner.relation.fields, name.Text)
	if !found {
		c.missingPart(owner.head, "field", name, sortedKeys(owner.relation.fields))
	}
	return sym
}

// read checks a read of a field of its owners: one combatant, or the two of a relation.
func (s *site) read(span dsl.Span, name dsl.Name, sym *symbol, index *dsl.Index, owners ...*program.Expr) *program.Expr {
	s.noteUse(name.Span, sym.head)
	field := sym.field
	if !field.Stat {
		if field.Relation == nil || s.noState == "" { // for a relation's field, related has reported the mistake
			s.readState(span, "", cause{span, "reads what changes in the fight"})
		}
		if s.noState != "" {
			return invalid(span)
		}
	}
	if !s.resolve(sym, name.Span) || field.Type == unknown {
		return invalid(span)
	}
	if s.noState != "" {
		s.summary.include(summary{depth: sym.summary.depth + 1})
	}
	read := &program.Expr{Op: program.Read, Type: field.Type, Span: span, Field: field, Args: owners}
	switch {
	case field.By == nil:
		return s.unindexed(read, index)
	case index == nil:
		s.errorf(span, "%q has a value for each %s, so say which", field.Name, field.By.Name).
			WithHint("write %s[%s]", excerpt(span), field.By.Members[0])
		return invalid(span)
	}
	read.Span, read.Args = index.Span, append(read.Args, s.typed(index.Key, s.enumOf[field.By].valueType()))
	return read
}

// related checks "relation(a, b)".
func (s *site) related(call *dsl.Call, sym *symbol) *program.Expr {
	r := sym.relation
	s.noteUse(call.Name.Span, sym.head)
	s.readState(call.Span, "", cause{call.Span, "reads a relation"})
	for _, arg := range call.Args {
		if isAnyone(arg) && r.Verb != "" {
			s.errorf(arg.Where(), `"anyone" only works beside a relation's verb`).
				WithHint("write anyone %[1]s %[2]s, or %[2]s %[1]s anyone", r.Verb, s.exampleCombatant())
		}
	}
	args, fit := s.arguments(call.Span, call.Name, r.Params[:], call.Args)
	if !fit {
		return invalid(call.Span)
	}
	return &program.Expr{Op: program.Related, Type: boolType, Span: call.Span, Relation: r.Relation, Args: args}
}

func (s *site) verb(e *dsl.Verb) *program.Expr {
	sym, found := lookup(s.checker, s.verbs, e.Verb.Text)
	if !found {
		s.unknownVerb(e)
		return invalid(e.Span)
	}
	s.noteUse(e.Verb.Span, sym.head)
	s.readState(e.Span, "", cause{e.Span, "reads a relation"})
	return s.existential(e.Span, []dsl.Expr{e.Subject, e.Object}, func(pair []*program.Expr) *program.Expr {
		return &program.Expr{Op: program.Related, Type: boolType, Span: e.Span, Relation: sym.relation.Relation, Args: pair}
	})
}

func (s *site) unknownVerb(e *dsl.Verb) {
	if s.lostDeclaration || s.knownAbsent(e.Verb.Text, e.Verb) {
		s.failed = true
		return
	}
	d := s.errorf(e.Verb.Span, "no relation has the verb %q", e.Verb.Text)
	switch sym := s.symbols[e.Verb.Text]; {
	case sym != nil && (sym.relation != nil || sym.function != nil):
		d.WithHint("write %s(%s, %s)", e.Verb.Text, excerpt(e.Subject.Where()), excerpt(e.Object.Where()))
	case !s.suggest(d, e.Verb.Text, append(sortedKeys(s.verbs), "is", "and", "or")):
		d.WithHint("is an operator missing, such as +, ==, >= or is? The verbs are: %s", list(sortedKeys(s.verbs), "and"))
	}
}

func isAnyone(e dsl.Expr) bool {
	ref, bare := e.(*dsl.Ref)
	return bare && ref.Name.Text == "anyone"
}

// existential checks operands of which some may be "anyone", and wraps the condition in an Any loop for each of those.
func (s *site) existential(span dsl.Span, who []dsl.Expr, condition func([]*program.Expr) *program.Expr) *program.Expr {
	operands := s
	var loops []*program.Var
	checked := make([]*program.Expr, len(who))
	for i, e := range who {
		if isAnyone(e) {
			anyone := builtIn("anyone", combatantType)
			loops, checked[i] = append(loops, anyone.variable), anyone.at(e.Where())
		}
	}
	if len(loops) > 0 && s.noDice == "" {
		operands = s.withoutDice(`a condition about "anyone"`) // it would roll again for each combatant
	}
	for i, e := range who {
		if checked[i] == nil {
			checked[i] = operands.typed(e, combatantType)
		}
	}
	result := condition(checked)
	for _, loop := range loops {
		result = operation(span, program.Any, boolType, boolean(span, true), result)
		result.Var = loop
	}
	return result
}
