package vm

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// A pool of dice is too large for a register, which holds a handle instead. The handle of an empty pool is 0. A pool that Run
// rolls has a negative handle, into its machine's scratch, which lasts until the step ends. The pools that an enumerator
// follows have positive handles, into a PoolTable, so a path that holds one can be resumed later, on any machine.

// A PoolTable gives equal pools equal handles. Goroutines may share it, and the zero value is empty.
type PoolTable struct {
	mutex   sync.Mutex
	handles map[string]int64
	pools   atomic.Pointer[[]value.Pool] // only ever appended to, so it is read without the lock
}

// Intern returns the handle of a pool, which it keeps. It reports false if the table is full.
func (t *PoolTable) Intern(pool value.Pool) (handle int64, ok bool) {
	if len(pool) == 0 {
		return 0, true
	}
	key := make([]byte, 0, 64)
	for _, run := range pool {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(run.Face)), uint64(run.Count))
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.handles == nil {
		t.handles = map[string]int64{}
		t.pools.Store(&[]value.Pool{nil})
	}
	if handle, known := t.handles[string(key)]; known || len(t.handles) == limits.KeptPools {
		return handle, known
	}
	pools := append(*t.pools.Load(), pool)
	t.pools.Store(&pools)
	t.handles[string(key)] = int64(len(pools) - 1)
	return int64(len(pools) - 1), true
}

// poolScratch holds the pools that have been rolled in this step.
type poolScratch struct {
	pools []value.Pool
	runs  []value.Run
	faces []int64
}

// Pool returns the pool that a handle stands for.
func (m *Machine) Pool(handle int64) value.Pool {
	switch {
	case handle < 0:
		return m.scratch.pools[^handle]
	case handle > 0:
		return (*m.Pools.pools.Load())[handle]
	}
	return nil
}

func (s *poolScratch) add(pool value.Pool) (handle int64) {
	s.pools = append(s.pools, pool)
	return ^int64(len(s.pools) - 1)
}

func (m *Machine) rollEach(site *RollSite, dice value.Dice, who int64) (handle int64) {
	if dice.Count() == 0 {
		return 0
	}
	m.charge(site, dice)
	m.Effort += dice.Work()
	s := &m.scratch
	if m.HostRolls {
		s.faces = append(s.faces[:0], m.Host.Roll(site, dice, int(who)).Faces...)
	} else {
		s.faces = dice.AppendFaces(s.faces[:0], &m.Generator, false)
	}
	start := len(s.runs)
	s.runs = value.AppendPool(s.runs, s.faces)
	return s.add(slices.Clip(s.runs[start:]))
}

// Faulted is what Probe gives for a procedure that meets an error.
const Faulted = math.MinInt64

// Probe runs a procedure that changes nothing. Given a pool, which need never be rolled, it puts a handle of it in args[0].
func (m *Machine) Probe(p *Proc, pool value.Pool, args []int64) int64 {
	top, pools, result := m.top, len(m.scratch.pools), int64(Faulted)
	if pool != nil {
		args[0] = m.scratch.add(pool)
	}
	m.budget = limits.StepWork
	_ = fault.Try(func() { result = m.Value(p, args...) }) // if the rules do come to this error, they report it then
	m.top, m.scratch.pools = top, m.scratch.pools[:pools]
	return result
}

// A Classifier lists the results of a roll for the enumerator.
type Classifier struct {
	Key Proc // is never run; its address is what the enumerator remembers the lists by
	// List gives one result, a pool's handle or a total, for each class of those that the rules cannot tell apart, with the class's
	// probability. Its arguments are the instruction's. It reports its work to spend, and returns false if there are too many classes.
	List func(m *Machine, args []int64, spend func(work int64)) ([]value.Total, bool)
}
