package gcs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An attack is one way to use a melee weapon or a part of the body, such as the thrust of a sword.
type attack struct {
	owner, usage string
	trait        int // its position in Sheet.traits, or gear
	skill        number
	damage       damage
	close        bool
	shield       bool
}

// gear stands in attack.trait for a piece of equipment.
const gear = -1

func (a attack) natural() bool { return a.trait != gear }

func (a attack) title() string {
	if a.usage == "" {
		return a.owner
	}
	return a.owner + " (" + a.usage + ")"
}

// isCalled reports whether a name means this attack: the weapon, the way it is used, or both.
func (a attack) isCalled(name string) bool {
	owner, _, _ := strings.Cut(a.owner, "(")
	return key(name) != "" && slices.Contains([]string{key(owner), key(a.owner), key(a.usage), key(a.title())}, key(name))
}

// readAttacks lists the melee attacks of traits and of equipped gear, the best first.
func (s *Sheet) readAttacks(c *character, traits []*row) {
	for i, r := range traits {
		s.addAttacks(r, i)
	}
	for _, r := range equipped(nil, c.Equipment) {
		s.addAttacks(r, gear)
	}
	slices.SortStableFunc(s.attacks, func(a, b attack) int {
		shieldsLast := int(program.Truth(a.shield) - program.Truth(b.shield))
		return cmp.Or(shieldsLast, b.skill.rat().Cmp(a.skill.rat()), cmp.Compare(b.damage.meanInjury(), a.damage.meanInjury()))
	})
}

// closeReach finds the C of "C,1" or "C-2", and not that of "Special".
var closeReach = pattern(`(?i)(^|\PL)c(lose)?($|\PL)`)

func (s *Sheet) addAttacks(r *row, trait int) {
	for _, w := range r.Weapons {
		a := attack{owner: r.title(), usage: r.filledIn(w.Usage), trait: trait, skill: w.Calc.Level.floor()}
		a.close = closeReach().MatchString(cmp.Or(w.Calc.Reach, w.Reach))
		a.shield = !a.natural() && (strings.Contains(key(a.title()), "shield") || strings.Contains(key(a.owner), "buckler"))
		var readable bool
		a.damage, readable = parseDamage(w.Calc.Damage)
		switch {
		case !w.melee():
		case !readable || !a.skill.positive():
			s.unusable = append(s.unusable, a)
		case a.plain():
			s.traits[trait].counted = true
		default:
			s.attacks = append(s.attacks, a)
		}
	}
}

// plain reports whether this is the punch or kick that everyone has, which the rules work out for themselves.
func (a attack) plain() bool {
	blow := key(cmp.Or(a.usage, a.owner))
	return a.natural() && a.damage.wounding == 1 && startsWithAny(a.owner, "Natural", "Unarmed", "Punch", "Kick") &&
		(strings.Contains(blow, "punch") || strings.Contains(blow, "kick"))
}

// values are the stats that an attack gives, with a warning if the rules cannot do all that its damage does.
func (a attack) values() (values []Value, warnings []Warning) {
	prefix := "weapon_"
	if a.natural() {
		prefix = "natural_"
	}
	values = []Value{
		{Name: prefix + "skill", Text: a.skill.String(), Note: a.title()},
		{Name: prefix + "damage", Text: a.damage.dice(), Note: a.damage.written},
		{Name: prefix + "wounding", Text: fmt.Sprint(a.damage.wounding)},
	}
	if !a.natural() {
		reach := "long"
		if a.close {
			reach = "close"
		}
		values = append(values, Value{Name: "weapon_reach", Text: reach}, Value{Name: "weapon", Text: "ready"})
	}
	if a.damage.simplified {
		message := fmt.Sprintf("%.60s does %.60q, which is taken as %s and nothing more", a.title(), a.damage.written, a.damage.dice())
		warnings = []Warning{{About: prefix + "damage", Message: message}}
	}
	return values, warnings
}

