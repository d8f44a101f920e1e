// Package compile turns a typed program into procedures for package vm.
//
// Rules are a program with its state laid out and analyzed. Code is those rules compiled in one Mode and one grade, a
// procedure at a time as each is first run. A Builder compiles one procedure by walking the program's tree. It leaves
// addresses and loops over combatants to package grade, folding and register allocation to package asm, and what is rare
// or large to calls of package runtime. What runs when is package schedule's business.
//
// Rules.Code, Rules.Sized and Runtime.Specialize give the three grades. The last two keep their loops where
// unrolling would be too large.
package compile

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/analysis"
	"github.com/clinch-rules/clinch/interpreter/internal/asm"
	"github.com/clinch-rules/clinch/interpreter/internal/grade"
	"github.com/clinch-rules/clinch/interpreter/internal/pools"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Rules are a program that is ready to be compiled. Goroutines may share them.
type Rules struct {
	*state.Layout
	Facts    *analysis.Facts
	Outcomes []Outcome

	outcomeIndex map[Outcome]int
	codes        sync.Map // a mode and a size to *Code
	tables       sync.Map // value.Dice to their table of totals
	poolUses     *pools.Analysis
	poolTable    vm.PoolTable
}

// An Outcome is one way for a maneuver to end.
type Outcome struct {
	Maneuver *program.Maneuver
	Step     *program.Step
}

// Tally decodes an entry of Runtime.Tallies in a fight of n: a position in Outcomes, who reached it, and whether by a do.
func (r *Rules) Tally(entry int32, n int) (outcome, actor int, outOfTurn bool) {
	outcome = int(entry) / n
	if outcome >= len(r.Outcomes) {
		return outcome - len(r.Outcomes), int(entry) % n, true
	}
	return outcome, int(entry) % n, false
}

// NewRules lays out and analyzes p, with room for the tests that will run on it.
func NewRules(p *program.Program, tests []*program.Test) *Rules {
	layout := state.NewLayout(p, tests)
	r := &Rules{Layout: layout, Facts: analysis.Analyze(layout), outcomeIndex: map[Outcome]int{}, poolUses: pools.Analyze(p, tests)}
	for _, m := range p.Maneuvers {
		for _, step := range m.Steps {
			if step.Kind == program.OutcomeStep {
				r.outcomeIndex[Outcome{m, step}] = len(r.Outcomes)
				r.Outcomes = append(r.Outcomes, Outcome{m, step})
			}
		}
	}
	return r
}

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
	OpenChoices bool // the enumerator stops at each choice, and tries all answers for those in Runtime.Free; refusals have no Reason
	TacticsOnly bool // no maneuver is made but those of the combatants' tactics
	Tally       bool // report each outcome in Runtime.Tallies
	Cover       bool // report the parts that take effect in Runtime.Covered
	// ManyActions has specialized code compile a maneuver once for all values of its options, as suits trying hundreds of them.
	ManyActions bool
	// Asked names the stats, with a space after each, that are read from Runtime.Ask rather than from their cells.
	Asked string
}

// Code is Rules compiled in one Mode. Goroutines may share it.
type Code struct {
	*grade.Grade
	Rules *Rules
	Mode  Mode

	specialized *runtime.Env // set if it serves one fight, whose tactics it gives

	mutex sync.Mutex
	procs map[procKey]*vm.Proc
	size  atomic.Int64 // the instructions in procs
}

func (r *Rules) newCode(mode Mode, g *grade.Grade, specialized *runtime.Env) *Code {
	g.TracksReads, g.NoJournal = mode.Use == Enumerating, mode.Use == Sampling
	c := &Code{Grade: g, Rules: r, Mode: mode, specialized: specialized, procs: map[procKey]*vm.Proc{}}
	g.BoundFields(func(b grade.Builder, f *program.Field, x asm.Operand, owners ...asm.Operand) asm.Operand {
		return field{c.newBuilder(b.Builder, context{pure: true}), f, owners}.clamp(x)
	})
	return c
}

// Code returns the code that serves any fight.
func (r *Rules) Code(mode Mode) *Code { return r.Sized(mode, 0) }

// Sized returns code that serves any fight of n, and is quicker to run though slower to compile.
func (r *Rules) Sized(mode Mode, n int) *Code {
	type key struct {
		Mode
		n int
	}
	if code, known := r.codes.Load(key{mode, n}); known {
		return code.(*Code)
	}
	var fresh *Code
	switch {
	case n == 0:
		fresh = r.newCode(mode, grade.General(r.Layout), nil)
	case analysis.ProgramUnrollable(r.Program, n, r.Program.Tactics):
		fresh = r.newCode(mode, grade.Sized(r.Layout, n), nil)
	default:
		fresh = r.Code(mode)
	}
	code, _ := r.codes.LoadOrStore(key{mode, n}, fresh)
	return code.(*Code)
}

