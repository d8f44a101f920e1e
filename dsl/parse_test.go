package dsl

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustParse(t require.TestingT, text string) *File {
	file, diagnostics := Parse(&Source{Name: "x.rules", Text: text})
	require.NoError(t, diagnostics.Err())
	return file
}

func mustParseExpr(t *testing.T, text string) Expr {
	expr, diagnostics := ParseExpr(&Source{Text: text})
	require.NoError(t, diagnostics.Err())
	return expr
}

// outline spells a tree as Type(fields), leaving out places and whatever is absent.
func outline(node any) string {
	switch n := node.(type) {
	case Span:
		return ""
	case Name:
		return n.Text
	case *Ref:
		return n.Name.Text
	case *Number:
		return n.Rat().RatString()
	case *Signed:
		return n.Rat().RatString()
	case *Bound:
		return n.Value.RatString()
	case Head:
		return strings.TrimSpace(n.Name.Text + " " + n.Before.Text)
	}
	v := reflect.Indirect(reflect.ValueOf(node))
	var inner []string
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.CanInterface() {
				continue
			} else if field.Kind() == reflect.Bool && field.Bool() {
				inner = append(inner, v.Type().Field(i).Name)
			} else if !field.IsZero() {
				inner = append(inner, outline(field.Interface()))
			}
		}
		return v.Type().Name() + "(" + strings.TrimSpace(strings.ReplaceAll(strings.Join(inner, " "), "  ", " ")) + ")"
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			inner = append(inner, outline(v.Index(i).Interface()))
		}
		return "[" + strings.Join(inner, " ") + "]"
	}
	return fmt.Sprint(node)
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"010":                               "10",
		"1.50":                              "3/2",
		"1 - 2 - 3 * -4":                    "Binary(- Binary(- 1 2) Binary(* 3 Unary(- 4)))",
		"not a is not b or c and d":         "Binary(or Unary(not Binary(!= a b)) Binary(and c d))",
		"not anyone leads who and a":        "Binary(and Unary(not Verb(anyone leads who)) a)",
		"a not in (b, C.d)":                 "In(a Not [b Dot(C d)])",
		"1 + if a then 2 else 3 + 4":        "Binary(+ 1 Cond(a 2 Binary(+ 3 4)))",
		"2d-1":                              "Binary(- Dice(2 6) 1)",
		"d20 keep lowest n exploding":       "Exploding(Keep(Dice(1 20) Lowest n))",
		"(n + 1)d(m)":                       "Dice(Binary(+ n 1) m)",
		"2 * roll 1d6+2 by a + -5":          "Binary(+ Binary(* 2 Roll(Binary(+ Dice(1 6) 2) a)) Unary(- 5))",
		"roll each (n)d6 by a":              "Roll(Each Dice(n 6) a)",
		"roll each(n)d6 by a":               "Roll(Each Dice(n 6) a)",
		"roll each(n) by a":                 "Roll(Call(each [n]) a)",
		"roll each by a":                    "Roll(each a)",
		"count(d > 4 for d in pool if b)":   "Aggregate(count Binary(> d 4) d pool b)",
		"roll - score":                      "Binary(- roll score)",
		"lead(a, b).armor[neck]":            "Index(Dot(Call(lead [a b]) armor) neck)",
		"sum(x.n for x in everyone if x.b)": "Aggregate(sum Dot(x n) x Dot(x b))",
		"times_declared(a, go b far=true)":  "Declared(Times a Action([go b] [Argument(far Bool(Value))]))",
	} {
		expr := mustParseExpr(t, text)
		assert.Equal(t, want, outline(expr), text)
		assert.Equal(t, text, expr.Where().Text())
	}
}

