package learner

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/neural"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A model is what has been learned at some time. It never changes, and goroutines may share it.
type model struct {
	// value gives what a state is worth, and policy how likely each proposal is to be the best there.
	value, policy neural.Network
	rows          map[feature]int32 // of both
	repertoires   [][]family        // for each combatant
	shares        map[fact]float32  // of the recent samples that had each fact
	discount      float64
}

// A proposal is something that one combatant may do at a decision: an action, or in rounds his declarations.
// Of the hundreds that may be legal, a model knows those that have been the best somewhere.
type proposal struct {
	requests []*schedule.Request
	who      int
	family   int
	output   int32 // in the policy network, or unknown
}

const unknown = -1

func (p *proposal) key() string {
	key := fmt.Sprint(p.who)
	for _, request := range p.requests {
		key += " " + request.Key()
	}
	return key
}

// A family is the proposals that begin with one maneuver on particular targets. The first is that alone, with its usual options.
type family []*proposal

// A valueSample says what a state is worth.
type valueSample struct {
	facts  []fact
	inputs []neural.Entry
	head   int32
	target float32
}

// A policySample says how good some of a combatant's proposals were in a state. The first is a known one.
type policySample struct {
	facts  []fact
	trials []trial
}

type trial struct {
	*proposal
	regret float32
}

// A trainer makes models from samples.
type trainer struct {
	*encoding
	value, policy *neural.Trainer
	average       neural.Network // of the value network's recent weights, which is much less noisy than they are
	random        *rand.Rand

	rows        map[feature]int32
	repertoires [][]family
	shared      bool // a model has rows and repertoires, so they must be copied before they change
	known       map[string]*proposal
	uses        []float32 // for each output of the policy, a fading count of the times that it was good
	shares      map[fact]float32
	inputs      map[fact][]neural.Entry
	replay      []valueSample
}

func newTrainer(e *encoding, repertoires [][]family, seed uint64) *trainer {
	t := &trainer{
		encoding: e, value: neural.NewTrainer(seed), policy: neural.NewTrainer(seed + 1), random: rand.New(rand.NewPCG(seed, 2)),
		rows: map[feature]int32{}, repertoires: repertoires, known: map[string]*proposal{}, inputs: map[fact][]neural.Entry{},
	}
	start := neural.Output{Weights: t.value.Random(0.1)}
	for range headsInPlace * (len(repertoires) + 3) {
		t.value.AddOutput(start)
	}
	for _, family := range slices.Concat(repertoires...) {
		t.register(family[0], neural.Output{Weights: t.policy.Random(0.1)})
	}
	t.average = t.value.Network.Clone()
	return t
}

// fork returns a trainer that goes its own way from here.
func (t *trainer) fork(seed uint64) *trainer {
	return &trainer{
		encoding: t.encoding, value: t.value.Clone(), policy: t.policy.Clone(), average: t.average.Clone(),
		random: rand.New(rand.NewPCG(seed, 2)),
		rows:   t.rows, repertoires: t.repertoires, shared: true,
		known: maps.Clone(t.known), uses: slices.Clone(t.uses), shares: t.shares, inputs: maps.Clone(t.inputs),
	}
}

func (t *trainer) model(discount float64) *model {
	t.shared = true
	return &model{t.average.Clone(), t.policy.Network.Clone(), t.rows, t.repertoires, t.shares, discount}
}

func (t *trainer) unshare() {
	if t.shared {
		t.rows, t.repertoires, t.shared = maps.Clone(t.rows), slices.Clone(t.repertoires), false
		for who := range t.repertoires {
			t.repertoires[who] = slices.Clone(t.repertoires[who])
		}
	}
}

func (t *trainer) register(p *proposal, start neural.Output) {
	p.output, t.known[p.key()], t.uses = t.policy.AddOutput(start), p, append(t.uses, 2)
}

// mostRows bounds the networks, for rules whose numbers can take very many values.
const mostRows = 1 << 15

func (t *trainer) appendInputs(inputs []neural.Entry, facts []fact) []neural.Entry {
	inputs = append(inputs, neural.Entry{X: 1})
	for _, f := range facts {
		entries, known := t.inputs[f]
		if !known {
			t.features(f, func(key feature, x float32) {
				if _, known := t.rows[key]; !known && len(t.rows) < mostRows {
					t.unshare()
					t.rows[key] = t.value.AddInput()
					t.policy.AddInput()
				}
				if row, known := t.rows[key]; known {
					entries = append(entries, neural.Entry{Index: row, X: x})
				}
			})
			if len(t.inputs) < 4*mostRows {
				t.inputs[f] = entries
			}
		}
		inputs = append(inputs, entries...)
	}
	return inputs
}

