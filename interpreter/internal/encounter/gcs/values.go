package gcs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl"
)

func (s *Sheet) fill(c *character) error {
	if err := s.attributes(c); err != nil {
		return err
	}
	traits := leaves(slices.Concat(c.Traits, c.Advantages))
	for _, r := range traits {
		s.traits = append(s.traits, readTrait(r))
	}
	for _, r := range metaTraits(slices.Concat(c.Traits, c.Advantages)) {
		s.traits = append(s.traits, readMetaTrait(r))
	}
	s.index(c)
	s.readAttacks(c, traits)
	s.dodge(c, traits)
	parry := c.Calc.ParryBonus
	if len(c.Calc.Dodge) == 0 && !parry.given() { // too old to hold any worked-out figures
		parry = c.bonus("parry", traits)
	}
	s.set("parry_bonus", parry.floor())
	skills := c.skills()
	s.set("judo", skills["judo"].floor())
	s.set("wrestling", skills["wrestling"].floor())
	s.set("sumo", skills["sumowrestling"].floor())
	s.set("SM", c.Profile.SM.plus(c.bonus("sm", traits)).floor())
	s.set("arms", arms(traits))
	s.body(c)
	s.weights(c)
	return nil
}

func (s *Sheet) set(name string, n number) {
	s.values = append(s.values, Value{Name: name, Text: n.String()})
}

func (s *Sheet) warn(about, format string, args ...any) {
	s.warnings = append(s.warnings, Warning{About: about, Message: fmt.Sprintf(format, args...)})
}

func (c *character) attribute(id string) attribute {
	for _, a := range c.Attributes {
		if dsl.Fold(a.ID) == id {
			return a
		}
	}
	return attribute{}
}

// lost is how far a pool is below its maximum.
func (a attribute) lost() number {
	if !a.Calc.Current.given() {
		return whole(0)
	}
	return a.Calc.Value.minus(a.Calc.Current).atLeastZero().floor()
}

// empty reports whether a pool has no points even when full, as a golem's FP. GCS takes that for exhaustion.
func (a attribute) empty() bool { return a.Calc.Value.given() && !a.Calc.Value.positive() }

func (s *Sheet) attributes(c *character) error {
	if !c.attribute("st").Calc.Value.given() && !c.attribute("dx").Calc.Value.given() {
		return errors.New("it holds no worked-out values for ST and DX")
	}
	for _, stat := range [][2]string{
		{"ST", "st"}, {"DX", "dx"}, {"HT", "ht"}, {"Will", "will"}, {"HP", "hp"}, {"FP", "fp"}, {"Speed", "basic_speed"},
	} {
		switch name, value := stat[0], c.attribute(stat[1]).Calc.Value; {
		case !value.given():
			s.warn(name, "the sheet has no %s, so the rules' default is used", name)
		case name == "Speed":
			s.set(name, value)
		default:
			s.set(name, value.floor())
		}
	}
	s.set("injury", c.attribute("hp").lost())
	fp := c.attribute("fp")
	fatigue := fp.lost()
	if most := fp.Calc.Value.atLeastZero().floor(); most.less(fatigue) {
		s.warn("fatigue", "the sheet is at %s FP, and fatigue stops at 0 FP", fp.Calc.Current)
		fatigue = most
	}
	s.set("fatigue", fatigue)
	s.set("lifting_ST", c.Calc.LiftingBonus.atLeastZero().floor())
	if lifting := c.Calc.LiftingBonus; lifting.less(whole(0)) {
		s.warn("ST", "the sheet's Lifting ST of %s is not taken from ST, in grappling or in encumbrance", lifting)
	}
	s.set("striking_ST", c.Calc.StrikingBonus.floor())
	return nil
}

// dodge gives the unencumbered figure of a rested character. GCS saves a halved one for the badly hurt or tired,
// which the rules would halve again, so theirs is worked out afresh.
func (s *Sheet) dodge(c *character, traits []*row) {
	base := c.attribute("dodge").Calc.Value
	if !base.given() {
		base = c.attribute("basic_speed").Calc.Value.plus(whole(3))
	}
	switch saved := c.Calc.Dodge; {
	case len(saved) == 0 && !c.attribute("basic_speed").Calc.Value.given():
		s.warn("dodge", "the sheet has no Dodge, so the rules' default is used")
	case len(saved) == 0:
		dodge := base.plus(c.bonus("dodge", traits)).floor()
		s.set("dodge", dodge)
		s.warn("dodge", "the sheet is too old to hold its Dodge, so %s was worked out from Speed and the bonuses it lists; check it", dodge)
	default:
		dodge, rested := saved[0], base.plus(c.Calc.DodgeBonus).floor()
		hp, fp := c.attribute("hp"), c.attribute("fp")
		switch {
		case !dodge.less(rested):
		case hp.empty() || fp.empty():
			dodge = rested
		case hp.lost().plus(fp.lost()).positive():
			s.warn("dodge", "the sheet was saved hurt or tired, with Dodge lowered to %s; the full Dodge of %s is used, and the rules lower it",
				dodge, rested)
			dodge = rested
		}
		s.set("dodge", dodge.floor())
	}
}

