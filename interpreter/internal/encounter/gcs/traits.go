package gcs

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/clinch-rules/clinch/dsl"
)

// A trait is one enabled advantage, disadvantage, perk or quirk.
type trait struct {
	title     string // as the sheet shows it, such as "Night Vision 5"
	spellings []spelling
	counted   bool // it is already part of another value, as Combat Reflexes is of Dodge
}

// A spelling is one name under which a stat can take a trait, a skill or an attribute.
type spelling struct {
	name  string
	level number // absent for what only qualifies a row, so that "Talent (Brawling)" is no level of Brawling
}

// key is what a name on a sheet and the name of a stat are compared by: its letters and digits, in one case.
func key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, dsl.Fold(name))
}

func startsWithAny(name string, prefixes ...string) bool {
	name = key(name)
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, key(prefix)) })
}

var (
	separator     = pattern(`[(),:;/\[\]]| (?:-|–|and|or) `)
	trailingLevel = pattern(`^(.*\pL)\s+\+?(\d{1,6})$`)
)

// parts splits a name such as "Injury Tolerance (No Blood, No Neck)" or "Slippery 3" into its names, each with any level written after it.
func parts(name string) (found []spelling) {
	for _, part := range separator().Split(name, -1) {
		next := spelling{name: strings.TrimSpace(part)}
		if match := trailingLevel().FindStringSubmatch(next.name); match != nil {
			next.name = match[1]
			next.level, _ = groupedNumber(match[2])
		}
		if next.name != "" {
			found = append(found, next)
		}
	}
	return found
}

// namesASubject reports whether a row's brackets and modifiers say what it applies to, and not what the character has.
// "Terrain Adaptation (Slippery)" is not Slippery.
func namesASubject(name string) bool {
	return startsWithAny(name, "Affliction", "Allies", "Ally", "Alternate Form", "Delusion", "Dependent", "Detect", "Enemy", "Immunity",
		"Patron", "Phobia", "Resistant", "Shapeshifting", "Susceptible", "Terrain Adaptation")
}

// stillBreathes reports whether a part of Doesn't Breathe leaves its owner in need of air or water.
func stillBreathes(qualifier spelling) bool {
	return startsWithAny(qualifier.name, "Gills", "Oxygen Storage", "Oxygen Combustion")
}

// readTrait knows the three ways in which a sheet spells a trait: as a row, in a row's brackets, and as a row's enabled modifier.
func readTrait(r *row) trait {
	name := r.title()
	t := trait{title: name, counted: r.counted()}
	written := parts(name)
	if len(written) == 0 {
		return t
	}
	base, qualifiers := written[0], written[1:]
	switch {
	case r.leveled():
		base.level = r.levels().atLeastZero()
		t.title += " " + base.level.String()
	case !base.level.given():
		base.level = whole(1)
	}
	var modifiers []string
	for _, modifier := range leaves(r.Modifiers) {
		modifiers = append(modifiers, modifier.title())
		for i, part := range parts(modifier.title()) {
			if i == 0 && modifier.leveled() {
				part.level = modifier.levels()
			}
			qualifiers = append(qualifiers, part)
		}
	}
	if modifiers != nil {
		t.title += " (" + strings.Join(modifiers, ", ") + ")"
	}
	notes := parts(r.filledIn(cmp.Or(r.LocalNotes, r.Notes)))
	if key(base.name) != "doesntbreathe" || !slices.ContainsFunc(slices.Concat(qualifiers, notes), stillBreathes) {
		t.spellings = append(t.spellings, base)
	}
	if len(written) > 1 {
		t.spellings = append(t.spellings, spelling{name, base.level})
	}
	for _, qualifier := range qualifiers {
		t.spellings = append(t.spellings, spelling{base.name + " " + qualifier.name, base.level})
		if !namesASubject(base.name) {
			t.spellings = append(t.spellings, qualifier)
		}
	}
	return t
}

// readMetaTrait gives only presence. What a meta-trait does is in the rows that it contains, one of which may share its name.
func readMetaTrait(r *row) trait {
	t := readTrait(r)
	t.counted = true
	for i := range t.spellings {
		t.spellings[i].level = number{}
	}
	return t
}

// counted reports whether a trait is already in the number of arms, or in a figure that GCS has worked out.
func (r *row) counted() bool {
	figures := []string{"st", "dx", "ht", "will", "hp", "fp", "basic_speed", "sm", "dodge", "parry"}
	return slices.ContainsFunc([]string{"extra arm", "extra arms", "one arm", "no manipulators"}, r.is) ||
		slices.ContainsFunc(r.Features, func(f feature) bool {
			return f.applies(r) && (f.Type == "dr_bonus" || f.Type == "attribute_bonus" && slices.Contains(figures, f.Attribute))
		})
}

// index records the level of each trait, skill and attribute under every key that names it. The levels of a trait's rows add up.
// A skill hides a trait of the same name, and an attribute hides both.
func (s *Sheet) index(c *character) {
	s.levels = map[string]number{}
	for _, t := range s.traits {
		seen := map[string]bool{}
		for _, spelled := range t.spellings {
			k := key(spelled.name)
			known, listed := s.levels[k]
			if spelled.level.given() && !seen[k] {
				s.levels[k], seen[k] = known.plus(spelled.level), true
			} else if !listed {
				s.levels[k] = number{}
			}
		}
	}
	maps.Copy(s.levels, c.skills())
	attributes := map[string]number{}
	for _, a := range c.Attributes {
		if a.Calc.Value.given() {
			attributes[key(a.ID)] = a.Calc.Value
		}
	}
	for _, definition := range c.Settings.Attributes {
		if value := attributes[key(definition.ID)]; value.given() {
			s.levels[key(definition.Name)], s.levels[key(definition.FullName)] = value, value
		}
	}
	maps.Copy(s.levels, attributes)
}

// skills gives the best level of each skill and technique, by its name alone and by its name with its specialty.
func (c *character) skills() map[string]number {
	best := map[string]number{}
	for _, r := range leaves(c.Skills) {
		for _, k := range []string{key(r.title()), key(r.title() + r.filledIn(r.Specialization))} {
			if best[k].less(r.Calc.Level) {
				best[k] = r.Calc.Level
			}
		}
	}
	return best
}
