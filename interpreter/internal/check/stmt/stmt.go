// Package stmt checks what is written a line at a time: statements (stmt.go), actions (action.go), the lines of a tactic
// (tactic.go) and those of a test (test.go). Package expr checks the expressions in them.
//
// An action has one checker, whether it stands in a "do", a tactic or a test, or is typed at the prompt.
package stmt

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check/expr"
	"github.com/clinch-rules/clinch/interpreter/internal/check/names"
	"github.com/clinch-rules/clinch/interpreter/internal/check/report"
	"github.com/clinch-rules/clinch/interpreter/internal/check/types"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A body is the statements of one rule, effect, outcome or define.
type body struct {
	define  *program.Function // nil elsewhere
	want    program.Type      // what a return should give
	typed   bool              // the define declares that
	returns []*program.Stmt
}

// Body checks the statements of a rule, an effect or an outcome. Their lets are bound in the site's own block.
func Body(s *expr.Site, statements []dsl.Stmt) []*program.Stmt {
	return new(body).check(*s, statements)
}

func (b *body) check(s expr.Site, statements []dsl.Stmt) []*program.Stmt {
	s.LastDo = &expr.LastDo{}
	checked := b.statements(&s, statements)
	if s.LastDo.Asked {
		return slices.Insert(checked, 0, &program.Stmt{Kind: program.Track, Span: checked[0].Span, Var: s.LastDo.Outcome})
	}
	return checked
}

// Define checks a define's block, and gives f its Body and Result, and its Type if it declares none.
func Define(s *expr.Site, f *program.Function, d *dsl.Define) {
	b := &body{define: f, want: f.Type, typed: d.Type != nil}
	block := b.check(*s, d.Body)
	if !alwaysReturns(s.Log, block) {
		s.Log.Errorf(d.Name.Span, "define %s can reach its end without a value", f.Name).WithHint(`end it with a line that starts with "return"`)
		return
	}
	var values []*program.Expr
	for _, stmt := range b.returns {
		values = append(values, stmt.Value)
	}
	common := s.Types.Unify(values)
	if !b.typed {
		f.Type = common
	}
	for i, stmt := range b.returns {
		stmt.Value = values[i]
	}
	// When both branches of a last "if" return, its "else" can follow it, so the block always ends in its Result.
	for last := block[len(block)-1]; last.Kind == program.If && len(last.Else) > 0; last = block[len(block)-1] {
		block, last.Else = append(block, last.Else...), nil
	}
	f.Body, f.Result = block[:len(block)-1], block[len(block)-1].Value
}

// alwaysReturns reports whether every path through a block returns, and refuses statements that no path reaches.
func alwaysReturns(log *report.Log, block []*program.Stmt) bool {
	for i, stmt := range block {
		then := stmt.Kind == program.If && alwaysReturns(log, stmt.Body)
		if otherwise := alwaysReturns(log, stmt.Else); stmt.Kind == program.Return || then && otherwise {
			if i+1 < len(block) {
				log.Errorf(block[i+1].Span, "this line is never reached, because the define has returned").WithHint("move it up, or take it out")
			}
			return true
		}
	}
	return false
}

func (b *body) statements(s *expr.Site, statements []dsl.Stmt) (checked []*program.Stmt) {
	for _, stmt := range statements {
		checked = append(checked, b.statement(s, stmt))
	}
	return checked
}

// statement checks one statement. After a mistake, what it returns may be incomplete.
func (b *body) statement(s *expr.Site, stmt dsl.Stmt) *program.Stmt {
	checked := &program.Stmt{Span: stmt.Where()}
	if !s.Enter(checked.Span) {
		return checked
	}
	switch stmt := stmt.(type) {
	case *dsl.Let:
		checked.Kind, checked.Value, checked.Hidden = program.Let, s.Any(stmt.Value), stmt.Hidden
		checked.Var = s.Scope.Define(&stmt.Head, checked.Value.Type).Var
	case *dsl.If:
		checked.Kind, checked.Value = program.If, s.Condition(stmt.Cond)
		checked.Body, checked.Else = b.statements(s.Nested(), stmt.Then), b.statements(s.Nested(), stmt.Else)
	case *dsl.For:
		inside, each, filter := s.Loop(stmt.Span, stmt.Var, stmt.Filter)
		checked.Kind, checked.Var, checked.Value, checked.Body = program.For, each, filter, b.statements(inside, stmt.Body)
	case *dsl.Return:
		b.returnValue(s, stmt, checked)
	case *dsl.Given, *dsl.GivenPair, *dsl.Expect:
		s.Log.Errorf(checked.Span, `"given" and "expect" belong directly in a test`).
			WithHint(`move this line into test "…" { }, outside any other block`)
	default:
		if b.define != nil {
			b.define.Changes = true
			s.Summary.Include(names.Summary{Rolls: names.Cause{Span: checked.Span, Does: expr.ChangesTheFight}})
		}
		change(s, stmt, checked)
	}
	s.Names.Nesting--
	return checked
}

