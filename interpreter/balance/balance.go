// Package balance judges rules by best play: who wins, which moves matter, which are never worth it, and how to play.
//
// It finds best play for both sides, and each side's best reply to the other's usual tactics. It counts the moves that best play
// makes, and finds the worth of each by forbidding it and letting both sides adapt. All of that is exact if the fight can be
// solved, and otherwise learned and sampled. In turns it then fits a short tactic to each side's play, and measures how that fares.
// Work is counted rather than timed, so one seed gives one report on any number of cores.
package balance

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// Options say how a report is made. The zero value is the usual way.
type Options struct {
	// Learn has best play learned, even where it could be solved.
	Learn bool `json:"learn,omitempty"`
	// Exact lifts the budget of work for solving, though not that of memory.
	Exact bool `json:"exact,omitempty"`
	// Effort scales the work of learning and the size of each sample. 0 means 1.
	Effort float64 `json:"effort,omitempty"`
	// Seed decides the dice of learning and of each sample.
	Seed uint64 `json:"seed,omitempty"`

	// Cores is how many goroutines may work at once. 0 means one for each core.
	Cores int `json:"-"`
	// Progress, if set, is told the share of the work that is done. It is never called twice at once.
	Progress func(done float64) `json:"-"`
}

// The shares of the work that go into each stage of a study.
const findShare, replyShare, usesShare, plansShare = 0.35, 0.07, 0.3, 0.21

// Of reports on an encounter. If before isn't nil, it is the same encounter without its house rules.
// With three sides or more, it reports on the one that follows the tactic best.
func Of(ctx context.Context, e, before *interpreter.Encounter, o Options) (*Report, error) {
	if o.Effort < 0 || math.IsNaN(o.Effort) {
		return nil, errors.New("the effort cannot be negative")
	}
	o.Effort, o.Cores = cmp.Or(o.Effort, 1), cmp.Or(max(o.Cores, 0), runtime.GOMAXPROCS(0))
	progress, report := &meter{tell: o.Progress, whole: findShare + 2*replyShare + usesShare + plansShare}, &Report{}
	if before != nil {
		progress.whole += findShare + 2*replyShare + usesShare
		report.Added = additions(inside.Of(before).Ruleset.Program, inside.Of(e).Ruleset.Program)
		s, err := newStudy(ctx, before, o, progress)
		if err != nil {
			return nil, err
		}
		report.Before = &Findings{}
		if err := s.investigate(report.Before, nil); err != nil {
			return nil, err
		}
	}
	s, err := newStudy(ctx, e, o, progress)
	if err != nil {
		return nil, err
	}
	if err := s.investigate(&report.Findings, report.Added); err != nil {
		return nil, err
	}
	if s.start.InRounds() {
		report.Situations, err = s.situations()
	} else {
		err = s.writePlans(report)
	}
	if err != nil {
		return nil, err
	}
	progress.advance(progress.whole)
	return report, nil
}

// A study is the work on one encounter.
type study struct {
	Options
	ctx      context.Context
	progress *meter
	rules    *core.Ruleset
	roster   *core.Roster
	start    *game.Fight // with the usual tactics, of which none is best
	sides    []string    // those that are studied: both of two, or one of more

	main    *strategy   // in which all those sides play best
	replies []*strategy // for each side, in which it alone does
	common  []position  // where main comes most often
}

// A strategy is best play for some sides against the tactics of the rest.
type strategy struct {
	*best.Play
	tactics []*program.Tactic // for each combatant
	sample  *sample
}

func newStudy(ctx context.Context, e *interpreter.Encounter, o Options, progress *meter) (*study, error) {
	staged := inside.Of(e)
	s := &study{Options: o, ctx: ctx, progress: progress, rules: staged.Ruleset, roster: staged.Roster}
	s.start = staged.Fight.Clone(staged.Fight.Code())
	s.start.Entrants, s.start.Automatic = slices.Clone(s.start.Entrants), true
	s.sides = s.start.Entrants.Sides()
	var chosen []string
	for who, entrant := range s.start.Entrants {
		if entrant.Tactic == program.Best {
			s.start.Entrants[who].Tactic, chosen = nil, append(chosen, entrant.Side)
		}
	}
	switch count := len(s.sides); {
	case count < 2:
		return nil, dsl.Errorf(dsl.Span{}, "balance needs a fight between two sides").WithHint("give the encounter an opponent")
	case count > 2:
		s.sides = slices.Compact(chosen)
		if len(s.sides) != 1 {
			return nil, dsl.Errorf(dsl.Span{}, "with %d sides, only one of them can be studied at a time", count).
				WithHint("give the tactic best to one side, as in --tactic %s=best, and other tactics to the rest", s.roster.IDs[0])
		}
	}
	return s, nil
}

// members lists the combatants of some sides.
func (s *study) members(sides ...string) (members []int) {
	for who, entrant := range s.start.Entrants {
		if slices.Contains(sides, entrant.Side) {
			members = append(members, who)
		}
	}
	return members
}

