package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// changingPlanes finds what can change in this fight. The rest is constant, so rules that it never uses cost nothing.
func (m *Machine) changingPlanes(mode Mode) map[*Plane]bool {
	r, changing := m.rules, map[*Plane]bool{}
	change := func(plane *Plane) {
		for _, p := range slices.Concat([]*Plane{plane}, plane.fields, plane.counts[:]) {
			changing[p] = true
		}
	}
	inUse := func(p *Plane) bool {
		return slices.ContainsFunc(m.cells[m.bases[p.id]:m.bases[p.id+1]], func(v int64) bool { return v != 0 })
	}
	for _, plane := range r.Planes {
		mayEnd := plane.isPresence() && len(plane.Relation.While) > 0 && inUse(plane)
		if mayEnd || plane.Timer != nil && inUse(plane.Timer) {
			change(plane)
		}
	}
	followed := map[any]bool{}
	var v program.Visitor
	v.OnStmt = func(s *program.Stmt) bool {
		if s.Target != nil {
			change(r.planeOf(s.Target))
		} else if s.Kind == program.Do && !followed[s.Value.Function] {
			followed[s.Value.Function] = true
			v.Function(s.Value.Function)
		}
		return true
	}
	if !mode.TacticsOnly {
		r.visitStatements(v)
		return changing
	}
	v.Play(&r.Program.Play)
	for _, tactic := range m.tactics() {
		for _, line := range tactic.Lines {
			if line.Maneuver != nil && !followed[line.Maneuver] {
				followed[line.Maneuver] = true
				v.Maneuver(line.Maneuver)
			}
		}
	}
	return changing
}

func (p *Plane) isPresence() bool { return p.Relation != nil && p.Field == nil }

// staysPut reports whether a plane cannot change while this code is in use.
func (c *Code) staysPut(p *Plane) bool {
	switch r := c.rules; {
	case !c.folded:
		return false
	case p.visible() || p.counted:
		return !c.changing[p]
	default:
		return p == r.side || (p == r.seat || p == r.rank) && c.fixedOrder()
	}
}
