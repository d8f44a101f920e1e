package expr

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func (s *Site) call(e *dsl.Call, want program.Type) *program.Expr {
	sym, name := s.Names.Find(e.Name), e.Name.Text
	if s.Names.AnyCase {
		name = dsl.Fold(name)
	}
	switch op := names.Functions[name]; {
	case sym.Is("relation"):
		return s.Related(e, sym)
	case sym.GivesValue():
		return s.Call(e, sym)
	case sym.OwnedBy(2): // a host may change a stat of a pair at any step, so no default or range may read it
		pair, fit := s.Arguments(e, sym.Field.Owners)
		if s.Reads(e.Span, "reads a stat of a pair") != nil || !fit {
			return types.Invalid(e.Span)
		}
		return s.read(e.Span, e.Name, sym, nil, pair...)
	case op != 0:
		return s.callBuiltIn(e, op, want)
	case slices.Contains(names.Queries, name):
		return s.query(e, name)
	}
	s.Scope.NotAFunction(e, sym)
	s.Each(e.Args, types.Unknown)
	return types.Invalid(e.Span)
}

// Call checks a call of a declared function or effect.
func (s *Site) Call(e *dsl.Call, sym *names.Symbol) *program.Expr {
	s.Names.NoteUse(e.Name.Span, sym.Head)
	f := sym.Function
	args, fit := s.Arguments(e, f.Params)
	if !s.Names.Resolve(sym, e.Name.Span) || !fit {
		return types.Invalid(e.Span)
	}
	s.Calls(e.Span, f.Name, sym.Summary)
	return &program.Expr{Op: program.Call, Type: f.Type, Span: e.Span, Function: f, Args: args}
}

// Arguments checks a call's values against parameters, and reports whether there are as many.
func (s *Site) Arguments(e *dsl.Call, params []*program.Var) (args []*program.Expr, fit bool) {
	if len(e.Args) != len(params) {
		s.Log.Errorf(e.Span, "%q takes %s, but is given %d", e.Name.Text, report.Counted(len(params), "value"), len(e.Args)).
			WithHint("write %s", report.Signature(e.Name.Text, params))
		s.Each(e.Args, types.Unknown)
		return nil, false
	}
	for i, arg := range e.Args {
		args = append(args, s.Typed(arg, params[i].Type))
	}
	return args, true
}

// callBuiltIn checks a call of one of names.Functions.
func (s *Site) callBuiltIn(e *dsl.Call, op program.Op, want program.Type) *program.Expr {
	switch op {
	case program.Min, program.Max:
		if len(e.Args) < 2 {
			s.Log.Errorf(e.Span, "%q needs two or more values", e.Name.Text).
				WithHint("write %[1]s(a, b), or %[1]s(… for other in everyone)", e.Name.Text)
			return types.Invalid(e.Span)
		}
		if want.Kind != program.Member {
			want = types.Unknown
		}
		return s.Types.Compare(e.Span, op, s.OfOneType(e.Args, want))
	case program.Allied:
		s.Reads(e.Span, "compares sides")
		pair, _ := s.Arguments(e, []*program.Var{{Name: "one", Type: types.Combatant}, {Name: "other", Type: types.Combatant}})
		return types.Op(e.Span, op, types.Bool, pair...)
	default:
		return s.callUnary(e, op)
	}
}

// callUnary checks a built-in function of one number.
func (s *Site) callUnary(e *dsl.Call, op program.Op) *program.Expr {
	if len(e.Args) != 1 {
		s.Arguments(e, []*program.Var{{Name: "number"}})
		return types.Invalid(e.Span)
	}
	switch x := s.Number(e.Args[0]); {
	case op == program.Abs:
		return types.Op(e.Span, op, x.Type, x)
	case x.Type == types.Int:
		return x
	default:
		return types.Op(e.Span, op, types.Int, x)
	}
}

// query checks outcome(…), said(…) and emitted(…).
func (s *Site) query(e *dsl.Call, kind string) *program.Expr {
	if !s.Names.InTest && kind != "outcome" {
		s.Log.Errorf(e.Span, "%s(…) only works in a test", kind).WithHint("to react to something, write a rule on its outcome or effect")
		return types.Invalid(e.Span)
	}
	if len(e.Args) == 1 {
		text, isText := e.Args[0].(*dsl.String)
		dot, isDotted := e.Args[0].(*dsl.Dot)
		switch ref, isName := e.Args[0].(*dsl.Ref); {
		case kind == "said" && isText:
			return s.Reached(e.Span, s.Names.Says(text))
		case kind == "emitted" && isName:
			return s.Reached(e.Span, s.Names.Emits(ref.Name))
		case kind == "outcome" && isName:
			return s.Reached(e.Span, s.Names.Outcomes(&dsl.Path{Span: ref.Span, Name: ref.Name}))
		case kind == "outcome" && isDotted:
			return s.Reached(e.Span, s.Names.Outcomes(&dsl.Path{Span: dot.Span, Owner: names.Word(dot.X), Name: dot.Name}))
		}
	}
	s.Log.Errorf(e.Span, "%s needs one thing to look for", kind).WithHint(`write outcome(name), emitted(name) or said("part of the text")`)
	return types.Invalid(e.Span)
}

