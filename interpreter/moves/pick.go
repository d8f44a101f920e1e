package moves

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Picker chooses moves by looking one action ahead, which is quick enough for a frame of a game.
//
// It remembers what each move can do for as long as the rules and the combatants stay the same, so keep one for each fight.
// The zero value is ready to use. It belongs to one goroutine at a time.
type Picker struct {
	space  *enumerate.Space
	ctx    struct{ context.Context } // the space outlives each call's context
	rules  *core.Ruleset
	roster *core.Roster
	goals  map[string]*goal
	legal  []*schedule.Request
}

// A Pick is the move that a Picker has chosen.
type Pick struct {
	// Do is ready for Fight.Do. In turns it is one action, and in rounds one declared for each action that there is.
	Do []string `json:"do"`
	// Value is the goal's expected value after it.
	Value float64 `json:"value"`
	// Tried counts the legal moves, with each combination of options.
	Tried int `json:"tried"`
	// Narrowed says that in a crowd each maneuver was weighed on everybody, but its options only on the most promising targets.
	Narrowed bool `json:"narrowed,omitempty"`
}

// ErrTooManyToPick says that the moves have more outcomes than can be followed.
var ErrTooManyToPick = errors.New("there are too many moves and outcomes to weigh within the limit: use a tactic here")

// Pick returns the legal move after which a goal has the highest expected value, over every roll. The goal is a number or a
// condition, in which "actor" is who, such as "sum(x.wounds for x in everyone if not allied(x, actor)) - actor.wounds".
// It tries the options that Best does, in a crowd only on each maneuver's best targets,
// and passes unless some move does better. Choices go by tactics and defaults.
//
// In turns the goal is read just after the action, and a turn that isn't open is first begun on a copy of the fight.
// In rounds it is read after a round in which the others pass. The fight is not changed.
func (p *Picker) Pick(ctx context.Context, fight *interpreter.Fight, who, goal string) (pick Pick, err error) {
	if fight.Over() {
		return pick, interpreter.ErrOver
	}
	g, err := inside.Copy(fight)
	if err != nil {
		return pick, err
	}
	g.KeepGoing()
	p.ctx.Context = ctx
	p.adopt(inside.Of(fight.Ruleset()), g)
	actor, err := p.roster.Find(who)
	if err != nil {
		return pick, err
	}
	wanted, err := p.compile(goal)
	if err != nil {
		return pick, err
	}
	if err := g.Try(func() { g.Advance(actor) }); err != nil {
		return pick, err
	}
	err = p.space.Fight.Try(func() { pick = p.search(g, actor, wanted) })
	if err != nil {
		p.space = nil
	}
	if errors.Is(err, enumerate.ErrTooLarge) {
		err = ErrTooManyToPick
	}
	return pick, err
}

// A Picker starts afresh once it keeps this many goals, or states of rounds.
const mostGoals, mostStates = 256, 1 << 16

// adopt makes a new enumerate.Space for a fight, unless the last one was for the same rules and combatants and still has room.
func (p *Picker) adopt(rules *core.Ruleset, g *game.Fight) {
	alike := func(a, b program.Entrant) bool { return a.ID == b.ID && a.Side == b.Side && a.Tactic == b.Tactic }
	if p.space != nil && p.rules.Rules == rules.Rules && slices.EqualFunc(p.space.Fight.Entrants, g.Entrants, alike) &&
		len(p.goals) < mostGoals && p.space.Len() < mostStates {
		return
	}
	start := g.Clone(rules.Rules.Sized(compile.Mode{Use: compile.Enumerating}, len(g.Entrants)))
	start.Automatic, start.Terse = false, true
	p.space = enumerate.NewSpaceOn(&p.ctx, start, enumerate.Budget{Bytes: limits.PickBytes})
	p.rules, p.roster, p.goals = rules, core.RosterOf(g.Entrants), map[string]*goal{}
}

// A goal is an expression that a Picker maximizes.
type goal struct {
	proc  *vm.Proc
	t     program.Type
	reads []bool // for each cell, whether it may depend on it
}

func (p *Picker) compile(text string) (*goal, error) {
	if known := p.goals[text]; known != nil {
		return known, nil
	}
	e, actor, err := p.rules.Checked.Goal(&dsl.Source{Name: "goal", Text: text}, p.roster.IDs)
	if err != nil {
		return nil, err
	}
	s := &p.space.Fight.State
	compiled := &goal{p.space.Fight.Code().Expression(e, actor), e.Type, make([]bool, len(s.Cells))}
	mark := func(plane *state.Plane) {
		for address := s.Bases[plane.ID]; address < s.Bases[plane.ID+1]; address++ {
			compiled.reads[address] = true
		}
	}
	program.Reach(func(part *program.Expr) {
		if plane := s.Layout.PlaneOf(part); plane != nil {
			mark(plane)
		} else if part.Op == program.Call && part.Function.Once {
			mark(s.Layout.Memos[part.Function].Value)
		}
	}).Exprs(e)
	p.goals[text] = compiled
	return compiled, nil
}

