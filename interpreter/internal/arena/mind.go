package arena

import (
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Mind makes decisions in the state that its world is in. It may leave the world in any state.
type Mind interface {
	World() *World
	// Decide returns what each side does at a decision.
	Decide() [2][]Plan
	// Appraise returns the game tree of the step that has just been started, given the results of its first rolls and choices.
	// Its choices are not yet resolved. It is valid until the next call.
	Appraise(call vm.Call, begun []int64) *Tree
}

// A Plan is what one side does at a decision: in turns an action, and in rounds its declarations.
type Plan struct {
	Requests []*schedule.Request
	P        float64
}

// DrawFrom picks one of n probabilities at random. If one is certain, it draws no random number.
func DrawFrom(n int, p func(i int) float64, random func() uint64) (last int) {
	for i := range n {
		if p(i) >= 1 {
			return i
		}
	}
	left := float64(random()>>11) / (1 << 53)
	for i := range n {
		if p(i) > 0 {
			last, left = i, left-p(i)
		}
		if left < 0 {
			break
		}
	}
	return last
}

// A Verdict is what best play makes of a fight.
type Verdict struct {
	// Value is the chance that Max wins, with a draw worth a half. If it was learned, Margin bounds its error.
	Value, Margin float64
	// MoveMargin is the same for the value that it gives to a move, as measured on the moves that it makes.
	MoveMargin float64
	// Gap is the most that a side was found to gain by changing its play.
	Gap float64
	// Bounded are the options, as "maneuver.option", that had too many values for all to be tried.
	Bounded []string
}