// bonus sums what traits, skills, spells, equipped gear and their modifiers add to an attribute.
func (c *character) bonus(attribute string, traits []*row) (total number) {
	for _, owner := range equipped(slices.Concat(traits, leaves(c.Skills), leaves(c.Spells)), c.Equipment) {
		for _, source := range append(leaves(owner.Modifiers), owner) {
			levels := source.levels()
			if source.LevelFromTrait || !levels.given() && owner.Level.given() {
				levels = owner.levels()
			}
			for _, f := range source.Features {
				switch {
				case f.Type != "attribute_bonus" || f.Attribute != attribute || !f.applies(owner):
				case f.PerLevel:
					total = total.plus(f.Amount.times(levels))
				default:
					total = total.plus(f.Amount)
				}
			}
		}
	}
	return total
}

func arms(traits []*row) number {
	has := func(name string) bool {
		return slices.ContainsFunc(traits, func(r *row) bool { return r.is(name) })
	}
	count := whole(2)
	switch {
	case has("no manipulators") && has("constriction attack"):
		return count
	case has("no manipulators"):
		return whole(0)
	case has("one arm"):
		count = whole(1)
	}
	for _, r := range traits {
		switch {
		case !r.is("extra arm") && !r.is("extra arms"):
		case r.leveled():
			count = count.plus(r.levels())
		default:
			count = count.plus(whole(1))
		}
	}
	return count.floor()
}

// is reports whether the row is that trait, perhaps with a note after its name.
func (r *row) is(name string) bool {
	rest, found := strings.CutPrefix(dsl.Fold(r.Name), dsl.Fold(name))
	return found && strings.IndexFunc(rest, unicode.IsLetter) != 0
}

// body reads which parts there are, and the DR of each. A part that the body lacks has the torso's.
func (s *Sheet) body(c *character) {
	weakest := map[string]number{}
	c.Settings.BodyType.collect(weakest)
	c.Settings.HitLocations.collect(weakest)
	torso, _ := part(weakest, "torso", "chest", "body")
	if !torso.given() {
		s.warn("DR", "the sheet's body has no torso, so the rules' default DR is used there")
	}
	var lacking []Value
	for _, location := range []struct {
		name    string
		ids     []string
		lacking string // the stat that says that there is no such part
	}{
		{"torso", nil, ""}, {"neck", []string{"neck"}, "no_neck"}, {"head", []string{"face", "head"}, ""},
		{"arm", []string{"arm", "tentacle"}, ""}, {"leg", []string{"leg"}, "no_legs"},
	} {
		dr, found := part(weakest, location.ids...)
		dr = cmp.Or(dr, torso)
		if dr.given() {
			s.values = append(s.values, Value{Name: "DR", Member: location.name, Text: dr.atLeastZero().floor().String()})
		}
		if !found && location.lacking != "" && len(weakest) > 0 {
			lacking = append(lacking, Value{Name: location.lacking, Text: present, Note: "the body has no " + location.name})
		}
	}
	s.values = append(s.values, lacking...)
}

// part gives the DR of the first of some parts that a body has. Bodies name their parts freely, so failing "leg" it takes such
// as "hind_legs".
func part(weakest map[string]number, ids ...string) (dr number, found bool) {
	for _, id := range ids {
		if dr, found := weakest[id]; found {
			return dr, true
		}
	}
	for _, id := range ids {
		for _, known := range slices.Sorted(maps.Keys(weakest)) {
			if strings.HasSuffix(strings.TrimSuffix(known, "s"), id) || strings.HasPrefix(known, id+"_") {
				return weakest[known], true
			}
		}
	}
	return number{}, false
}

// collect keeps the lowest DR of each id, since both arms share one.
func (b *body) collect(weakest map[string]number) {
	for _, location := range b.Locations {
		id, dr := dsl.Fold(location.ID), location.Calc.DR.number
		if known := weakest[id]; !known.given() || dr.given() && dr.less(known) {
			weakest[id] = dr
		}
		if location.SubTable != nil {
			location.SubTable.collect(weakest)
		}
	}
}

// heaviestEstimate is the most HP that a weight is estimated from, which keeps it a number that the rules can hold.
const heaviestEstimate = 2000

func (s *Sheet) weights(c *character) {
	own, err := pounds(c.Profile.Weight)
	if err != nil {
		s.warn("weight", "the character's weight, %.40q, cannot be read, so it is estimated from HP", c.Profile.Weight)
	}
	if own.positive() {
		s.set("weight", own)
	} else {
		hp := cmp.Or(c.attribute("hp").Calc.Value, c.attribute("st").Calc.Value).atLeastZero().floor()
		if whole(heaviestEstimate).less(hp) {
			hp = whole(heaviestEstimate)
		}
		estimate := hp.times(hp).times(hp).times(number{big.NewRat(1, 8)})
		s.values = append(s.values, Value{Name: "weight", Text: estimate.String(), Note: "an estimate from HP, since the sheet gives none"})
	}
	var load number
	for _, gear := range c.Equipment { // a container's weight includes its contents
		weight, err := pounds(gear.Calc.ExtendedWeight)
		if err != nil {
			s.warn("load", "the weight of %.60s, %.40q, cannot be read, so it is left out of the load", gear.title(), gear.Calc.ExtendedWeight)
		}
		load = load.plus(weight)
	}
	s.set("load", load.atLeastZero())
}
