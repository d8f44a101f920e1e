package gcs

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"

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
		Attributes   []struct {
			ID, Name string
			FullName string `json:"full_name"`
		}
	}
	Attributes                                    []attribute
	Traits, Advantages, Skills, Spells, Equipment []row
	Calc                                          struct {
		Dodge         []number
		DodgeBonus    number `json:"dodge_bonus"`
		LiftingBonus  number `json:"lifting_st_bonus"`
		StrikingBonus number `json:"striking_st_bonus"`
		ParryBonus    number `json:"parry_bonus"`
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
	Name, Description, Specialization string            // equipment has a description for a name
	Replacements                      map[string]string // for each @blank@ in its texts
	Disabled, Equipped                bool
	Notes                             string
	LocalNotes                        string `json:"local_notes"`
	ContainerType                     string `json:"container_type"`
	SwitchedOn                        bool   `json:"switched_on"`
	CanLevel                          bool   `json:"can_level"`
	LevelFromTrait                    bool   `json:"use_level_from_trait"`
	Levels, Level, Quantity           number // a trait or a modifier has levels, and equipment a level
	Children, Modifiers               []row
	Features                          []feature
	Weapons                           []weapon
	Calc                              struct {
		Level          number
		CurrentLevel   number `json:"current_level"`
		ExtendedWeight string `json:"extended_weight"`
	}
}

// A feature is a bonus that a row gives.
type feature struct {
	Type, Attribute string
	Amount          number
	PerLevel        bool `json:"per_level"`
	Switchable      bool
}

// applies reports whether a feature of a row, or of one of its modifiers, is in force.
func (f feature) applies(owner *row) bool { return !f.Switchable || owner.SwitchedOn }

// A weapon is one way to attack with a row.
type weapon struct {
	ID, Type, Usage, Reach string
	Calc                   struct {
		Level         number
		Damage, Reach string
	}
}

// melee goes by the type, which from version 5 on is the first letter of the ID.
func (w *weapon) melee() bool {
	if w.Type == "" && w.ID == "" {
		return w.Reach != ""
	}
	return w.Type == "melee_weapon" || w.Type == "" && w.ID[0] == 'w'
}

// leaves flattens the rows into those that are no containers, without the disabled ones and what those contain.
func leaves(rows []row) (found []*row) {
	for i := range rows {
		switch r := &rows[i]; {
		case r.Disabled:
		case len(r.Children) == 0:
			found = append(found, r)
		default:
			found = append(found, leaves(r.Children)...)
		}
	}
	return found
}

// metaTraits finds the enabled containers that are traits in their own right, such as Quadruped or an ancestry.
// Any other container only groups rows, under whatever name its author liked.
func metaTraits(rows []row) (found []*row) {
	for i := range rows {
		r := &rows[i]
		if r.Disabled || len(r.Children) == 0 {
			continue
		}
		if slices.Contains([]string{"meta_trait", "race", "ancestry"}, r.ContainerType) {
			found = append(found, r)
		}
		found = append(found, metaTraits(r.Children)...)
	}
	return found
}

// equipped flattens the gear that is in use, which nothing in an unequipped container is.
func equipped(into []*row, gear []row) []*row {
	for i := range gear {
		if r := &gear[i]; r.Equipped && (r.Quantity.positive() || !r.Quantity.given()) {
			into = equipped(append(into, r), r.Children)
		}
	}
	return into
}

func (r *row) title() string { return r.filledIn(cmp.Or(r.Name, r.Description)) }

var blank = pattern(`@[^@]+@`)

// filledIn gives a text of the row with its blanks filled in, and cut short if it is longer than any name.
func (r *row) filledIn(text string) string {
	cut := func(text string) string { return fmt.Sprintf("%.200s", text) }
	return strings.TrimSpace(cut(blank().ReplaceAllStringFunc(cut(text), func(name string) string {
		return cut(cmp.Or(r.Replacements[strings.Trim(name, "@")], name))
	})))
}

func (r *row) leveled() bool { return r.CanLevel || r.levels().given() }

func (r *row) levels() number { return cmp.Or(r.Calc.CurrentLevel, r.Levels, r.Level) }

// A number is exact, and may be written as a string. The zero value is an absent number, which counts as 0.
// What is no number is absent too.
type number struct{ exact *big.Rat }

// longestNumber keeps arithmetic quick, and is more than GCS can write.
const longestNumber = 30

// largestNumber is more than any figure of a character, and small enough for the rules to hold with its decimals.
const largestNumber = 1e9

func whole(n int64) number { return number{big.NewRat(n, 1)} }

func groupedNumber(text string) (number, error) {
	exact := value.ParseNumber(strings.ReplaceAll(text, ",", ""))
	if exact != nil && len(text) <= longestNumber && partsThousands(strings.TrimSpace(text)) {
		if size, _ := exact.Float64(); math.Abs(size) <= largestNumber {
			return number{exact}, nil
		}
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

func (n *number) UnmarshalJSON(data []byte) error {
	*n, _ = groupedNumber(strings.Trim(string(data), `"`))
	return nil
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

// pattern compiles a regular expression on first use, so that a command that reads no sheet starts sooner.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
