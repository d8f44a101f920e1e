package interpreter

import (
	"encoding/json"
	"fmt"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A Value is an int, a fraction, a bool, dice, a member of an enum or a combatant.
type Value struct {
	t   program.Type
	raw int64
	id  string // of a combatant
}

func valueOf(g *game.Fight, t program.Type, raw int64) Value {
	if t.Kind == program.Combatant {
		return Value{t, 1, g.Entrants[raw].ID}
	}
	return Value{t: t, raw: raw}
}

// Type is "int", "fraction", "bool", "dice", "combatant" or the name of an enum.
func (v Value) Type() string { return v.t.String() }

// Bool reports whether the value is true, or for a number, not 0.
func (v Value) Bool() bool { return v.raw != 0 }

// AsInt gives an int. A fraction is rounded toward zero, a bool is 0 or 1, and anything else, such as dice, is an error.
func (v Value) AsInt() (int64, error) {
	num, den, err := v.ratio()
	return num / den, err
}

// Int is AsInt for a value that is known to be a number or a bool. For any other it panics, as package reflect does.
func (v Value) Int() int64 {
	num, den := v.Ratio()
	return num / den
}

// Float gives the float64 nearest to a number. It panics where Int does.
func (v Value) Float() float64 {
	num, den := v.Ratio()
	return float64(num) / float64(den)
}

// Ratio gives a number exactly, in lowest terms. It panics where Int does.
func (v Value) Ratio() (num, den int64) {
	num, den, err := v.ratio()
	if err != nil {
		panic(err)
	}
	return num, den
}

func (v Value) ratio() (num, den int64, err error) {
	switch v.t.Kind {
	case program.Fraction:
		return value.Fraction(v.raw).Num(), value.Fraction(v.raw).Den(), nil
	case program.Int, program.Bool:
		return v.raw, 1, nil
	default:
		return 0, 1, fmt.Errorf("%v is not a number: its type is %s", v, v.Type())
	}
}

// String spells the value as the language does, and a combatant as his id.
func (v Value) String() string {
	if v.t.Kind == program.Combatant {
		return v.id
	}
	return v.t.Format(v.raw)
}

// MarshalJSON gives a number, a boolean or a string, and null for the member that an absent relation lacks.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.t.Kind == program.Combatant {
		return json.Marshal(v.id)
	}
	return json.Marshal(v.t.Export(v.raw))
}
