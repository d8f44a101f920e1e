package ruletest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
)

// Mutation is how many small changes to a ruleset's own rules made a test fail. Each number is moved up and down by
// one in its last digit, each comparison has its boundary moved, as from < to <=, each border in a table is moved, and each modifier
// is dropped. Changes that leave the rules with a mistake aren't counted.
type Mutation struct {
	Mutants   int        `json:"mutants"`
	Caught    int        `json:"caught"`
	Percent   float64    `json:"percent"`
	Survivors []Survivor `json:"survivors"`
}

// A Survivor is a change that no test notices.
type Survivor struct {
	Place  string `json:"place"`
	Name   string `json:"name"` // of the declaration
	Source string `json:"source"`
	Change string `json:"change"`
	// Problem is the place and the change, ready to print.
	Problem *dsl.Diagnostic `json:"-"`
}

type fate uint8

const (
	uncounted fate = iota
	caught
	survived
)

func (s *suite) mutate(ctx context.Context, progress func(done, total int)) *Mutation {
	mutants, ranking := s.mutants(), s.newRanking()
	fates := make([]fate, len(mutants))
	var mu sync.Mutex
	killers := map[int][]int{} // for each declaration, the tests that have caught its mutants, latest first
	// The only error is that of the context, which Run reports.
	_ = parallel.Each(ctx, 0, len(mutants), func(ctx context.Context, i int) error {
		m := mutants[i]
		mu.Lock()
		recentKillers := killers[m.decl]
		mu.Unlock()
		var killer int
		fates[i], killer = s.try(ctx, m, ranking.order(m, recentKillers))

		mu.Lock()
		defer mu.Unlock()
		if fates[i] == caught {
			killers[m.decl] = append([]int{killer}, killers[m.decl][:min(len(killers[m.decl]), 3)]...)
		}
		return nil
	}, func(done int) {
		if progress != nil {
			progress(done, len(mutants))
		}
	})

	mutation := &Mutation{Survivors: []Survivor{}}
	for i, m := range mutants {
		switch fates[i] {
		case uncounted:
		case caught:
			mutation.Caught++
		case survived:
			line := m.span.Source.Span(m.span.Source.Offset(m.span.Line(), 1), m.span.Source.Offset(m.span.Line()+1, 1))
			mutation.Survivors = append(mutation.Survivors, Survivor{
				m.span.String(), s.Linked.Decls[m.decl].Header().Name.Text, strings.TrimSpace(line.Text()), m.change,
				dsl.Errorf(m.span, "%s", m.change),
			})
		}
	}
	slices.SortStableFunc(mutation.Survivors, func(a, b Survivor) int { return s.Compare(a.Problem.Span, b.Problem.Span) })
	mutation.Mutants = mutation.Caught + len(mutation.Survivors)
	mutation.Percent = percent(mutation.Caught, mutation.Mutants)
	return mutation
}

// try runs tests on a mutant until one fails. It changes the syntax tree, so nothing is parsed or linked again.
func (s *suite) try(ctx context.Context, m mutant, order []int) (result fate, killer int) {
	linked := *s.Linked
	linked.Decls = m.apply(linked.Decls)
	checked, _ := check.Check(&linked)
	if checked.Program == nil {
		return uncounted, 0
	}
	// Most mutants fall to one of the first tests, so the others are checked only when their turn comes.
	for size := 8; len(order) > 0; size *= 6 {
		batch := order[:min(size, len(order))]
		order = order[len(batch):]
		written := make([]*dsl.Test, len(batch))
		for i, position := range batch {
			written[i] = s.written[position]
		}
		tests, _ := checked.Tests(written)
		if len(tests) < len(written) {
			return caught, batch[0]
		}
		rules := compile.NewRules(checked.Program, tests)
		for i, test := range tests {
			if new(testRun).run(ctx, rules, test) != nil {
				return caught, batch[i]
			}
		}
	}
	return survived, 0
}

// A ranking guesses which tests will notice a change. A wrong guess only costs time.
type ranking struct {
	*suite
	users   map[string][]string // for each name, the declarations that mention it
	touched []map[string]bool   // for each test, the names that it mentions and the declarations that it reaches
	// rarity is, for each name, how many tests touch it. One that few do says more about them.
	rarity map[string]int
}

func (s *suite) newRanking() *ranking {
	r := &ranking{suite: s, users: map[string][]string{}, rarity: map[string]int{}}
	owners := map[dsl.Span]string{}
	for _, decl := range s.Linked.Decls {
		name := decl.Header().Name.Text
		for mentioned := range dsl.NamesIn(decl) {
			r.users[mentioned] = append(r.users[mentioned], name)
		}
		dsl.Walk(decl, func(node dsl.Node) bool { owners[node.Where()] = name; return true })
	}
	for i, test := range s.written {
		names := dsl.NamesIn(test)
		for span := range s.traces[i].reached {
			names[owners[span]] = true
		}
		for name := range names {
			r.rarity[name]++
		}
		r.touched = append(r.touched, names)
	}
	return r
}

// order lists every test: first those that have caught the mutant's neighbors, then those nearest to it, the quickest first.
func (r *ranking) order(m mutant, recentKillers []int) []int {
	nearness := make([]float64, len(r.tests))
	queue := []string{r.Linked.Decls[m.decl].Header().Name.Text}
	weights := map[string]float64{queue[0]: 1}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		for i, touched := range r.touched {
			if touched[name] {
				nearness[i] += weights[name] / float64(r.rarity[name])
			}
		}
		for _, user := range r.users[name] {
			if weights[user] == 0 && weights[name] > 1.0/64 {
				weights[user], queue = weights[name]/4, append(queue, user)
			}
		}
	}
	for age, test := range recentKillers {
		nearness[test] = max(nearness[test], float64(100-age))
	}
	order := make([]int, len(r.tests))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(nearness[b], nearness[a]), cmp.Compare(r.traces[a].work, r.traces[b].work))
	})
	return order
}
