package vm

import (
	"encoding/binary"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// A planBook numbers the lists of declarations and of answers that a machine has met, so that each is one cell.
// The cells hold 0, the empty list, between steps, so the numbers mean nothing outside the machine.
type planBook struct {
	declarations map[string]*declaration
	plans        []plan
	answers      [][]program.Answer
	key          []byte
	refusals     []*Refusal     // scratch for Declare
	declared     []*declaration // likewise
}

// A plan is what one combatant has declared in a round.
type plan struct {
	declarations []*declaration
	longer       map[*declaration]int64
}

// A declaration is a maneuver with all its arguments, or with no maneuver a pass that carries answers.
type declaration struct {
	maneuver *program.Maneuver
	args     []int64
	answers  int64
	phase    int64 // 0 until everybody has declared

	vet, perform *Proc
	recalls      []recall
}

func newPlanBook() *planBook {
	return &planBook{plans: make([]plan, 1), answers: make([][]program.Answer, 1)}
}

func (book *planBook) answerID(answers []program.Answer) int64 {
	id := slices.IndexFunc(book.answers, func(known []program.Answer) bool { return slices.Equal(known, answers) })
	if id < 0 {
		id, book.answers = len(book.answers), append(book.answers, answers)
	}
	return int64(id)
}

func (book *planBook) declaration(m *program.Maneuver, args []int64, answers, phase int64) *declaration {
	book.key = binary.AppendVarint(binary.AppendVarint(book.key[:0], answers), phase)
	if m != nil {
		book.key = append(append(book.key, m.Name...), 0)
	}
	for _, arg := range args {
		book.key = binary.AppendVarint(book.key, arg)
	}
	d := book.declarations[string(book.key)]
	if d == nil {
		if book.declarations == nil {
			book.declarations = map[string]*declaration{}
		}
		d = &declaration{maneuver: m, args: slices.Clone(args), answers: answers, phase: phase}
		book.declarations[string(book.key)] = d
	}
	return d
}

// extend gives the plan that is an earlier one and then d.
func (book *planBook) extend(id int64, d *declaration) int64 {
	longer, ok := book.plans[id].longer[d]
	if !ok {
		if book.plans[id].longer == nil {
			book.plans[id].longer = map[*declaration]int64{}
		}
		longer = int64(len(book.plans))
		book.plans[id].longer[d] = longer
		book.plans = append(book.plans, plan{declarations: append(slices.Clip(book.plans[id].declarations), d)})
	}
	return longer
}

func (m *Machine) planOf(who int) []*declaration {
	return m.plans.plans[m.of(m.rules.plan, who)].declarations
}

func (m *Machine) addToPlan(d *declaration) {
	who := int(d.args[0])
	m.setOf(m.rules.plan, who, m.plans.extend(m.of(m.rules.plan, who), d))
}

// givenAnswer finds the answer that came with the current action, or else with the chooser's own declarations.
func (m *Machine) givenAnswer(choice *program.Function, who int) (int64, bool) {
	find := func(id int64) (int64, bool) {
		for _, answer := range m.plans.answers[id] {
			if answer.Choice == choice {
				return answer.Value, true
			}
		}
		return 0, false
	}
	answer, found := find(m.Read(cellAnswers))
	for _, d := range m.planOf(who) {
		if !found {
			answer, found = find(d.answers)
		}
	}
	return answer, found
}

func (b *builder) declared(e *program.Expr) operand {
	pattern := e.Pattern
	// For each maneuver, which of its arguments each value of the pattern is matched with.
	positions := make([][]int, len(pattern.Maneuvers))
	for i, m := range pattern.Maneuvers {
		for target := range pattern.Targets {
			positions[i] = append(positions[i], 1+target)
		}
		for _, name := range pattern.Options {
			option := slices.IndexFunc(m.Options, func(o *program.Option) bool { return o.Name == name })
			positions[i] = append(positions[i], 1+len(m.Params)+option)
		}
	}
	return b.native(interval{0, limits.Cells}, func(m *Machine, v []int64) (count int64) {
	search:
		for _, d := range m.planOf(int(v[0])) {
			i := slices.Index(pattern.Maneuvers, d.maneuver)
			if i < 0 {
				continue
			}
			for j, position := range positions[i] {
				if d.args[position] != v[1+j] {
					continue search
				}
			}
			count++
		}
		return count
	}, b.values(e.Args)...)
}
