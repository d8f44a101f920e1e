package check_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	p "github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An auditor holds a program to the promises in package program, which the compiler takes on trust.
type auditor struct {
	require.TestingT
	bound  map[*p.Var]bool
	noDice bool
}

var (
	intType, fractionType = p.Type{Kind: p.Int}, p.Type{Kind: p.Fraction}
	boolType, diceType    = p.Type{Kind: p.Bool}, p.Type{Kind: p.Dice}
	combatantType         = p.Type{Kind: p.Combatant}
)

func (a auditor) with(vars ...*p.Var) auditor {
	a.bound = maps.Clone(a.bound)
	for _, v := range vars {
		a.bound[v] = true
	}
	return a
}

func (a auditor) quiet() auditor {
	a.noDice = true
	return a
}

func typesOf(vars []*p.Var) []p.Type {
	types := make([]p.Type, len(vars))
	for i, v := range vars {
		types[i] = v.Type
	}
	return types
}

// operands are the types that an expression's Args must have.
func operands(e *p.Expr) []p.Type {
	all := func(t p.Type) []p.Type { return slices.Repeat([]p.Type{t}, len(e.Args)) }
	switch e.Op {
	case p.Const, p.Local, p.Happened:
		return nil
	case p.Read:
		if e.Field.By != nil {
			return append(typesOf(e.Field.Owners), p.Type{Kind: p.Member, Enum: e.Field.By})
		}
		return typesOf(e.Field.Owners)
	case p.Related, p.Allied:
		return []p.Type{combatantType, combatantType}
	case p.Call:
		return typesOf(e.Function.Params)
	case p.ToFraction, p.MakeDice:
		return all(intType)
	case p.Div, p.Floor, p.Ceil, p.Trunc, p.Round:
		return all(fractionType)
	case p.Equal, p.NotEqual, p.Less, p.LessEqual, p.Greater, p.GreaterEqual, p.In:
		return all(e.Args[0].Type)
	case p.Cond:
		return []p.Type{boolType, e.Type, e.Type}
	case p.Any, p.All, p.Sum, p.Least, p.Most, p.Pick:
		return []p.Type{boolType, e.Type, {Kind: p.Pool}}[:len(e.Args)]
	case p.PoolCount, p.PoolDie:
		return []p.Type{{Kind: p.Pool}, intType}[:len(e.Args)]
	case p.Exploding, p.DiceCount, p.DiceSides, p.DiceAdd:
		return []p.Type{diceType}
	case p.Roll, p.RollEach:
		return []p.Type{diceType, combatantType}
	case p.Declared:
		types := slices.Repeat([]p.Type{combatantType}, 1+e.Pattern.Targets)
		for i := range e.Pattern.Options {
			types = append(types, e.Args[1+e.Pattern.Targets+i].Type)
		}
		return types
	}
	if e.Type == diceType && (e.Op != p.Add || e.Args[1].Type != diceType) {
		return []p.Type{diceType, intType}
	}
	return all(e.Type)
}

func (a auditor) expr(e *p.Expr, want p.Type) {
	if e == nil {
		return
	}
	types := operands(e)
	switch {
	case e.Type != want || e.Type.Kind > p.Pool || len(types) != len(e.Args):
		require.Fail(a, "wrong type", "%v: %s", e.Span, e.Span.Text())
	case e.Op == p.Local && !a.bound[e.Var]:
		require.Fail(a, "out of scope", "%v: %s", e.Span, e.Span.Text())
	case a.noDice:
		p.Reach(func(e *p.Expr) {
			require.False(a, e.Rolls() || e.Op == p.Call && e.Function.Kind == p.Choice, "rolls: %v", e.Span)
		}).Exprs(e)
		a.noDice = false
	}
	if e.Var != nil && e.Op != p.Local {
		a = a.with(e.Var)
	}
	for i, arg := range e.Args {
		a.expr(arg, types[i])
	}
}

func (a auditor) exprs(want p.Type, exprs ...*p.Expr) {
	for _, e := range exprs {
		a.expr(e, want)
	}
}

func (a auditor) block(body []*p.Stmt, result p.Type) auditor {
	for _, s := range body {
		switch s.Kind {
		case p.Let:
			a.expr(s.Value, s.Var.Type)
			a = a.with(s.Var)
		case p.If, p.For:
			inside := a.with(s.Var)
			inside.expr(s.Value, boolType)
			inside.block(s.Body, result)
			inside.block(s.Else, result)
		case p.Return:
			a.expr(s.Value, result)
		case p.Assign, p.Change:
			require.False(a, s.Target.Field.Stat)
			a.exprs(s.Target.Field.Type, s.Target, s.Value)
		case p.Start, p.End:
			require.Equal(a, p.Related, s.Target.Op)
			a.expr(s.Target, boolType)
		case p.Do:
			require.Equal(a, p.Effect, s.Value.Function.Kind)
			a.expr(s.Value, s.Value.Type)
		}
	}
	return a
}

func (a auditor) modifiers(applied []*p.Applied, score p.Type) {
	for _, m := range applied {
		a.quiet().expr(m.When, boolType)
		a.quiet().expr(m.Amount, [...]p.Type{score, diceType, diceType, fractionType, score, score}[m.Kind])
	}
}

