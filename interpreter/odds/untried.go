package odds

import (
	"context"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// This file weighs under best play what a comparison's tactics never try.

// A Use is how often, under best play, a combatant uses something that the tactics left Unused. It is sampled.
type Use struct {
	Unused
	Who      string  `json:"who"`
	PerFight float64 `json:"perFight"`
}

// IsPlayable reports whether other play might use it, rather than only another encounter.
func (u Unused) IsPlayable() bool {
	return u.Kind == UnusedManeuver || u.Kind == UnusedOption || u.Kind == UnusedChoice
}

// dependsOnPlay reports whether a column's figures may miss what its house rule does, for want of a move that brings it into play.
func (c *Comparison) dependsOnPlay(i int) bool {
	column := c.After[i]
	switch {
	case column.Result == nil || c.Before == nil:
		return false
	case slices.ContainsFunc(column.Unused, Unused.IsPlayable):
		return true
	case column.Verdict == Differs:
		return false
	case len(column.Unused) > 0:
		return !slices.ContainsFunc(column.Unused, func(u Unused) bool { return u.Kind == UnusedStat || u.Kind == UnusedTactic })
	}
	return len(column.Changes) > 0 && c.IsAlike(i)
}

// IsAlike reports whether no figure of a column differs at all from the one before, even by chance.
func (c *Comparison) IsAlike(column int) bool {
	return !slices.ContainsFunc(c.Rows, func(row Row) bool {
		d := row.After[column]
		return d != nil && d.Change != nil && *d.Change != 0
	})
}

// weighUntried sets Best, for the columns that depend on play, and gives them its verdict unless they differ already.
func (c *Comparison) weighUntried(ctx context.Context, before *interpreter.Encounter, variants []Variant, q Query) error {
	var columns []*Column
	var doubtful []Variant
	for i := range c.After {
		if c.dependsOnPlay(i) {
			columns, doubtful = append(columns, &c.After[i]), append(doubtful, variants[i])
		}
	}
	if columns == nil {
		return nil
	}
	q.Best = true
	weighed, answers, err := compare(ctx, before, doubtful, q)
	for i := 0; err == nil && i < len(columns); i++ {
		err = weighed.After[i].countUses(ctx, answers[1+i].plan, columns[i].Unused)
	}
	if err != nil {
		c.NoBest = err.Error()
		return ctx.Err()
	}
	c.Best = weighed
	for i, column := range columns {
		if column.Verdict != Differs {
			column.Verdict = weighed.After[i].Verdict
		}
	}
	return nil
}

// countUses samples fights under a plan's best play, to see who uses what the tactics left unused.
func (c *Column) countUses(ctx context.Context, p *plan, unused []Unused) error {
	const solvedFights, learnedFights = 4000, 400
	counter := &useCounter{unused: slices.DeleteFunc(slices.Clone(unused), func(u Unused) bool { return !u.IsPlayable() })}
	if c.Result == nil || len(counter.unused) == 0 {
		return nil
	}
	counted := *p
	counted.Sample, counted.Cores, counted.Progress, counted.guide = solvedFights, 1, nil, counter
	if p.play.Learned {
		counted.Sample = learnedFights
	}
	counter.play, counter.counts = p.play, make([]float64, len(counter.unused)*len(p.roster.IDs))
	result, err := counted.sample(ctx, Asked)
	if err != nil {
		return err
	}
	n := len(p.roster.IDs)
	for i, count := range counter.counts {
		if count > 0 {
			c.Uses = append(c.Uses, Use{counter.unused[i/n], p.roster.IDs[i%n], count / float64(result.Sample.Fights)})
		}
	}
	c.Counted = result.Sample.Fights
	if c.Verdict != Differs {
		c.Verdict = NotUsed
	}
	// Learned play makes any move now and then, where it cannot matter.
	const seldom = 0.05
	if slices.ContainsFunc(c.Uses, func(u Use) bool { return u.PerFight >= seldom }) {
		c.Verdict = Differs
	}
	return nil
}

// A useCounter is a game.Guide that counts how often best play uses some things. It serves one fight at a time.
type useCounter struct {
	schedule.Schedule
	fight  *game.Fight
	play   *best.Play
	unused []Unused
	counts []float64 // for each of those, by each combatant
}

func (u *useCounter) Attach(fight *game.Fight) {
	u.fight, u.Schedule, fight.Schedule = fight, fight.Schedule, u
	u.play.Attach(fight)
	best.Watch(fight, func(a best.Answer) {
		u.count(int(a.Args[0]), Unused{Kind: UnusedChoice, Name: a.Choice.Name}, a.Choice.Type, a.Given, a.Default)
	})
}

func (u *useCounter) Submit(d schedule.Decision) (vm.Call, []*runtime.Refusal) {
	for _, request := range d.Requests {
		m := request.Maneuver
		args, _ := request.Vet(&u.fight.Runtime)
		if m == nil || args == nil {
			continue
		}
		args = slices.Clone(args)
		u.add(int(args[0]), Unused{Kind: UnusedManeuver, Name: m.Name})
		for i, option := range m.Options {
			given := args[1+len(m.Params)+i]
			usual := ^given // an option without a default is always used
			if option.Default != nil {
				usual = u.fight.DefaultOf(m, option, args)
			}
			u.count(int(args[0]), Unused{Kind: UnusedOption, Name: option.Name, Maneuver: m.Name}, option.Var.Type, given, usual)
		}
	}
	return u.Schedule.Submit(d)
}

// count notes the value that an option or a choice was given.
func (u *useCounter) count(who int, what Unused, t program.Type, given, usual int64) {
	if given != usual {
		u.add(who, what)
	}
	what.Value = t.Format(given)
	u.add(who, what)
}

func (u *useCounter) add(who int, what Unused) {
	if at := slices.Index(u.unused, what); at >= 0 {
		u.counts[at*len(u.fight.Entrants)+who]++
	}
}
