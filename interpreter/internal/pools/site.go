package pools

import (
	"encoding/binary"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A site lists the classes of one roll in one Code. Goroutines may share it.
type site struct {
	*Uses
	// probes has, for each query, its position or else its filter and its value, as procedures of the die.
	probes    [][]*vm.Proc
	observers []*vm.Proc
	// last spares the dynamic program while only the observations' captured values change.
	last atomic.Pointer[listing]
}

type listing struct {
	plan
	classes []class
}

// NewSite returns what the enumerator needs for a roll whose arguments are the dice and then the Captured variables.
// It is given a way to compile an expression as a procedure of some variables.
func NewSite(u *Uses, compile func(e *program.Expr, params []*program.Var) *vm.Proc) *vm.PoolSite {
	s := &site{Uses: u}
	params := func(die *program.Var) []*program.Var {
		return slices.Concat([]*program.Var{u.pool}, u.Captured, []*program.Var{die})
	}
	noDie := params(&program.Var{})
	for _, query := range u.queries {
		if query.Op == program.PoolDie {
			s.probes = append(s.probes, []*vm.Proc{compile(query.Args[1], noDie)})
		} else {
			withDie := params(query.Var)
			s.probes = append(s.probes, []*vm.Proc{compile(query.Args[0], withDie), compile(query.Args[1], withDie)})
		}
	}
	for _, observation := range u.observations {
		s.observers = append(s.observers, compile(observation, noDie))
	}
	return &vm.PoolSite{List: s.list}
}

func (s *site) list(m *vm.Machine, args []int64, spend func(int64)) ([]value.Total, bool) {
	dice := value.Dice(args[0])
	if dice.Count() == 0 {
		return []value.Total{{P: 1}}, true
	}
	args = append(slices.Clone(args), 0) // Probe overwrites the first, and the last is for the die
	probe := func(p *vm.Proc, pool value.Pool, args []int64) int64 {
		const operationsInUnit = 64
		result := m.Probe(p, pool, args)
		spend(1 + m.Spent()/operationsInUnit)
		return result
	}
	found, plan := s.last.Load(), s.plan(dice, func(p *vm.Proc, die int64) int64 {
		args[len(args)-1] = die
		return probe(p, nil, args)
	})
	if found == nil || !reflect.DeepEqual(found.plan, plan) {
		classes, listed := plan.classes(spend)
		if !listed {
			return nil, false
		}
		found = &listing{plan, classes}
		s.last.Store(found)
	}
	return s.merge(m.Pools, found.classes, func(p *vm.Proc, pool value.Pool) int64 { return probe(p, pool, args) })
}

// merge adds up the classes that agree on every observation, and gives each that is left its handle.
func (s *site) merge(table *vm.PoolTable, classes []class, observe func(*vm.Proc, value.Pool) int64) (merged []value.Total, ok bool) {
	positions := map[string]int{}
	var key []byte
	for _, class := range classes {
		if !s.unobserved {
			key = key[:0]
			for _, observer := range s.observers {
				key = binary.AppendVarint(key, observe(observer, class.pool))
			}
			if at, seen := positions[string(key)]; seen {
				merged[at].P += class.p
				continue
			}
			positions[string(key)] = len(merged)
		}
		handle, fits := table.Intern(class.pool)
		if !fits {
			return nil, false
		}
		merged = append(merged, value.Total{Value: handle, P: class.p})
	}
	return merged, true
}

// plan tabulates each query for each face.
func (s *site) plan(dice value.Dice, probe func(p *vm.Proc, die int64) int64) plan {
	p, faces := plan{dice: dice}, dice.Parts().Faces()
	if s.everyPool {
		return plan{dice: dice, everyPool: true}
	}
	for i, query := range s.queries {
		if query.Op == program.PoolDie {
			p.addPosition(probe(s.probes[i][0], 0))
			continue
		}
		values, passes := make([]int64, len(faces)), make([]bool, len(faces))
		for j, face := range faces {
			filter := probe(s.probes[i][0], face.Value)
			if filter == 1 {
				values[j], passes[j] = probe(s.probes[i][1], face.Value), true
			}
			if filter == vm.Faulted || values[j] == vm.Faulted { // whether the rules meet the error may depend on the other dice
				return plan{dice: dice, everyPool: true}
			}
		}
		p.addAggregate(query, values, passes)
	}
	return p
}