// learn trains on a generation's samples, and on some of those before.
func (t *trainer) learn(batches []*batch, rate float32) {
	var fresh []valueSample
	var inputs []neural.Entry
	for _, b := range batches {
		for _, sample := range b.values {
			inputs = t.appendInputs(inputs[:0], sample.facts)
			fresh = append(fresh, valueSample{inputs: slices.Clone(inputs), head: sample.head, target: sample.target})
		}
		for _, sample := range b.policies {
			inputs = t.appendInputs(inputs[:0], sample.facts)
			t.learnPolicy(inputs, sample)
		}
	}
	t.countFacts(batches, len(fresh))
	t.random.Shuffle(len(fresh), func(i, j int) { fresh[i], fresh[j] = fresh[j], fresh[i] })
	t.replay = append(t.replay[max(len(t.replay)-replayed*len(fresh), 0):], fresh...)
	for i := range fresh {
		t.learnValue(&fresh[i], rate)
		for range replays {
			t.learnValue(&t.replay[t.random.IntN(len(t.replay))], rate)
		}
	}
	t.average.Approach(&t.value.Network, averaging)
	t.prune()
}

// countFacts brings the moving average of each fact's share of the samples up to date.
func (t *trainer) countFacts(batches []*batch, samples int) {
	const memory, forgotten = 20_000, 1e-5
	kept, shares := memory/float32(memory+samples), make(map[fact]float32, len(t.shares))
	for f, share := range t.shares {
		if share > forgotten {
			shares[f] = kept * share
		}
	}
	for _, b := range batches {
		for _, sample := range b.values {
			for _, f := range sample.facts {
				if t.isDistinct(f) {
					shares[f] += kept / memory
				}
			}
		}
	}
	t.shares = shares
}

func (t *trainer) learnValue(s *valueSample, rate float32) {
	hidden := t.value.Hidden(s.inputs)
	shortfall := s.target - float32(squash(t.value.Outputs[s.head].Of(&hidden)))
	t.value.Step(s.inputs, &hidden, []neural.Entry{{Index: s.head, X: shortfall}}, rate)
}

// learnPolicy takes a step of cross-entropy among the proposals that were weighed, toward a softmax of their values.
// An unknown one that was nearly the best becomes known.
func (t *trainer) learnPolicy(inputs []neural.Entry, s policySample) {
	hidden := t.policy.Hidden(inputs)
	errors, merits := make([]neural.Entry, 0, 16), make([]float32, 0, 16)
	highest := float32(math.Inf(-1))
	for _, trial := range s.trials {
		p := trial.proposal
		if p.output == unknown {
			p = t.adopt(p, trial.regret < near, &t.policy.Outputs[s.trials[0].output])
		}
		if p == nil {
			continue
		}
		logit, merit := t.policy.Outputs[p.output].Of(&hidden), exp(-trial.regret/temperature)+1e-20
		errors, merits, highest = append(errors, neural.Entry{Index: p.output, X: logit}), append(merits, merit), max(highest, logit)
		t.uses[p.output] += merit
	}
	var sum, total float32
	for i := range errors {
		errors[i].X = exp(errors[i].X - highest)
		sum, total = sum+errors[i].X, total+merits[i]
	}
	for i := range errors {
		errors[i].X = merits[i]/total - errors[i].X/sum
	}
	t.policy.Step(inputs, &hidden, errors, policyRate)
}

func exp(x float32) float32 { return float32(math.Exp(float64(x))) }

// adopt returns the known proposal that is the same as another. If there is none, it makes one if that is deserved.
func (t *trainer) adopt(p *proposal, deserved bool, like *neural.Output) *proposal {
	if !deserved {
		return nil
	}
	if known := t.known[p.key()]; known != nil {
		return known
	}
	adopted := *p
	t.register(&adopted, *like)
	t.unshare()
	family := &t.repertoires[p.who][p.family]
	*family = append(slices.Clip(*family), &adopted)
	return &adopted
}

// prune drops the proposals that have long been of no use, so that ranking them stays quick.
func (t *trainer) prune() {
	const fading = 0.98
	for i := range t.uses {
		t.uses[i] *= fading
	}
	for who, repertoire := range t.repertoires {
		for i, family := range repertoire {
			if len(family) <= familySize {
				continue
			}
			family = slices.Clone(family)
			slices.SortStableFunc(family[1:], func(a, b *proposal) int { return cmp.Compare(t.uses[b.output], t.uses[a.output]) })
			for _, dropped := range family[familySize:] {
				delete(t.known, dropped.key())
			}
			t.unshare()
			t.repertoires[who][i] = family[:familySize]
		}
	}
}
