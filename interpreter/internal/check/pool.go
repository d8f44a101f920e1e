package check

import (
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// readingAPool is the hint for a pool that is used as though it were a number.
func readingAPool(pool string) string {
	return fmt.Sprintf("read its dice, as in %[1]s[1] for the highest, or sum(die for die in %[1]s) for the total", pool)
}

// checkPoolDice refuses dice that cannot make a pool, as far as that shows before they are worked out.
func (c *checker) checkPoolDice(dice *program.Expr) {
	const hint = "roll each kind as a pool of its own, and add any number where the dice are read"
	if isConstant(dice) {
		if err := value.Dice(dice.Value).CheckPool(); err != nil {
			c.errorf(dice.Span, "%v", err).WithHint(hint)
		}
		return
	}
	if (dice.Op == program.Add || dice.Op == program.Sub) && dice.Args[1].Type == intType {
		c.errorf(dice.Span, "a pool has no total, so its dice cannot add anything").
			WithHint("for more dice, put the sum in brackets, as in (skill + 1)d6")
	}
}

// refusePool returns e, and reports an error if it is a pool.
func (c *checker) refusePool(e *program.Expr, cannot string) *program.Expr {
	if e.Type == poolType {
		c.errorf(e.Span, "%s is a pool, which %s", quote(e.Span), cannot).WithHint("%s", readingAPool(excerpt(e.Span)))
	}
	return e
}

// stored returns the type of a value that outlasts the rule that works it out, as a pool cannot.
func (c *checker) stored(span dsl.Span, t program.Type) program.Type {
	if t != poolType {
		return t
	}
	c.errorf(span, "a pool cannot be kept: it lives only in a let or a parameter").
		WithHint(`keep a number that is read from it, such as its highest die; dice that are yet to be rolled have the type "dice"`)
	return unknown
}

// poolCount checks "pool.count".
func (s *site) poolCount(e *dsl.Dot, pool *program.Expr) *program.Expr {
	if op, found := lookup(s.checker, diceParts, e.Name.Text); found && op == program.DiceCount {
		return operation(e.Span, program.PoolCount, intType, pool)
	}
	s.errorf(e.Name.Span, `a pool has only a "count", and no %q`, e.Name.Text).WithHint("%s", readingAPool(excerpt(pool.Span)))
	return invalid(e.Span)
}

// poolDie checks "pool[n]".
func (s *site) poolDie(e *dsl.Index, pool *program.Expr) *program.Expr {
	n := s.typed(e.Key, intType)
	if isConstant(n) && n.Value < 1 {
		s.errorf(n.Span, "a pool's dice are counted from 1").
			WithHint("write %[1]s[1] for the highest, and %[1]s[%[1]s.count] for the lowest", excerpt(pool.Span))
	}
	return operation(e.Span, program.PoolDie, intType, pool, n)
}

// loopedPool checks what follows the "in" of an aggregate, when that isn't "everyone".
func (s *site) loopedPool(e *dsl.Aggregate, op program.Op) *program.Expr {
	const hint = `write "everyone" for the combatants, or a pool, as in: let rolled = roll each 3d6 by actor`
	ref, bare := e.Pool.(*dsl.Ref)
	switch {
	case !bare || s.namesValue(ref.Name.Text):
	case s.enums[ref.Name.Text] != nil:
		s.errorf(ref.Span, `the language has no loop over an enum, only over "everyone" or a pool`).
			WithHint("write out a term for each member of %s, perhaps by calling a define for each", ref.Name.Text)
		return invalid(ref.Span)
	case !s.knownAbsent(ref.Name.Text, ref.Name):
		s.errorf(ref.Span, "there is no pool called %q", ref.Name.Text).WithHint(hint)
		return invalid(ref.Span)
	}
	pool := s.expr(e.Pool, unknown)
	switch {
	case pool.Type == unknown:
	case pool.Type != poolType:
		s.errorf(pool.Span, "%s is %s, which %s cannot go through", quote(pool.Span), describe(pool.Type), e.Func.Text).WithHint(hint)
	case op == program.Pick:
		s.errorf(e.Func.Span, "pick chooses among combatants, and not among dice").WithHint("%s", readingAPool(excerpt(pool.Span)))
	}
	return pool
}

// loopOverDice is loop for an aggregate over a pool.
func (s *site) loopOverDice(span dsl.Span, name dsl.Name, filter dsl.Expr) (*site, *local, *program.Expr) {
	each := newLocal("die", name, intType)
	inside := s.nested(each).withoutDice("what is worked out for each die of a pool")
	if filter == nil {
		return inside, each, boolean(span, true)
	}
	return inside, each, inside.condition(filter)
}
