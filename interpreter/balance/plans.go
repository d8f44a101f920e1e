package balance

import (
	"errors"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// mostLines is the length of the longest plan.
const mostLines = 15

// A draft is a list of lines for each member of a side.
type draft [][]line

// A school writes one side's plans by dataset aggregation (DAgger): it fits lines to the decisions of best play, plays by those lines,
// has best play judge the decisions that they lead to, and fits again. Real fights then pick among the drafts, and trim the best.
type school struct {
	*study
	side    string
	rival   *school // of the other side, or itself if only one is studied
	reply   *strategy
	pupils  []*pupil
	samples int
	drafts  []draft
	// probes are lines that did well against a draft when the rival put them first. They stand in for a reply that is slow to learn.
	probes []line
}

// The decisions of a sample that teaches, and the rounds of one that tries a draft and of one that is reported.
const lessonDecisions, trialRounds, reportedRounds = 3000, 80_000, 500_000

// writePlans adds to a report each side's plans, and how they fare.
func (s *study) writePlans(report *Report) error {
	const drafts = 4
	progress := s.progress.stage(plansShare / 2)
	var schools []*school
	for i, side := range s.sides {
		c, err := s.newSchool(side, s.replies[i])
		if err != nil {
			return err
		}
		schools = append(schools, c)
	}
	for i, c := range schools {
		c.rival = schools[len(schools)-1-i]
	}
	for round := range drafts {
		for _, c := range schools {
			c.redraft()
		}
		progress(float64(round+1) / (drafts + 1))
		for i := 0; round < drafts-1 && i < len(schools); i++ {
			if err := schools[i].practice(); err != nil {
				return err
			}
		}
	}
	for _, c := range schools {
		if err := c.polish(); err != nil {
			return err
		}
	}
	for _, c := range schools {
		if err := c.report(report); err != nil {
			return err
		}
	}
	report.Rules = s.declare(report.Plans)
	// A plan is a reply to the usual tactics too, and may well beat one that was learned with little effort.
	for _, fare := range report.Fares {
		if at := slices.Index(s.sides, fare.Who); fare.Against == AgainstUsual && len(s.sides) > 1 && s.replies[at].Learned {
			other := report.Sides[1-at]
			other.Usual.Value = min(other.Usual.Value, 1-fare.Value)
			other.Usual.GivesAway = rounded(other.Value - other.Usual.Value)
		}
	}
	return nil
}

func (s *study) newSchool(side string, reply *strategy) (*school, error) {
	c, teachers := &school{study: s, side: side, reply: reply}, slices.Compact([]*strategy{s.main, reply})
	if err := s.observe(reply, s.scaled(2*lessonDecisions, lessonDecisions)); err != nil {
		return nil, err
	}
	for _, who := range s.members(side) {
		p := s.newPupil(who, teachers...)
		p.choices, c.pupils = s.chooseLines(who, teachers...), append(c.pupils, p)
	}
	// The first draft is of the main strategy alone, in case that knows a trick which the reply has missed.
	for i, teacher := range teachers {
		if i > 0 {
			c.redraft()
		}
		if err := c.learnFrom(teacher.sample.first(lessonDecisions), teacher); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *school) learnFrom(positions []position, teacher *strategy) error {
	c.samples++
	return c.teach(c.pupils, positions, teacher)
}

func (c *school) redraft() {
	var d draft
	for _, p := range c.pupils {
		d = append(d, slices.Concat(p.fit(mostLines-len(p.choices), c.samples), p.choices))
	}
	c.drafts = append(c.drafts, d)
}

func (c *school) latest() draft { return c.drafts[len(c.drafts)-1] }

// follow returns some tactics with the side's replaced by a draft.
func (c *school) follow(d draft, tactics []*program.Tactic) (_ []*program.Tactic, err error) {
	tactics = slices.Clone(tactics)
	for i, p := range c.pupils {
		if tactics[p.who], err = c.tactic(texts(d[i])...); err != nil {
			return nil, err
		}
	}
	return tactics, nil
}

func texts(lines []line) []string {
	texts := []string{}
	for _, l := range lines {
		texts = append(texts, l.String())
	}
	return texts
}

// practice learns from the decisions that the latest draft leads to.
func (c *school) practice() error {
	challenge := c.probe
	if c.canSolveReply() {
		challenge = c.faceReply
	}
	if err := challenge(); err != nil {
		return err
	}
	matches, err := c.matches(c.latest(), c.probes)
	for i := 0; err == nil && i < len(matches); i++ {
		var played *sample
		if played, err = c.sample(matches[i], nil, uint64(c.samples), c.scaled(lessonDecisions, lessonDecisions/3)); err == nil {
			err = c.learnFrom(played.positions, []*strategy{c.reply, c.main}[min(i, 1)])
		}
	}
	return err
}

// try returns a draft's mean value over its matches, and against the best reply if that can be solved.
// It spares itself that last if the mean could not pass some value anyway.
func (c *school) try(d draft, toPass float64) (float64, error) {
	matches, err := c.matches(d, c.probes)
	sum, count := 0.0, float64(len(matches))
	for i := 0; err == nil && i < len(matches); i++ {
		var value float64
		value, _, err = c.score(matches[i], c.side, 0, c.scaled(trialRounds, trialRounds/4))
		sum += value
	}
	if err != nil || !c.canSolveReply() {
		return sum / count, err
	}
	if most := (sum + c.main.valueOf(c.side, c.main.Value)) / (count + 1); most <= toPass {
		return most, nil
	}
	reply, err := c.replyTo(d, 0)
	if err != nil {
		return 0, err
	}
	return (sum + 1 - reply.Value) / (count + 1), nil
}

// polish makes the best draft the latest, without any line or condition that real fights show it can spare.
func (c *school) polish() error {
	chosen, highest := draft(nil), -1.0
	consider := func(d draft, allowance float64) error {
		value, err := c.try(d, highest-allowance)
		if value > highest-allowance {
			chosen, highest = d, max(value, highest)
		}
		return err
	}
	for _, d := range c.drafts {
		if err := consider(d, 0); err != nil {
			return err
		}
	}
	// Only a clear gain makes up for telling the reader nothing new.
	const clearGain = 0.02
	if usual := c.usualDraft(); usual != nil {
		if err := consider(usual, -clearGain); err != nil {
			return err
		}
	}
	for i := range chosen {
		for at := len(chosen[i]) - 1; at >= 0; at-- {
			old := chosen[i][at]
			for _, simpler := range old.simplifications() {
				if at == len(chosen[i]) || chosen[i][at].String() != old.String() {
					break
				}
				d := slices.Clone(chosen)
				d[i] = slices.Concat(chosen[i][:at], simpler, chosen[i][at+1:])
				if err := consider(d, exactness); err != nil {
					return err
				}
			}
		}
	}
	c.drafts = append(c.drafts, chosen)
	return nil
}

// usualDraft returns one in which everybody follows his usual tactic, or nil if one of those has no name.
func (c *school) usualDraft() (d draft) {
	for _, p := range c.pupils {
		tactic := c.start.TacticOf(p.who)
		if tactic == nil || tactic.Name == "" || strings.Contains(tactic.Name, planSuffix) { // a plan may replace another
			return nil
		}
		d = append(d, []line{{move: "follow " + tactic.Name}})
	}
	return d
}

// simplifications lists what may take a line's place: nothing, or itself with one condition fewer.
func (l line) simplifications() [][]line {
	simpler := [][]line{nil}
	for _, wider := range l.widenings() {
		simpler = append(simpler, []line{wider})
	}
	return simpler
}

// measure returns the side's value under some tactics, exactly if the fight was solved. A sample has fresh dice,
// since those that picked a draft would flatter it.
func (c *school) measure(tactics []*program.Tactic) (value, margin float64, err error) {
	if !c.main.Learned {
		value, err = best.Evaluate(c.ctx, c.under(tactics), c.side, best.Options{Exact: c.Exact, Cores: c.Cores})
		if !errors.Is(err, enumerate.ErrTooLarge) {
			return value, 0, err
		}
	}
	return c.score(tactics, c.side, 1<<32, c.scaled(reportedRounds, trialRounds))
}

// report adds the latest draft to a report, with how it fares.
func (c *school) report(report *Report) error {
	for i, p := range c.pupils {
		id, lines := c.roster.IDs[p.who], texts(c.latest()[i])
		if len(lines) == 0 {
			lines = []string{"pass"}
		}
		report.Plans = append(report.Plans, Plan{id, planName(id, report.Plans), lines})
	}
	matches, err := c.matches(c.latest(), nil)
	for i := 0; err == nil && i < len(matches); i++ {
		fare := Fare{Who: c.side, Against: []Opponent{AgainstUsual, AgainstPlans}[i]}
		fare.Value, fare.Margin, err = c.measure(matches[i])
		report.Fares = append(report.Fares, fare)
	}
	if err != nil || c.rival == c {
		return err
	}
	reply, err := c.replyTo(c.latest(), plansShare/4)
	if err != nil {
		return err
	}
	fare := Fare{c.side, AgainstBest, 1 - reply.Value, reply.Margin}
	for _, other := range report.Fares[len(report.Fares)-len(matches):] {
		if reply.Learned && other.Value < fare.Value { // the other side's tactics are replies too
			fare.Value, fare.Margin = other.Value, max(fare.Margin, other.Margin)
		}
	}
	report.Fares = append(report.Fares, fare)
	return nil
}
