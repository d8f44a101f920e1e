package stmt

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// isMove reports whether a word names a maneuver, or is "pass".
func isMove(r *names.Resolver, word dsl.Name) bool {
	return r.IsWord(word, "pass") || r.Find(word).Is("maneuver")
}

// Action checks a maneuver with its actor, or an effect, as a test or a host asks for it.
func Action(s *expr.Site, a *dsl.Action) *program.Action {
	s = s.WithoutDice("an action")
	r := s.Names
	if r.AnyCase {
		a = withWholeNames(r, *a)
	}
	checked, first := &program.Action{Span: a.Span, Answers: answers(s, a.Choosing)}, names.Word(a.Words[0])
	who, sym := r.Combatant(first), r.Find(first)
	if l := s.Scope.Locals.Find(first.Text); l != nil && l.Type == types.Combatant {
		who = s.ReadLocal(l, first)
	}
	switch {
	case who != nil && len(a.Words) > 1 && (isMove(r, names.Word(a.Words[1])) || !sym.Is("effect")):
		checked.Actor = who
		move(s, checked, a.From(1), a.Options)
	case sym.Is("effect") && (len(a.Options) > 0 || len(a.Words)-1 != len(sym.Params)):
		checked.Effect = sym.Function
		s.Log.Errorf(a.Span, "effect %s takes %s, in order and without names", first.Text, report.Counted(len(sym.Params), "value")).
			WithHint("write %s", report.ActionForm(sym.Function.Name, sym.Function.Params))
	case sym.Is("effect"):
		r.NoteUse(first.Span, sym.Head)
		checked.Effect = sym.Function
		checked.Args, _ = s.Arguments(&dsl.Call{Span: a.Span, Name: first, Args: a.From(1)}, sym.Function.Params)
	case who != nil:
		s.Log.Errorf(a.Span, "say what %s does", first.Text).WithHint("add pass, or a maneuver: %s", report.Or(r.Declared("maneuver")))
	case isMove(r, first):
		s.Log.Errorf(first.Span, "say who takes this action").
			WithHint("put the combatant first, as in: %s %s", s.Scope.Somebody(), report.Excerpt(a))
	default:
		d := r.NoSuch(first, "combatant or effect").WithHint("the combatants are: %s", report.And(r.IDs))
		s.Log.Suggest(d, first.Text, append(r.Declared("effect"), r.IDs...))
	}
	return checked
}

// withWholeNames joins the words of a name such as Old Tom, unless each of them means something alone.
func withWholeNames(r *names.Resolver, a dsl.Action) *dsl.Action {
	const longestName = 6 // in words
	known := func(name dsl.Name) bool {
		return r.Combatant(name) != nil || isMove(r, name) || r.Find(name).Is("effect")
	}
	rest := a.Words
	for a.Words = nil; len(rest) > 0; {
		whole, length := rest[0], 1
		name, hasUnknownWord := dsl.Name{Span: whole.Where()}, false
		for i, piece := range rest[:min(len(rest), longestName)] {
			_, bare := piece.(*dsl.Ref)
			hasUnknownWord = hasUnknownWord || bare && !known(names.Word(piece))
			name.Text, name.End = strings.TrimSpace(name.Text+" "+names.Word(piece).Text), piece.Where().End
			if i > 0 && hasUnknownWord && known(name) {
				whole, length = &dsl.Ref{Span: name.Span, Name: name}, i+1
			}
		}
		a.Words, rest = append(a.Words, whole), rest[length:]
	}
	return &a
}

// move checks a maneuver or a pass, with its targets and options, and fills them into checked.
func move(s *expr.Site, checked *program.Action, words []dsl.Expr, options []*dsl.Argument) {
	r, name, targets := s.Names, names.Word(words[0]), words[1:]
	if r.IsWord(name, "pass") {
		if len(targets)+len(options) > 0 {
			s.Log.Errorf(name.Span, "a pass has no targets or options").WithHint(`write just "pass"`)
		}
		return
	}
	if r.Find(name).Is("effect") {
		s.Log.Errorf(name.Span, "%q is an effect, which nobody takes as an action", name.Text).
			WithHint("name a maneuver; outside a tactic, an effect comes first, followed by its values")
		return
	}
	sym := r.Global(name, "maneuver")
	if sym == nil || !r.Resolve(sym.Maneuver.Header, name.Span) || !s.Log.Spend(name.Span, len(sym.Maneuver.Options)*(1+len(options))/8) {
		return
	}
	m := sym.Maneuver
	checked.Maneuver, checked.Options = m.Maneuver, make([]*program.Expr, len(m.Options))
	if len(targets) != len(m.Params) {
		r.WrongTargets(m, name, len(targets))
		return
	}
	checked.Args = s.Each(targets, types.Combatant)
	allKnown, seen := true, map[string]bool{}
	for _, given := range options {
		s.Log.Once(seen, given.Span, given.Name, "")
		d := r.Option(m, given.Name)
		if i := slices.IndexFunc(m.Options, func(o *program.Option) bool { return d != nil && o.Name == d.Name.Text }); i >= 0 {
			checked.Options[i] = s.Typed(given.Value, m.Options[i].Var.Type)
		} else {
			allKnown = false
		}
	}
	for i, option := range m.Options {
		if allKnown && option.Default == nil && checked.Options[i] == nil && option.Var.Type != types.Unknown {
			s.Log.Errorf(name.Span, "%s needs the option %s, which has no default", m.Name, option.Name).
				WithHint("add %s=…, with %s", option.Name, report.Describe(option.Var.Type))
		}
	}
}

