package balance

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/parallel"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// The work of a survey of learned play. An alternative in rounds takes about roundCost times as long to weigh as one in turns.
const sampledDecisions, weighedAlternatives, roundCost = 24_000, 600_000, 10

// weighUses fills in what best play does, and what each move is worth.
func (s *study) weighUses(findings *Findings, added []Addition) error {
	progress, l := s.progress.stage(usesShare), newLedger(s.sides, s.rules.Program)
	decisions := s.scaled(sampledDecisions, sampledDecisions/4)
	if s.start.InRounds() {
		decisions /= 3
	}
	if err := s.observe(s.main, decisions); err != nil {
		return err
	}
	survey := s.surveySolved
	if s.main.Learned {
		survey = s.surveyLearned
	}
	undecided, err := survey(l)
	if err != nil {
		return err
	}
	tested := s.toTest(l, added)
	for i, e := range tested {
		progress(float64(i+1) / float64(len(tested)+1))
		value, margin, err := s.main.Without(s.ctx, func(m *program.Maneuver, args []int64) bool {
			return s.start.Entrants[args[0]].Side == e.side && e.in(arena.Deed{Maneuver: m, Args: args})
		})
		if err != nil {
			return err
		}
		e.worth = rounded(s.main.valueOf(e.side, s.main.Value) - s.main.valueOf(e.side, value))
		e.margin = math.Hypot(s.main.Margin, margin)
	}
	findings.Fights, findings.Undecided, findings.Choices = len(s.main.sample.fights), undecided, s.countChoices()
	s.judge(l, findings)
	return nil
}

// surveySolved weighs every decision that best play can come to.
func (s *study) surveySolved(l *ledger) (undecided float64, err error) {
	fight := s.scratch()
	return s.main.Solver.Visits(s.ctx, func(cells []int64, visits float64) error {
		s.noteVisits(position{cells, visits})
		for _, who := range s.main.deciders(load(fight, cells)) {
			alternatives, err := s.main.Weigh(fight, who)
			if err != nil {
				return err
			}
			l.weigh(fight.Entrants[who].Side, alternatives, visits)
			l.count(fight.Entrants[who].Side, alternatives, func(e *entry, times float64) { e.made += visits * times })
		}
		return s.ctx.Err()
	})
}

// surveyLearned counts what is done in a sample, and weighs the decisions of as many of its fights as the budget allows.
func (s *study) surveyLearned(l *ledger) (undecided float64, err error) {
	sample, totals := s.main.sample, map[*entry]*moments{}
	for _, e := range l.entries {
		totals[e] = &moments{}
	}
	for _, fight := range sample.fights {
		counts := map[*entry]float64{}
		for _, at := range fight.path {
			for _, who := range s.members(s.sides...) {
				l.count(s.start.Entrants[who].Side, sample.choices[at][who], func(e *entry, times float64) { counts[e] += times })
			}
		}
		for e, count := range counts {
			totals[e].add(count)
		}
	}
	for e, total := range totals {
		e.made, e.madeMargin = total.estimate(len(sample.fights))
	}
	for _, p := range sample.positions {
		s.noteVisits(p)
	}
	return sample.undecided, s.weighSample(l, sample)
}

// A weighing is all the alternatives at one decision of a sampled fight.
type weighing struct {
	fight, position int
	alternatives    [][]best.Alternative // for each combatant who follows best play there
}

// weighSample weighs a sample's decisions in order, until the budget is spent. In turns it finishes the fight that it is in.
func (s *study) weighSample(l *ledger, sample *sample) error {
	left, fights := s.scaled(weighedAlternatives, weighedAlternatives/4), 0
	if s.start.InRounds() {
		left /= roundCost
	}
	var queue []*weighing
	for fight, record := range sample.fights {
		for _, position := range record.path {
			queue = append(queue, &weighing{fight: fight, position: position})
		}
	}
	err := parallel.InOrder(s.ctx, s.Cores, parallel.Job[*weighing]{
		Next: func() (w *weighing, ok bool) {
			if ok = len(queue) > 0; ok {
				w, queue[0], queue = queue[0], nil, queue[1:]
			}
			return w, ok
		},
		Worker: func(context.Context) func(*weighing) error {
			fight := s.scratch()
			return func(w *weighing) error {
				w.alternatives = make([][]best.Alternative, len(fight.Entrants))
				return fight.Try(func() {
					for _, who := range s.main.deciders(load(fight, sample.positions[w.position].cells)) {
						w.alternatives[who] = fault.Must(s.main.Weigh(fight, who))
					}
				})
			}
		},
		Finish: func(w *weighing) bool {
			if left <= 0 && (s.start.InRounds() || w.fight >= fights) {
				return false
			}
			for who, alternatives := range w.alternatives {
				if len(alternatives) > 0 {
					l.weigh(s.start.Entrants[who].Side, alternatives, 1)
				}
				left -= len(alternatives)
			}
			fights = w.fight + 1
			return true
		},
	})
	for _, e := range l.entries {
		e.edge /= float64(max(fights, 1))
	}
	if errors.Is(err, enumerate.ErrTooLarge) { // there are too many declarations to list, and the counts must do
		return nil
	}
	return err
}

