package value

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
)

// numberLength is the longest text that ParseNumber reads. It is enough for any float64 written without an exponent.
const numberLength = 400

// numberForm admits less than big.Rat does, which would read 010/30 as octal and work out any exponent, however large.
var numberForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)(?: */ *(\+?[\d.]+))?$`)
})

// ParseNumber reads a decimal such as 5.75 or 2.5e-3, or a ratio such as 1/3, exactly and always in base ten.
// It returns nil for anything else.
func ParseNumber(text string) *big.Rat {
	if len(text) > numberLength {
		return nil
	}
	parts := numberForm().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return nil
	}
	number, _ := new(big.Rat).SetString(parts[1])
	if parts[2] == "" {
		return number
	}
	divisor, ok := new(big.Rat).SetString(parts[2])
	if !ok || divisor.Sign() == 0 {
		return nil
	}
	return number.Quo(number, divisor)
}

// Nearest returns the Fraction that is closest to r, which undoes floating-point error: 0.30000000000000004 gives 3/10.
// It reports false if r is too large for a Fraction.
//
// It follows r's continued fraction to the last convergent that fits. The answer is either that convergent or the
// last semiconvergent after it that fits.
func Nearest(r *big.Rat) (Fraction, bool) {
	if exact, fits := FromRat(r); fits {
		return exact, true
	}
	size := new(big.Rat).Abs(r)
	if size.Cmp(big.NewRat(MaxNumerator, 1)) > 0 {
		return 0, false
	}
	top, bottom := new(big.Int).Set(size.Num()), new(big.Int).Set(size.Denom())
	var oldNum, oldDen, num, den int64 = 0, 1, 1, 0
	for {
		term, rest := new(big.Int).QuoRem(top, bottom, new(big.Int))
		largest := int64(MaxNumerator) // the largest term whose convergent fits
		if num > 0 {
			largest = (MaxNumerator - oldNum) / num
		}
		if den > 0 {
			largest = min(largest, (MaxDenominator-oldDen)/den)
		}
		if term.Cmp(big.NewInt(largest)) > 0 {
			semiNum, semiDen := oldNum+largest*num, oldDen+largest*den
			if semiDen > 0 && distance(size, semiNum, semiDen).Cmp(distance(size, num, den)) < 0 {
				num, den = semiNum, semiDen
			}
			return NewFraction(int64(r.Sign())*num, den)
		}
		oldNum, oldDen, num, den = num, den, oldNum+term.Int64()*num, oldDen+term.Int64()*den
		top, bottom = bottom, rest
	}
}

func distance(r *big.Rat, num, den int64) *big.Rat {
	difference := new(big.Rat).Sub(r, big.NewRat(num, den))
	return difference.Abs(difference)
}