// answers checks what follows "choosing".
func answers(s *expr.Site, written []*dsl.Argument) (checked []program.Answer) {
	seen := map[string]bool{}
	for _, answer := range written {
		s.Log.Once(seen, answer.Span, answer.Name, "")
		choice := s.Names.Global(answer.Name, "choice")
		if choice == nil || !s.Names.Resolve(choice, answer.Name.Span) {
			continue
		}
		given := s.Typed(answer.Value, choice.Function.Type)
		if given.Op != program.Const {
			s.Log.Errorf(given.Span, `an answer after "choosing" must be written out`).
				WithHint(`write the value itself; a tactic can work one out with "choose"`)
		}
		checked = append(checked, program.Answer{Choice: choice.Function, Value: given.Value})
	}
	return checked
}

// Totals returns what follows "rolling" in the actions, in order. An empty pool is left out, since no dice ask for nothing.
func Totals(actions ...*dsl.Action) (totals []value.Rolled) {
	for _, action := range actions {
		if action.Rolling != nil && totals == nil {
			totals = []value.Rolled{}
		}
		for _, total := range action.Rolling {
			var faces []int64
			for _, face := range total.Faces {
				faces = append(faces, face.Digits)
			}
			if total.Sum != nil {
				totals = append(totals, value.Rolled{Total: total.Sum.Digits})
			} else if faces != nil {
				totals = append(totals, value.Rolled{Faces: faces})
			}
		}
	}
	return totals
}

// do checks a maneuver that the rules make.
func do(s *expr.Site, stmt *dsl.Do, checked *program.Stmt) {
	if s.LastDo == nil {
		s.Log.Errorf(stmt.Span, `a test's "do" cannot stand inside a block`).WithHint(`move this line directly into test "…" { }`)
		return
	}
	s.LastDo.Outcome = cmp.Or(s.LastDo.Outcome, &program.Var{Name: "outcome", Type: types.Int})
	if !isPlainDo(s, stmt) {
		return
	}
	a, inside := stmt.Actions[0], s.WithoutDice(`a "do"`)
	action := &program.Action{Span: a.Span, Actor: inside.Typed(a.Words[0], types.Combatant)}
	move(inside, action, a.From(1), a.Options)
	if action.Maneuver == nil {
		return
	}
	checked.Kind, checked.Action, checked.Var = program.Make, action, s.LastDo.Outcome
	if s.Scope.Rule != nil { // it may lead back to this rule, so the maneuver is left to be checked in its own time
		s.Scope.Rule.Makes = true
	} else if sym := s.Names.Symbols[action.Maneuver.Name]; s.Names.ResolveMade(sym, a.Words[1].Where()) {
		s.Calls(a.Span, action.Maneuver.Name, sym.Summary)
	}
}

// isPlainDo refuses the forms of an action that only a test has.
func isPlainDo(s *expr.Site, stmt *dsl.Do) bool {
	a := stmt.Actions[0]
	first := names.Word(a.Words[0])
	switch sym, isLocal := s.Names.Find(first), s.Scope.Locals.Find(first.Text) != nil; {
	case len(stmt.Actions) > 1:
		s.Log.Errorf(stmt.Actions[1].Span, `only a test can join actions with "and"`).WithHint(`give each a "do" of its own`)
	case len(a.Rolling)+len(a.Choosing) > 0:
		s.Log.Errorf(a.Span, `the rules cannot give a maneuver its dice or its answers`).
			WithHint(`take "rolling" and "choosing" out; to tell the maneuver something, give it an option`)
	case !isLocal && sym.Is("effect"):
		s.Log.Errorf(a.Span, `%q is an effect, which the rules call without "do"`, first.Text).WithHint("write %s", sym.Signature())
	case len(a.Words) < 2 || !isLocal && sym.Is("maneuver"):
		s.Log.Errorf(a.Span, "say who makes which maneuver").WithHint("write do WHO MANEUVER, and then its targets")
	case s.Names.IsWord(names.Word(a.Words[1]), "pass"):
		s.Log.Errorf(a.Span, "a pass out of turn would do nothing").WithHint(`name a maneuver; "end turn" ends the open turn`)
	default:
		return true
	}
	return false
}
