package best

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/arena"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// An Alternative is one thing that a combatant can do at a decision: an action, or in rounds his declarations.
type Alternative struct {
	Actions []*program.Action // empty for a pass in rounds
	Deeds   []arena.Deed      // what those come to, without any pass
	P       float64           // that best play does this
	Value   float64           // his side's chance of winning if he does, with a draw worth a half
}

// alternative returns one combatant's part in a plan.
func alternative(w *arena.World, plan []*schedule.Request, who int) (a Alternative) {
	own := slices.DeleteFunc(slices.Clone(plan), func(request *schedule.Request) bool { return int(request.Actor.Value) != who })
	for _, request := range own {
		a.Actions = append(a.Actions, request.Action)
	}
	a.Deeds = w.Deeds(own)
	return a
}

func (a Alternative) same(b Alternative) bool {
	return slices.CompareFunc(a.Deeds, b.Deeds, arena.CompareDeeds) == 0
}

// ErrNoDecision says that a combatant has nothing to decide.
var ErrNoDecision = errors.New("it is not for this combatant to decide now")

// Choices returns what best play has a combatant do at the decision that a fight has come to, the likeliest first.
// It leaves their Values 0.
func (p *Play) Choices(fight *game.Fight, who int) (choices []Alternative, err error) {
	err = p.atDecision(fight, who, func(m arena.Mind) {
		mixes := m.Decide()
		m.World().Adopt(fight, fight.State.Cells)
		choices = choicesOf(m.World(), mixes, who)
	})
	return choices, err
}

// choicesOf returns a combatant's part in his side's mix, in which several plans may have him do the same.
func choicesOf(w *arena.World, mixes [2][]arena.Plan, who int) (choices []Alternative) {
	for _, plan := range mixes[w.Sides[who]] {
		own := alternative(w, plan.Requests, who)
		at := slices.IndexFunc(choices, own.same)
		if at < 0 {
			at, choices = len(choices), append(choices, own)
		}
		choices[at].P += plan.P
	}
	slices.SortStableFunc(choices, func(a, b Alternative) int { return cmp.Compare(b.P, a.P) })
	return choices
}

// Weigh returns all that a combatant can do at the decision that a fight has come to: what best play does, and then the rest,
// the best first. In rounds each is weighed against the other side's mix, with his allies doing what they most likely would.
func (p *Play) Weigh(fight *game.Fight, who int) (all []Alternative, err error) {
	err = p.atDecision(fight, who, func(m arena.Mind) {
		w, side, mixes := m.World(), p.game.Sides[who], m.Decide()
		likeliest := slices.MaxFunc(mixes[side], func(a, b arena.Plan) int { return cmp.Compare(a.P, b.P) })
		allies := slices.DeleteFunc(slices.Clone(likeliest.Requests), func(r *schedule.Request) bool { return int(r.Actor.Value) == who })
		w.Adopt(fight, fight.State.Cells)
		choices, plans := choicesOf(w, mixes, who), w.PlansOf([]int{who}, nil)
		for _, plan := range plans {
			w.Fight.Refill()
			own := alternative(w, plan, who)
			if at := slices.IndexFunc(choices, own.same); at >= 0 {
				own.P, choices[at].P = choices[at].P, 0
			}
			all = append(all, own)
		}
		for i, plan := range plans {
			for _, other := range mixes[1-side] {
				all[i].Value += other.P * worthOf(m, fight, who, slices.Concat(allies, plan), other.Requests).Value
			}
		}
	})
	slices.SortStableFunc(all, func(a, b Alternative) int { return cmp.Or(cmp.Compare(b.P, a.P), cmp.Compare(b.Value, a.Value)) })
	return all, err
}

// Values is Weigh for only some actions, in turns. It returns NaN for one that is illegal. A slow win is worth a little less than
// a quick one, or else a pass would be as good as any move in a position that is won.
func (p *Play) Values(fight *game.Fight, who int, actions []*program.Action) (values []float64, err error) {
	err = p.atDecision(fight, who, func(m arena.Mind) {
		own := m.World().Fight
		plans := make([][]*schedule.Request, len(actions))
		for i, action := range actions {
			own.Refill()
			if request := own.Prepare(action); own.Allows(request) {
				plans[i] = append(plans[i], request)
			}
		}
		for _, plan := range plans {
			if plan == nil {
				values = append(values, math.NaN())
				continue
			}
			const discount = 0.9995 // for each step; learned values have one already
			worth := worthOf(m, fight, who, plan, nil)
			values = append(values, arena.Draw+(worth.Value-arena.Draw)*math.Pow(discount, worth.Steps))
		}
	})
	return values, err
}

// worthOf returns what a decision is worth to a combatant's side, given what that and the other side do.
func worthOf(m arena.Mind, fight *game.Fight, who int, own, other []*schedule.Request) (worth arena.Worth) {
	w := m.World()
	var requests [2][]*schedule.Request
	requests[w.Sides[who]], requests[1-w.Sides[who]] = own, other
	w.Adopt(fight, fight.State.Cells)
	w.Fight.Refill()
	t := m.Appraise(w.Submit(requests[0], requests[1]), nil)
	t.Equilibria(w.Fight.InRounds(), func(q float64) { worth.Add(q, t.Backward(arena.Neither)) })
	worth.Value = w.ChanceOf(who, worth.Value)
	return worth
}

func (p *Play) atDecision(fight *game.Fight, who int, use func(arena.Mind)) error {
	if !Decides(fight, who) || p.game.Sides[who] == arena.Bystander {
		return ErrNoDecision
	}
	return p.think(fight, fight.State.Cells, use)
}

// An Answer is how best play answered a choice.
type Answer struct {
	Choice         *program.Function
	Args           []int64 // of which the first is the chooser
	Given, Default int64
	// Values give the chooser's side's chance of winning after each allowed answer. They are left out in rounds.
	Values map[int64]float64
}

// Watch has a fight that a Play guides show each choice that best play answers, until the fight's code is changed.
func Watch(fight *game.Fight, see func(Answer)) { fight.Adviser = watcher{fight.Adviser.(*guide), see} }

type watcher struct {
	*guide
	see func(Answer)
}

func (w watcher) Advise(choice *program.Function, args []int64) (int64, bool) {
	last := len(args) - 1
	seen := Answer{Choice: choice, Args: slices.Clone(args[:last]), Default: args[last], Values: map[int64]float64{}}
	given, advised := w.guide.Advise(choice, args)
	if advised && !w.fight.InRounds() {
		w.replay(w.begun, func(t *arena.Tree) {
			t.Backward(arena.Both)
			for i, answer := range t.Links[0].Offer.Answers {
				seen.Values[answer] = w.game.ChanceOf(int(args[0]), t.Worths[int(t.Links[0].To)+i].Value)
			}
		})
	}
	if advised {
		seen.Given = given
		w.see(seen)
	}
	return given, advised
}
