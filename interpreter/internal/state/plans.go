package state

import (
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Plans interns the lists of declarations and of answers that one fight has met, so that each list fits in a cell.
// Those cells hold 0, the empty list, between steps, so the numbers need mean nothing to another fight.
type Plans struct {
	plans        [][]*Declaration // each is what one combatant has declared in a round
	longer       map[extension]int64
	answers      [][]program.Answer
	declarations map[string]*Declaration
	key          []byte
}

// An extension is a plan and then one more declaration.
type extension struct {
	plan int64
	next *Declaration
}

// A Declaration is a maneuver with all its arguments or, with no maneuver, a pass that carries answers.
type Declaration struct {
	Maneuver *program.Maneuver
	Args     []int64 // the actor, the targets and the options
	Answers  int64
	Phase    int64 // 0 until everybody has declared
	Compiled any   // where package schedule keeps the code for it

	// These spare the commonest lookups.
	alone  int64        // the plan that has only this, once there is one
	phased *Declaration // what InPhase returned last
}

// NewPlans starts with the empty lists alone.
func NewPlans() Plans {
	return Plans{plans: make([][]*Declaration, 1), answers: make([][]program.Answer, 1)}
}

// AnswersID returns the number of a list of answers.
func (p *Plans) AnswersID(answers []program.Answer) int64 {
	id := slices.IndexFunc(p.answers, func(known []program.Answer) bool { return slices.Equal(known, answers) })
	if id < 0 {
		id, p.answers = len(p.answers), append(p.answers, answers)
	}
	return int64(id)
}

// Answer looks for the answer to a choice in the list that has a number.
func (p *Plans) Answer(id int64, choice *program.Function) (answer int64, found bool) {
	for _, given := range p.answers[id] {
		if given.Choice == choice {
			return given.Value, true
		}
	}
	return 0, false
}

// Declaration returns the one Declaration that has these parts.
func (p *Plans) Declaration(m *program.Maneuver, args []int64, answers, phase int64) *Declaration {
	p.key = binary.AppendVarint(binary.AppendVarint(p.key[:0], answers), phase)
	if m != nil {
		p.key = append(append(p.key, m.Name...), 0)
	}
	for _, arg := range args {
		p.key = binary.AppendVarint(p.key, arg)
	}
	d := p.declarations[string(p.key)]
	if d == nil {
		if p.declarations == nil {
			p.declarations, p.longer = map[string]*Declaration{}, map[extension]int64{}
		}
		d = &Declaration{Maneuver: m, Args: slices.Clone(args), Answers: answers, Phase: phase}
		p.declarations[string(p.key)] = d
	}
	return d
}

// InPhase returns the Declaration that is d with a phase.
func (p *Plans) InPhase(d *Declaration, phase int64) *Declaration {
	if d.phased == nil || d.phased.Phase != phase {
		d.phased = p.Declaration(d.Maneuver, d.Args, d.Answers, phase)
	}
	return d.phased
}

// Import returns the number of the plan that has a number in another fight.
func (p *Plans) Import(other *Plans, id int64) (own int64) {
	for _, d := range other.List(id) {
		own = p.Extend(own, p.Declaration(d.Maneuver, d.Args, p.AnswersID(other.answers[d.Answers]), d.Phase))
	}
	return own
}

// List returns the declarations of the plan that has a number.
func (p *Plans) List(id int64) []*Declaration { return p.plans[id] }

// Extend returns the number of the plan that is an earlier one and then d.
func (p *Plans) Extend(id int64, d *Declaration) int64 {
	if id == 0 && d.alone != 0 {
		return d.alone
	}
	longer, known := p.longer[extension{id, d}]
	if !known {
		longer = int64(len(p.plans))
		p.longer[extension{id, d}], p.plans = longer, append(p.plans, append(slices.Clip(p.plans[id]), d))
	}
	if id == 0 {
		d.alone = longer
	}
	return longer
}