// Learned play is too rough to tell a smaller edge from none, or a rarer move from a slip.
const leastEdge, leastShare = 0.002, 0.01

// isIdle reports whether best play has no use for a feature, as far as its play shows.
func (s *study) isIdle(l *ledger, e *entry) bool {
	if !s.main.Learned {
		return e.made == 0
	}
	return e.edge < leastEdge && e.made <= leastShare*l.actions(e.side)
}

// toTest returns the entries whose worth is to be found by doing without. In solved play that is all of them.
// Learning is slow, so there it is what was added and what seems to matter most. For the rest, the edge stands in.
func (s *study) toTest(l *ledger, added []Addition) []*entry {
	if !s.main.Learned {
		return l.entries
	}
	const most = 12
	var tested, others []*entry
	for _, e := range l.entries {
		switch {
		case s.isIdle(l, e):
			e.margin = s.main.Margin
		case l.hasValues(e):
			e.worth = e.edge
		case slices.ContainsFunc(added, func(a Addition) bool { return a.Covers(e.move()) }):
			tested = append(tested, e)
		default:
			e.worth, e.margin, others = min(e.edge, 1), s.main.Margin+min(e.edge, 1), append(others, e)
		}
	}
	// A move that is made often may matter though no one decision shows it.
	promise := func(e *entry) float64 { return e.edge + 0.05*e.made/l.actions(e.side) }
	slices.SortStableFunc(others, func(a, b *entry) int { return cmp.Compare(promise(b), promise(a)) })
	return append(tested, others[:min(len(others), most)]...)
}

// judge lists the entries that say something new: no option of a maneuver that is never worth it, and no value of such an option.
func (s *study) judge(l *ledger, findings *Findings) {
	const crowdingShare, crowdingWorth = 0.9, 0.05
	findings.Uses, findings.Never, findings.Crowding = []Use{}, []Never{}, []Crowding{}
	isNever := func(e *entry) bool { return e != nil && s.isIdle(l, e) && e.worth == 0 }
	for _, e := range l.entries {
		isImplied := e.parent != nil && (isNever(e.parent) || isNever(l.root(e)))
		if isImplied && (isNever(e) || s.main.Learned) || l.hasValues(e) && !isNever(e) {
			continue
		}
		findings.Uses = append(findings.Uses, Use{e.side, e.move(), e.made, e.madeMargin, e.worth, e.margin})
		if isNever(e) {
			reason := Worse
			if !e.isLegal && e.made == 0 {
				reason = Unreached
			} else if e.isTied && !s.main.Learned {
				reason = Tied
			}
			findings.Never = append(findings.Never, Never{e.side, e.move(), reason})
		}
		// A maneuver must be most of what its side does, and an option a fair part.
		least := l.actions(e.side) / 2
		if e.parent != nil {
			least /= 4
		}
		if e.contested > 0 && e.taken >= crowdingShare*e.contested && e.made > least && e.worth > max(e.margin, crowdingWorth) {
			findings.Crowding = append(findings.Crowding, Crowding{e.side, e.move(), e.taken / e.contested})
		}
	}
}

// countChoices tells how often each side gives each answer other than the default.
func (s *study) countChoices() []Choice {
	fights, totals := s.main.sample.fights, map[Choice]*moments{}
	for _, fight := range fights {
		counts := map[Choice]float64{}
		for _, a := range fight.answers {
			if a.Given != a.Default {
				counts[Choice{Who: s.start.Entrants[a.Args[0]].Side, Choice: a.Choice.Name, Answer: a.Choice.Type.Format(a.Given)}]++
			}
		}
		for choice, count := range counts {
			totals[choice] = cmp.Or(totals[choice], &moments{})
			totals[choice].add(count)
		}
	}
	choices := []Choice{}
	for choice, total := range totals {
		choice.PerFight, choice.PerFightMargin = total.estimate(len(fights))
		choices = append(choices, choice)
	}
	slices.SortStableFunc(choices, func(a, b Choice) int {
		return cmp.Or(slices.Index(s.sides, a.Who)-slices.Index(s.sides, b.Who), cmp.Compare(a.Choice, b.Choice), cmp.Compare(a.Answer, b.Answer))
	})
	return choices
}
