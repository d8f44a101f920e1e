package moves

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A situation is a query whose names have been found, with a copy of its fight.
type situation struct {
	m        *vm.Machine
	roster   *core.Roster
	who, on  int // on is -1 for anybody
	declared []*interpreter.Action
	before   []*vm.Request // the same, for m
}

func situationOf(fight *interpreter.Fight, q Query) (s *situation, err error) {
	m, roster := fight.Core()
	s = &situation{m: m.Clone(m.Rules().Code(vm.Mode{Answers: true})), roster: roster, on: -1}
	if s.who, err = roster.Find(q.Who); err == nil && q.On != "" {
		s.on, err = roster.Find(q.On)
	}
	switch {
	case err != nil:
		return nil, err
	case fight.Over():
		return nil, interpreter.ErrOver
	case len(q.Declared) > 0 && !fight.Ruleset().InRounds():
		return nil, errors.New("these rules are played in turns, so nothing is declared ahead")
	}
	for _, text := range q.Declared {
		action, _, err := fight.Ruleset().Core().Checked.Action(&dsl.Source{Name: "action", Text: text}, roster.IDs)
		if err != nil {
			return nil, err
		}
		if action.Effect != nil {
			return nil, dsl.Errorf(action.Span, "%s is an effect, and only maneuvers are declared", action.Effect.Name)
		}
		prepared, err := fight.Prepare(text)
		if err != nil {
			return nil, err
		}
		s.declared, s.before = append(s.declared, prepared), append(s.before, s.m.Code().Prepare(action))
	}
	return s, nil
}

// candidates lists what is worth ranking, the plainest first, since the first of equal moves stands for the others.
func (s *situation) candidates(ctx context.Context, advice *Advice) (scripts [][]string) {
	plans := s.plans(ctx, advice, s.variants)
	if len(plans) > limits.RankedMoves {
		*advice = Advice{Defaults: true}
		plans = s.plans(ctx, advice, s.usual)
	}
	if len(plans) > limits.RankedMoves {
		vm.Abort(dsl.Errorf(dsl.Span{}, "there are too many moves to rank: the limit is %d", limits.RankedMoves).WithHint("name one target"))
	}
	scripts = [][]string{{s.roster.Spell(core.Pass(s.who))}}
	for _, plan := range plans {
		var script []string
		for i := len(s.before); i < len(plan); i++ {
			script = append(script, s.roster.Spell(core.Plainest(s.m, plan[i].Action, plan[:i])))
		}
		scripts = append(scripts, script)
	}
	slices.SortStableFunc(scripts, func(a, b []string) int {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(strings.Count(a[len(a)-1], "="), strings.Count(b[len(b)-1], "=")))
	})
	return scripts
}

// A filler offers ways to fill in an action's options, until yield says to stop.
type filler func(action *program.Action, advice *Advice, yield func(*vm.Request) bool)

func (s *situation) variants(action *program.Action, advice *Advice, yield func(*vm.Request) bool) {
	core.NewVariants(s.m.Code(), action).All(s.m, func(maneuver *program.Maneuver, option *program.Option) {
		if name := maneuver.Name + "." + option.Name; !slices.Contains(advice.Bounded, name) {
			advice.Bounded = append(advice.Bounded, name)
		}
	})(yield)
}

func (s *situation) usual(action *program.Action, _ *Advice, yield func(*vm.Request) bool) {
	action, _ = core.Legalize(s.m, action, slices.Clip(s.before))
	yield(s.m.Code().Prepare(action))
}

// plans gives legal lists of actions that begin with those declared so far. It stops once there are too many.
func (s *situation) plans(ctx context.Context, advice *Advice, fill filler) (plans [][]*vm.Request) {
	// Most combinations of options may be illegal, so the tests are bounded too.
	const testsForEachMove = 100
	rules, tests := s.m.Rules().Program, 0
	var free, costly []*vm.Request
	isFull := func() bool { return len(plans) > limits.RankedMoves }
	add := func(before []*vm.Request, request *vm.Request) {
		if tests++; tests > testsForEachMove*limits.RankedMoves {
			plans = append(plans, nil)
		} else if plan := s.extended(before, request); len(plan) > len(before) {
			plans = append(plans, plan)
		}
	}
	for _, maneuver := range rules.Maneuvers {
		for action := range core.OnEachTarget(maneuver, s.who, len(s.roster.IDs)) {
			if isFull() || s.on >= 0 && len(action.Args) > 0 && !slices.ContainsFunc(action.Args, func(e *program.Expr) bool { return e.Value == int64(s.on) }) {
				continue
			}
			fill(action, advice, func(request *vm.Request) bool {
				if err := ctx.Err(); err != nil {
					vm.Abort(err)
				}
				known := len(plans)
				if add(s.before, request); !maneuver.Free {
					costly = append(costly, request)
				} else if rules.Play.Rounds && len(plans) > known {
					free = append(free, request)
				}
				return !isFull()
			})
		}
	}
	for _, first := range free {
		for i := 0; i < len(costly) && !isFull(); i++ {
			add(append(slices.Clip(s.before), first), costly[i])
		}
	}
	return plans
}

// extended adds an action to a plan if it is legal there, and in rounds again for as long as it stays so.
func (s *situation) extended(plan []*vm.Request, request *vm.Request) []*vm.Request {
	for again := true; again; again = s.m.Rules().Program.Play.Rounds {
		longer := append(slices.Clip(plan), request)
		if !s.isLegal(longer) {
			break
		}
		plan = longer
	}
	return plan
}

func (s *situation) isLegal(plan []*vm.Request) bool {
	s.m.Refill()
	if !s.m.Rules().Program.Play.Rounds {
		_, refusal := s.m.Consider(plan...)
		return refusal == nil
	}
	defer s.m.Rewind(len(s.m.Journal))
	return !slices.ContainsFunc(s.m.Declare(plan, nil), func(refusal *vm.Refusal) bool { return refusal != nil })
}
