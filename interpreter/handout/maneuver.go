package handout

import (
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A part is something that the checker has folded into one or more maneuvers.
type part struct {
	span  dsl.Span
	score string // for a modifier, what it changes
}

// eachPart calls see for every part of a maneuver, with a function that adds the part's entry to the card of a name.
func (b *book) eachPart(m *program.Maneuver, see func(part, func(home string))) {
	ifItVaries := func(name string, e *program.Expr) {
		if e != nil && e.Op != program.Const {
			see(part{span: e.Span}, func(home string) {
				b.add(step, home, program.Decl{Name: name, Doc: commentAbove(e.Span), Span: e.Span})
			})
		}
	}
	ifItVaries("cost", m.Cost)
	ifItVaries("phase", m.Phase)
	for _, r := range m.Requires {
		see(part{span: r.Span}, func(home string) {
			if !slices.ContainsFunc(b.Program.Forbids, func(d *program.Decl) bool { return d.Span == r.Span }) {
				e := b.add(requirement, home, r.Decl)
				e.Name = "" // a requirement is printed without its name
				e.cite(b, func(v program.Visitor) { v.Exprs(r.Holds) })
			}
		})
	}
	for _, o := range m.Options {
		see(part{span: o.Span}, func(home string) { b.add(option, home, o.Decl).note(b.values(o.Var.Type, o.Range)) })
	}
	for _, t := range m.Before {
		see(part{span: t.Span}, func(home string) { b.addRules(home, []*program.Trigger{t}) })
	}
	for i, s := range m.Steps {
		see(part{span: s.Span}, func(home string) { b.addStep(home, m.Steps[:i], s, m.Steps[i+1:]) })
		for _, applied := range s.Modifiers {
			see(part{applied.Span, s.Name}, func(home string) { b.addModifier(home, applied).label = "Modifiers: " + words(s.Name) })
		}
		for _, t := range s.Triggers {
			see(part{span: t.Span}, func(home string) { b.addRules(home, []*program.Trigger{t}) })
		}
	}
}

func isOutcome(s *program.Step) bool { return s.Kind == program.OutcomeStep }

func (b *book) addStep(home string, earlier []*program.Step, s *program.Step, later []*program.Step) {
	k := step
	if isOutcome(s) {
		k = outcome
	}
	e := b.add(k, home, s.Decl)
	e.cite(b, func(v program.Visitor) { v.Exprs(s.Value); v.Block(s.Body) })
	var dice []string // the dice thresholds that the step may roll, directly or through defines
	program.Reach(func(x *program.Expr) {
		if f := x.Function; f != nil && f.Kind == program.Threshold && f.Type.Kind == program.Dice {
			dice = append(dice, b.number(f.Name))
		}
	}).Exprs(s.Value)
	if len(slices.Compact(dice)) == 1 {
		e.note(dice[0])
	}
	next := slices.IndexFunc(later, isOutcome)
	switch {
	case s.Kind == program.LetStep: // a constant only configures a family
		e.minor = e.minor || s.Value.Op == program.Const
	case k == outcome && next >= 0 && e.House:
		e.note("comes before " + title(later[next].Name))
	case k == outcome && s.Value == nil && len(s.Body) == 0 && e.Text == "":
		e.Code, e.minor = "", e.minor || len(earlier) == 0 // its line says no more than its name
	}
}

// readManeuvers gives each part one entry: on the card of the widest family whose members all have it, or else on the maneuver's.
func (b *book) readManeuvers() {
	holders := map[part]map[*program.Maneuver]bool{}
	for _, m := range b.Program.Maneuvers {
		b.eachPart(m, func(p part, _ func(string)) {
			if holders[p] == nil {
				holders[p] = map[*program.Maneuver]bool{}
			}
			holders[p][m] = true
		})
	}
	widestFirst := slices.Clone(b.Program.Families)
	slices.SortStableFunc(widestFirst, func(x, y *program.Family) int { return len(y.Members) - len(x.Members) })
	added := map[string]map[part]bool{}
	for _, m := range b.Program.Maneuvers {
		families := slices.DeleteFunc(slices.Clone(widestFirst), func(f *program.Family) bool {
			return len(f.Members) < 2 || !slices.Contains(f.Members, m)
		})
		b.eachPart(m, func(p part, add func(string)) {
			home := m.Name
			for _, f := range slices.Backward(families) {
				if !slices.ContainsFunc(f.Members, func(member *program.Maneuver) bool { return !holders[p][member] }) {
					home = f.Name
				}
			}
			if added[home] == nil {
				added[home] = map[part]bool{}
			}
			if !added[home][p] {
				added[home][p] = true
				add(home)
			}
		})
		b.addManeuver(m, families)
	}
	for _, f := range b.Program.Families {
		e := b.addDeclared(family, "", f.Decl)
		e.Name = "Any " + words(f.Name)
		e.note(maneuverNames(f.Members))
	}
	for _, d := range b.Program.Forbids {
		b.addForbid(*d, holders[part{span: d.Span}])
	}
}

func (b *book) addManeuver(m *program.Maneuver, families []*program.Family) {
	e := b.addDeclared(maneuver, "", m.Decl)
	switch {
	case m.Free:
		e.Value = "free"
	case m.Cost == nil || m.Cost.Op != program.Const:
	case m.Cost.Value == 0:
		e.Value = "no action"
	case m.Cost.Value > 1:
		e.Value = b.value(m.Cost) + " actions"
	}
	if m.ByGM {
		e.note("the GM's call")
	}
	if m.Phase != nil && m.Phase.Op == program.Const {
		e.note("phase: " + words(b.value(m.Phase)))
	}
	for _, f := range families {
		b.families[m.Name] = append(b.families[m.Name], f.Name)
		if slices.ContainsFunc(b.under[f.Name], func(e *entry) bool { return !e.minor }) {
			e.note("see Any " + words(f.Name))
		}
	}
}

// addForbid names the maneuvers that a forbid bars, or those that it doesn't if they are fewer.
func (b *book) addForbid(d program.Decl, barred map[*program.Maneuver]bool) {
	those := func(isBarred bool) []*program.Maneuver {
		return slices.DeleteFunc(slices.Clone(b.Program.Maneuvers), func(m *program.Maneuver) bool { return barred[m] != isBarred })
	}
	e, allowed := b.addDeclared(forbid, "", d), those(false)
	switch {
	case len(barred) == 0:
		e.minor = true
	case len(allowed) == 0:
		e.note("bars every maneuver")
	case len(allowed) < len(barred):
		e.note("bars all but " + maneuverNames(allowed))
	default:
		e.note("bars " + maneuverNames(those(true)))
	}
}

func maneuverNames(maneuvers []*program.Maneuver) string {
	var list []string
	for _, m := range maneuvers {
		list = append(list, words(m.Name))
	}
	return strings.Join(list, ", ")
}
