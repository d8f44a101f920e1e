package gcs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// unmodeledEnum is the enum in which a ruleset lists the traits that bear on a fight and that it has no rules for.
const unmodeledEnum = "UnmodeledTrait"

// A Fit is what one ruleset makes of a sheet.
type Fit struct {
	Values    []Value
	Warnings  []Warning
	Unused    []string // the traits that nothing takes
	Unmodeled []string // the traits that the ruleset knows to matter, and has no stat for
	Attacks   []string // the melee attacks that were not taken
}

// Fit gives the sheet's values for the stats and states that the rules have. A stat that is named as a trait, a skill or an
// attribute takes its level, or its presence. wields names the attacks to take in place of the best, and given reports
// whether the user has set a value himself. It fails if the rules are of another game.
func (s *Sheet) Fit(rules *program.Program, wields []string, given func(name string) bool) (*Fit, error) {
	f := &fitter{fields: map[string]*program.Field{}}
	for _, field := range rules.Fields {
		f.fields[dsl.Fold(field.Name)] = field
	}
	for _, name := range []string{"ST", "DX", "HT"} {
		if f.field(name) == nil {
			return nil, fmt.Errorf("a GCS sheet is for %s and rules like it, and these rules have no %s", Ruleset, name)
		}
	}
	f.Warnings = slices.Clone(s.warnings)
	for _, v := range s.values {
		f.add(v)
	}
	attackingTrait := f.attacks(s, wields, given)
	stats := f.namedStats(s, rules)
	f.leftOut(s, rules, stats, attackingTrait)
	if f.unplaced != nil {
		f.warn("", "these rules have no place for the sheet's %s", strings.Join(f.unplaced, ", "))
	}
	f.Warnings = slices.DeleteFunc(f.Warnings, func(w Warning) bool { return w.About != "" && (f.field(w.About) == nil || given(w.About)) })
	return &f.Fit, nil
}

type fitter struct {
	Fit
	fields   map[string]*program.Field // by folded name
	unplaced []string                  // the values that have no field
}

func (f *fitter) field(name string) *program.Field { return f.fields[dsl.Fold(name)] }

func (f *fitter) has(name string) bool {
	return slices.ContainsFunc(f.Values, func(v Value) bool { return dsl.Fold(v.Name) == dsl.Fold(name) })
}

func (f *fitter) warn(about, format string, args ...any) {
	f.Warnings = append(f.Warnings, Warning{About: about, Message: fmt.Sprintf(format, args...)})
}

// add keeps a value if the rules have a place for it. Its user cannot take it out of the file, so one that doesn't fit is no mistake.
func (f *fitter) add(v Value) {
	field := f.field(v.Name)
	if field != nil && field.By == nil && v.Member != "" { // one value for the whole body: the first is the torso's
		if f.has(v.Name) {
			return
		}
		v.Member = ""
	}
	if field == nil || !accepts(field.Type, v.Text) || v.Member != "" && !hasMember(field.By, v.Member) {
		if v.Text != "0" {
			f.unplaced = append(f.unplaced, strings.TrimSpace(v.Name+" "+v.Member))
		}
		return
	}
	if n, err := groupedNumber(v.Text); err == nil {
		if field.Type.Kind == program.Int {
			n = n.floor()
		}
		nearest := clamp(n, field)
		v.Text = nearest.String()
		if v.Text != n.String() {
			f.warn(v.Name, "the sheet's %s of %s is out of the rules' range, so %s is used", v.Name, n, nearest)
		}
	}
	f.Values = append(f.Values, v)
}

func accepts(t program.Type, text string) bool {
	_, err := groupedNumber(text)
	switch t.Kind {
	case program.Int, program.Fraction:
		return err == nil
	case program.Bool:
		return text == present
	case program.Dice:
		_, isDice := parseDamage(text)
		return isDice && err != nil
	case program.Member:
		return hasMember(t.Enum, text)
	default:
		return false
	}
}

func hasMember(enum *program.Enum, name string) bool {
	return slices.ContainsFunc(enum.Members, func(member string) bool { return dsl.Fold(member) == dsl.Fold(name) })
}

// clamp moves a number into a field's range, as far as that is the same for everyone.
func clamp(n number, field *program.Field) number {
	constant := func(e *program.Expr) number {
		if e == nil || e.Op != program.Const {
			return number{}
		}
		end, _ := groupedNumber(e.Type.Format(e.Value))
		return end
	}
	if least := constant(field.Range.Min); least.given() && n.less(least) {
		return least
	}
	if most := constant(field.Range.Max); most.given() && most.less(n) {
		return most
	}
	return n
}

// attacks takes a weapon and a natural attack, and gives the position of the trait that the natural attack belongs to, if any.
// Someone who gives the damage himself means another attack than the sheet's, so nothing of that one is mixed in.
func (f *fitter) attacks(s *Sheet, wields []string, given func(string) bool) (trait int) {
	trait = gear
	var taken []int
	for _, kind := range []struct {
		natural bool
		damage  string
	}{{false, "weapon_damage"}, {true, "natural_damage"}} {
		at, named := s.choose(kind.natural, wields)
		unusable := slices.IndexFunc(s.unusable, func(a attack) bool { return a.natural() == kind.natural })
		switch {
		case at >= 0 && (named || !given(kind.damage)):
			values, warnings := s.attacks[at].values()
			for _, v := range values {
				f.add(v)
			}
			f.Warnings, taken, trait = append(f.Warnings, warnings...), append(taken, at), s.attacks[at].trait
		case at < 0 && unusable >= 0:
			f.warn(kind.damage, "the sheet holds no skill or no amount of damage for %.60s, so it is not used", s.unusable[unusable].title())
		}
	}
	for i, a := range slices.Concat(s.attacks, s.unusable) {
		if !slices.Contains(taken, i) {
			f.Attacks = append(f.Attacks, a.title())
		}
	}
	f.Attacks = slices.Compact(f.Attacks)
	return trait
}

// namedStats fills the stats that are named as something on the sheet, and gives every stat by its key.
func (f *fitter) namedStats(s *Sheet, rules *program.Program) map[string]*program.Field {
	stats := map[string]*program.Field{}
	for _, field := range rules.Fields {
		if !field.Stat || field.By != nil {
			continue
		}
		stats[key(field.Name)] = field
		level, listed := s.levels[key(field.Name)]
		switch kind := field.Type.Kind; {
		case !listed || f.has(field.Name):
		case kind == program.Bool:
			f.add(Value{Name: field.Name, Text: present})
		case level.given() && (kind == program.Int || kind == program.Fraction):
			f.add(Value{Name: field.Name, Text: level.String()})
		}
	}
	return stats
}

// leftOut lists the traits that the rules do nothing with.
func (f *fitter) leftOut(s *Sheet, rules *program.Program, stats map[string]*program.Field, attackingTrait int) {
	matters := map[string]bool{}
	for _, enum := range rules.Enums {
		if enum.Name == unmodeledEnum {
			for _, member := range enum.Members {
				matters[key(member)] = true
			}
		}
	}
	for i, t := range s.traits {
		used := t.counted || i == attackingTrait
		for _, spelled := range t.spellings {
			k := key(spelled.name)
			if stat := stats[k]; stat != nil {
				used = used || spelled.level.given() || stat.Type.Kind == program.Bool
			} else if matters[k] && !t.counted {
				f.Unmodeled, matters[k] = append(f.Unmodeled, spelled.name), false
			}
		}
		if !used && t.title != "" {
			f.Unused = append(f.Unused, t.title)
		}
	}
}
