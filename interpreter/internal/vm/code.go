package vm

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// Use is what code is compiled for. It changes the bookkeeping, and never a result.
type Use uint8

// The uses.
const (
	Playing     Use = iota // changes can be undone, and somebody may supply the dice
	Sampling               // as fast as possible, with generated dice and no undoing
	Enumerating            // it stops at each roll, and reports the cells that it reads
)

// A Mode says how to compile.
type Mode struct {
	Use         Use
	Explain     bool // record events
	Answers     bool // choices may be answered with an action or by a Dealer
	EveryChoice bool // a choice is a die with a side for each allowed answer
	TacticsOnly bool // no maneuver is made but those of the combatants' tactics
	Tally       bool // report each outcome in Machine.Tallies
	Cover       bool // report the parts that take effect in Machine.Covered
}

// Code is Rules compiled in one Mode. It is safe for concurrent use.
type Code struct {
	rules *Rules
	mode  Mode
	// With a cast, the code serves only fights of that size: loops are unrolled, and addresses are constants.
	// If it is also folded, it serves only those very combatants, whose stats and tactics are constants too.
	cast     *Machine
	folded   bool
	changing map[*Plane]bool // in folded code, the stats, state and relations that are not constants
	bounds   []interval

	mutex sync.Mutex
	procs map[procKey]*Proc
	size  atomic.Int64 // the instructions in procs
}

// Code gives the code that serves any fight.
func (r *Rules) Code(mode Mode) *Code { return r.Sized(mode, 0) }

// largestCast is the most combatants for whom loops are unrolled.
const largestCast = 8

// Sized gives code that serves any fight of n, and is quicker to run though slower to compile.
// Where that would be too large, it gives the code that serves any fight.
func (r *Rules) Sized(mode Mode, n int) *Code {
	type key struct {
		Mode
		n int
	}
	if code, ok := r.codes.Load(key{mode, n}); ok {
		return code.(*Code)
	}
	var fresh *Code
	switch {
	case n == 0:
		fresh = newCode(&Code{rules: r, mode: mode})
	case r.fitsUnrolled(n, r.Program.Tactics):
		fresh = newCode(&Code{rules: r, mode: mode, cast: &Machine{rules: r, n: n, bases: r.bases(n)}})
	default:
		fresh = r.Code(mode)
	}
	code, _ := r.codes.LoadOrStore(key{mode, n}, fresh)
	return code.(*Code)
}

// Specialize gives code for this fight's combatants alone, with their stats folded in and loops unrolled.
// Where that would be too large, it gives the code that serves any fight.
func (m *Machine) Specialize(mode Mode) *Code {
	mode.Answers = mode.Answers || slices.ContainsFunc(m.tactics(), func(tactic *program.Tactic) bool {
		return slices.ContainsFunc(tactic.Lines, func(line *program.Line) bool { return len(line.Answers) > 0 })
	})
	if m.n == 0 || !m.rules.fitsUnrolled(m.n, m.tactics()) {
		return m.rules.Code(mode)
	}
	return newCode(&Code{rules: m.rules, mode: mode, cast: m.Clone(m.code), folded: true, changing: m.changingPlanes(mode)})
}

// fitsUnrolled also ensures that no step can come near its budget, which unrolled code doesn't count.
func (r *Rules) fitsUnrolled(n int, tactics []*program.Tactic) bool {
	s, p := newSurveyor(n), r.Program
	return n <= largestCast && r.fitsTogether(n, tactics) && !slices.ContainsFunc(p.Maneuvers, func(maneuver *program.Maneuver) bool {
		return !s.fits(func(v program.Visitor) { v.Maneuver(maneuver) })
	}) && !slices.ContainsFunc(slices.Concat(p.Functions, p.Invariants), func(f *program.Function) bool {
		return !s.fits(func(v program.Visitor) { v.Function(f) })
	}) && s.fits(func(v program.Visitor) {
		v.Play(&p.Play)
		v.Exprs(p.Play.Order...)
		v.Exprs(p.Play.Actions)
		for _, relation := range p.Relations {
			v.Exprs(relation.While...)
		}
		for _, tactic := range tactics {
			v.Tactic(tactic)
		}
	})
}

// fitsTogether reports whether all the code would be small enough if it were unrolled.
func (r *Rules) fitsTogether(n int, tactics []*program.Tactic) bool {
	// A call counts for little here, since a long procedure writes out no more of them.
	s, p := newSurveyor(n), r.Program
	for _, f := range p.Functions {
		s.known[f] = traits{}
	}
	work := s.of(func(v program.Visitor) {
		for _, f := range slices.Concat(p.Functions, p.Invariants) {
			v.Function(f)
		}
		for _, maneuver := range p.Maneuvers {
			v.Maneuver(maneuver)
		}
	}).work
	for _, tactic := range tactics {
		for _, line := range tactic.Lines {
			if line.Maneuver != nil {
				work += int64(n * len(line.Maneuver.Requires))
			}
		}
	}
	return work*int64(n) <= limits.RulesetCode
}

