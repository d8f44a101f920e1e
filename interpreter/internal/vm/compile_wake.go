package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// In turns the change rules follow every change, but their conditions seldom hold. If none held after the last
// change, only one that reads what has just changed can hold now. Testing those alone is quicker, and lets
// the enumerator see that a maneuver doesn't depend on the rest.

// A wake is a change rule whose condition reads a plane.
type wake struct {
	*program.Trigger
	own bool // it reads only the cell of the combatant that it is run for
}

// A suspicion is a change rule that may now apply to who, or with nobody, to anybody.
type suspicion struct {
	*program.Trigger
	who operand
}

// findWakes reports false if some condition can come to hold with no change that it could be woken by.
func (r *Rules) findWakes() bool {
	for _, t := range r.Program.Play.Change {
		if t.When == nil || r.Program.Play.Rounds || r.functions.exprs(t.When).rolls {
			return false
		}
		remembers := false
		type call struct {
			*program.Function
			own bool
		}
		followed := map[call]bool{}
		var visitor func(who *program.Var) program.Visitor
		visitor = func(who *program.Var) program.Visitor {
			return program.Visitor{OnExpr: func(e *program.Expr) bool {
				own := len(e.Args) > 0 && e.Args[0].Op == program.Local && e.Args[0].Var == who
				if plane := r.planeOf(e); plane != nil {
					plane.wake(t, own && plane.Shape == Each)
				}
				if e.Op == program.Call && !followed[call{e.Function, own}] {
					followed[call{e.Function, own}], remembers = true, remembers || e.Function.Once
					var param *program.Var
					if own {
						param = e.Function.Params[0]
					}
					visitor(param).Function(e.Function)
				}
				return true
			}}
		}
		if visitor(t.Who).Exprs(t.When); remembers {
			return false
		}
	}
	return true
}

func (p *Plane) wake(t *program.Trigger, own bool) {
	if p.presence != nil {
		p.presence.wake(t, false)
	}
	if i := len(p.wakes) - 1; i >= 0 && p.wakes[i].Trigger == t {
		p.wakes[i].own = p.wakes[i].own && own
	} else {
		p.wakes = append(p.wakes, wake{t, own})
	}
}

// mostSuspicions is how many conditions are tested in place after a statement. Past it, all the change rules are run.
const mostSuspicions = 32

// suspect notes the change rules that a change to a plane may wake. Its owner may be nobody, if he isn't known.
func (e *edit) suspect(plane *Plane, owner operand) {
	for _, w := range plane.wakes {
		if len(e.suspicions) > mostSuspicions {
			return
		}
		s := suspicion{w.Trigger, number(nobody)}
		if w.own {
			s.who = owner
		}
		if !slices.Contains(e.suspicions, s) {
			e.suspicions = append(e.suspicions, s)
		}
	}
}

// jumpIfAwake goes to a label if a suspected rule's condition holds.
func (b *builder) jumpIfAwake(suspicions []suspicion, awake *label) {
	b.apart(context{pure: true}, func() {
		for _, s := range suspicions {
			test := func(who operand, _ *label) {
				b.vars[s.Who] = who
				b.branch(s.When, true, awake)
			}
			if b.span = s.Span; s.who == number(nobody) {
				b.combatants(b.workOf(s.When), test)
			} else {
				test(s.who, nil)
			}
		}
	})
}

// settleEdit is settle for one statement in turns.
func (b *builder) settleEdit(e *edit) {
	if !b.rules.wakes || len(e.suspicions) > mostSuspicions {
		b.settle(e.watchers, true)
		return
	}
	b.skippable(func(done *label) {
		b.skippable(func(awake *label) {
			b.jumpIf(b.load(b.global(cellPrimed)), true, awake)
			b.jumpIfAwake(e.suspicions, awake)
			b.settle(e.watchers, false)
			b.jump(done)
		})
		b.settle(e.watchers, true)
	})
}

// prime records whether any change rule's condition holds, after changes that didn't wake them.
func (b *builder) prime() {
	if !b.rules.wakes {
		return
	}
	b.invoke("prime", traits{work: inlineCastWork + 1}, nil, nil, anything, func(b *builder, _ []operand) operand {
		var all []suspicion
		for _, t := range b.rules.Program.Play.Change {
			all = append(all, suspicion{t, number(nobody)})
		}
		b.store(b.global(cellPrimed), b.either(func(awake *label) { b.jumpIfAwake(all, awake) },
			func() operand { return number(0) }, func() operand { return number(1) }))
		return number(0)
	})
}
