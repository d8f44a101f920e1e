package check

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A test is the state of checking one test: whether a "do" has been seen yet.
type test struct{ acted bool }

func (c *checker) checkTest(d *dsl.Test) *program.Test {
	c.test = &test{}
	s := c.newSite()
	checked := &program.Test{Decl: declOf(&d.Head), Scene: s.scene(d.Body)}
	for _, stmt := range d.Body {
		s = s.withOwnSummary() // each line is compiled on its own
		if line := s.testLine(stmt); line != nil {
			checked.Lines = append(checked.Lines, line)
		}
		c.limitSize(&dsl.Head{Span: stmt.Where(), Keyword: "this", Name: dsl.Name{Text: "line"}}, *s.summary)
	}
	return checked
}

func (s *site) testLine(stmt dsl.Stmt) *program.TestLine {
	switch d := stmt.(type) {
	case *dsl.Given, *dsl.GivenPair:
		return nil
	case *dsl.Let:
		value := s.withoutDice("a test's let").expr(d.Value, unknown)
		l := s.define(&d.Head, value.Type)
		l.expansion, l.summary = value, *s.summary
		return nil
	case *dsl.Do:
		line := &program.TestLine{Kind: program.Act, Span: d.Span, Actions: s.actions(d.Actions), Rolling: s.totals(d.Actions...)}
		s.test.acted = true
		return line
	case *dsl.Expect:
		return s.withoutDice("an expect").expect(d)
	}
	return &program.TestLine{Kind: program.SetScene, Span: stmt.Where(), Stmt: s.statement(stmt)}
}

func (s *site) actions(written []*dsl.Action) []*program.Action {
	actions := make([]*program.Action, len(written))
	for i, a := range written {
		actions[i] = s.action(a)
		if len(written) > 1 && actions[i].Effect != nil {
			s.errorf(a.Span, `an effect cannot be joined to other actions with "and"`).WithHint(`give it a "do" of its own`)
		}
	}
	if len(written) > 1 {
		s.needRounds(written[1].Span, `joining actions with "and"`, `give each action a "do" of its own`)
	}
	return actions
}

func (s *site) expect(d *dsl.Expect) *program.TestLine {
	line := &program.TestLine{Kind: program.Expect, Span: d.Span}
	switch d.Kind {
	case dsl.ExpectTrue:
		line.Value = s.typed(d.Value, boolType)
	case dsl.ExpectOutcome:
		line.Value = s.reached(d.Outcome.Span, s.outcomeMarks(d.Outcome))
	case dsl.ExpectChance:
		line.Kind, line.Value = program.ExpectChance, s.typed(d.Value, boolType)
		if line.About, line.Within = figure(d); line.About < 0 || line.About > 100 {
			s.errorf(d.Figure.Span, "no chance is %s%%", excerpt(d.Figure.Span)).WithHint("write a figure from 0%% to 100%%")
		}
	case dsl.ExpectMean:
		line.Kind, line.Value = program.ExpectMean, s.number(d.Value)
		line.About, line.Within = figure(d)
	case dsl.ExpectRefused:
		line.Kind, line.Actions = program.ExpectRefused, s.actions(d.Actions)
		line.By = d.By.Text
		s.refusal(line.Actions[len(line.Actions)-1], d.By)
	}
	return line
}

// figure returns the expected chance or mean, and the tolerance that its digits imply.
func figure(d *dsl.Expect) (about, within float64) {
	const rounding = 1e-9 // room for the error of floating-point sums
	about, _ = d.Figure.Rat().Float64()
	if d.About {
		return about, math.Pow10(-d.Figure.Places) / 2
	}
	return about, rounding
}

// refusal checks that an action could be refused, and for the reason that is named.
func (s *site) refusal(action *program.Action, by dsl.Name) {
	if action.Effect != nil {
		s.errorf(action.Span, "an effect is never refused").WithHint("name a combatant and a maneuver")
	}
	if action.Maneuver == nil || by.Text == "" {
		return
	}
	m := s.symbols[action.Maneuver.Name].maneuver
	reasons := m.partNames("option")
	for _, r := range m.Requires {
		reasons = append(reasons, r.Name)
	}
	switch {
	case by.Text == "actions" && !slices.Contains(reasons, by.Text): // it costs more than is left
	case !slices.Contains(reasons, by.Text):
		s.missingPart(&m.decl.Head, "requirement, forbid or option", by, reasons)
	case m.byName[by.Text] != nil:
		s.noteReference(by.Span, m.byName[by.Text].Header())
	default:
		s.noteReference(by.Span, s.symbols[by.Text].head)
	}
}

