package enumerate

import (
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A Lister lists legal actions, with all their options, in the state that a Space's Fight is in.
// What it finds for each move is memoized by the cells that were read.
type Lister struct {
	// Bounded are the options, as "maneuver.option", that had too many values for all to be listed.
	Bounded []string
	// Testing is the action whose legality is being tested, for a caller who must know where an error came from.
	Testing *schedule.Request

	space             *Space
	listings          [][]*Listing // for each combatant
	readsDeclarations map[*program.Maneuver]bool
}

// A Listing is a move, with the variants of it that have been met.
type Listing struct {
	*game.Move
	Topic    Topic // for a question of the caller's own about the move
	legal    Topic
	variants []*schedule.Request
	numbers  map[*schedule.Request]int64 // their positions in variants
}

// Lister returns the Space's Lister.
func (s *Space) Lister() *Lister {
	if s.lister == nil {
		s.lister = &Lister{space: s, listings: make([][]*Listing, s.fight.State.N), readsDeclarations: map[*program.Maneuver]bool{}}
	}
	return s.lister
}

// Listings has one for each of a combatant's moves, or none if he is defeated.
func (l *Lister) Listings(who int) []*Listing {
	if l.space.Fight.Defeat(who) != nil {
		return nil
	}
	if l.listings[who] == nil {
		for _, move := range l.space.Fight.Menu().Moves(who) {
			l.listings[who] = append(l.listings[who], &Listing{Move: move, numbers: map[*schedule.Request]int64{}})
		}
	}
	return l.listings[who]
}

// VetWork is the work of testing one action.
const VetWork = 4

// The memory of keeping an action, and each of its options.
const requestBytes, optionBytes = 400, 80

// AppendAll is Append for each of a combatant's moves.
func (l *Lister) AppendAll(legal []*schedule.Request, who int) []*schedule.Request {
	for _, listing := range l.Listings(who) {
		legal = l.Append(legal, listing)
	}
	return legal
}

// Append adds the legal variants of a move. In rounds, it adds those that other declarations might make legal too.
func (l *Lister) Append(legal []*schedule.Request, move *Listing) []*schedule.Request {
	l.Testing = move.Request
	if len(move.Options) == 0 {
		if l.mayBeLegal(move.Request) {
			legal = append(legal, move.Request)
		}
		l.Testing = nil
		return legal
	}
	l.space.Numbers(&move.legal, func(give func(int64)) {
		for request := range move.Variants(l.noteBounded) {
			n, known := move.numbers[request]
			if !known {
				n = int64(len(move.variants))
				move.numbers[request], move.variants = n, append(move.variants, request)
				l.space.kept += int64(requestBytes + optionBytes*len(request.Options))
			}
			if l.mayBeLegal(request) {
				give(n)
			}
			l.Testing = move.Request
		}
	}, func(n int64) { legal = append(legal, move.variants[n]) })
	l.Testing = nil
	return legal
}

func (l *Lister) noteBounded(maneuver *program.Maneuver, option *program.Option) {
	if name := maneuver.Name + "." + option.Name; !slices.Contains(l.Bounded, name) {
		l.Bounded = append(l.Bounded, name)
	}
}

func (l *Lister) mayBeLegal(request *schedule.Request) bool {
	fight, m := l.space.Fight, request.Maneuver
	l.space.spend(VetWork)
	l.Testing = request
	fight.Refill()
	_, refusal := fight.ConsiderOne(request)
	if refusal == nil || !fight.InRounds() || !refusal.Late {
		return refusal == nil
	}
	reads, known := l.readsDeclarations[m]
	if !known {
		program.Reach(func(e *program.Expr) { reads = reads || e.Op == program.Declared }).Maneuver(m)
		l.readsDeclarations[m] = reads
	}
	return reads
}

// Plans gives, in rounds, every set of declarations that some combatants have the actions for, starting with the empty one.
// A set may yet be refused as a whole. Each comes once, since the order within a round changes only the order of the dice,
// and is valid until the next.
func (l *Lister) Plans(whos []int) iter.Seq[[]*schedule.Request] {
	type candidate struct {
		*schedule.Request
		who  int
		cost int64
	}
	var candidates []candidate
	fight, fewest, left := l.space.Fight, 1.0, make([]int64, l.space.fight.State.N)
	for _, who := range whos {
		legal := l.AppendAll(nil, who)
		for _, request := range legal {
			args, _ := request.Vet(&fight.Runtime)
			candidates = append(candidates, candidate{request, who, schedule.Cost(&fight.Runtime, request.Maneuver, args)})
		}
		left[who] = int64(fight.Actions(who))
		if left[who] > 0 {
			fewest *= float64(1 + len(legal))
		}
		if fewest > float64(l.space.budget.Work) { // so there is no use in listing the rest
			l.space.spend(l.space.budget.Work)
		}
	}
	return func(yield func([]*schedule.Request) bool) {
		var extend func(plan []*schedule.Request, from int) bool
		extend = func(plan []*schedule.Request, from int) bool {
			more := yield(plan)
			l.space.spend(int64(len(candidates)-from) / 32)
			for i := from; more && i < len(candidates); i++ {
				if c := candidates[i]; c.cost <= left[c.who] {
					left[c.who] -= c.cost
					more = extend(append(plan, c.Request), i+int(program.Truth(c.Maneuver.Free)))
					left[c.who] += c.cost
				}
			}
			return more
		}
		extend(nil, 0)
	}
}
