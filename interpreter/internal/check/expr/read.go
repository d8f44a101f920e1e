package expr

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// quoted checks text in quotes, which can only be a name: a combatant's or, in a fragment, any name.
func (s *Site) quoted(name dsl.Name, want program.Type) *program.Expr {
	if who := s.Names.Combatant(name); who != nil {
		return who
	}
	if s.Names.AnyCase {
		return s.ref(name, want)
	}
	s.Log.Errorf(name.Span, "text in quotes is not a value: the language has no strings").
		WithHint(`write a name or a number without quotes; an enum can list the names, and "say" shows text`)
	return types.Invalid(name.Span)
}

// ref checks a bare name.
func (s *Site) ref(name dsl.Name, want program.Type) *program.Expr {
	if found := s.value(name, want); found != nil {
		return found
	}
	if s.Names.AnyCase {
		if spelling := s.Names.Respell(name.Text, s.Scope.Visible(want)); spelling != "" && !s.Names.Positions.Alike(spelling) {
			name.Text = spelling
			if found := s.value(name, want); found != nil {
				return found
			}
		}
		if answer, is := map[string]int64{"true": 1, "yes": 1, "false": 0, "no": 0}[dsl.Fold(name.Text)]; is {
			return types.Const(name.Span, types.Bool, answer)
		}
	}
	s.Scope.NotAValue(name, want)
	return types.Invalid(name.Span)
}

// value resolves a bare name, or returns nil. It tries a member of the wanted enum, a local, a combatant,
// a field of the enclosing declaration, a function without parameters, and last a member of any one enum.
func (s *Site) value(name dsl.Name, want program.Type) *program.Expr {
	r, scope := s.Names, &s.Scope
	if want.Kind == program.Member {
		if member := r.Member(r.EnumOf[want.Enum], name); member != nil {
			return member
		}
	}
	if l := scope.Locals.Find(name.Text); l != nil {
		return s.ReadLocal(l, name)
	}
	switch who, sym := r.Combatant(name), r.Symbols[name.Text]; {
	case who != nil && (want == types.Combatant || !sym.IsBareValue()):
		return who
	case scope.Fields[name.Text] != nil:
		return s.read(name.Span, name, scope.Fields[name.Text], nil, scope.Pair[0].At(name.Span), scope.Pair[1].At(name.Span))
	case sym.OwnedBy(0):
		return s.read(name.Span, name, sym, nil)
	case sym.OwnedBy(1) && scope.Owner != nil:
		return s.read(name.Span, name, sym, nil, scope.Owner.At(name.Span))
	case sym.IsBareValue():
		return s.Call(&dsl.Call{Span: name.Span, Name: name}, sym)
	case len(r.Members[name.Text]) != 1 || want.Kind == program.Member:
	case want == types.Unknown || sym == nil && (scope.Maneuver == nil || scope.Maneuver.ByName[name.Text] == nil):
		return r.Member(r.Members[name.Text][0], name)
	}
	return nil
}

// ReadLocal checks a read of a local.
func (s *Site) ReadLocal(l *names.Local, name dsl.Name) *program.Expr {
	s.Names.NoteUse(name.Span, l.Head)
	if l.Expansion != nil {
		s.Calls(name.Span, name.Text, l.Summary)
		return l.Expansion
	}
	if why := l.Summary.Rolls; why.Does != "" {
		s.Summary.Include(names.Summary{Rolls: why})
		if s.BeforeDice {
			s.Log.Errorf(name.Span, "%s is tested before any dice or choices, so it cannot use %q", s.noDice, name.Text).
				WithHint("to act on a roll, add an outcome").WithNote(why.Span, "the maneuver %s here", why.Does)
		}
	}
	return l.At(name.Span)
}

// dot checks "x.name", or "x.name[key]" if index isn't nil.
func (s *Site) dot(e *dsl.Dot, index *dsl.Index) *program.Expr {
	r := s.Names
	if enum := s.Scope.EnumBefore(e); enum != nil {
		r.NoteUse(e.X.Where(), enum.Head)
		member := r.MemberOf(enum, e.Name)
		member.Span = e.Span
		return s.Types.Unindexed(member, index)
	}
	want := types.Combatant
	if ref, bare := e.X.(*dsl.Ref); bare && r.AnyCase && r.Combatant(ref.Name) == nil && r.Find(ref.Name).IsBareValue() {
		want = types.Dice // so that another spelling of a declared value is found
	}
	switch x := s.Expr(e.X, want); {
	case x.Type == types.Unknown:
	case x.Type == types.Combatant:
		if sym := r.Find(e.Name); sym.OwnedBy(1) {
			return s.read(e.Span, e.Name, sym, index, x)
		}
		s.Scope.NotAField(e.Name)
	case x.Op == program.Related:
		if sym := r.RelationField(r.Symbols[x.Relation.Name], e.Name); sym != nil {
			return s.read(e.Span, e.Name, sym, index, x.Args...)
		}
	case x.Type == types.Dice || x.Type == types.Pool:
		return s.Types.Unindexed(s.Types.Part(e, names.Lookup(r, types.DiceParts, e.Name.Text), x), index)
	default:
		s.Log.Errorf(e.Name.Span, "%s is %s, which has no %q", report.Quote(x.Span), report.Describe(x.Type), e.Name.Text).
			WithHint("only a combatant, a relation, dice, a pool or an enum's name can stand before a dot")
	}
	return types.Invalid(e.Span)
}

