package learner

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACandidateIsRedundantIfItOnlyRepeatsAnEarlierOneOfItsMember(t *testing.T) {
	first, second := &proposal{who: 0}, &proposal{who: 1}
	s := slate{
		candidates: []*proposal{nil, first, first, first, second, second, second},
		values:     []float64{0.6, 0.6, 0.5, 0.5, 0.5, 0.6, 0.6},
		mix:        []float64{0.7, 0, 0, 0, 0, 0, 0.3},
	}
	var redundant []int
	for candidate := range s.candidates {
		if s.isRedundant(candidate) {
			redundant = append(redundant, candidate)
		}
	}
	assert.Equal(t, []int{1, 3, 5}, redundant)
}