func TestDeclarations(t *testing.T) {
	for text, want := range map[string]string{
		`include "a\\b\c \"d\""`:                     `Include(a\b\c "d")`,
		"play in rounds { phases a, b actions = c }": "Play(play Rounds [a b] c)",
		"stat stat by E: 0.. = free":                 "Field(stat E Type(0) free)",
		"state a: fraction -1..b + 1":                "Field(a Type(fraction Unary(- 1) Binary(+ b 1)))",
		"relation r(a v b) mutual { while = 1 }":     "Relation(r a v b Mutual [Field(while 1)])",
		"define f(a, n: int): E once per round = a":  "Define(f [Param(a) Param(n Type(int))] Type(E) Once a)",
		"table t(k) { 0.50..<1: 2 }":                 "Table(t Param(k) [Row(1/2..<1 Key([Band(1/2 BelowMax 1)]) 2)])",
		"modifier m on a.b: times 2 rounded down":    "Modifier(m [Path(a b)] Amount(1 2 3))",
		"modifier m on a: times - 2 as k":            "Modifier(m [Path(a)] Amount(Binary(- times 2)) k)",
		`forbid f on all except a when b because ""`: "Forbid(f All [a] b Text([]))",
		"family f { option o before p by gm: E }":    "Maneuver(f [Option(o p ByGM Type(E))])",
		"replace score = at most 2":                  "Replace(score Amount(2 2))",
		"replace score score = 2":                    "Replace(score Score(score 2))",
		"remove outcome a":                           "Remove(a outcome)",
		"amend table t { remove 1.5.. }":             "Amend(t table [Remove(3/2.. Key([Band(3/2)]))])",
		"amend enum E { remove | a before c }":       "Amend(E enum [Member(remove) Member(a c)])",
		`effect e { say "{{{a}}} is {b}" }`:          "Effect(e [Say(Text([{ } is  ] [a b]))])",
		"effect e { end.a += 1 for n more rounds }":  "Effect(e [Assign(Dot(end a) += 1 Duration(2 n))])",
		"hidden shared state a = 1":                  "Field(a Hidden Shared 1)",
		"stat hidden(a, b): 0..9":                    "Field(hidden [a b] Type(0 9))",
		"hidden rule r before a, b {}":               "Rule(r Hidden Reaction [Path(a) Path(b)])",
		"family f { hidden let cost = 1 }":           "Maneuver(f [Let(cost Hidden 1)])",
		"family f { cost cost }":                     "Maneuver(f [Cost(cost cost)])",
		"table t(k) { 3, 17..: a, 4: b }": "Table(t Param(k) " +
			"[Row(3, 17.. Key([Band(3 3) Band(17)]) a) Row(4 Key([Band(4 4)]) b)])",
		"replace m = times a after b rounded":            "Replace(m Amount(1 a 1 [b]))",
		"replace m = times (if a after b then 1 else 2)": "Replace(m Amount(1 Cond(Verb(a after b) 1 2)))",
		"effect e { end turn }":                          "Effect(e [EndTurn()])",
		"effect e { end turn(a, b) }":                    "Effect(e [End(Call(turn [a b]))])",
		"effect e { hidden }":                            "Effect(e [Perform(Call(hidden))])",
		"effect e { a = 1 for 2 more rounds or longer }": "Effect(e [Assign(a = 1 Duration(2 2 OrLonger))])",
		"effect e { expect(a, b) }":                      "Effect(e [Perform(Call(expect [a b]))])",
		"amend tactic t { state foe }":                   "Amend(t tactic [TacticLine(state Action([state foe]))])",
		"amend relation r { replace a: b }":              "Amend(r relation [Replace(a Field(a Type(b)))])",
		"amend table r { replace a: b }":                 "Amend(r table [Replace(a Row(a Key([Path(a)]) b))])",
		`test "t" { given d(a, b) = 3 }`:                 "Test(t [GivenPair(Call(d [a b]) 3)])",
		`test "t" { do a b rolling [2, 1], 9 }`:          "Test(t [Do([Action([a b] [Total([2 1]) Total(9)])])])",
		"effect e { start(a) }":                          "Effect(e [Perform(Call(start [a]))])",
		`test "t" { do a b and c d rolling 9, -1 }`:      "Test(t [Do([Action([a b]) Action([c d] [Total(9) Total(-1)])])])",
		`test "t" { expect refused a b by c }`:           "Test(t [Expect(4 [Action([a b])] c)])",
	} {
		decl := mustParse(t, text).Decls[0]
		assert.Equal(t, strings.ReplaceAll(want, "  ", " "), outline(decl), text)
		assert.Equal(t, text, decl.Where().Text())
	}
}

