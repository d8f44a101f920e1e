package odds

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWilson(t *testing.T) {
	assert.InDeltaSlice(t, []float64{0.4038, 0.5962}, wilson(50, 100)[:], 1e-4)
	assert.InDeltaSlice(t, []float64{0, 0.2775}, wilson(0, 10)[:], 1e-4)
}
