package enumerate

import (
	"math"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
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

// byDefault returns the outcomes that there are if every choice has its default.
func (r *Results) byDefault() *Results {
	isDefault := func(link *Link, node int32) float64 { return float64(program.Truth(node == link.To)) }
	reach, closed := r.Reach(nil, isDefault), &Results{}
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
	f.reach = f.Reach(f.reach, func(*Link, int32) float64 { return 1 }) // any answer may be given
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