// Reached builds the test of whether the last "do" passed through any of the marks.
func (s *Site) Reached(span dsl.Span, marks []program.Mark) *program.Expr {
	slices.SortStableFunc(marks, func(a, b program.Mark) int {
		return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Maneuver, b.Maneuver))
	})
	reached := &program.Expr{Op: program.Happened, Type: types.Bool, Span: span, Marks: slices.Compact(marks)}
	switch {
	case s.Names.Acted:
	case s.Names.InTest:
		s.Log.Errorf(span, "nothing has been done yet, so there is nothing to ask this about").WithHint(`put a "do" line above it`)
	case s.LastDo == nil || s.LastDo.Outcome == nil:
		s.Log.Errorf(span, `outcome(…) asks how the last "do" ended, and there is none above it here`).
			WithHint(`put it below a "do" in the same rule, effect or outcome; to react to an outcome, write a rule on maneuver.outcome`)
	default:
		reached.Var, s.LastDo.Asked = s.LastDo.Outcome, true
	}
	return reached
}

// declared checks "declared(who, maneuver targets options)" and "times_declared".
func (s *Site) declared(e *dsl.Declared) *program.Expr {
	s.Names.NeedRounds(e.Span, "asking what is declared", "in turns, have the maneuver set a state that lasts, and read that")
	s.Reads(e.Span, "reads what is declared")
	name, targets := names.Word(e.Action.Words[0]), e.Action.From(1)
	sym := s.Names.Global(name, "maneuver", "family")
	if sym == nil {
		return types.Invalid(e.Span)
	}
	m := sym.Maneuver
	if len(targets) > len(m.Params) {
		s.Names.WrongTargets(m, name, len(targets))
		return types.Invalid(e.Span)
	}
	for _, setting := range e.Action.Choosing {
		s.Log.Errorf(setting.Span, "choices are not declared").WithHint(`take "choosing" out`)
	}
	pattern, matched := &program.Pattern{Maneuvers: []*program.Maneuver{m.Maneuver}, Targets: len(targets)}, m.Members
	if m.Family != nil {
		pattern.Maneuvers = m.Family.Members
	}
	if len(matched) == 0 {
		matched = []*names.Maneuver{m}
	}
	s.Summary.Include(names.Summary{Size: len(matched)})
	values := s.patternOptions(pattern, matched, e.Action.Options)
	times := func(who []*program.Expr) *program.Expr {
		return &program.Expr{Op: program.Declared, Type: types.Int, Span: e.Span, Pattern: pattern, Args: append(who, values...)}
	}
	who := append([]dsl.Expr{e.Who}, targets...)
	if e.Times {
		return times(s.Each(who, types.Combatant))
	}
	return s.existential(e.Span, who, func(who []*program.Expr) *program.Expr {
		return types.Op(e.Span, program.Greater, types.Bool, times(who), types.Const(e.Span, types.Int, 0))
	})
}

// patternOptions checks the values that options are matched with. Each option has one type in all the maneuvers.
func (s *Site) patternOptions(pattern *program.Pattern, matched []*names.Maneuver, options []*dsl.Argument) (values []*program.Expr) {
	seen := map[string]bool{}
	for _, option := range options {
		name, common := option.Name, types.Unknown
		s.Log.Once(seen, option.Span, name, "")
		for _, m := range matched {
			d := s.Names.Option(m, name)
			if d == nil || !s.Log.Spend(name.Span, 1) {
				return nil
			}
			t := optionType(s.Names, m, d, name.Span)
			if common != types.Unknown && t != types.Unknown && t != common {
				s.Log.Errorf(name.Span, "option %s is %s in %s, but %s in another maneuver", name.Text, report.Describe(t), m.Name,
					report.Describe(common)).WithHint("ask about each maneuver on its own")
			}
			name.Text, common = d.Name.Text, t
		}
		pattern.Options, values = append(pattern.Options, name.Text), append(values, s.Typed(option.Value, common))
	}
	return values
}

// optionType returns an option's type. It resolves the maneuver's options only if it must, since the "declared" that asks
// may be in one of their defaults, which would be a cycle.
func optionType(r *names.Resolver, m *names.Maneuver, d *dsl.Option, span dsl.Span) program.Type {
	switch _, isBool := d.Default.(*dsl.Bool); {
	case d.Type != nil:
		return r.TypeOf(d.Type)
	case isBool:
		return types.Bool
	case r.Resolve(m.Header, span) && m.Locals.Find(d.Name.Text) != nil:
		return m.Locals.Find(d.Name.Text).Type
	}
	return types.Unknown
}
