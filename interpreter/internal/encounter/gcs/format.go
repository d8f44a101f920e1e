package gcs

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A character is the part of a GCS file that Clinch reads. Where versions spell a key differently, both are here.
type character struct {
	Profile struct {
		Name, Title, Weight string
		SM                  number
	}
	Settings struct {
		HitLocations body `json:"hit_locations"`
		BodyType     body `json:"body_type"`
	}
	Attributes                                    []attribute
	Traits, Advantages, Skills, Spells, Equipment []row
	Calc                                          struct {
		Dodge        []number
		DodgeBonus   number `json:"dodge_bonus"`
		LiftingBonus number `json:"lifting_st_bonus"`
	}
}

type attribute struct {
	ID   string `json:"attr_id"`
	Calc struct{ Value, Current number }
}

type body struct {
	Locations []struct {
		ID       string
		SubTable *body `json:"sub_table"`
		Calc     struct{ DR armor }
	}
}

// A row is a trait, a skill, a spell, a piece of equipment, a modifier of one, or a container of them.
type row struct {
	Name                string
	Disabled, Equipped  bool
	CanLevel            bool `json:"can_level"`
	Levels              number
	Children, Modifiers []row
	Features            []struct {
		Type, Attribute string
		Amount          number
		PerLevel        bool `json:"per_level"`
	}
	Calc struct {
		Level          number
		CurrentLevel   number `json:"current_level"`
		ExtendedWeight string `json:"extended_weight"`
	}
}

// enabled flattens the rows, without the disabled ones and what those contain.
func enabled(into []*row, rows []row) []*row {
	for i := range rows {
		if r := &rows[i]; !r.Disabled {
			into = enabled(append(into, r), r.Children)
		}
	}
	return into
}

func (r *row) levels() number {
	if r.Calc.CurrentLevel.given() {
		return r.Calc.CurrentLevel
	}
	return r.Levels
}

// A number is exact, and may be written as a string. The zero value is an absent number, which counts as 0.
type number struct{ exact *big.Rat }

// longestNumber keeps arithmetic quick, and is more than GCS can write.
const longestNumber = 30

func whole(n int64) number { return number{big.NewRat(n, 1)} }

func groupedNumber(text string) (number, error) {
	exact := value.ParseNumber(strings.ReplaceAll(text, ",", ""))
	if exact != nil && len(text) <= longestNumber && partsThousands(strings.TrimSpace(text)) {
		return number{exact}, nil
	}
	return number{}, fmt.Errorf("it has %.40q where a number should be", text)
}

// partsThousands reports whether any commas stand as they do in 1,100. One as in 85,5 was meant for a point.
func partsThousands(text string) bool {
	whole, decimals, _ := strings.Cut(strings.TrimLeft(text, "+-"), ".")
	groups := strings.Split(whole, ",")
	if len(groups) > 1 && (len(groups[0]) > 3 || strings.Trim(groups[0], "0") == "") {
		return false
	}
	return !strings.Contains(decimals, ",") && !slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 })
}

func (n *number) UnmarshalJSON(data []byte) (err error) {
	if text := strings.Trim(string(data), `"`); text != "" && text != "null" {
		*n, err = groupedNumber(text)
	}
	return err
}

func (n number) given() bool { return n.exact != nil }

func (n number) rat() *big.Rat {
	if n.exact == nil {
		return new(big.Rat)
	}
	return n.exact
}

func (n number) plus(m number) number  { return number{new(big.Rat).Add(n.rat(), m.rat())} }
func (n number) minus(m number) number { return number{new(big.Rat).Sub(n.rat(), m.rat())} }
func (n number) times(m number) number { return number{new(big.Rat).Mul(n.rat(), m.rat())} }
func (n number) less(m number) bool    { return n.rat().Cmp(m.rat()) < 0 }
func (n number) positive() bool        { return n.rat().Sign() > 0 }

func (n number) floor() number {
	return number{new(big.Rat).SetInt(new(big.Int).Div(n.rat().Num(), n.rat().Denom()))}
}

func (n number) atLeastZero() number {
	if n.positive() {
		return n
	}
	return whole(0)
}

// String keeps four decimals, as GCS does.
func (n number) String() string {
	return strings.TrimSuffix(strings.TrimRight(n.rat().FloatString(4), "0"), ".")
}

// armor is a location's DR against crushing. Early files give one number; later ones a base and differences from it.
type armor struct{ number }

func (a *armor) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return a.number.UnmarshalJSON(data)
	}
	var against struct{ All, Crushing number }
	err := json.Unmarshal(data, &against)
	a.number = against.All.plus(against.Crushing)
	return err
}

// pounds reads a weight. GURPS counts a kilogram as two pounds.
func pounds(weight string) (number, error) {
	text := strings.ToLower(strings.TrimSpace(weight))
	if text == "" {
		return number{}, nil
	}
	digits := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyz#")
	unit := whole(1)
	switch text[len(digits):] {
	case "", "lb", "lbs", "#":
	case "oz":
		unit = number{big.NewRat(1, 16)}
	case "kg":
		unit = whole(2)
	case "g":
		unit = number{big.NewRat(1, 500)}
	case "t", "tn", "ton", "tons":
		unit = whole(2000)
	default:
		return number{}, fmt.Errorf("it has %.40q where a weight should be", weight)
	}
	amount, err := groupedNumber(digits)
	return amount.times(unit), err
}