func (b *body) returnValue(s *expr.Site, stmt *dsl.Return, checked *program.Stmt) {
	switch {
	case b.define == nil:
		s.Log.Errorf(stmt.Span, `"return" only works in a define`).WithHint(`to skip the lines below, put them inside an "if"`)
	case b.typed:
		checked.Value = s.Typed(stmt.Value, b.want)
	default:
		checked.Value = s.Expr(stmt.Value, b.want)
		b.want = checked.Value.Type
	}
	checked.Kind, b.returns = program.Return, append(b.returns, checked)
}

// change checks the statements that change the fight, or tell of it.
func change(s *expr.Site, stmt dsl.Stmt, checked *program.Stmt) {
	switch stmt := stmt.(type) {
	case *dsl.Assign:
		assign(s, stmt, checked)
	case *dsl.Start:
		start(s, stmt, checked)
	case *dsl.End:
		checked.Kind = program.End
		if sym := callee(s, stmt.Relation, "relation"); sym != nil {
			checked.Target = s.Related(stmt.Relation, sym)
		}
	case *dsl.Perform:
		perform(s, stmt.Call, checked)
	case *dsl.Do:
		do(s, stmt, checked)
	case *dsl.Say:
		checked.Kind, checked.Text = program.Say, s.Text(stmt.Text)
	case *dsl.Emit:
		if sym := callee(s, stmt.Call, "event"); sym != nil {
			s.Names.NoteUse(stmt.Call.Name.Span, sym.Head)
			checked.Kind, checked.Event = program.Emit, sym.Event
			checked.Args, _ = s.Arguments(stmt.Call, sym.Event.Params)
		}
	case *dsl.EndTurn:
		checked.Kind = program.EndTurn
		s.Names.NeedTurns(stmt.Span, `"end turn"`,
			`in rounds everything is declared first: rule the other maneuvers out with "requires" and "declared"`)
	case *dsl.ActAgain:
		checked.Kind = program.ActAgain
		s.Names.NeedTurns(stmt.Span, `"act again"`, `in rounds, raise "actions" in the play declaration`)
	}
	if checked.Target != nil {
		s.Names.NoteSet(checked.Target.Field)
	}
	if (checked.Kind == program.Say || checked.Kind == program.Emit) && !s.Names.InTest {
		s.Names.Notices[stmt] = true
	}
}

// callee finds the declaration that a statement names. If there is none, it still looks for mistakes in the arguments.
func callee(s *expr.Site, call *dsl.Call, keyword string) *names.Symbol {
	sym := s.Names.Global(call.Name, keyword)
	if sym == nil {
		s.Each(call.Args, types.Unknown)
	}
	return sym
}

func assign(s *expr.Site, stmt *dsl.Assign, checked *program.Stmt) {
	target := s.Any(stmt.Target)
	want := target.Type
	switch {
	case want == types.Unknown:
	case target.Op != program.Read:
		want = types.Unknown
		d := s.Log.Errorf(stmt.Target.Where(), "%s cannot be changed: only a state or a relation's field can", report.Quote(stmt.Target)).
			WithHint(`name the new value with another "let", or choose it with if … then … else`)
		if target.Op == program.Call {
			d.WithHint(`a house rule changes it for good with "replace"; for a value that changes in the fight, declare a state`)
		}
	case target.Field.Stat:
		d := s.Log.Errorf(target.Span, "%q is a stat, which comes from the sheet and no rule can change", target.Field.Name).
			WithHint(`declare it with "state" instead, or keep the change in a state of its own`)
		if s.Names.InTest {
			d.WithHint("set it as the combatant is brought in: given %s with %s = …", s.Scope.Somebody(), target.Field.Name)
		}
	case stmt.Op != "=" && !types.IsNumber(want):
		s.Log.Errorf(stmt.Span, "%s works on numbers, but %s is %s", stmt.Op, report.Quote(target.Span), report.Describe(want)).
			WithHint("set it with =")
		want = types.Unknown
	}
	checked.Kind, checked.Target, checked.Value, checked.Lasts = program.Change, target, s.Typed(stmt.Value, want), duration(s, stmt.Lasts)
	if stmt.Op == "=" {
		checked.Kind = program.Assign
	} else if stmt.Op == "-=" && want != types.Unknown {
		checked.Value = types.Negate(checked.Value.Span, checked.Value)
	}
}

