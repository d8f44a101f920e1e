package balance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A term is something that can be read in a fight, such as "foe.posture". Conditions are made by comparing terms with constants.
type term struct {
	text string
	expr *program.Expr
}

// stateOf spells each piece of state among some fields, after a prefix that says whose it is.
func stateOf(fields []*program.Field, prefix string) (texts []string) {
	for _, f := range fields {
		if !f.Stat && !f.Hidden {
			texts = append(texts, readsOf(f, prefix)...)
		}
	}
	return texts
}

func readsOf(f *program.Field, prefix string) (texts []string) {
	if f.By == nil {
		return []string{prefix + f.Name}
	}
	for _, member := range f.By.Members {
		texts = append(texts, prefix+f.Name+"["+member+"]")
	}
	return texts
}

// bondOf spells a relation between two combatants, and its fields.
func bondOf(relation *program.Relation, first, second string) []string {
	call := fmt.Sprintf("%s(%s, %s)", relation.Name, first, second)
	if relation.Verb != "" {
		return append([]string{first + " " + relation.Verb + " " + second}, stateOf(relation.Fields, call+".")...)
	}
	return append([]string{call}, stateOf(relation.Fields, call+".")...)
}

// termsAbout spells all that the rules can say about "actor" and some others, the plainest first. Not all of it need be legal in a tactic.
func termsAbout(rules *program.Program, others ...string) (texts []string) {
	everybody := append([]string{"actor"}, others...)
	var pairs [][2]string
	for _, other := range others {
		pairs = append(pairs, [2]string{"actor", other}, [2]string{other, "actor"})
	}
	for _, who := range everybody {
		texts = append(texts, stateOf(rules.Fields, who+".")...)
	}
	texts = append(texts, stateOf(rules.Shared, "")...)
	for _, pair := range pairs {
		for _, relation := range rules.Relations {
			texts = append(texts, bondOf(relation, pair[0], pair[1])...)
		}
	}
	for _, f := range rules.Functions {
		isAbout := func(count int) bool {
			return f.Kind == program.Define && !f.Once && len(f.Params) == count &&
				!slices.ContainsFunc(f.Params, func(v *program.Var) bool { return v.Type.Kind != program.Combatant })
		}
		for i := 0; isAbout(1) && i < len(everybody); i++ {
			texts = append(texts, fmt.Sprintf("%s(%s)", f.Name, everybody[i]))
		}
		for i := 0; isAbout(2) && i < len(pairs); i++ {
			texts = append(texts, fmt.Sprintf("%s(%s, %s)", f.Name, pairs[i][0], pairs[i][1]))
		}
	}
	for _, f := range rules.Functions {
		if f.Kind == program.Defeat {
			texts = append(texts, fmt.Sprintf("any(%s(other) for other in everyone)", f.Name))
		}
	}
	for _, who := range everybody {
		for _, f := range rules.Fields {
			if f.Hidden || f.Stat {
				texts = append(texts, readsOf(f, who+".")...)
			}
		}
	}
	return texts
}

// equals spells the condition that a term has a value.
func (t term) equals(value int64) string {
	switch t.expr.Type.Kind {
	case program.Bool:
		return strings.Repeat("not ", int(1-value)) + t.text
	case program.Member:
		return t.text + " is " + t.expr.Type.Format(value)
	default:
		return t.text + " == " + t.expr.Type.Format(value)
	}
}

// A test is a condition on one term, both spelled and as Go can apply it.
type test struct {
	text  string
	holds func(value int64) bool
}

// tests returns the conditions that tell apart some values of a term, given how common each is.
func (t term) tests(weights map[int64]float64) (tests []test) {
	values := slices.Sorted(maps.Keys(weights))
	if len(values) < 2 {
		return nil
	}
	switch t.expr.Type.Kind {
	case program.Bool, program.Member:
		for _, v := range values {
			if v != 0 || t.expr.Type.Kind == program.Bool {
				tests = append(tests, test{t.equals(v), func(x int64) bool { return x == v }})
			}
		}
		for _, v := range values {
			if v != 0 && t.expr.Type.Kind == program.Member {
				tests = append(tests, test{t.text + " is not " + t.expr.Type.Format(v), func(x int64) bool { return x != v }})
			}
		}
	case program.Int:
		// The cuts are at least a share of the weight apart.
		const mostCuts = 32
		whole, since := 0.0, 0.0
		for _, v := range values {
			whole += weights[v]
		}
		for i, v := range values[:len(values)-1] {
			since += weights[v]
			if since < whole/mostCuts && len(values) > mostCuts/2 {
				continue
			}
			since = 0
			tests = append(tests,
				test{fmt.Sprintf("%s <= %d", t.text, v), func(x int64) bool { return x <= v }},
				test{fmt.Sprintf("%s >= %d", t.text, values[i+1]), func(x int64) bool { return x >= values[i+1] }})
		}
	default:
	}
	return tests
}