func (w *goal) valueIn(g *game.Fight, actor int) float64 {
	return w.t.Float(g.Value(w.proc, int64(actor)))
}

func (w *goal) isChangedBy(o *enumerate.Outcome) bool {
	for i := 0; i < len(o.Writes); i += 2 {
		if w.reads[o.Writes[i]] {
			return true
		}
	}
	return false
}

// search weighs every legal move in the state that from is in.
func (p *Picker) search(from *game.Fight, actor int, wanted *goal) Pick {
	s, g := p.space, p.space.Fight
	s.Allow(s.Work() + limits.PickWork)
	s.Load(0)
	for address, v := range from.State.Cells {
		g.State.Write(address, v)
	}
	weigh := p.inTurns(actor, wanted)
	if g.InRounds() {
		weigh = p.inRounds(actor, wanted)
	}
	var best []*schedule.Request
	listings, pick := s.Lister().Listings(actor), Pick{Narrowed: g.State.N > crowd}
	if pick.Narrowed {
		listings = promising(g, actor, listings, weigh)
	}
	p.legal = append(p.legal[:0], g.Menu().Pass(actor))
	for _, listing := range listings {
		p.legal = s.Lister().Append(p.legal, listing)
	}
	for _, request := range p.legal {
		const noise = 1e-9
		g.Refill()
		plan, worth := weigh(request)
		if plan == nil {
			continue
		}
		pick.Tried++
		if best == nil || worth > pick.Value+noise {
			best, pick.Value = append(best[:0], plan...), worth
		}
	}
	var before []*schedule.Request // as prepared for from
	for _, request := range best {
		pick.Do, before = append(pick.Do, p.roster.Spell(from.Plainest(request.Action, before))), append(before, from.Prepare(request.Action))
	}
	return pick
}

// In a fight of more than a crowd, each maneuver's options are tried on only so many targets.
const crowd, promisingTargets = 8, 3

// promising returns, for each maneuver, the moves that do best with their usual options. Among equals it prefers those on foes.
func promising(g *game.Fight, actor int, listings []*enumerate.Listing, weigh weigher) (kept []*enumerate.Listing) {
	type rated struct {
		*enumerate.Listing
		worth  float64
		onAlly bool
	}
	var all []rated
	for _, listing := range listings {
		g.Refill()
		if usual, refusal := listing.Usual(nil); refusal == nil {
			_, worth := weigh(usual)
			all = append(all, rated{listing, worth, len(usual.Args) > 0 && g.Entrants[usual.Args[0].Value].Side == g.Entrants[actor].Side})
		}
	}
	slices.SortStableFunc(all, func(a, b rated) int {
		return cmp.Or(cmp.Compare(b.worth, a.worth), int(program.Truth(a.onAlly)-program.Truth(b.onAlly)))
	})
	taken := map[*program.Maneuver]int{}
	for _, move := range all {
		taken[move.Maneuver]++
		if taken[move.Maneuver] <= promisingTargets {
			kept = append(kept, move.Listing)
		}
	}
	return kept
}

// A weigher returns the actions that a move stands for, or nil if it is refused, and the goal's expected value after them.
type weigher func(*schedule.Request) (plan []*schedule.Request, worth float64)

func (p *Picker) inTurns(actor int, wanted *goal) weigher {
	s, g := p.space, p.space.Fight
	start, now, plan := len(g.State.Journal), wanted.valueIn(g, actor), make([]*schedule.Request, 1)
	return func(request *schedule.Request) ([]*schedule.Request, float64) {
		plan[0] = request
		call, _ := g.Submit(schedule.Decision{Requests: plan})
		gain, outcomes := 0.0, s.Results(call).Outcomes
		for i := range outcomes {
			if o := &outcomes[i]; wanted.isChangedBy(o) {
				s.Apply(o)
				gain += o.P * (wanted.valueIn(g, actor) - now)
				g.State.Rewind(start)
			}
		}
		return plan, now + gain
	}
}

func (p *Picker) inRounds(actor int, wanted *goal) weigher {
	s := p.space
	start := s.Intern()
	return func(request *schedule.Request) (plan []*schedule.Request, worth float64) {
		defer s.Load(start)
		plan = []*schedule.Request{request}
		if request.Maneuver != nil {
			plan = extended(s.Fight, nil, request)
		}
		spread := s.Spread(start)
		game.NewPlayer(spread).Play(plan, nil)
		spread.Visit(func(g *game.Fight, chance float64) { worth += chance * wanted.valueIn(g, actor) })
		return plan, worth
	}
}
