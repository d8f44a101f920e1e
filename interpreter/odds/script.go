package odds

import (
	"context"
	"errors"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// While a script runs, a state's Round is the rounds played so far. When Query.Rounds or Query.Until stops the fight there, halt
// marks the state by flipping the bits of that number. So being stopped is part of the state, and needs no cell of its own.

func halt(g *game.Fight) { g.SetRound(^g.Round()) }

func halted(g *game.Fight) bool { return g.Round() < 0 }

func played(g *game.Fight) int { return max(g.Round(), ^g.Round()) }

// A scriptRunner plays a script on one fight or on a spread of them. As a game.Runner, it skips the states in which the fight has stopped.
type scriptRunner struct {
	*compiled
	on     game.Runner
	player *game.Player

	next     func(*game.Fight) vm.Call
	unhalted func(*game.Fight) vm.Call
}

func (c *compiled) runnerOn(on game.Runner) *scriptRunner {
	p := &scriptRunner{compiled: c, on: on}
	p.player = game.NewPlayer(p)
	p.player.BeforeRound = p.countRound
	p.unhalted = func(g *game.Fight) vm.Call {
		if halted(g) {
			return vm.Call{}
		}
		g.Focus = c.focus
		return p.next(g)
	}
	return p
}

func (p *scriptRunner) Each(next func(*game.Fight) vm.Call) bool {
	p.next = next
	return p.on.Each(p.unhalted)
}

// play plays one step, and says how each of its actions fared.
func (p *scriptRunner) play(step int) []game.Verdict {
	verdicts := p.player.Play(p.requests[step], func(who int) bool { return p.follows(p.steps[step], who) })
	if p.steps[step].isEffect() {
		return verdicts
	}
	if p.stop != nil {
		p.Each(func(g *game.Fight) vm.Call {
			if !g.Over() && g.Resting() && p.meetsUntil(g) {
				halt(g)
			}
			return vm.Call{}
		})
	}
	return verdicts
}

// countRound counts a round that is about to start, or halts the fight if it has had all its rounds.
func (p *scriptRunner) countRound(g *game.Fight) bool {
	if p.Rounds > 0 && g.Round() >= p.Rounds {
		halt(g)
		return false
	}
	g.SetRound(g.Round() + 1)
	return true
}

// follow plays the script down every path, and stops at an action that is legal on none.
func (c *compiled) follow(spread *enumerate.Spread, counted func(step int, index int32, times float64)) {
	runner := c.runnerOn(spread)
	spread.Each((*game.Fight).Settle)
	for i, s := range c.steps {
		for j, verdict := range runner.play(i) {
			if r := verdict.Refused(); r != nil {
				fault.Abort(&interpreter.Refusal{Action: s.texts[j], By: r.By, Reason: r.Reason, Place: r.Span.Place()})
			}
		}
		for index, times := range spread.Tallies {
			counted(i, index, times)
		}
		clear(spread.Tallies)
	}
}

// refused looks for an action that is legal on no path. It ignores an error in the rules on some path,
// since a fight that is played or sampled may never go that way.
func (p *plan) refused(ctx context.Context) error {
	if len(p.steps) == 0 {
		return nil
	}
	g, mode := p.fightToCompile()
	space := enumerate.NewSpace(ctx, g, mode, p.sharing(0.1).budget())
	err := space.Fight.Try(func() {
		p.compile(space.Fight.Code()).follow(space.Spread(0), func(int, int32, float64) {})
	})
	if refusal, ok := errors.AsType[*interpreter.Refusal](err); ok {
		return refusal
	}
	return ctx.Err()
}
