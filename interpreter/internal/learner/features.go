package learner

import (
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/neural"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A fact is a cell that differs from what it held at the start, with its value. A state is a list of facts.
type fact struct {
	address int32
	value   int64
}

// An encoding turns facts into the networks' inputs. It never changes.
type encoding struct {
	origin    []int64
	addresses []int32 // of the cells that can change, and that matter
	matters   []bool
	kinds     []program.Kind // of each cell's value
}

func newEncoding(g *arena.Setup) *encoding {
	s, layout := &g.Start.State, g.Start.State.Layout
	e := &encoding{origin: s.Cells, matters: make([]bool, len(s.Cells)), kinds: make([]program.Kind, len(s.Cells))}
	for _, plane := range layout.Planes {
		if g.Code.IsConstant(plane) || plane.IsDegree || plane == layout.Plan || plane == layout.Seated {
			continue
		}
		for address := s.Bases[plane.ID]; address < s.Bases[plane.ID+1]; address++ {
			if plane.ID == 0 && !slices.Contains([]int{state.Place, state.Turn, state.Actions, state.ActedAgain}, address) {
				continue
			}
			e.addresses, e.matters[address], e.kinds[address] = append(e.addresses, int32(address)), true, program.Member
			if plane.Field != nil {
				e.kinds[address] = plane.Type.Kind
			}
		}
	}
	return e
}

// appendFacts adds those of a state that matter.
func (e *encoding) appendFacts(facts []fact, cells []int64) []fact {
	for _, address := range e.addresses {
		if cells[address] != e.origin[address] {
			facts = append(facts, fact{address, cells[address]})
		}
	}
	return facts
}

// isDistinct reports whether a fact is worth learning about by itself, as one of many values of a number is not.
func (e *encoding) isDistinct(f fact) bool {
	const few = 3
	distance := f.value - e.origin[f.address]
	return e.matters[f.address] && distance != 0 && (e.kinds[f.address] != program.Int || distance >= -few && distance <= few)
}

// A feature is one input: a cell having just one value, or with a spacing, its being near a multiple of that from its origin.
type feature struct {
	address, spacing int32
	at               int64
}

// features shows those of a fact, with their weights. A number is interpolated between knots at several spacings, so that what is
// learned about one value carries over to its neighbors, and a threshold can be learned all the same.
func (e *encoding) features(f fact, see func(feature, float32)) {
	const largest, widest = 1000, 1 << 30
	origin, kind := e.origin[f.address], e.kinds[f.address]
	distance := float64(f.value) - float64(origin)
	if kind == program.Fraction {
		distance = 4 * (value.Fraction(f.value).Float() - value.Fraction(origin).Float())
	}
	isNumber := kind == program.Int || kind == program.Fraction
	if !isNumber || kind == program.Int && math.Abs(distance) <= largest {
		see(feature{f.address, 0, f.value}, weightAt(1, isNumber, distance))
	}
	for spacing := 4.0; isNumber && spacing < min(16*math.Abs(distance), widest); spacing *= 4 {
		knot := math.Floor(distance / spacing)
		share := float32(distance/spacing - knot)
		if math.Abs(knot) > largest {
			continue
		}
		if knot != 0 {
			see(feature{f.address, int32(spacing), int64(knot)}, (1-share)*weightAt(spacing, true, distance))
		}
		if knot != -1 && share > 0 {
			see(feature{f.address, int32(spacing), int64(knot) + 1}, share*weightAt(spacing, true, distance))
		}
	}
}

// weightAt makes fine features count for less the farther a number is from its origin. Moves are told apart by the values of
// neighboring numbers, so noise in the features that differ between those does the most harm.
func weightAt(spacing float64, isNumber bool, distance float64) float32 {
	if !isNumber {
		return 1
	}
	return float32(min(1, 2*spacing/(2+math.Abs(distance))))
}

// head returns which output of the value network serves a state. Who is to act changes what everything else is worth.
func head(globals []int64) int32 {
	return int32(headsInPlace*globals[state.Place] + min(globals[state.Turn], 1) + min(globals[state.Actions], 1))
}

// headsInPlace is how many outputs there are for each place in the turn order.
const headsInPlace = 3

// squash turns an output into a payoff. It is a sigmoid that needs no exponential.
func squash(output float32) float64 {
	x := float64(output)
	return arena.Draw + arena.Draw*x/math.Sqrt(1+x*x)
}

// An embedding is what a fact adds to the hidden layer of each network.
type embedding struct {
	value, policy neural.Vector
}

// An appraiser finds the values of states under one model, given how they differ from the state that it last looked at.
type appraiser struct {
	*encoding
	w     *arena.World
	model *model

	embeddings map[fact]*embedding
	nearby     [][]*embedding // the same by address, for values near the origin

	facts   []fact
	globals [state.GlobalCells]int64
	present []*embedding // for each address, the embedding of its fact
	sum     neural.Vector

	// Many moves share outcomes, so the values of the last few are kept.
	recent [1024]struct {
		hash  uint64
		value float64
	}
	looks uint64
}

func (a *appraiser) use(m *model) {
	if a.model != m {
		a.model, a.embeddings = m, map[fact]*embedding{}
		for _, address := range a.addresses {
			clear(a.nearby[address])
		}
	}
}

func newAppraiser(e *encoding, w *arena.World) *appraiser {
	return &appraiser{encoding: e, w: w, nearby: make([][]*embedding, len(e.origin)), present: make([]*embedding, len(e.origin))}
}

func (a *appraiser) embed(f fact) *embedding {
	const near = 1024
	distance := f.value - a.origin[f.address]
	at, list := uint64(distance<<1^distance>>63), &a.nearby[f.address]
	if at < uint64(len(*list)) && (*list)[at] != nil {
		return (*list)[at]
	}
	found := a.embeddings[f]
	if found == nil {
		found = &embedding{}
		a.features(f, func(key feature, x float32) {
			if row, known := a.model.rows[key]; known {
				found.value.Add(x, &a.model.value.Rows[row])
				found.policy.Add(x, &a.model.policy.Rows[row])
			}
		})
		a.embeddings[f] = found
	}
	if at < near {
		*list = append(*list, make([]*embedding, max(int(at)+1-len(*list), 0))...)
		(*list)[at] = found
	}
	return found
}

// look takes in the state that the world is in.
func (a *appraiser) look() {
	for _, f := range a.facts {
		a.present[f.address] = nil
	}
	cells := a.w.Fight.State.Cells
	a.facts, a.sum, a.looks = a.appendFacts(a.facts[:0], cells), a.model.value.Rows[0], a.looks+1
	copy(a.globals[:], cells)
	for _, f := range a.facts {
		a.present[f.address] = a.embed(f)
		a.sum.Add(1, &a.present[f.address].value)
	}
}

// rarest is the share of the samples below which all facts count as equally rare.
const rarest = 0.002

// novelty is from near 0 for a state whose facts are all common, to 1 for one with a fact that has hardly been seen.
func (a *appraiser) novelty() float64 {
	least := float32(1)
	for _, f := range a.facts {
		if a.isDistinct(f) {
			least = min(least, a.model.shares[f])
		}
	}
	return rarest / (rarest + float64(least))
}

// rarity is about one over the share of the samples that have the rarest fact among some writes.
func (a *appraiser) rarity(writes []int64) float64 {
	least := float32(1)
	for i := 0; i < len(writes); i += 2 {
		if f := (fact{int32(writes[i]), writes[i+1]}); a.isDistinct(f) {
			least = min(least, a.model.shares[f])
		}
	}
	return 1 / (rarest + float64(least))
}

// policyLayer returns the hidden layer of the policy network.
func (a *appraiser) policyLayer() neural.Vector {
	hidden := a.model.policy.Rows[0]
	for _, f := range a.facts {
		hidden.Add(1, &a.present[f.address].policy)
	}
	hidden.Rectify()
	return hidden
}

// after returns the value of the state after an outcome's writes, in which the fight is not over. It is discounted toward a draw,
// so that the side that is ahead makes haste.
func (a *appraiser) after(writes []int64) float64 {
	hash := state.Mix(a.looks)
	for _, v := range writes {
		hash = (hash ^ hash>>31 + uint64(v)) * 0x9e3779b97f4a7c15
	}
	recent := &a.recent[hash>>54]
	if recent.hash == hash {
		return recent.value
	}
	sum, globals := a.sum, a.globals
	for i := 0; i < len(writes); i += 2 {
		f := fact{int32(writes[i]), writes[i+1]}
		if !a.matters[f.address] {
			continue
		}
		if f.address < state.GlobalCells {
			globals[f.address] = f.value
		}
		if old := a.present[f.address]; old != nil {
			sum.Add(-1, &old.value)
		}
		if f.value != a.origin[f.address] {
			sum.Add(1, &a.embed(f).value)
		}
	}
	sum.Rectify()
	output := &a.model.value.Outputs[head(globals[:])]
	recent.hash, recent.value = hash, arena.Draw+a.model.discount*(squash(output.Of(&sum))-arena.Draw)
	return recent.value
}
