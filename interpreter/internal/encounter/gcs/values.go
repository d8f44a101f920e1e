package gcs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl"
)

func (s *Sheet) fill(c *character) error {
	if err := s.attributes(c); err != nil {
		return err
	}
	traits := enabled(enabled(nil, c.Traits), c.Advantages)
	s.dodge(c, traits)
	s.skills(c)
	s.set("SM", c.Profile.SM.plus(c.bonus("sm", traits)).floor())
	s.set("arms", arms(traits))
	s.armor(c)
	return s.weights(c)
}

func (s *Sheet) set(name string, n number) {
	s.Values = append(s.Values, Value{Name: name, Text: n.String()})
}

func (s *Sheet) warn(about, format string, args ...any) {
	s.Warnings = append(s.Warnings, Warning{About: about, Message: fmt.Sprintf(format, args...)})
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
	switch lifting := c.Calc.LiftingBonus; {
	case lifting.positive():
		s.set("lifting_ST", lifting.floor())
	case lifting.less(whole(0)):
		s.warn("ST", "the sheet's Lifting ST of %s is not taken from ST, in grappling or in encumbrance", lifting)
	}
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
		if weary := c.attribute("hp").lost().plus(c.attribute("fp").lost()).positive(); weary && dodge.less(rested) {
			s.warn("dodge", "the sheet was saved hurt or tired, with Dodge lowered to %s; the full Dodge of %s is used, and the rules lower it", dodge, rested)
			dodge = rested
		}
		s.set("dodge", dodge.floor())
	}
}

func (s *Sheet) skills(c *character) {
	rows := enabled(nil, c.Skills)
	for _, skill := range [][2]string{{"judo", "Judo"}, {"wrestling", "Wrestling"}, {"sumo", "Sumo Wrestling"}} {
		best := whole(0)
		for _, r := range rows {
			if dsl.Fold(r.Name) == dsl.Fold(skill[1]) && best.less(r.Calc.Level) {
				best = r.Calc.Level
			}
		}
		s.set(skill[0], best.floor())
	}
}

// bonus sums what traits, skills, spells, equipped gear and their modifiers add to an attribute.
func (c *character) bonus(attribute string, traits []*row) number {
	owners := enabled(enabled(slices.Clone(traits), c.Skills), c.Spells)
	for _, gear := range enabled(nil, c.Equipment) {
		if gear.Equipped {
			owners = append(owners, gear)
		}
	}
	for _, owner := range owners {
		owners = enabled(owners, owner.Modifiers)
	}
	var total number
	for _, owner := range owners {
		for _, feature := range owner.Features {
			switch {
			case feature.Type != "attribute_bonus" || feature.Attribute != attribute:
			case feature.PerLevel:
				total = total.plus(feature.Amount.times(owner.levels()))
			default:
				total = total.plus(feature.Amount)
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
		case r.levels().given() || r.CanLevel:
			count = count.plus(r.levels())
		default:
			count = count.plus(whole(1))
		}
	}
	return count.floor()
}

// is reports whether the row is that trait, perhaps with a note after its name. A container is no trait.
func (r *row) is(name string) bool {
	rest, found := strings.CutPrefix(dsl.Fold(r.Name), dsl.Fold(name))
	return found && len(r.Children) == 0 && strings.IndexFunc(rest, unicode.IsLetter) != 0
}

// armor reads the DR of each location. Bodies name their parts freely, so the first name that a body has is taken.
func (s *Sheet) armor(c *character) {
	weakest := map[string]number{}
	c.Settings.BodyType.collect(weakest)
	c.Settings.HitLocations.collect(weakest)
	for _, names := range [][]string{
		{"torso", "torso", "chest", "body"}, {"neck", "neck"}, {"head", "face", "head"}, {"arm", "arm", "tentacle"}, {"leg", "leg"},
	} {
		location, ids := names[0], names[1:]
		if i := slices.IndexFunc(ids, func(id string) bool { return weakest[id].given() }); i >= 0 {
			s.Values = append(s.Values, Value{Name: "DR", Member: location, Text: weakest[ids[i]].atLeastZero().floor().String()})
		} else if location == "torso" {
			s.warn("DR", "the sheet's body has no torso, so the rules' default DR is used there")
		}
	}
}

// collect keeps the lowest DR of each id, since both arms share one.
func (b *body) collect(weakest map[string]number) {
	for _, location := range b.Locations {
		id, dr := dsl.Fold(location.ID), location.Calc.DR.number
		if known := weakest[id]; dr.given() && (!known.given() || dr.less(known)) {
			weakest[id] = dr
		}
		if location.SubTable != nil {
			location.SubTable.collect(weakest)
		}
	}
}

func (s *Sheet) weights(c *character) error {
	if own, err := pounds(c.Profile.Weight); err != nil {
		s.warn("weight", "the character's weight, %.40q, cannot be read, so the rules' default is used", c.Profile.Weight)
	} else if own.positive() {
		s.set("weight", own)
	}
	var load number
	for _, gear := range c.Equipment { // a container's weight includes its contents
		weight, err := pounds(gear.Calc.ExtendedWeight)
		if err != nil {
			return err
		}
		load = load.plus(weight)
	}
	s.set("load", load.atLeastZero())
	return nil
}
