package enumerate

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Thin makes the Space follow only about so many paths at each point of a call, drawn so that expectations stay unbiased.
// After a choice that is seldom reached it follows fewer, and gives further choices their defaults, since each would multiply
// the paths again. It must be called before any call is run.
func (s *Space) Thin(breadth int) { s.breadth = breadth }

// isRare reports whether a node is too seldom reached for the choices after it to be left open.
func (e *enumerator) isRare(f *frame, node int32) bool {
	const pathsInOne = 4
	return e.breadth != 0 && f.reach[node]*float64(pathsInOne*e.breadth) < 1
}

// reaches returns the probability of coming to each node, if every choice has its default or else whichever answer leads there.
func (r *Results) reaches(reach []float64, byDefault bool) []float64 {
	reach = slices.Grow(reach[:0], int(r.Nodes)+1)[:r.Nodes+1]
	clear(reach)
	reach[0] = 1
	for _, link := range r.Links {
		answers := 1
		if link.Offer != nil && !byDefault {
			answers = len(link.Offer.Answers)
		}
		for answer := range int32(answers) {
			reach[link.To+answer] += reach[link.From] * link.P
		}
	}
	return reach
}

// byDefault returns the outcomes that there are if every choice has its default.
func (r *Results) byDefault() *Results {
	reach, closed := r.reaches(nil, true), &Results{}
	for _, o := range r.Outcomes {
		if reach[o.From] > 0 {
			o.From, o.P = 0, o.P*reach[o.From]
			closed.Outcomes = append(closed.Outcomes, o)
		}
	}
	return closed
}

// thin reduces a wave that has too many paths, by stratified sampling. Each run of unlikely paths from one node is replaced by
// one of them, drawn by probability. A node keeps more than its reach alone would deserve, since they also decide how its choice
// is answered.
func (e *enumerator) thin(f *frame, w *wave) {
	if e.breadth == 0 {
		return
	}
	f.reach = f.reaches(f.reach, false)
	if len(w.paths) <= e.breadth {
		return
	}
	type run struct {
		at   int // where the path that stands for it is kept
		mass float64
	}
	runs, kept, random := map[int32]run{}, w.paths[:0], uint64(len(w.paths))
	for _, p := range w.paths {
		breadth := float64(e.breadth) * math.Sqrt(min(f.reach[p.From], 1))
		r, open := runs[p.From]
		if p.P*breadth >= 1 {
			kept = append(kept, p)
			continue
		}
		if !open {
			r.at, kept = len(kept), append(kept, p)
		}
		r.mass += p.P
		random = state.Mix(random + uint64(r.mass*(1<<52)) + 1)
		if float64(random>>11)/(1<<53)*r.mass < p.P {
			kept[r.at] = p
		}
		kept[r.at].P, runs[p.From] = r.mass, r
		if r.mass*breadth >= 1 {
			delete(runs, p.From)
		}
	}
	w.paths = kept
}
