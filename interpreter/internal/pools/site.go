package pools

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A site is one roll in one Code, whose classes it lists. Goroutines may share it.
type site struct {
	*Uses
	// probes has, for each query, its position or else its filter and its value, as procedures of the die.
	probes    [][]*vm.Proc
	observers []*vm.Proc
	// last caches the latest result of the dynamic program, which holds while only the observations' captured values change.
	last atomic.Pointer[listing]
}

type listing struct {
	plan
	classes []class
}

// NewSite returns what the enumerator needs for a roll whose arguments are the dice and then the Captured variables.
// It is given a way to compile an expression as a procedure of some variables.
func NewSite(u *Uses, compile func(e *program.Expr, params []*program.Var) *vm.Proc) *vm.Classifier {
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
	for _, observation := range slices.Concat(u.observations, u.lets) {
		s.observers = append(s.observers, compile(observation, noDie))
	}
	return &vm.Classifier{List: func(m *vm.Machine, args []int64, spend func(int64)) ([]value.Total, bool) {
		r := roll{s, m, value.Dice(args[0]), append(slices.Clone(args), 0), spend}
		if u.pool.Type.Kind == program.Pool {
			return r.listPools()
		}
		return r.listTotals()
	}}
}

// A roll is one use of a site.
type roll struct {
	*site
	machine *vm.Machine
	dice    value.Dice
	args    []int64 // for a probe: the pool or the total, the captured values, and a die
	spend   func(work int64)
}

func (r roll) probe(p *vm.Proc, pool value.Pool) int64 {
	const operationsInUnit = 64
	result := r.machine.Probe(p, pool, r.args)
	r.spend(1 + r.machine.Spent()/operationsInUnit)
	return result
}

func (r roll) listTotals() ([]value.Total, bool) {
	found := r.last.Load()
	if found == nil || found.dice != r.dice {
		totals, listed := r.dice.Totals()
		if !listed {
			return nil, false
		}
		r.spend(int64(len(totals)) * (1 + r.dice.Count()))
		found = &listing{plan: plan{dice: r.dice}}
		for _, total := range totals {
			found.classes = append(found.classes, class{total: total.Value, p: total.P})
		}
		r.last.Store(found)
	}
	var totals []value.Total
	for _, class := range r.merge(found.classes) {
		totals = append(totals, value.Total{Value: class.total, P: class.p})
	}
	return totals, true
}

func (r roll) listPools() (handles []value.Total, ok bool) {
	if r.dice.Count() == 0 {
		return []value.Total{{P: 1}}, true
	}
	found, plan := r.last.Load(), r.plan()
	if found == nil || !plan.equal(found.plan) {
		classes, listed := plan.classes(r.spend)
		if !listed {
			return nil, false
		}
		found = &listing{plan, classes}
		r.last.Store(found)
	}
	for _, class := range r.merge(found.classes) {
		handle, fits := r.machine.Pools.Intern(class.pool)
		if !fits {
			return nil, false
		}
		handles = append(handles, value.Total{Value: handle, P: class.p})
	}
	return handles, true
}

// merge adds up the classes that agree on every observation.
func (r roll) merge(classes []class) (merged []class) {
	if r.unobserved {
		return classes
	}
	positions := map[string]int{}
	var key []byte
	for _, class := range classes {
		key = key[:0]
		for i, observer := range r.observers {
			r.args[0] = class.total
			seen := r.probe(observer, class.pool)
			if i >= len(r.observations) {
				seen = program.Truth(seen == vm.Faulted)
			}
			key = binary.AppendVarint(key, seen)
		}
		if at, alike := positions[string(key)]; alike {
			merged[at].p += class.p
		} else {
			positions[string(key)], merged = len(merged), append(merged, class)
		}
	}
	return merged
}

// plan tabulates each query for each face.
func (r roll) plan() plan {
	p, faces := plan{dice: r.dice, everyPool: r.everyPool}, r.dice.Parts().Faces()
	anyPool := value.Pool{{Face: 1, Count: int32(r.dice.Kept())}} // a query's parts read only its count
	for i, query := range r.queries {
		if query.Op == program.PoolDie {
			p.addPosition(r.probe(r.probes[i][0], anyPool))
			continue
		}
		values, passes := make([]int64, len(faces)), make([]bool, len(faces))
		for j, face := range faces {
			r.args[len(r.args)-1] = face.Value
			filter := r.probe(r.probes[i][0], anyPool)
			if filter == 1 {
				values[j], passes[j] = r.probe(r.probes[i][1], anyPool), true
			}
			if filter == vm.Faulted || values[j] == vm.Faulted { // whether the rules meet the error may depend on the other dice
				return plan{dice: r.dice, everyPool: true}
			}
		}
		p.addAggregate(query, values, passes)
	}
	return p
}