func TestActions(t *testing.T) {
	for text, want := range map[string]string{
		`"Old Tom" run-away goblin-2`:           "Action([Old Tom run-away goblin-2])",
		"tire bob -7 (a + 1) 1d6+2 keep":        "Action([tire bob Unary(- 7) Binary(+ a 1) Binary(+ Dice(1 6) 2) keep])",
		"a go all-out=TRUE, n = 2":              "Action([a go] [Argument(all-out Bool(Value)) Argument(n 2)])",
		"a go n=b keep=1":                       "Action([a go] [Argument(n b) Argument(keep 1)])",
		"a go n=1 keep=1":                       "Action([a go] [Argument(n 1) Argument(keep 1)])",
		"a go choosing x=y, z=1 Rolling 9,12 3": "Action([a go] [Argument(x y) Argument(z 1)] [Total(9) Total(12) Total(3)])",
	} {
		action, diagnostics := ParseAction(&Source{Text: text})
		if assert.NoError(t, diagnostics.Err()) {
			assert.Equal(t, want, outline(action))
		}
	}
	for _, text := range []string{"", "7", "a go\nb go", "a go }", "a go n="} {
		action, diagnostics := ParseAction(&Source{Text: text})
		assert.Nil(t, action)
		assert.Len(t, diagnostics, 1, text)
	}
	line, diagnostics := ParseTacticLine(&Source{Text: "go foe choosing a=b when c leads d"})
	require.Empty(t, diagnostics)
	assert.Equal(t, "TacticLine(go Action([go foe] [Argument(a b)]) Verb(c leads d))", outline(line))
}

func TestDocIsTheCommentDirectlyAbove(t *testing.T) {
	file := mustParse(t, "# loose\n\n# One.\r\n#\r\n#  Two. \r\nstat a # beside\nstat b\n"+
		"family c {\n  # Part.\n  free\n}\n# New.\nreplace stat d")
	var docs []string
	Walk(file, func(node Node) bool {
		if decl, ok := node.(Decl); ok {
			docs = append(docs, decl.Header().Doc)
		}
		return true
	})
	assert.Equal(t, []string{"One.\n\nTwo.", "", "", "Part.", "New.", "New."}, docs)
}

func TestEveryNodeHasAPlaceInsideItsDeclaration(t *testing.T) {
	for _, source := range cleanFiles(t) {
		for _, decl := range mustParse(t, source.Text).Decls {
			outer := decl.Where()
			Walk(decl, func(node Node) bool {
				span := node.Where()
				assert.True(t, span.Source == outer.Source && outer.Start <= span.Start && span.End <= outer.End, "%T in %s", node, outer.Text())
				return true
			})
		}
	}
}

func TestRewriteLeavesTheOriginalAlone(t *testing.T) {
	const text = "define f(n: 0..previous) { return max(previous, 1) }"
	original := mustParse(t, text).Decls[0]
	rewritten := Rewrite(original, func(x Expr) Expr {
		if ref, ok := x.(*Ref); ok && ref.Name.Text == "previous" {
			return mustParseExpr(t, "previous + 1")
		}
		return nil
	})
	assert.True(t, Equal(original, mustParse(t, text).Decls[0]))
	assert.False(t, Equal(original, rewritten))
	assert.True(t, Equal(rewritten, mustParse(t, strings.ReplaceAll(text, "previous", "(previous + 1)")).Decls[0]))
}