// happened checks outcome(…), said(…) and emitted(…).
func (s *site) happened(e *dsl.Call) *program.Expr {
	kind := dsl.Fold(e.Name.Text)
	if s.test == nil && kind != "outcome" {
		s.errorf(e.Span, "%s(…) only works in a test", kind).WithHint("to react to something, write a rule on its outcome or effect")
		return invalid(e.Span)
	}
	var only dsl.Expr
	if len(e.Args) == 1 {
		only = e.Args[0]
	}
	switch arg := only.(type) {
	case *dsl.String:
		if kind == "said" {
			return s.reached(e.Span, s.sayMarks(arg))
		}
	case *dsl.Dot:
		if kind == "outcome" {
			return s.reached(e.Span, s.outcomeMarks(&dsl.Path{Span: arg.Span, Owner: word(arg.X), Name: arg.Name}))
		}
	case *dsl.Ref:
		if kind == "outcome" {
			return s.reached(e.Span, s.outcomeMarks(&dsl.Path{Span: arg.Span, Name: arg.Name}))
		}
		if kind == "emitted" {
			return s.reached(e.Span, s.emitMarks(arg.Name))
		}
	}
	s.errorf(e.Span, "%s needs one thing to look for", kind).WithHint(`write outcome(name), emitted(name) or said("part of the text")`)
	return invalid(e.Span)
}

// reached builds the test of whether the last "do" passed through any of the marks.
func (s *site) reached(span dsl.Span, marks []program.Mark) *program.Expr {
	var last *program.Var
	if s.test == nil {
		last = s.lastOutcome(span)
	} else if !s.test.acted {
		s.errorf(span, "nothing has been done yet, so there is nothing to ask this about").WithHint(`put a "do" line above it`)
	}
	slices.SortFunc(marks, func(a, b program.Mark) int {
		return cmp.Or(cmp.Compare(a.Span.Source.Name, b.Span.Source.Name), a.Span.Start-b.Span.Start, cmp.Compare(a.Maneuver, b.Maneuver))
	})
	return &program.Expr{Op: program.Happened, Type: boolType, Span: span, Var: last, Marks: slices.Compact(marks)}
}

func (s *site) outcomeMarks(path *dsl.Path) []program.Mark {
	if !s.spend(path.Span, partWork*len(s.program.Maneuvers)) {
		return nil
	}
	var owners []*maneuver
	if path.Owner.Text == "" {
		for _, m := range s.program.Maneuvers {
			owners = append(owners, s.symbols[m.Name].maneuver)
		}
	} else if owner := s.partOwner(path, "outcome"); owner != nil {
		owners = append([]*maneuver{owner}, owner.members...)
	}
	var marks []program.Mark
	for _, m := range owners {
		if outcome, is := m.byName[path.Name.Text].(*dsl.Outcome); is {
			s.noteReference(path.Name.Span, &outcome.Head)
			marks = append(marks, program.Mark{Span: outcome.Span, Maneuver: m.decl.Name.Text})
		}
	}
	if len(marks) == 0 && path.Owner.Text == "" {
		var names []string
		for _, m := range owners {
			names = append(names, m.partNames("outcome")...)
		}
		slices.Sort(names)
		s.suggestOrList(s.errorf(path.Span, "no maneuver has an outcome called %q", path.Name.Text), path.Name.Text, slices.Compact(names))
	}
	return marks
}

func (s *site) sayMarks(part *dsl.String) []program.Mark {
	var marks []program.Mark
	for say := range s.says {
		written := say.Text.Span.Text()
		has := func(text string) bool { return strings.Contains(text, part.Value) }
		if !s.spend(part.Span, 1+len(written)/256) {
			return nil
		}
		if has(written) || slices.ContainsFunc(say.Text.Pieces, has) {
			marks = append(marks, program.Mark{Span: say.Span})
		}
	}
	if len(marks) == 0 {
		s.errorf(part.Span, "no rule says %q", part.Value).
			WithHint(`copy part of a "say" as it is written, with its {braces} rather than what goes in them`)
	}
	return marks
}

func (s *site) emitMarks(name dsl.Name) []program.Mark {
	sym := s.global(name, "event")
	if sym == nil || !s.spend(name.Span, len(s.emits)) {
		return nil
	}
	s.noteReference(name.Span, sym.head)
	var marks []program.Mark
	for emit := range s.emits {
		if emit.Call.Name.Text == name.Text {
			marks = append(marks, program.Mark{Span: emit.Span})
		}
	}
	return marks
}
