package value

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{"010": "10", " -.5": "-1/2", "010/30": "1/3", "1.5 / 2": "3/4", "0.25e1": "5/2", "+7.": "7"} {
		assert.Equal(t, want, ParseNumber(text).RatString(), text)
	}
	for _, text := range []string{"", ".", "0x10", "1_0", "1/0", "1/.", "1/-2", "1 1/2", "1e9999", "1,5", strings.Repeat("9", 401)} {
		assert.Nil(t, ParseNumber(text), text)
	}
}

func TestNearest(t *testing.T) {
	for text, want := range map[string]string{
		"0.30000000000000004": "0.3", "-0.3333333333333333": "-1/3", "5.551115123125783e-17": "0", "2.9999999999999996": "3",
		"3.141592653589793": "47627751/15160384", "0.00000005": "0.000000059604644775390625", "549755813886.9": "549755813887",
	} {
		got, fits := Nearest(ParseNumber(text))
		assert.True(t, fits, text)
		assert.Equal(t, want, got.String(), text)
	}
	_, fits := Nearest(ParseNumber("1e12"))
	assert.False(t, fits)
}

func TestNearestUndoesTheErrorOfAFloat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, _ := NewFraction(rapid.Int64Range(-1e5, 1e5).Draw(t, "num"), rapid.Int64Range(1, 1e4).Draw(t, "den"))
		got, fits := Nearest(new(big.Rat).SetFloat64(math.Nextafter(want.Float(), math.Inf(1))))
		require.True(t, fits)
		require.Equal(t, want, got)
	})
}
