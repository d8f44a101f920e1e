package vm

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// tactic compiles the search for a tactic's first legal line. For each line that passes, take compiles what is
// done with it; take should end by jumping away, since falling through goes on with the search.
// The arguments of a pass are its actor alone.
func (b *builder) tactic(tactic *program.Tactic, actor operand, how scrutiny, take func(line *program.Line, args []operand, next *label)) {
	if tactic == nil {
		return
	}
	for _, line := range tactic.Lines {
		b.span = line.Span
		b.vars[tactic.Actor] = actor
		try := func(next, nextLine *label) {
			// What doesn't depend on the foe needn't be tried on the others.
			if reads(line.Foe, line.When) {
				b.unlessQuietly(line.When, next)
			} else {
				b.unlessQuietly(line.When, nextLine)
			}
			args := []operand{actor}
			if line.Maneuver != nil && !b.dead {
				b.purely(func() { args = append(args, b.kept(line.Args)...) })
				v := vetting{builder: b, maneuver: line.Maneuver, refused: next}
				if !reads(line.Foe, line.Options...) {
					v.hopeless = nextLine
				}
				args = v.vet(how, args, func(option int) (operand, bool) {
					if line.Options[option] == nil {
						return operand{}, false
					}
					return b.value(line.Options[option]), true
				})
			}
			if !b.dead {
				take(line, args, next)
			}
		}
		b.skippable(func(nextLine *label) {
			if line.Foe == nil {
				try(nextLine, nextLine)
				return
			}
			b.combatants(b.workOf(line.When), func(foe operand, next *label) {
				b.jumpAllied(actor, foe, true, next)
				b.jumpIf(b.hasFallen(foe), true, next)
				b.vars[line.Foe] = foe
				try(next, nextLine)
			})
		})
	}
}

func reads(v *program.Var, exprs ...*program.Expr) (found bool) {
	program.Visitor{OnExpr: func(e *program.Expr) bool {
		found = found || e.Op == program.Local && e.Var == v
		return !found
	}}.Exprs(exprs...)
	return found
}

// hasFallen is whether who is defeated, in a fight that isn't over. In a duel, nobody is.
func (b *builder) hasFallen(who operand) operand {
	if m := b.cast; b.folded && m.n == 2 && m.Entrants[0].Side != m.Entrants[1].Side && !b.rules.Program.Play.Rounds {
		return number(0)
	}
	return b.load(spot{b.rules.fallen, who})
}

// aboutTactic gives the one procedure for a purpose that follows the tactic of who, and takes him as its argument.
func (m *Machine) aboutTactic(purpose string, who int, body func(b *builder, tactic *program.Tactic, who operand)) *Proc {
	type key struct {
		purpose string
		tactic  *program.Tactic
	}
	c, tactic := m.code, m.TacticOf(who)
	build := func(b *builder, args []operand) { body(b, tactic, args[0]) }
	if c.folded || tactic == nil || slices.Contains(m.rules.Program.Tactics, tactic) {
		return c.entry(key{purpose, tactic}, context{}, oneCombatant, []int64{int64(who)}, build)
	}
	// An encounter's own tactic must not outlive its fight in code that all fights share.
	return m.cached(key{purpose, tactic}, func() *Proc {
		c := c.fitting(func(v program.Visitor) { v.Tactic(tactic) })
		return c.newProc(context{}, c.parameters(oneCombatant), build)
	})
}

var oneCombatant = []program.Type{{Kind: program.Combatant}}

// A stageCache saves a machine from looking up its procedures in the shared Code.
type stageCache struct {
	begin, end, whole, declare  []*Proc // for each combatant
	startRound, endRound, round *Proc
	others                      map[any]*Proc
}

func (m *Machine) cached(key any, build func() *Proc) *Proc {
	p := m.stages.others[key]
	if p == nil {
		if m.stages.others == nil {
			m.stages.others = map[any]*Proc{}
		}
		p = build()
		m.stages.others[key] = p
	}
	return p
}

// stageFor gives a stage that takes one combatant, from a list that it fills in as needed.
func (m *Machine) stageFor(list *[]*Proc, who int, find func(*Machine, int) *Proc) Stage {
	if *list == nil {
		*list = make([]*Proc, m.n)
	}
	if (*list)[who] == nil {
		(*list)[who] = find(m, who)
	}
	m.args = append(m.args[:0], int64(who))
	return Stage{(*list)[who], m.args}
}

// plain gives the one procedure for a purpose that takes no arguments.
func (c *Code) plain(purpose any, body func(*builder)) *Proc {
	return c.proc(purpose, context{}, nil, nil, func(b *builder, _ []operand) { body(b) })
}