func (a auditor) triggers(triggers []*p.Trigger) {
	for _, t := range triggers {
		a.with(t.Who).expr(t.When, boolType)
		a.with(t.Who).block(t.Body, p.Type{})
	}
}

func (a auditor) maneuver(m *p.Maneuver) {
	a = a.with(m.Actor).with(m.Params...)
	for _, o := range m.Options {
		a.quiet().exprs(o.Var.Type, o.Default, o.Range.Min, o.Range.Max)
		a = a.with(o.Var)
	}
	for i, step := range m.Steps {
		require.Equal(a, i == len(m.Steps)-1, step.Value == nil, "only the last step has no value")
		if step.Kind == p.OutcomeStep {
			a.expr(step.Value, boolType)
			a.block(step.Body, p.Type{})
			a.triggers(step.Triggers)
			continue
		}
		a.expr(step.Value, step.Var.Type)
		a.modifiers(step.Modifiers, step.Var.Type)
		a = a.with(step.Var)
	}
	for _, r := range m.Requires {
		a.quiet().expr(r.Holds, boolType)
	}
}

func assertSound(t require.TestingT, program *p.Program) {
	a := auditor{TestingT: t, bound: map[*p.Var]bool{}}
	for i, f := range program.Fields {
		a.with(f.Owners...).quiet().exprs(f.Type, f.Default, f.Range.Min, f.Range.Max)
		p.Reach(func(e *p.Expr) {
			require.True(t, e.Op != p.Read || e.Field.Stat && slices.Contains(program.Fields[:i], e.Field), "%s reads too much", f.Name)
		}).Exprs(f.Default, f.Range.Min, f.Range.Max)
	}
	for _, r := range program.Relations {
		a.with(r.Params[:]...).quiet().exprs(boolType, r.While...)
	}
	for _, f := range slices.Concat(program.Functions, program.Invariants) {
		inside := a.with(f.Params...).block(f.Body, f.Type)
		inside.noDice = !slices.Contains([]p.FunctionKind{p.Define, p.Table, p.Score, p.Effect}, f.Kind)
		require.Equal(t, f.Kind == p.Table || f.Kind == p.Effect, f.Result == nil, f.Name)
		inside.exprs(f.Type, f.Result, f.Range.Min, f.Range.Max)
		inside.with(f.Answer).expr(f.Allowing, boolType)
		for _, row := range f.Rows {
			inside.expr(row.Result, f.Type)
			inside.exprs(f.Params[0].Type, row.Min, row.Max)
		}
		inside.modifiers(f.Modifiers, f.Type)
		inside.triggers(f.Triggers)
	}
	for _, m := range program.Maneuvers {
		require.NotEmpty(t, m.Steps)
		a.maneuver(m)
	}
	play := program.Play
	a.triggers(slices.Concat(play.TurnStart, play.TurnEnd, play.RoundStart, play.RoundEnd, play.Change, slices.Concat(play.OnPhase...)))
}

// assertRefusedOrSound is what must hold for any text at all.
func assertRefusedOrSound(t testing.TB, report require.TestingT, text string) {
	linked, checked, problems := load(t, text)
	if checked == nil {
		return
	}
	checked.References()
	if checked.Program == nil {
		require.Error(report, problems.Err(), "a refusal needs a reason")
		return
	}
	assertSound(report, checked.Program)
	checked.Warnings()
	tests, problems := checked.Tests(linked.Tests)
	require.Equal(report, len(tests) < len(linked.Tests), problems.Err() != nil)
}

func seeds(t testing.TB) []string {
	return []string{
		readFile(t, "testdata/base.rules"), readFile(t, "../../../testdata/examples/bout.rules"),
		readFile(t, "../../../testdata/examples/scuffle.rules"), extendsBase + families, extendsBase + scene,
	}
}

func TestSwappedWordsAreRefusedOrSound(t *testing.T) {
	texts, words := seeds(t), regexp.MustCompile(`[\w.]+`)
	for _, path := range []string{"names", "types", "tables", "maneuvers"} {
		texts = append(texts, strings.Split(readFile(t, "testdata/"+path+".txt"), "---\n")...)
	}
	comments := regexp.MustCompile(`#.*`)
	rapid.Check(t, func(r *rapid.T) {
		text := comments.ReplaceAllString(rapid.SampledFrom(texts).Draw(r, "text"), "")
		for range rapid.IntRange(1, 3).Draw(r, "swaps") {
			places := rapid.SampledFrom(words.FindAllStringIndex(text, -1))
			to, from := places.Draw(r, "to"), places.Draw(r, "from")
			text = text[:to[0]] + text[from[0]:from[1]] + text[to[1]:]
		}
		assertRefusedOrSound(t, r, text)
	})
}

func FuzzCheck(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	for _, name := range []string{"actions", "factors", "follow", "or-longer", "pools", "reactions", "shared"} {
		f.Add(readFile(f, "../../../testdata/language/"+name+".rules"))
	}
	f.Fuzz(func(t *testing.T, text string) { assertRefusedOrSound(t, t, text) })
}