// A damage is what GCS writes as "2d+1 cut".
type damage struct {
	written           string
	count, sides, add int
	wounding          float64
	simplified        bool // it has a multiplier, an armor divisor, a follow-up or the like
}

// damagePattern captures the number of dice, their sides, what is added, a multiplier, an armor divisor, the type and the rest.
var damagePattern = pattern(
	`^(?:(\d{0,4})d(\d{0,3}))?\s*([+-]?\s*\d{1,5})?(?:\s*[x×*]\s*(\d{1,3}))?\s*(\([^)]*\))?\s*([a-z]*(?:\+\+|[+-]\B)?)(.*)$`)

// parseDamage is false for what is no amount of damage, such as "Special" or "HT-2 aff".
func parseDamage(written string) (damage, bool) {
	text := strings.NewReplacer("−", "-", "–", "-").Replace(strings.ToLower(strings.Join(strings.Fields(written), " ")))
	match := damagePattern().FindStringSubmatch(text)
	if match == nil {
		return damage{}, false
	}
	amount := func(i int) int {
		n, _ := strconv.Atoi(strings.ReplaceAll(match[i], " ", "")) // a part that is left out is 0
		return n
	}
	times := max(1, amount(4))
	d := damage{written: written, count: amount(1) * times, sides: cmp.Or(amount(2), 6), add: amount(3) * times, wounding: 1}
	if match[1] == "" && match[2] != "" {
		d.count = times
	}
	switch kind := match[6]; {
	case strings.HasPrefix(kind, "imp"), kind == "pi++":
		d.wounding = 2
	case strings.HasPrefix(kind, "cut"), kind == "pi+":
		d.wounding = 1.5
	case kind == "pi-":
		d.wounding = 0.5
	}
	d.simplified = times > 1 || match[5] != "" || key(match[7]) != "" || startsWithAny(match[6], "fat", "aff")
	return d, d.count <= limits.Dice && (d.count > 0 || d.add > 0) && max(d.add, -d.add) <= mostAdded
}

// mostAdded is far more than any weapon adds to its dice, and less than the language allows.
const mostAdded = 10_000

func (d damage) dice() string {
	if d.add == 0 {
		return fmt.Sprintf("%dd%d", d.count, d.sides)
	}
	return fmt.Sprintf("%dd%d%+d", d.count, d.sides, d.add)
}

// meanInjury is the mean against no armor. A single die often falls below zero, which counts as none.
func (d damage) meanInjury() float64 {
	mean := float64(d.count*(d.sides+1))/2 + float64(d.add)
	if d.count == 1 && d.add < 0 {
		best := max(0, d.sides+d.add)
		mean = float64(best*(best+1)) / float64(2*d.sides)
	}
	return mean * d.wounding
}

// choose gives the natural attack or the weapon that the last fitting name means, or else the best. It is -1 if there is none.
func (s *Sheet) choose(natural bool, names []string) (at int, named bool) {
	for _, name := range slices.Backward(names) {
		if at := slices.IndexFunc(s.attacks, func(a attack) bool { return a.natural() == natural && a.isCalled(name) }); at >= 0 {
			return at, true
		}
	}
	return slices.IndexFunc(s.attacks, func(a attack) bool { return a.natural() == natural }), false
}

// CheckAttack gives a mistake, without a place, unless the sheet has a melee attack of that name.
func (s *Sheet) CheckAttack(name string) *dsl.Diagnostic {
	var titles []string
	for _, a := range s.attacks {
		if a.isCalled(name) {
			return nil
		}
		titles = append(titles, a.title())
	}
	problem := dsl.Errorf(dsl.Span{}, "the sheet has no equipped melee weapon or natural attack %.60q", name)
	if titles == nil {
		return problem.WithHint("equip it in GCS, or give weapon, weapon_skill and weapon_damage beside the sheet")
	}
	return problem.WithHint("choose from: %.600s", strings.Join(titles, ", "))
}
