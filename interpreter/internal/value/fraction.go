// Package value packs fractions and dice into one int64 each, so that a fight's state is a flat array of integers
// that can be copied, compared and hashed as such.
//
// Each value has exactly one packed form, so equal values are equal integers. Arithmetic is exact, and reports overflow
// rather than rounding. Dice can be rolled with a seeded generator, or enumerated with the probability of each total.
package value

import (
	"cmp"
	"math/big"
)

// A Fraction is in lowest terms, with the numerator in the high bits and the denominator less 1 in the low ones. The zero value is 0.
type Fraction int64

const (
	denominatorBits = 24
	// MaxDenominator and MaxNumerator bound the parts of a Fraction.
	MaxDenominator = 1 << denominatorBits
	MaxNumerator   = 1<<(63-denominatorBits) - 1
)

// NewFraction reduces num/den. It reports false if den is 0 or the result doesn't fit.
func NewFraction(num, den int64) (Fraction, bool) {
	if den == 0 {
		return 0, false
	}
	divisor := GCD(num, den)
	num, den = num/divisor, den/divisor
	if den < 0 {
		num, den = -num, -den
	}
	if den <= 0 || den > MaxDenominator || num > MaxNumerator || num < -MaxNumerator {
		return 0, false
	}
	return Fraction(num<<denominatorBits | (den - 1)), true
}

// FromRat converts r, and reports whether it fits.
func FromRat(r *big.Rat) (Fraction, bool) {
	if !r.Num().IsInt64() || !r.Denom().IsInt64() {
		return 0, false
	}
	return NewFraction(r.Num().Int64(), r.Denom().Int64())
}

// GCD is the greatest common divisor of a and b.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// Num is the numerator, which carries the sign.
func (f Fraction) Num() int64 { return int64(f) >> denominatorBits }

// Den is the denominator, at least 1.
func (f Fraction) Den() int64 { return int64(f)&(MaxDenominator-1) + 1 }

// Float is the nearest float64.
func (f Fraction) Float() float64 { return float64(f.Num()) / float64(f.Den()) }

// Compare is negative, zero or positive as f is less than, equal to or greater than g.
func (f Fraction) Compare(g Fraction) int {
	return cmp.Compare(f.Num()*g.Den(), g.Num()*f.Den())
}

// Add is f + g, and reports whether it fits.
func (f Fraction) Add(g Fraction) (Fraction, bool) {
	left, right := f.Num()*g.Den(), g.Num()*f.Den()
	sum := left + right
	if (left^sum)&(right^sum) < 0 { // the sum overflowed
		return 0, false
	}
	return NewFraction(sum, f.Den()*g.Den())
}

// String gives a decimal where one is exact, such as 5.75, and otherwise a ratio such as 1/3.
func (f Fraction) String() string {
	r := big.NewRat(f.Num(), f.Den())
	if digits, exact := r.FloatPrec(); exact {
		return r.FloatString(digits)
	}
	return r.String()
}
