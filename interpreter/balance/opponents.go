package balance

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// matches returns the tactics of a draft's fights: against the usual ones, and if the rival is another school,
// against its latest draft, both as that is and after each of some probes.
func (c *school) matches(d draft, probes []line) ([][]*program.Tactic, error) {
	usual, err := c.follow(d, c.usualTactics())
	matches := [][]*program.Tactic{usual}
	for i := 0; err == nil && c.rival != c && i <= len(probes); i++ {
		opposed := slices.Clone(c.rival.latest())
		for member := 0; i > 0 && member < len(opposed); member++ {
			opposed[member] = slices.Concat(probes[i-1:i], opposed[member])
		}
		var match []*program.Tactic
		match, err = c.rival.follow(opposed, usual)
		matches = append(matches, match)
	}
	return matches, err
}

// probe keeps the maneuver that hurts the latest draft most when the rival makes it whenever he can, if any clearly does.
func (c *school) probe() error {
	var probes []line
	for _, deed := range plainDeeds(c.rules.Program) {
		probes = append(probes, line{move: spell(deed, onFoe)})
	}
	matches, err := c.matches(c.latest(), probes)
	worst, lowest := 0, 1.0
	for i := 1; err == nil && i < len(matches); i++ {
		var value, margin float64
		value, margin, err = c.score(matches[i], c.side, 0, trialRounds/4)
		if i == 1 {
			lowest = value - 2*margin
		} else if value < lowest {
			worst, lowest = i, value
		}
	}
	if worst > 0 && !slices.ContainsFunc(c.probes, func(l line) bool { return l.move == probes[worst-2].move }) {
		c.probes = append(c.probes, probes[worst-2])
	}
	return err
}

func (c *school) canSolveReply() bool { return c.rival != c && !c.main.Learned }

// replyTo returns the rival's best reply to a draft.
func (c *school) replyTo(d draft, share float64) (*strategy, error) {
	tactics, err := c.follow(d, c.usualTactics())
	if err != nil {
		return nil, err
	}
	return c.find(tactics, share, c.rival.side)
}

// faceReply learns from the decisions that the best reply to the latest draft leads to.
func (c *school) faceReply() error {
	reply, err := c.replyTo(c.latest(), 0)
	if err != nil {
		return err
	}
	played, err := c.sample(reply.tactics, reply.Play, uint64(c.samples), lessonDecisions)
	if err != nil {
		return err
	}
	return c.learnFrom(played.positions, c.main)
}
