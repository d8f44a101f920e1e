package best

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// An Alternative is one thing that a combatant can do at a decision: an action, or in rounds his declarations.
type Alternative struct {
	Actions []*program.Action // empty for a pass in rounds
	Deeds   []Deed            // what those come to, without any pass
	P       float64           // that best play does this
	Value   float64           // his side's chance of winning if he does, with a draw worth a half
}

// A Deed is a maneuver as it would be made in some state, however its options are written.
type Deed struct {
	Maneuver *program.Maneuver
	// Args are its actor, its targets and its options. An option that has the value of its default is Default.
	Args []int64
}

// Default stands among a Deed's Args for an option that is left as it is.
const Default = math.MinInt64

// Options returns the last of the Args.
func (d Deed) Options() []int64 { return d.Args[1+len(d.Maneuver.Params):] }

func compareDeeds(a, b Deed) int {
	return cmp.Or(cmp.Compare(a.Maneuver.Name, b.Maneuver.Name), slices.Compare(a.Args, b.Args))
}

// deeds resolves a plan's maneuvers in the present state, and sorts them.
func (w *world) deeds(plan []*schedule.Request) (deeds []Deed) {
	for _, request := range plan {
		m := request.Maneuver
		args, _ := request.Vet(&w.fight.Runtime)
		if m == nil || args == nil {
			continue
		}
		deed, vars := Deed{m, slices.Clone(args)}, w.code.Rules.Facts.Maneuvers[m].Vars
		for i, option := range m.Options {
			if option.Default != nil && args[1+len(m.Params)+i] == w.fight.Evaluate(option.Default, vars, args...) {
				deed.Options()[i] = Default
			}
		}
		deeds = append(deeds, deed)
	}
	slices.SortFunc(deeds, compareDeeds)
	return deeds
}

// alternative returns one combatant's part in a plan.
func (w *world) alternative(plan []*schedule.Request, who int) (a Alternative) {
	own := slices.DeleteFunc(slices.Clone(plan), func(request *schedule.Request) bool { return int(request.Actor.Value) != who })
	for _, request := range own {
		a.Actions = append(a.Actions, request.Action)
	}
	a.Deeds = w.deeds(own)
	return a
}

func (a Alternative) same(b Alternative) bool {
	return slices.CompareFunc(a.Deeds, b.Deeds, compareDeeds) == 0
}

// ErrNoDecision says that a combatant has nothing to decide.
var ErrNoDecision = errors.New("it is not for this combatant to decide now")

// Choices returns what best play has a combatant do at the decision that a fight has come to, the likeliest first.
// It leaves their Values 0.
func (p *Play) Choices(fight *game.Fight, who int) (choices []Alternative, err error) {
	err = p.atDecision(fight, who, func(m mind) {
		mixes := m.decide()
		m.world().adopt(fight, fight.State.Cells)
		choices = m.world().choices(mixes, who)
	})
	return choices, err
}

// choices returns a combatant's part in his side's mix, in which several plans may have him do the same.
func (w *world) choices(mixes [2][]plan, who int) (choices []Alternative) {
	for _, plan := range mixes[w.sides[who]] {
		own := w.alternative(plan.requests, who)
		at := slices.IndexFunc(choices, own.same)
		if at < 0 {
			at, choices = len(choices), append(choices, own)
		}
		choices[at].P += plan.p
	}
	slices.SortStableFunc(choices, func(a, b Alternative) int { return cmp.Compare(b.P, a.P) })
	return choices
}

// Weigh returns all that a combatant can do at the decision that a fight has come to: what best play does, and then the rest,
// the best first. In rounds each is weighed against the other side's mix, with his allies doing what they most likely would.
func (p *Play) Weigh(fight *game.Fight, who int) (all []Alternative, err error) {
	err = p.atDecision(fight, who, func(m mind) {
		w, side, mixes := m.world(), p.game.sides[who], m.decide()
		likeliest := slices.MaxFunc(mixes[side], func(a, b plan) int { return cmp.Compare(a.p, b.p) })
		allies := slices.DeleteFunc(slices.Clone(likeliest.requests), func(r *schedule.Request) bool { return int(r.Actor.Value) == who })
		w.adopt(fight, fight.State.Cells)
		choices, plans := w.choices(mixes, who), w.plansOf([]int{who}, nil)
		for _, plan := range plans {
			w.fight.Refill()
			own := w.alternative(plan, who)
			if at := slices.IndexFunc(choices, own.same); at >= 0 {
				own.P, choices[at].P = choices[at].P, 0
			}
			all = append(all, own)
		}
		for i, plan := range plans {
			for _, other := range mixes[1-side] {
				all[i].Value += other.p * worthOf(m, fight, who, slices.Concat(allies, plan), other.requests)
			}
		}
	})
	slices.SortStableFunc(all, func(a, b Alternative) int { return cmp.Or(cmp.Compare(b.P, a.P), cmp.Compare(b.Value, a.Value)) })
	return all, err
}

// Values is Weigh for only some actions, in turns. It returns NaN for one that is illegal.
func (p *Play) Values(fight *game.Fight, who int, actions []*program.Action) (values []float64, err error) {
	err = p.atDecision(fight, who, func(m mind) {
		own := m.world().fight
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
			} else {
				values = append(values, worthOf(m, fight, who, plan, nil))
			}
		}
	})
	return values, err
}

// worthOf returns what a decision is worth to a combatant's side, given what that and the other side do.
func worthOf(m mind, fight *game.Fight, who int, own, other []*schedule.Request) (value float64) {
	w := m.world()
	var requests [2][]*schedule.Request
	requests[w.sides[who]], requests[1-w.sides[who]] = own, other
	w.adopt(fight, fight.State.Cells)
	w.fight.Refill()
	t := m.appraise(w.submit(requests[0], requests[1]), nil)
	t.equilibria(w.fight.InRounds(), func(q float64) { value += q * t.backward(neither).value })
	return w.chanceOf(who, value)
}

// chanceOf turns a payoff to Max into one to a combatant's side.
func (g *setup) chanceOf(who int, value float64) float64 {
	return draw + sign(g.sides[who])*(value-draw)
}

func (p *Play) atDecision(fight *game.Fight, who int, use func(mind)) error {
	if !Decides(fight, who) || p.game.sides[who] == bystander {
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
		w.replay(w.begun, func(t *tree) {
			t.backward(both)
			for i, answer := range t.Links[0].Offer.Answers {
				seen.Values[answer] = w.game.chanceOf(int(args[0]), t.worths[int(t.Links[0].To)+i].value)
			}
		})
	}
	if advised {
		seen.Given = given
		w.see(seen)
	}
	return given, advised
}
