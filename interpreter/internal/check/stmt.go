package check

import (
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// block checks statements in a scope of their own.
func (s *site) block(body []dsl.Stmt) []*program.Stmt { return s.nested().statements(body) }

// statements checks statements whose lets stay in this site's scope.
func (s *site) statements(body []dsl.Stmt) []*program.Stmt {
	checked := make([]*program.Stmt, 0, len(body))
	for _, stmt := range body {
		checked = append(checked, s.statement(stmt))
	}
	return checked
}

func (s *site) statement(stmt dsl.Stmt) *program.Stmt {
	checked := &program.Stmt{Span: stmt.Where()}
	if !s.descend(checked.Span) {
		return checked
	}
	switch stmt := stmt.(type) {
	case *dsl.Let:
		checked.Kind, checked.Value, checked.Hidden = program.Let, s.expr(stmt.Value, unknown), stmt.Hidden
		checked.Var = s.define(&stmt.Head, checked.Value.Type).variable
	case *dsl.If:
		checked.Kind, checked.Value = program.If, s.condition(stmt.Cond)
		checked.Body, checked.Else = s.block(stmt.Then), s.block(stmt.Else)
	case *dsl.Return:
		s.returnValue(stmt, checked)
	case *dsl.Given, *dsl.GivenPair, *dsl.Expect:
		s.errorf(checked.Span, `"given" and "expect" belong directly in a test`).
			WithHint(`move this line into test "…" { }, outside any other block`)
	default:
		if _, loops := stmt.(*dsl.For); s.returns != nil && !loops {
			s.returns.changes = true
			s.summary.include(summary{rolls: cause{checked.Span, changesTheFight}})
		}
		s.change(stmt, checked)
	}
	s.nesting--
	return checked
}

// define binds a new local in this scope.
func (s *site) define(head *dsl.Head, t program.Type) *local {
	l := &local{head: head, variable: &program.Var{Name: head.Name.Text, Type: t}}
	s.bind(l)
	return l
}

// changesTheFight is the cause that confines a define, like a roll, to where it is run exactly once.
const changesTheFight = "changes the fight"

// change checks the statements that change the fight, or tell of it.
func (s *site) change(stmt dsl.Stmt, checked *program.Stmt) {
	switch stmt := stmt.(type) {
	case *dsl.For:
		inside, each, filter := s.loop(stmt.Span, stmt.Var, stmt.Filter)
		checked.Kind, checked.Var, checked.Value, checked.Body = program.For, each.variable, filter, inside.statements(stmt.Body)
	case *dsl.Assign:
		s.assign(stmt, checked)
	case *dsl.Start:
		s.start(stmt, checked)
	case *dsl.End:
		checked.Kind = program.End
		checked.Target, _ = s.relationTarget(stmt.Relation)
	case *dsl.Perform:
		if stmt.Call.Name.Text == "spoil" && !s.isA("effect", stmt.Call.Name) {
			s.spoil(stmt.Call, checked)
		} else {
			checked.Kind, checked.Value = program.Do, s.perform(stmt.Call)
		}
	case *dsl.Do:
		s.do(stmt, checked)
	case *dsl.Say:
		checked.Kind, checked.Text = program.Say, s.text(stmt.Text)
		if s.test == nil {
			s.says[stmt] = true
		}
	case *dsl.Emit:
		s.emit(stmt, checked)
	case *dsl.EndTurn:
		checked.Kind = program.EndTurn
		s.needTurns(stmt.Span, `"end turn"`,
			`in rounds everything is declared first: rule the other maneuvers out with "requires" and "declared"`)
	case *dsl.ActAgain:
		checked.Kind = program.ActAgain
		s.needTurns(stmt.Span, `"act again"`, `in rounds, raise "actions" in the play declaration`)
	}
}

func (s *site) assign(stmt *dsl.Assign, checked *program.Stmt) {
	target := s.expr(stmt.Target, unknown)
	want := target.Type
	switch {
	case want == unknown:
	case target.Op != program.Read:
		want = unknown
		d := s.errorf(stmt.Target.Where(), "%s cannot be changed: only a state or a relation's field can", quote(stmt.Target.Where()))
		if target.Op == program.Call {
			d.WithHint(`a house rule changes it for good with "replace"; for a value that changes in the fight, declare a state`)
		} else {
			d.WithHint(`name the new value with another "let", or choose it with if … then … else`)
		}
	case target.Field.Stat:
		d := s.errorf(target.Span, "%q is a stat, which comes from the sheet and no rule can change", target.Field.Name).
			WithHint(`declare it with "state" instead, or keep the change in a state of its own`)
		if s.test != nil {
			d.WithHint("set it as the combatant is brought in: given %s with %s = …", s.exampleCombatant(), target.Field.Name)
		}
	case stmt.Op != "=" && !isNumber(want):
		s.errorf(stmt.Span, "%s works on numbers, but %s is %s", stmt.Op, quote(target.Span), describe(want)).WithHint("set it with =")
		want = unknown
	}
	checked.Kind, checked.Target, checked.Value = program.Change, target, s.typed(stmt.Value, want)
	switch {
	case stmt.Op == "=":
		checked.Kind = program.Assign
	case stmt.Op == "-=" && want != unknown:
		checked.Value = negate(checked.Value.Span, checked.Value)
	}
	checked.Lasts = s.duration(stmt.Lasts)
	s.noteSet(target.Field)
}

func (s *site) relationTarget(call *dsl.Call) (*program.Expr, *symbol) {
	sym := s.global(call.Name, "relation")
	if sym == nil {
		s.checkUntyped(call.Args)
		return invalid(call.Span), nil
	}
	return s.related(call, sym), sym
}

func (s *site) start(stmt *dsl.Start, checked *program.Stmt) {
	target, owner := s.relationTarget(stmt.Relation)
	checked.Kind, checked.Target, checked.Lasts = program.Start, target, s.duration(stmt.Lasts)
	if owner == nil {
		return
	}
	s.noteSet(owner.relation.Relation)
	s.distinct(stmt.With)
	for _, setting := range stmt.With {
		if sym := s.relationField(owner, setting.Name); sym != nil {
			checked.With = append(checked.With, s.setting(setting, sym))
			s.noteSet(sym.field)
		}
	}
	for _, f := range owner.relation.Fields { // their defaults are worked out here
		sym := owner.relation.fields[f.Name]
		if !s.spend(stmt.Span, 1) || !s.resolve(sym, stmt.Span) {
			return
		}
		s.summary.include(summary{size: sym.summary.size})
	}
}

// setting checks a value that is given to a field by name.
func (s *site) setting(setting *dsl.Setting, sym *symbol) program.Setting {
	s.noteUse(setting.Name.Span, sym.head)
	s.resolve(sym, setting.Name.Span)
	checked := program.Setting{Field: sym.field, Value: s.typed(setting.Value, sym.field.Type)}
	switch {
	case setting.Key.Text == "":
	case sym.field.By != nil:
		checked.Member = s.memberOf(s.enumOf[sym.field.By], setting.Key).Value
	case sym.field.Type != unknown:
		s.errorf(setting.Key.Span, "%q has only one value", sym.field.Name).WithHint("leave the square brackets out")
	}
	return checked
}

// distinct refuses a name that is given two values.
func (c *checker) distinct(settings []*dsl.Setting) {
	seen := map[string]bool{}
	for _, setting := range settings {
		c.refuseRepeat(seen, dsl.Fold(setting.Name.Text)+" "+dsl.Fold(setting.Key.Text), setting.Name, setting.Span)
	}
}

func (c *checker) refuseRepeat(seen map[string]bool, key string, name dsl.Name, span dsl.Span) {
	if seen[key] {
		c.errorf(span, "%q is given twice", name.Text).WithHint("keep one of the two")
	}
	seen[key] = true
}

func (s *site) perform(call *dsl.Call) *program.Expr {
	sym := s.symbols[call.Name.Text]
	switch {
	case sym != nil && sym.head.Keyword == "effect":
		return s.callFunction(call.Span, call.Name, sym, call.Args)
	case sym != nil && sym.relation != nil:
		s.errorf(call.Span, "%q is a relation, so say what happens to it", call.Name.Text).
			WithHint("write start %[1]s or end %[1]s", excerpt(call.Span))
	case sym != nil && sym.event != nil:
		s.errorf(call.Span, "%q is an event, not an effect", call.Name.Text).WithHint("write emit %s", excerpt(call.Span))
	case sym != nil && sym.function != nil:
		s.errorf(call.Span, "%q is %s, which gives a value and changes nothing", call.Name.Text, dsl.Article(sym.head.Keyword)).
			WithHint("use the value, as in: let result = %s", excerpt(call.Span))
	default:
		s.missing(call.Name, "effect")
	}
	s.checkUntyped(call.Args)
	return invalid(call.Span)
}

func (s *site) emit(stmt *dsl.Emit, checked *program.Stmt) {
	call := stmt.Call
	sym := s.global(call.Name, "event")
	if sym == nil {
		s.checkUntyped(call.Args)
		return
	}
	s.noteUse(call.Name.Span, sym.head)
	checked.Kind, checked.Event = program.Emit, sym.event
	checked.Args, _ = s.arguments(call.Span, call.Name, sym.event.Params, call.Args)
	if s.test == nil {
		s.emits[stmt] = true
	}
}

func (s *site) duration(d *dsl.Duration) *program.Duration {
	if d == nil {
		return nil
	}
	lasts := &program.Duration{Clock: program.RoundEnds, OrLonger: d.OrLonger}
	switch d.Kind {
	case dsl.ThisRound:
		lasts.Value = constant(d.Span, intType, 0)
	case dsl.NextRound:
		lasts.Value = constant(d.Span, intType, 1)
	case dsl.MoreRounds:
		lasts.Value = s.typed(d.Value, intType)
		if isConstant(lasts.Value) && lasts.Value.Value < 0 {
			s.errorf(lasts.Value.Span, "nothing can last %d more rounds", lasts.Value.Value).WithHint("write 0 or more")
		}
	case dsl.TurnEnd, dsl.TurnStart, dsl.ComingTurnEnd:
		s.needTurns(d.Span, "a duration in turns", `write "until end of this round" or "until end of next round"`)
		lasts.Clock, lasts.Value, lasts.Current = program.TurnEnds, s.typed(d.Value, combatantType), d.Kind == dsl.ComingTurnEnd
		if d.Kind == dsl.TurnStart {
			lasts.Clock = program.TurnStarts
		}
	}
	return lasts
}
