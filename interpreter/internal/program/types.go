package program

import (
	"cmp"
	"math"
	"strconv"

	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// Kind is the sort of a value. Every value is one int64.
type Kind uint8

// The kinds, and how each is stored.
const (
	Int       Kind = iota
	Fraction       // a value.Fraction
	Bool           // 0 or 1
	Dice           // a value.Dice
	Member         // its position in the enum, from 1; 0 is what a field of an absent relation reads as
	Combatant      // its position in the fight, from 0
	Pool           // a handle that vm.Machine.Pool reads; it is never stored
)

// A Type is comparable with ==.
type Type struct {
	Kind Kind
	Enum *Enum // for a Member
}

// An Enum is an ordered set of names.
type Enum struct {
	Decl
	Members []string
}

// Type is the type of the enum's members.
func (e *Enum) Type() Type { return Type{Member, e} }

// String names the type as the language does.
func (t Type) String() string {
	if t.Kind == Member {
		return t.Enum.Name
	}
	return [...]string{Int: "int", Fraction: "fraction", Bool: "bool", Dice: "dice", Combatant: "combatant", Pool: "pool"}[t.Kind]
}

// Format spells a value of this type. A combatant has no spelling outside a fight, so it gives his position.
func (t Type) Format(raw int64) string {
	switch t.Kind {
	case Fraction:
		return value.Fraction(raw).String()
	case Bool:
		return strconv.FormatBool(raw != 0)
	case Dice:
		return value.Dice(raw).String()
	case Member:
		if raw == 0 {
			return "nothing"
		}
		return t.Enum.Members[raw-1]
	default:
		return strconv.FormatInt(raw, 10)
	}
}

// Float converts a number, or a bool as 0 or 1.
func (t Type) Float(raw int64) float64 {
	if t.Kind == Fraction {
		return value.Fraction(raw).Float()
	}
	return float64(raw)
}

// Export gives a value as an int64, a bool, a float64 or a string, and the member that an absent relation lacks as nil.
func (t Type) Export(raw int64) any {
	switch {
	case t.Kind == Int:
		return raw
	case t.Kind == Bool:
		return raw != 0
	case t.Kind == Fraction:
		return value.Fraction(raw).Float()
	case t.Kind == Member && raw == 0:
		return nil
	}
	return t.Format(raw)
}

// NoMin and NoMax stand for the open ends of a range whose ends have been evaluated.
const NoMin, NoMax = math.MinInt64, math.MaxInt64

// Compare orders two values of this type.
func (t Type) Compare(x, y int64) int {
	if t.Kind == Fraction {
		return value.Fraction(x).Compare(value.Fraction(y))
	}
	return cmp.Compare(x, y)
}

// Clamp stops v at the ends of a range. If they cross, the low end wins.
func (t Type) Clamp(v, low, high int64) int64 {
	if high != NoMax && t.Compare(v, high) > 0 {
		v = high
	}
	if low != NoMin && t.Compare(v, low) < 0 {
		v = low
	}
	return v
}

// FormatRange spells a range to follow "must be".
func (t Type) FormatRange(low, high int64) string {
	switch {
	case low == NoMin && high == NoMax:
		return "a " + t.String()
	case low == NoMin:
		return "at most " + t.Format(high)
	case high == NoMax:
		return "at least " + t.Format(low)
	case low == high:
		return t.Format(low)
	}
	return "from " + t.Format(low) + " to " + t.Format(high)
}

// Truth is how a bool is stored.
func Truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// TypesOf lists the types of some variables.
func TypesOf(vars ...*Var) []Type {
	types := make([]Type, len(vars))
	for i, v := range vars {
		types[i] = v.Type
	}
	return types
}