func (s *study) usualTactics() []*program.Tactic {
	tactics := make([]*program.Tactic, len(s.start.Entrants))
	for who := range tactics {
		tactics[who] = s.start.TacticOf(who)
	}
	return tactics
}

// under returns the start of the fight with other tactics.
func (s *study) under(tactics []*program.Tactic) *game.Fight {
	fight := s.start.Clone(s.start.Code())
	fight.Entrants = slices.Clone(fight.Entrants)
	for who, tactic := range tactics {
		fight.Entrants[who].Tactic = tactic
	}
	return fight
}

// replyEffort is the share of the effort that goes into learning a reply, which is much easier than learning both sides.
const replyEffort = 0.5

// find returns best play for some sides against the others' tactics. The first call of a study finds its main strategy.
func (s *study) find(tactics []*program.Tactic, share float64, sides ...string) (*strategy, error) {
	found := &strategy{tactics: slices.Clone(tactics)}
	for _, who := range s.members(sides...) {
		found.tactics[who] = program.Best
	}
	o := best.Options{Usual: tactics, Exact: s.Exact, Learn: s.Learn, Effort: s.Effort, Seed: s.Seed, Cores: s.Cores}
	if s.main != nil && s.main.Learned {
		o.Exact, o.NoGap, o.Effort = false, true, replyEffort*s.Effort
	} else {
		o.SolveEffort = 1 // learning would take longer, however little effort went into it
	}
	o.Progress = s.progress.stage(share)
	play, err := best.Find(s.ctx, s.under(found.tactics), o)
	found.Play = play
	return found, err
}

// valueOf turns a value for the first of a strategy's sides into one for any.
func (p *strategy) valueOf(side string, value float64) float64 {
	if side == p.Sides[0] {
		return value
	}
	return 1 - value
}

func (s *study) investigate(findings *Findings, added []Addition) (err error) {
	if s.main, err = s.find(s.usualTactics(), findShare, s.sides...); err != nil {
		return err
	}
	findings.Best = odds.Best{Sides: s.main.Sides, Method: "solved", Gap: s.main.Gap, Margin: s.main.Margin, Bounded: s.main.Bounded}
	if s.main.Learned {
		findings.Best.Method = "learned"
	}
	for _, side := range s.sides {
		findings.Sides = append(findings.Sides, Side{Who: side, Value: s.main.valueOf(side, s.main.Value)})
		reply := s.main
		if len(s.sides) > 1 {
			if reply, err = s.find(s.usualTactics(), replyShare, side); err != nil {
				return err
			}
		}
		s.replies = append(s.replies, reply)
	}
	for i := 0; len(s.sides) > 1 && i < len(s.sides); i++ {
		if findings.Sides[i].Usual, err = s.judgeUsual(findings.Sides[i], s.replies[1-i]); err != nil {
			return err
		}
	}
	return s.weighUses(findings, added)
}

func (s *study) judgeUsual(side Side, reply *strategy) (*Usual, error) {
	usual := &Usual{Value: 1 - reply.Value, Margin: math.Hypot(reply.Margin, s.main.Margin)}
	if reply.Learned {
		// Best play and the usual tactics are replies too, and one that does worse than those has been learned badly.
		value, _, err := s.score(s.usualTactics(), side.Who, 0, trialRounds)
		if err != nil {
			return nil, err
		}
		usual.Value = min(usual.Value, side.Value, value)
	}
	usual.GivesAway = rounded(side.Value - usual.Value)
	for _, who := range s.members(side.Who) {
		usual.Tactics = append(usual.Tactics, s.player(who))
	}
	return usual, nil
}

func (s *study) player(who int) odds.Player {
	player := odds.Player{Who: s.roster.IDs[who]}
	if tactic := s.start.TacticOf(who); tactic != nil {
		player.Tactic, player.Lines = tactic.Name, tactic.Written
	}
	return player
}

// exactness is the least difference between solved values that is not just rounding.
const exactness = 1e-9

// rounded returns a loss, which cannot be negative.
func rounded(loss float64) float64 {
	if loss < exactness {
		return 0
	}
	return loss
}

// each does some tasks on several cores, and returns the error of the first that has one.
func (s *study) each(tasks int, do func(task int) error) error {
	return parallel.Each(s.ctx, s.Cores, tasks, func(_ context.Context, task int) error { return do(task) }, nil)
}

// A meter adds up the progress of stages that follow one another.
type meter struct {
	tell               func(float64)
	whole, begun, done float64
}

// stage begins one that is a share of the work, and returns what is to be told how much of it is done.
func (m *meter) stage(share float64) func(done float64) {
	from := m.begun
	m.begun += share
	m.advance(from)
	return func(done float64) { m.advance(from + share*done) }
}

func (m *meter) advance(to float64) {
	if m.tell != nil && to > m.done {
		m.done = to
		m.tell(min(to/m.whole, 1))
	}
}