func (s *Site) index(e *dsl.Index) *program.Expr {
	switch x := e.X.(type) {
	case *dsl.Dot:
		return s.dot(x, e)
	case *dsl.Ref:
		switch sym := s.Names.Find(x.Name); {
		case sym.OwnedBy(0) && s.Scope.Locals.Find(x.Name.Text) == nil:
			return s.read(e.Span, x.Name, sym, e)
		case sym.OwnedBy(1) && s.Scope.Owner != nil:
			return s.read(e.Span, x.Name, sym, e, s.Scope.Owner.At(x.Span))
		case sym.Is("table"):
			s.Log.Errorf(e.Span, "a table is read with round brackets").WithHint("write %s(%s)", x.Name.Text, report.Excerpt(e.Key))
			return types.Invalid(e.Span)
		}
	}
	x := s.Any(e.X)
	if x.Type == types.Pool {
		return s.Types.PoolDie(e.Span, x, s.Typed(e.Key, types.Int))
	}
	return s.Types.Unindexed(x, e)
}

// read checks a read of a field of its owners: nobody, one combatant, or a pair.
func (s *Site) read(span dsl.Span, name dsl.Name, sym *names.Symbol, index *dsl.Index, owners ...*program.Expr) *program.Expr {
	s.Names.NoteUse(name.Span, sym.Head)
	field, fixed := sym.Field, s.Scope.Fixed != ""
	if !field.Stat && (field.Relation == nil || !fixed) { // for a relation's field, Related has reported the mistake
		s.Reads(span, "reads what changes in the fight")
	}
	if fixed && !field.Stat || !s.Names.Resolve(sym, name.Span) || field.Type == types.Unknown {
		return types.Invalid(span)
	}
	if fixed {
		s.Summary.Include(names.Summary{Depth: sym.Summary.Depth + 1})
	}
	read := &program.Expr{Op: program.Read, Type: field.Type, Span: span, Field: field, Args: owners}
	switch {
	case field.By == nil:
		return s.Types.Unindexed(read, index)
	case index == nil:
		s.Log.Errorf(span, "%q has a value for each %s, so say which", field.Name, field.By.Name).
			WithHint("write %s[%s]", report.Excerpt(span), field.By.Members[0])
		return types.Invalid(span)
	}
	read.Span, read.Args = index.Span, append(read.Args, s.Typed(index.Key, field.By.Type()))
	return read
}

// Setting checks a value that is given to a field by name.
func (s *Site) Setting(setting *dsl.Setting, sym *names.Symbol) program.Setting {
	s.Names.NoteUse(setting.Name.Span, sym.Head)
	s.Names.Resolve(sym, setting.Name.Span)
	checked := program.Setting{Field: sym.Field, Value: s.Typed(setting.Value, sym.Field.Type)}
	switch {
	case setting.Key.Text == "":
	case sym.Field.By != nil:
		checked.Member = s.Names.MemberOf(s.Names.EnumOf[sym.Field.By], setting.Key).Value
	case sym.Field.Type != types.Unknown:
		s.Log.Errorf(setting.Key.Span, "%q has only one value", sym.Field.Name).WithHint("leave the square brackets out")
	}
	return checked
}

// Related checks "relation(a, b)".
func (s *Site) Related(call *dsl.Call, sym *names.Symbol) *program.Expr {
	r := sym.Relation
	s.Names.NoteUse(call.Name.Span, sym.Head)
	s.Reads(call.Span, "reads a relation")
	for _, arg := range call.Args {
		if isAnyone(arg) && r.Verb != "" {
			s.Log.Errorf(arg.Where(), `"anyone" only works beside a relation's verb`).
				WithHint("write anyone %[1]s %[2]s, or %[2]s %[1]s anyone", r.Verb, s.Scope.Somebody())
		}
	}
	args, fit := s.Arguments(call, r.Params[:])
	if !fit {
		return types.Invalid(call.Span)
	}
	return &program.Expr{Op: program.Related, Type: types.Bool, Span: call.Span, Relation: r, Args: args}
}

// verb checks a relation that is read as a sentence.
func (s *Site) verb(e *dsl.Verb) *program.Expr {
	sym := names.Lookup(s.Names, s.Names.Verbs, e.Verb.Text)
	if sym == nil {
		s.Scope.NotAVerb(e)
		return types.Invalid(e.Span)
	}
	s.Names.NoteUse(e.Verb.Span, sym.Head)
	s.Reads(e.Span, "reads a relation")
	return s.existential(e.Span, []dsl.Expr{e.Subject, e.Object}, func(pair []*program.Expr) *program.Expr {
		return &program.Expr{Op: program.Related, Type: types.Bool, Span: e.Span, Relation: sym.Relation, Args: pair}
	})
}

func isAnyone(e dsl.Expr) bool { return names.Word(e).Text == "anyone" }

// existential checks operands of which some may be "anyone", and wraps the condition in an Any loop for each of those.
func (s *Site) existential(span dsl.Span, who []dsl.Expr, condition func([]*program.Expr) *program.Expr) *program.Expr {
	if slices.ContainsFunc(who, isAnyone) && s.noDice == "" {
		s = s.WithoutDice(`a condition about "anyone"`) // it would roll again for each combatant
	}
	var loops []*program.Var
	checked := make([]*program.Expr, len(who))
	for i, e := range who {
		if isAnyone(e) {
			anyone := names.BuiltIn("anyone", types.Combatant)
			loops, checked[i] = append(loops, anyone.Var), anyone.At(e.Where())
		} else {
			checked[i] = s.Typed(e, types.Combatant)
		}
	}
	result := condition(checked)
	for _, loop := range loops {
		result = types.Op(span, program.Any, types.Bool, types.Const(span, types.Bool, 1), result)
		result.Var = loop
	}
	return result
}