// Specialize returns code for this fight alone, as it stands now and as rules can change it.
func (r *Runtime) Specialize(mode Mode) *Code {
	rules := r.Rules()
	var tactics []*program.Tactic
	var used []*program.Maneuver
	for who := range r.Entrants {
		tactic := r.TacticOf(who)
		if tactic == nil {
			continue
		}
		tactics = append(tactics, tactic)
		if tactic == program.Best {
			mode.Answers, mode.TacticsOnly = true, false
		}
		for _, line := range tactic.Lines {
			mode.Answers = mode.Answers || len(line.Answers) > 0
			if line.Maneuver != nil && !slices.Contains(used, line.Maneuver) {
				used = append(used, line.Maneuver)
			}
		}
	}
	if r.State.N == 0 {
		return rules.Code(mode)
	}
	if !mode.TacticsOnly {
		used = rules.Program.Maneuvers
	}
	fight := &runtime.Env{Entrants: r.Entrants, Automatic: r.Automatic}
	fight.State = r.State.Copy()
	mutable := analysis.Mutable(&fight.State, used, !mode.TacticsOnly)
	unrolled := analysis.ProgramUnrollable(rules.Program, r.State.N, tactics)
	return rules.newCode(mode, grade.Specialized(&fight.State, mutable, !rules.Facts.OrderVaries, unrolled), fight)
}

// FixedOrder reports whether the turn order is a constant.
func (c *Code) FixedOrder() bool { return c.IsConstant(c.Rules.Seated) }

// fitting returns c, unless something from outside the program is too large for it to unroll.
func (c *Code) fitting(visit func(program.Visitor)) *Code {
	if !c.Unrolled() || analysis.Unrollable(c.Size(), visit) {
		return c
	}
	return c.Rules.Code(c.Mode)
}

// A Body compiles a procedure, given its arguments.
type Body func(b *Builder, args []asm.Operand)

// newProc returns a procedure that will be compiled on first use. The constants among params are compiled in.
func (c *Code) newProc(within context, params []asm.Operand, body Body) *vm.Proc {
	return vm.NewProc(func() vm.Body {
		target := asm.Target{Bounds: c.BoundsOfCell, Usual: c.Usual, Liveness: c.Mode.Use == Enumerating}
		return asm.Assemble(target, params, func(a *asm.Builder, args []asm.Operand) { body(c.newBuilder(a, within), args) })
	})
}

type procKey struct {
	name      any
	within    context
	constants string
}

// Proc returns the procedure that is cached under a name, which is any comparable value that stands for body.
// Its parameters have some types, and the first few have known values, on which it may be specialized.
func (c *Code) Proc(name any, types []program.Type, known []int64, body Body) *vm.Proc {
	return c.proc(name, context{}, types, asm.Consts(known), body)
}

// Plain is Proc for a procedure with no parameters.
func (c *Code) Plain(name any, body func(*Builder)) *vm.Proc {
	return c.proc(name, context{}, nil, nil, func(b *Builder, _ []asm.Operand) { body(b) })
}

// Unshared is Plain for a procedure that is not cached, and so lasts only as long as its caller keeps it.
func (c *Code) Unshared(body func(*Builder)) *vm.Proc {
	return c.newProc(context{}, nil, func(b *Builder, _ []asm.Operand) { body(b) })
}

func (c *Code) proc(name any, within context, types []program.Type, args []asm.Operand, body Body) *vm.Proc {
	var constants []byte
	params := c.parameters(types)
	for i, arg := range args {
		if arg.IsConst() && c.SpecializesOn(types[i]) {
			params[i] = arg
			constants = binary.AppendVarint(binary.AppendUvarint(constants, uint64(i)), arg.Value())
		}
	}
	key := procKey{name, within, string(constants)}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.procs[key] == nil {
		c.procs[key] = c.newProc(within, params, func(b *Builder, args []asm.Operand) {
			body(b, args)
			if c.size.Add(int64(b.Len())) > limits.RulesetCode {
				b.TooLarge("all the steps together", limits.RulesetCode)
			}
		})
	}
	return c.procs[key]
}

func (c *Code) parameters(types []program.Type) []asm.Operand {
	params := make([]asm.Operand, len(types))
	for i, t := range types {
		params[i] = asm.Unknown(c.BoundsOfType(t))
	}
	return params
}

// Expression compiles e, which cannot roll. The procedure takes the values of any vars that it reads.
func (c *Code) Expression(e *program.Expr, vars ...*program.Var) *vm.Proc {
	return c.expression(e, context{pure: true}, vars...)
}

// Breakdown is Expression, but code that explains also reports the scores that e reads.
func (c *Code) Breakdown(e *program.Expr) *vm.Proc {
	return c.expression(e, context{pure: true, explainAnyway: true})
}

func (c *Code) expression(e *program.Expr, within context, vars ...*program.Var) *vm.Proc {
	c = c.fitting(func(v program.Visitor) { v.Exprs(e) })
	return c.newProc(within, c.parameters(program.TypesOf(vars...)), evaluator(e, vars))
}

// evaluator is the Body of a procedure that returns e, given the values of vars.
func evaluator(e *program.Expr, vars []*program.Var) Body {
	return func(b *Builder, args []asm.Operand) {
		b.bind(vars, args)
		b.Return(b.Value(e))
	}
}

// Statement compiles a change that is made from outside the rules, with everything that follows from it.
func (c *Code) Statement(s *program.Stmt) *vm.Proc {
	c = c.fitting(func(v program.Visitor) { v.Block([]*program.Stmt{s}) })
	return c.Unshared(func(b *Builder) {
		b.Together(func() { b.statement(s) })
		b.Judge(nil)
	})
}