// CountsWork reports whether the code has loops, whose work Machine.Spent counts.
func (c *Code) CountsWork() bool { return c.cast == nil }

// fitting gives c, unless something from outside the program is too large for it to unroll.
func (c *Code) fitting(visit func(program.Visitor)) *Code {
	if c.cast == nil || newSurveyor(c.cast.n).fits(visit) {
		return c
	}
	return c.rules.Code(c.mode)
}

func newCode(c *Code) *Code {
	c.procs = map[procKey]*Proc{}
	c.findBounds()
	return c
}

// bakes reports whether a procedure is compiled anew for an argument's value. Code that fights share
// does that only for combatants, so that it cannot grow without end.
func (c *Code) bakes(t program.Type, arg operand) bool {
	return arg.place == constant && (c.folded || c.cast != nil && t.Kind == program.Combatant)
}

// A Proc is a procedure, which is compiled when it is first run.
type Proc struct {
	once  sync.Once
	build func()

	code      []instr
	first     *instr
	spans     []dsl.Span // for each instruction, where a fault in it is reported
	registers int
	readsOnly bool // it has no loop, and writes no cell
	natives   []native
	callees   []*Proc
	rolls     []rollSite
	live      map[int][]int32 // when enumerating: the registers that matter at each stop
	recalls   []recall        // when enumerating: the once-per-round values that it may read
}

func (p *Proc) ready() { p.once.Do(p.build) }

// newProc makes a procedure whose first registers hold args. The constants among args are compiled in.
func (c *Code) newProc(within context, args []operand, body func(*builder, []operand)) *Proc {
	p := &Proc{}
	args = slices.Clone(args)
	p.build = func() {
		b := newBuilder(c, p, within)
		for i, arg := range args {
			register := b.register()
			if arg.place != constant {
				args[i] = inRegister(register, arg.interval)
			}
		}
		b.compile(func(b *builder) { body(b, args) })
	}
	return p
}

type procKey struct {
	of     any
	within context
	consts string
}

// proc gives the one procedure for of, which is a declaration or any other comparable name for body.
func (c *Code) proc(of any, within context, types []program.Type, args []operand, body func(*builder, []operand)) *Proc {
	var consts []byte
	params := c.parameters(types)
	for i, arg := range args {
		if c.bakes(types[i], arg) {
			params[i] = arg
			consts = binary.AppendVarint(binary.AppendUvarint(consts, uint64(i)), arg.offset)
		}
	}
	key := procKey{of, within, string(consts)}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.procs[key] == nil {
		c.procs[key] = c.newProc(within, params, func(b *builder, args []operand) {
			body(b, args)
			b.share()
		})
	}
	return c.procs[key]
}

// entry is proc for a caller in Go, who knows the arguments.
func (c *Code) entry(of any, within context, types []program.Type, args []int64, body func(*builder, []operand)) *Proc {
	return c.proc(of, within, types, numbers(args), body)
}

func numbers(values []int64) []operand {
	operands := make([]operand, len(values))
	for i, v := range values {
		operands[i] = number(v)
	}
	return operands
}

// parameters are arguments of some types that are known only at run time.
func (c *Code) parameters(types []program.Type) []operand {
	params := make([]operand, len(types))
	for i, t := range types {
		params[i] = inRegister(0, c.boundsOfType(t))
	}
	return params
}

func typesOf(vars ...*program.Var) []program.Type {
	types := make([]program.Type, len(vars))
	for i, v := range vars {
		types[i] = v.Type
	}
	return types
}

// Expression compiles e, which cannot roll, for Machine.Value.
func (c *Code) Expression(e *program.Expr) *Proc {
	return c.fitting(func(v program.Visitor) { v.Exprs(e) }).newProc(context{pure: true}, nil, func(b *builder, _ []operand) { b.leave(b.value(e)) })
}

// Breakdown is Expression, but code that explains also reports the scores that e reads.
func (c *Code) Breakdown(e *program.Expr) *Proc {
	return c.fitting(func(v program.Visitor) { v.Exprs(e) }).newProc(context{pure: true, aloud: true}, nil, func(b *builder, _ []operand) { b.leave(b.value(e)) })
}

// Statement compiles a change made from outside the rules, with everything that follows from it.
func (c *Code) Statement(s *program.Stmt) Stage {
	return Stage{Proc: c.fitting(func(v program.Visitor) { v.Block([]*program.Stmt{s}) }).newProc(context{}, nil, func(b *builder, _ []operand) {
		b.together(func() { b.statement(s) })
		b.judge(nil)
	})}
}
