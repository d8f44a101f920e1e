package best

import (
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// A Coach is the game.Guide of a fight that is played, and so may be edited at any time. At each decision it takes from a Book
// the play that serves the fight as it then stands, which is found when it is first needed.
type Coach struct {
	Book    *Book
	Context context.Context // stops the finding for a decision in the fight
	Origin  *game.Fight     // the fight as it began, if that is known
	// Humans are the ids of those who are taken to play well, whatever their tactics. If there are none, and nobody follows
	// program.Best, that is everybody.
	Humans   []string
	Usual    []*program.Tactic // as in Options, for the combatants of Origin
	Effort   float64
	Progress func(done float64)
	// Amend, if set, writes into a copy of the fight's cells the values that its host holds.
	Amend func(cells []int64)
}

// Attach makes a Coach a game.Guide. It leaves alone a fight in which nobody follows program.Best.
func (c *Coach) Attach(fight *game.Fight) {
	if Wanted(fight) {
		attach(fight, func(cells []int64, use func(*Play) error) error {
			return c.With(c.Context, fight, cells, program.Nobody, use)
		})
	}
}

// With calls use with best play for a fight that has some cells, in which who plays well too, unless he is program.Nobody.
func (c *Coach) With(ctx context.Context, fight *game.Fight, cells []int64, who int, use func(*Play) error) error {
	n := Need{Fight: fight, Cells: slices.Clone(cells)}
	n.Options = Options{Also: c.also(fight, who), NoGap: true, Effort: c.Effort, Progress: c.Progress}
	n.Cells[state.HostsOrder], n.Cells[state.HostsEnd] = 0, 0
	if c.Amend != nil {
		c.Amend(n.Cells)
	}
	if c.Origin != nil && c.Origin.Rules() == fight.Rules() && c.Origin.State.N == fight.State.N {
		n.Origin, n.Usual = c.Origin.State.Cells, c.Usual
	}
	play, err := c.Book.Find(ctx, n)
	if err != nil {
		return err
	}
	if err = use(play); play.Learned || !errors.Is(err, enumerate.ErrTooLarge) {
		return err
	}
	// An edit has led to more states than can be solved. Later decisions must not come back to the solved play.
	c.Book.drop(func(e *entry) bool { return e.game == play.game })
	c.Origin, n.Origin, n.Learn = nil, nil, true
	if play, err = c.Book.Find(ctx, n); err != nil {
		return err
	}
	return use(play)
}

// CoachOf returns a copy of a fight's Coach, for a search. That starts from cells that have the host's values already.
func CoachOf(fight *game.Fight) Coach {
	c := *fight.Guide.(*Coach)
	c.Amend = nil
	return c
}

// also picks those who play well though they don't follow program.Best. With three sides or more, they must all be on one.
func (c *Coach) also(fight *game.Fight, who int) func(int) bool {
	entrants := fight.Entrants
	everybody := len(c.Humans) == 0 && !Wanted(fight)
	isHuman := func(e program.Entrant) bool { return everybody || slices.Contains(c.Humans, e.ID) }
	first := who
	if first == program.Nobody {
		first = slices.IndexFunc(entrants, followsBest)
	}
	if first < 0 {
		first = slices.IndexFunc(entrants, isHuman)
	}
	twoSides := len(entrants.Sides()) <= 2
	return func(i int) bool {
		return i == who || isHuman(entrants[i]) && (twoSides || entrants[i].Side == entrants[first].Side)
	}
}

// ErrNeeded says that a fight with the Alarm has come to something that best play must decide.
var ErrNeeded = errors.New("best play is needed")

// Alarm is a game.Guide that aborts with ErrNeeded. With it, a caller can do without best play for as long as that has no say.
type Alarm struct{}

// Attach makes Alarm a game.Guide.
func (Alarm) Attach(fight *game.Fight) {
	attach(fight, func([]int64, func(*Play) error) error { return ErrNeeded })
}
