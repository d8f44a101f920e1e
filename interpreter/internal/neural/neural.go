// Package neural is a network with sparse inputs and one hidden layer of rectified linear units, and its training.
//
// Each input has a row of weights, and the hidden layer is the sum of the rows of the inputs that aren't 0. So when a few
// inputs change, the layer is brought up to date by a few additions, as in a chess engine's NNUE. Inputs and outputs can be
// added as training goes on. Training is stochastic gradient descent with a step size for each row, as in RMSProp, which lets
// a rare input learn as quickly as a common one. It is deterministic.
package neural

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Width is the number of hidden units.
const Width = 64

// A Vector has a number for each hidden unit.
type Vector [Width]float32

// Add adds a multiple of another vector.
func (v *Vector) Add(x float32, w *Vector) {
	for i := 0; i < Width; i += 4 {
		v[i] += x * w[i]
		v[i+1] += x * w[i+1]
		v[i+2] += x * w[i+2]
		v[i+3] += x * w[i+3]
	}
}

// blend scales the vector, and adds a multiple of another.
func (v *Vector) blend(scale, x float32, w *Vector) {
	for i := 0; i < Width; i += 4 {
		v[i] = scale*v[i] + x*w[i]
		v[i+1] = scale*v[i+1] + x*w[i+1]
		v[i+2] = scale*v[i+2] + x*w[i+2]
		v[i+3] = scale*v[i+3] + x*w[i+3]
	}
}

func (v *Vector) dot(w *Vector) float32 {
	var a, b, c, d float32
	for i := 0; i < Width; i += 4 {
		a, b, c, d = a+v[i]*w[i], b+v[i+1]*w[i+1], c+v[i+2]*w[i+2], d+v[i+3]*w[i+3]
	}
	return a + b + c + d
}

// Rectify turns the sum of the inputs' rows into the hidden layer.
func (v *Vector) Rectify() {
	for i := range v {
		// Clearing the bits of a negative number takes no branch, which would often be mispredicted.
		bits := math.Float32bits(v[i])
		v[i] = math.Float32frombits(bits &^ uint32(int32(bits)>>31))
	}
}

// An Entry is one element of a sparse vector, of inputs or of errors in outputs.
type Entry struct {
	Index int32
	X     float32
}

// A Network is weights. Input 0 is the bias of the hidden layer, and should always be 1.
type Network struct {
	Rows    []Vector // for each input
	Outputs []Output
}

// An Output is a linear function of the hidden layer.
type Output struct {
	Weights Vector
	Bias    float32
}

// Of returns the output for a hidden layer.
func (o *Output) Of(hidden *Vector) float32 { return o.Bias + o.Weights.dot(hidden) }

// Sum adds some inputs' rows to a vector.
func (n *Network) Sum(inputs []Entry, sum *Vector) {
	for _, input := range inputs {
		sum.Add(input.X, &n.Rows[input.Index])
	}
}

// Clone returns a copy.
func (n *Network) Clone() Network { return Network{slices.Clone(n.Rows), slices.Clone(n.Outputs)} }

// Approach moves each weight a share of the way to another network's, which may have more of them. That makes it a moving average.
func (n *Network) Approach(other *Network, share float32) {
	n.Rows, n.Outputs = append(n.Rows, other.Rows[len(n.Rows):]...), append(n.Outputs, other.Outputs[len(n.Outputs):]...)
	approach := func(v, to *Vector) {
		v.Add(-share, v)
		v.Add(share, to)
	}
	for i := range n.Rows {
		approach(&n.Rows[i], &other.Rows[i])
	}
	for i := range n.Outputs {
		approach(&n.Outputs[i].Weights, &other.Outputs[i].Weights)
		n.Outputs[i].Bias += share * (other.Outputs[i].Bias - n.Outputs[i].Bias)
	}
}

// A Trainer is a Network that is being trained.
type Trainer struct {
	Network
	random        rand.PCG
	rows, outputs []moment
}

// A moment is the mean square of the recent gradients of a row.
type moment struct{ mean, count float32 }

// scale takes in a squared gradient, and returns what to divide the gradient by.
func (m *moment) scale(square float32) float32 {
	const memory, least = 500, 1e-9
	m.count = min(m.count+1, memory)
	m.mean += (square - m.mean) / m.count
	return float32(math.Sqrt(float64(m.mean + least)))
}

// NewTrainer starts with the bias alone.
func NewTrainer(seed uint64) *Trainer {
	t := &Trainer{}
	t.random.Seed(seed, 1)
	t.AddInput()
	for i := range t.Rows[0] {
		t.Rows[0][i] += 0.1 // so that most units start out active
	}
	return t
}

// Clone returns a copy.
func (t *Trainer) Clone() *Trainer {
	return &Trainer{t.Network.Clone(), t.random, slices.Clone(t.rows), slices.Clone(t.outputs)}
}

// Random returns a vector whose elements are uniform within a distance of 0.
func (t *Trainer) Random(distance float32) (v Vector) {
	for i := range v {
		v[i] = distance * float32(int32(t.random.Uint64())) / (1 << 31)
	}
	return v
}

// AddInput returns the index of a new input.
func (t *Trainer) AddInput() int32 {
	t.Rows, t.rows = append(t.Rows, t.Random(0.1)), append(t.rows, moment{})
	return int32(len(t.Rows) - 1)
}

// AddOutput returns the index of a new output, which starts as given.
func (t *Trainer) AddOutput(start Output) int32 {
	t.Outputs, t.outputs = append(t.Outputs, start), append(t.outputs, moment{})
	return int32(len(t.Outputs) - 1)
}

// Hidden returns the hidden layer for some inputs.
func (t *Trainer) Hidden(inputs []Entry) (hidden Vector) {
	t.Sum(inputs, &hidden)
	hidden.Rectify()
	return hidden
}

// Step moves some outputs toward their targets, given by how much each falls short. A weight changes by about the rate.
func (t *Trainer) Step(inputs []Entry, hidden *Vector, errors []Entry, rate float32) {
	// Steps of a fixed size make weights drift, and units die. Decoupled weight decay, as in AdamW, holds them back.
	const decay = 0.008
	var gradient Vector
	square := (hidden.dot(hidden) + 1) / Width
	for _, e := range errors {
		output := &t.Outputs[e.Index]
		gradient.Add(e.X, &output.Weights)
		step := rate * e.X / t.outputs[e.Index].scale(e.X*e.X*square)
		output.Weights.blend(1-rate*decay, step, hidden)
		output.Bias += step
	}
	for i, unit := range hidden {
		if unit == 0 {
			gradient[i] = 0
		}
	}
	square = gradient.dot(&gradient) / Width
	for _, input := range inputs {
		t.Rows[input.Index].blend(1-rate*decay, rate*input.X/t.rows[input.Index].scale(square*input.X*input.X), &gradient)
	}
}
