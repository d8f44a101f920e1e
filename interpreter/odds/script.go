package odds

import (
	"context"
	"errors"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// While a script runs, each state keeps the rounds played so far as its Round, or the complement of that
// once Rounds or Until has stopped it.

func halt(m *vm.Machine) { m.SetRound(^m.Round()) }

func halted(m *vm.Machine) bool { return m.Round() < 0 }

func played(m *vm.Machine) int { return max(m.Round(), ^m.Round()) }

// A performer plays a script on one fight or on a spread of them. As a vm.Runner, it leaves halted states alone.
type performer struct {
	*compiled
	on vm.Runner

	next     func(*vm.Machine) vm.Stage
	unhalted func(*vm.Machine) vm.Stage
}

func (c *compiled) performer(on vm.Runner) *performer {
	p := &performer{compiled: c, on: on}
	p.unhalted = func(m *vm.Machine) vm.Stage {
		if halted(m) {
			return vm.Stage{}
		}
		return p.next(m)
	}
	return p
}

func (p *performer) Each(next func(*vm.Machine) vm.Stage) bool {
	p.next = next
	return p.on.Each(p.unhalted)
}

// play plays one step, and says how each of its actions fared.
func (p *performer) play(step int) (verdicts []vm.Verdict) {
	requests := p.requests[step]
	switch {
	case p.steps[step].isEffect():
		return []vm.Verdict{vm.Do(p, requests[0])}
	case p.inRounds():
		p.approach((*vm.Machine).TowardAction)
		verdicts = vm.DoRound(p, requests, func(who int) bool { return p.follows(p.steps[step], who) })
	case len(requests) == 0:
		who := p.steps[step].standIns[0]
		p.approach(func(m *vm.Machine) vm.Stage { return m.TowardTurn(who) })
		p.Each(func(m *vm.Machine) vm.Stage {
			if m.Over() {
				return vm.Stage{}
			}
			return m.Auto()
		})
	default:
		p.approach(func(m *vm.Machine) vm.Stage { return m.TowardTurn(m.Actor(requests[0])) })
		verdicts = []vm.Verdict{vm.Do(p, requests[0])}
	}
	if p.stop != nil {
		p.Each(func(m *vm.Machine) vm.Stage {
			if !m.Over() && m.Resting() && p.meetsUntil(m) {
				halt(m)
			}
			return vm.Stage{}
		})
	}
	return verdicts
}

// approach runs the stages that lead up to an action, counting the rounds that begin on the way.
func (p *performer) approach(toward func(*vm.Machine) vm.Stage) {
	vm.Advance(p, func(m *vm.Machine) vm.Stage {
		stage := toward(m)
		if stage.Proc == nil || m.Unsettled() || !m.BetweenRounds() {
			return stage
		}
		if p.Rounds > 0 && m.Round() >= p.Rounds {
			halt(m)
			return vm.Stage{}
		}
		m.SetRound(m.Round() + 1)
		return stage
	})
}

// follow plays the script down every path, and stops at an action that is legal on none.
func (c *compiled) follow(spread *enumerate.Spread, counted func(step int, index int32, times float64)) {
	performer := c.performer(spread)
	spread.Each((*vm.Machine).SettleOnce)
	for i, s := range c.steps {
		for j, verdict := range performer.play(i) {
			if r := verdict.Refused(); r != nil {
				vm.Abort(&interpreter.Refusal{Action: s.texts[j], By: r.By, Reason: r.Reason, Place: vm.Place(r.Span)})
			}
		}
		for index, times := range spread.Tallies {
			counted(i, index, times)
		}
		clear(spread.Tallies)
	}
}

// refused looks for an action that is legal on no path. A rule that fails on some path is no concern of its own,
// since a fight that is played or sampled may never go that way.
func (p *plan) refused(ctx context.Context) error {
	if len(p.steps) == 0 {
		return nil
	}
	m, mode := p.fight()
	space := enumerate.NewSpace(ctx, m, mode, p.sharing(0.1).budget())
	err := space.Machine.Try(func() {
		p.compile(space.Machine.Code()).follow(space.Spread(0), func(int, int32, float64) {})
	})
	if refusal, ok := errors.AsType[*interpreter.Refusal](err); ok {
		return refusal
	}
	return ctx.Err()
}
