package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// needs is what must be worked out before a requirement can be tested, or before a step can be.
type needs struct {
	steps []int // the maneuver's steps that it reads directly
	late  bool  // it reads an option or the round's declarations, even by way of those
	aimed bool  // it reads a target, even by way of those or of an option's default
}

func (r *Rules) findNeeds(m *program.Maneuver) {
	positions, late, aimed := map[*program.Var]int{}, map[*program.Var]bool{}, map[*program.Var]bool{}
	for _, param := range m.Params {
		aimed[param] = true
	}
	var n needs
	v := program.Visitor{OnExpr: func(e *program.Expr) bool {
		if at, isStep := positions[e.Var]; isStep && e.Op == program.Local {
			n.steps = append(n.steps, at)
		}
		n.late = n.late || e.Op == program.Local && late[e.Var] ||
			e.Op == program.Declared || e.Op == program.Call && r.functions.known[e.Function].declared
		n.aimed = n.aimed || e.Op == program.Local && aimed[e.Var]
		return true
	}}
	for _, option := range m.Options {
		n = needs{}
		v.Exprs(option.Default)
		late[option.Var], aimed[option.Var] = true, n.aimed
	}
	for at, step := range m.Steps {
		if n = (needs{}); step.Var != nil {
			v.Step(step)
			r.stepNeeds[step], positions[step.Var], late[step.Var], aimed[step.Var] = n, at, n.late, n.aimed
		}
	}
	for _, requirement := range m.Requires {
		n = needs{}
		v.Exprs(requirement.Holds)
		ofTarget := n.aimed
		v.Text(requirement.Reason)
		n.aimed = ofTarget
		r.requirements[requirement] = n
	}
}

// workOut compiles, in order, the steps that something needs and that have not been worked out yet.
func (v vetting) workOut(n needs) {
	var missing []int
	for wanted := slices.Clone(n.steps); len(wanted) > 0; wanted = wanted[1:] {
		if step := v.maneuver.Steps[wanted[0]]; !v.worked[step] {
			v.worked[step], missing = true, append(missing, wanted[0])
			wanted = append(wanted, v.rules.stepNeeds[step].steps...)
		}
	}
	slices.Sort(missing)
	for _, at := range missing {
		v.step(v.maneuver, v.maneuver.Steps[at])
	}
}
