package analysis

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A Maneuver holds the facts about one maneuver.
type Maneuver struct {
	Vars   []*program.Var // as program.Maneuver.Vars lists them
	Traits Traits         // of its steps, and of the rules before them

	Requirements []Needs // for each of its requirements
	Steps        []Needs // for each of its steps that is a let or a score
	// Owners has, for each score, the combatant whom an account names with it: a target if its base is about him alone,
	// and otherwise the actor.
	Owners []*program.Var
}

// Needs are what must be worked out before a requirement can be tested, or before a step can be.
type Needs struct {
	Steps   []int // the maneuver's steps that it reads directly
	Options bool  // it reads an option or the round's declarations, even by way of those steps
	// Target says that it reads a target, even by way of those steps or of an option's default, other than by the Links.
	Target bool
	// Links are the actor's relations with a target that it reads. If he has none of them, they are the same for every target.
	Links []Link
}

// include adds the ways in which some other Needs depend on a target.
func (n *Needs) include(other Needs) {
	n.Target = n.Target || other.Target
	for _, link := range other.Links {
		if !slices.Contains(n.Links, link) {
			n.Links = append(n.Links, link)
		}
	}
}

func (f *Facts) analyzeManeuver(m *program.Maneuver) *Maneuver {
	facts := &Maneuver{Vars: m.Vars(), Steps: make([]Needs, len(m.Steps)), Owners: scoreOwners(m)}
	facts.Traits = f.Survey.Of(func(v program.Visitor) {
		v.Triggers(m.Before)
		for _, step := range m.Steps {
			v.Step(step)
		}
	})
	positions, needsOf := map[*program.Var]int{}, map[*program.Var]Needs{}
	find := func(visit func(program.Visitor)) (n Needs) {
		visit(program.Visitor{OnExpr: func(e *program.Expr) bool {
			n.Options = n.Options || e.Op == program.Declared || e.Op == program.Call && f.Survey.Function(e.Function).ReadsDeclared
			for _, target := range m.Params {
				// Trying a foe may fix a value for the round, in which case none may be skipped for this.
				if link := f.LinkOf(e, target); link != nil && link.Who.Var == m.Actor && !f.conditionsRemember {
					n.include(Needs{Links: []Link{*link}})
					return false
				}
			}
			if e.Op != program.Local {
				return true
			}
			if at, isStep := positions[e.Var]; isStep {
				n.Steps = append(n.Steps, at)
			}
			n.Options = n.Options || needsOf[e.Var].Options
			n.include(needsOf[e.Var])
			return true
		}})
		return n
	}
	for _, param := range m.Params {
		needsOf[param] = Needs{Target: true}
	}
	for _, option := range m.Options {
		n := find(func(v program.Visitor) { v.Exprs(option.Default) })
		needsOf[option.Var] = Needs{Options: true, Target: n.Target, Links: n.Links}
	}
	for at, step := range m.Steps {
		if step.Var != nil {
			facts.Steps[at] = find(func(v program.Visitor) { v.Step(step) })
			positions[step.Var], needsOf[step.Var] = at, facts.Steps[at]
		}
	}
	for _, requirement := range m.Requires {
		n := find(func(v program.Visitor) {
			v.Exprs(requirement.Holds)
			v.Text(requirement.Reason)
		})
		test := find(func(v program.Visitor) { v.Exprs(requirement.Holds) }) // the reason doesn't decide it
		n.Target, n.Links = test.Target, test.Links
		facts.Requirements = append(facts.Requirements, n)
	}
	return facts
}

func scoreOwners(m *program.Maneuver) []*program.Var {
	owners, about := make([]*program.Var, len(m.Steps)), map[*program.Var]*program.Var{m.Actor: m.Actor}
	for _, param := range m.Params {
		about[param] = param
	}
	for at, step := range m.Steps {
		var only *program.Var
		program.Visitor{OnExpr: func(e *program.Expr) bool {
			if who := about[e.Var]; e.Op == program.Local && who != nil {
				if only != nil && only != who {
					who = m.Actor
				}
				only = who
			}
			return true
		}}.Exprs(step.Value)
		if step.Var != nil {
			about[step.Var] = only
		}
		owners[at] = cmp.Or(only, m.Actor)
	}
	return owners
}
