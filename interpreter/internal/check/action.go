package check

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

func exprsOf(words []dsl.Operand) []dsl.Expr {
	exprs := make([]dsl.Expr, len(words))
	for i, word := range words {
		exprs[i] = word
	}
	return exprs
}

// distinctArguments refuses an option or a choice that is given two values.
func (c *checker) distinctArguments(arguments []*dsl.Argument) {
	seen := map[string]bool{}
	for _, argument := range arguments {
		c.refuseRepeat(seen, dsl.Fold(argument.Name.Text), argument.Name, argument.Span)
	}
}

// word returns one word of an action as a name. For anything but a bare name, that is its source text.
func word(e dsl.Expr) dsl.Name {
	if ref, bare := e.(*dsl.Ref); bare {
		return ref.Name
	}
	return dsl.Name{Span: e.Where(), Text: excerpt(e.Where())}
}

func (c *checker) isKeyword(name dsl.Name, keyword string) bool {
	return name.Text == keyword || c.anyCase && dsl.Fold(name.Text) == keyword
}

func (c *checker) isPass(name dsl.Name) bool { return c.isKeyword(name, "pass") }

func (c *checker) isA(keyword string, name dsl.Name) bool {
	sym, found := lookup(c, c.symbols, name.Text)
	return found && sym.head.Keyword == keyword
}

// action checks a maneuver with its actor, or an effect.
func (s *site) action(a *dsl.Action) *program.Action {
	s = s.withoutDice("an action")
	if s.anyCase {
		a = s.withWholeNames(a)
	}
	checked := &program.Action{Span: a.Span, Answers: s.answers(a.Choosing)}
	first, rest := word(a.Words[0]), a.Words[1:]
	who := s.combatant(first.Text, first.Span)
	if l := s.scope.find(first.Text); l != nil && l.variable.Type == combatantType {
		who = s.readLocal(l, first)
	}
	switch {
	case who != nil && len(rest) > 0 && (s.isPass(word(rest[0])) || s.isA("maneuver", word(rest[0])) || !s.isA("effect", first)):
		checked.Actor = who
		s.move(checked, rest, a.Options)
	case s.isA("effect", first):
		s.effectAction(checked, a)
	case who != nil:
		s.errorf(a.Span, "say what %s does", first.Text).WithHint("add pass, or a maneuver: %s", list(s.declaredNames("maneuver"), "or"))
	case s.isPass(first) || s.isA("maneuver", first):
		s.errorf(first.Span, "say who takes this action").WithHint("put the combatant first, as in: %s %s", s.exampleCombatant(), excerpt(a.Span))
	case !s.knownAbsent(first.Text, first):
		d := s.errorf(first.Span, "there is no combatant or effect called %q", first.Text)
		if !s.suggest(d, first.Text, append(s.declaredNames("effect"), s.ids...)) {
			d.WithHint("the combatants are: %s", list(s.ids, "and"))
		}
	}
	return checked
}

// longestName is how many words a name typed without quotes may have.
const longestName = 6

// withWholeNames joins the words of a name such as Old Tom, unless each of them means something alone.
func (s *site) withWholeNames(a *dsl.Action) *dsl.Action {
	known := func(name dsl.Name) bool {
		return s.combatant(name.Text, name.Span) != nil || s.isPass(name) || s.isA("maneuver", name) || s.isA("effect", name)
	}
	joined := *a
	joined.Words = nil
	for rest := a.Words; len(rest) > 0; {
		whole, length := rest[0], 1
		name, fragment := dsl.Name{Span: whole.Where()}, false
		for i, piece := range rest[:min(len(rest), longestName)] {
			_, bare := piece.(*dsl.Ref)
			fragment = fragment || bare && !known(word(piece))
			name.Text, name.End = strings.TrimSpace(name.Text+" "+word(piece).Text), piece.Where().End
			if i > 0 && fragment && known(name) {
				whole, length = &dsl.Ref{Span: name.Span, Name: name}, i+1
			}
		}
		joined.Words, rest = append(joined.Words, whole), rest[length:]
	}
	return &joined
}

func (s *site) effectAction(checked *program.Action, a *dsl.Action) {
	name := word(a.Words[0])
	sym := s.global(name, "effect")
	checked.Effect = sym.function.Function
	if params := checked.Effect.Params; len(a.Options) > 0 || len(a.Words)-1 != len(params) {
		s.errorf(a.Span, "effect %s takes %s, in order and without names", name.Text, counted(len(params), "value")).
			WithHint("write %s", actionForm(checked.Effect.Name, params))
		return
	}
	s.noteUse(name.Span, sym.head)
	checked.Args, _ = s.arguments(a.Span, name, checked.Effect.Params, exprsOf(a.Words[1:]))
}