func start(s *expr.Site, stmt *dsl.Start, checked *program.Stmt) {
	relation, seen := callee(s, stmt.Relation, "relation"), map[string]bool{}
	checked.Kind, checked.Lasts = program.Start, duration(s, stmt.Lasts)
	if relation == nil {
		return
	}
	checked.Target = s.Related(stmt.Relation, relation)
	s.Names.NoteSet(relation.Relation)
	for _, setting := range stmt.With {
		s.Log.Once(seen, setting.Span, setting.Name, setting.Key.Text)
		if sym := s.Names.RelationField(relation, setting.Name); sym != nil {
			checked.With = append(checked.With, s.Setting(setting, sym))
			s.Names.NoteSet(sym.Field)
		}
	}
	for _, f := range relation.Relation.Fields { // their defaults are worked out here
		sym := relation.Fields[f.Name]
		if !s.Log.Spend(stmt.Span, 1) || !s.Names.Resolve(sym, stmt.Span) {
			return
		}
		s.Summary.Include(names.Summary{Size: sym.Summary.Size})
	}
}

// perform checks a call of an effect, or "spoil" if no effect has that name.
func perform(s *expr.Site, call *dsl.Call, checked *program.Stmt) {
	switch sym, name := s.Names.Symbols[call.Name.Text], call.Name.Text; {
	case sym.Is("effect"):
		checked.Kind, checked.Value = program.Do, s.Call(call, sym)
		return
	case name == "spoil":
		checked.Kind = program.Spoil
		if s.Scope.Rule == nil || !s.Scope.Rule.Before {
			s.Log.Errorf(call.Span, `"spoil" only works in a rule that runs before a maneuver`).
				WithHint("write it directly in: rule NAME before MANEUVER { … }")
		} else if len(call.Args) > 0 {
			s.Log.Errorf(call.Span, `"spoil" takes no values`).WithHint(`write just "spoil"`)
		}
		return
	case sym.Is("relation"):
		s.Log.Errorf(call.Span, "%q is a relation, so say what happens to it", name).
			WithHint("write start %[1]s or end %[1]s", report.Excerpt(call))
	case sym.Is("event"):
		s.Log.Errorf(call.Span, "%q is an event, not an effect", name).WithHint("write emit %s", report.Excerpt(call))
	case sym.GivesValue():
		s.Log.Errorf(call.Span, "%q is %s, which gives a value and changes nothing", name, report.Kind(sym.Head)).
			WithHint("use the value, as in: let result = %s", report.Excerpt(call))
	default:
		s.Names.Missing(call.Name, "effect")
	}
	s.Each(call.Args, types.Unknown)
}

func duration(s *expr.Site, d *dsl.Duration) *program.Duration {
	if d == nil {
		return nil
	}
	lasts := &program.Duration{Clock: program.RoundEnds, OrLonger: d.OrLonger}
	switch d.Kind {
	case dsl.ThisRound, dsl.NextRound:
		lasts.Value = types.Const(d.Span, types.Int, program.Truth(d.Kind == dsl.NextRound))
	case dsl.MoreRounds:
		lasts.Value = s.Typed(d.Value, types.Int)
		if types.IsConst(lasts.Value) && lasts.Value.Value < 0 {
			s.Log.Errorf(lasts.Value.Span, "nothing can last %d more rounds", lasts.Value.Value).WithHint("write 0 or more")
		}
	case dsl.TurnEnd, dsl.TurnStart, dsl.ComingTurnEnd:
		s.Names.NeedTurns(d.Span, "a duration in turns", `write "until end of this round" or "until end of next round"`)
		lasts.Clock, lasts.Value, lasts.Current = program.TurnEnds, s.Typed(d.Value, types.Combatant), d.Kind == dsl.ComingTurnEnd
		if d.Kind == dsl.TurnStart {
			lasts.Clock = program.TurnStarts
		}
	}
	return lasts
}