// actionForm is how an action is written.
func actionForm(name string, params []*program.Var) string {
	for _, p := range params {
		name += " <" + p.Name + ">"
	}
	return name
}

// move checks a maneuver or a pass, with its targets and options, and fills them into checked.
func (s *site) move(checked *program.Action, words []dsl.Operand, options []*dsl.Argument) {
	name, targets := word(words[0]), words[1:]
	if s.isPass(name) {
		if len(targets)+len(options) > 0 {
			s.errorf(name.Span, "a pass has no targets or options").WithHint(`write just "pass"`)
		}
		return
	}
	if s.isA("effect", name) {
		s.errorf(name.Span, "%q is an effect, which nobody takes as an action", name.Text).
			WithHint("name a maneuver; outside a tactic, an effect comes first, followed by its values")
		return
	}
	sym := s.global(name, "maneuver")
	if sym == nil || !s.resolve(sym.maneuver.options, name.Span) {
		return
	}
	s.noteUse(name.Span, sym.head)
	m := sym.maneuver
	if !s.spend(name.Span, len(m.Options)*(1+len(options))/8) {
		return
	}
	checked.Maneuver, checked.Options = m.Maneuver, make([]*program.Expr, len(m.Options))
	if len(targets) != len(m.Params) {
		s.wrongTargets(m, name, targets)
		return
	}
	for _, target := range targets {
		checked.Args = append(checked.Args, s.typed(target, combatantType))
	}
	s.distinctArguments(options)
	allKnown := true
	for _, setting := range options {
		d := s.option(m, setting.Name)
		if i := slices.IndexFunc(m.Options, func(o *program.Option) bool { return d != nil && o.Name == d.Name.Text }); i >= 0 {
			checked.Options[i] = s.typed(setting.Value, m.Options[i].Var.Type)
		} else {
			allKnown = false
		}
	}
	for i, option := range m.Options {
		if allKnown && option.Default == nil && checked.Options[i] == nil && option.Var.Type != unknown {
			s.errorf(name.Span, "%s needs the option %s, which has no default", m.Name, option.Name).
				WithHint("add %s=…, with %s", option.Name, describe(option.Var.Type))
		}
	}
}

func (s *site) wrongTargets(m *maneuver, name dsl.Name, targets []dsl.Operand) {
	d := s.errorf(name.Span, "%s takes %s, but is given %d", m.Name, counted(len(m.Params), "target"), len(targets)).
		WithHint("write %s", actionForm(m.Name, m.Params))
	if len(targets) > len(m.Params) && len(m.partNames("option")) > 0 {
		d.WithHint("write %s, and any option as name=value; the options are %s", actionForm(m.Name, m.Params), list(m.partNames("option"), "and"))
	}
}

// option finds an option's declaration, or reports that there is none.
func (s *site) option(m *maneuver, name dsl.Name) *dsl.Option {
	part := m.byName[name.Text]
	if part == nil && s.anyCase {
		part = m.byName[s.respell(name.Text, m.partNames("option"))]
	}
	switch d, is := part.(*dsl.Option); {
	case is:
		s.noteReference(name.Span, &d.Head)
		return d
	case m.incomplete || s.partKnownAbsent(m, name):
		s.failed = true
	default:
		s.missingPart(&m.decl.Head, "option", name, m.partNames("option"))
	}
	return nil
}

func (s *site) answers(settings []*dsl.Argument) []program.Answer {
	var answers []program.Answer
	s.distinctArguments(settings)
	for _, setting := range settings {
		choice := s.choiceNamed(setting.Name)
		if choice == nil {
			continue
		}
		given := s.typed(setting.Value, choice.Type)
		if given.Op != program.Const {
			s.errorf(given.Span, `an answer after "choosing" must be written out`).
				WithHint(`write the value itself; a tactic can work one out with "choose"`)
		}
		answers = append(answers, program.Answer{Choice: choice.Function, Value: given.Value})
	}
	return answers
}

func (s *site) choiceNamed(name dsl.Name) *function {
	sym := s.global(name, "choice")
	if sym == nil || !s.resolve(sym, name.Span) {
		return nil
	}
	s.noteReference(name.Span, sym.head)
	return sym.function
}
