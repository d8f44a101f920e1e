package verify

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A search goes breadth-first through the states of a Space. Besides those in which somebody decides, it keeps
// those between the calls of a turn, where many paths meet. Those in the middle of a round are too many to keep.
type search struct {
	space  *enumerate.Space
	fight  *game.Fight
	work   int64
	report *Report
	graph

	at                  int32               // the state being searched
	trying              []*schedule.Request // the step being taken there
	inTactic            bool                // tactics are being consulted there, and no step is being taken
	automatic, deciding []int32             // the states that wait to be searched
	passing             state.Set           // the states in the middle of a round that have been met since the last decision
}

func newSearch(ctx context.Context, start *game.Fight, work int64, report *Report) *search {
	space := enumerate.NewSpace(ctx, start, compile.Mode{EveryChoice: true}, enumerate.Budget{Work: work, Bytes: limits.OddsTableBytes})
	return &search{
		space: space, fight: space.Fight, work: work, report: report,
		graph: graph{nodes: []node{{parent: -1}}}, automatic: []int32{0},
	}
}

// run gives the way to the first thing that is wrong, or nil.
func (s *search) run() (*route, error) {
	err := s.fight.Try(s.breadthFirst)
	lister := s.space.Lister()
	s.report.Bounded = append(s.report.Bounded, lister.Bounded...)
	if lister.Testing != nil {
		s.trying = []*schedule.Request{lister.Testing}
	}
	if fault, ok := errors.AsType[*dsl.Diagnostic](err); ok {
		return s.retrace(s.at, fault)
	}
	switch {
	case errors.Is(err, enumerate.ErrTooLarge) && s.space.Work() > s.work:
		s.report.Limit = "work"
	case errors.Is(err, enumerate.ErrTooLarge):
		s.report.Limit = "memory"
	case err != nil:
		return nil, err
	}
	s.report.Complete = err == nil && len(s.report.Bounded) == 0
	if trap := s.firstTrap(); trap >= 0 {
		return s.retrace(trap, nil)
	}
	return nil, nil
}

func (s *search) breadthFirst() {
	for depth := 0; len(s.automatic)+len(s.deciding) > 0; depth++ {
		for i := 0; i < len(s.automatic); i++ {
			s.visit(s.automatic[i])
		}
		level := s.deciding
		s.automatic, s.deciding, s.report.Depth = s.automatic[:0], nil, depth
		for _, state := range level {
			s.visit(state)
		}
	}
}

func (s *search) visit(state int32) {
	s.at, s.trying = state, nil
	s.space.Load(state)
	held := s.bytes() + s.passing.Bytes()
	if call := startAutomatic(s.fight); call.Proc != nil {
		s.space.Follow(call, s.arrive)
	} else {
		s.decide()
	}
	s.finish(state)
	s.space.Held += s.bytes() + s.passing.Bytes() - held
}

func (s *search) decide() {
	if s.fight.InRounds() {
		s.playEveryRound()
	} else {
		s.takeEveryAction()
	}
	// This comes last, so that an error in a maneuver's own requirements is blamed on the maneuver, and not on a tactic that tests it.
	s.trying, s.inTactic = nil, true
	s.space.Load(s.at)
	s.space.Spend(consultTactics(s.fight))
	s.inTactic = false
}

func (s *search) takeEveryAction() {
	who := s.fight.Turn()
	s.trying = []*schedule.Request{s.fight.Menu().Pass(who)}
	s.space.Follow(begin(s.fight, s.trying), s.arrive)
	for _, c := range s.space.Lister().Listings(who) {
		s.space.FollowAny(&c.Topic, func(follow func(vm.Call)) {
			for s.trying = range slices.Chunk(s.space.Lister().Append(nil, c), 1) {
				follow(begin(s.fight, s.trying))
			}
		}, s.arrive)
	}
}

func (s *search) playEveryRound() {
	for s.trying = range s.steps() {
		s.fight.Refill()
		s.passing.Clear()
		if call := begin(s.fight, s.trying); call.Proc != nil {
			s.space.Follow(call, s.arrive)
		}
		s.fight.State.Rewind(0)
		s.space.Spend(enumerate.VetWork * int64(len(s.trying)+len(s.fight.Entrants)))
	}
}

func (s *search) arrive() {
	if midRound(s.fight) {
		if _, isNew := s.space.Add(&s.passing); isNew {
			s.space.Follow(s.fight.Conclude(), s.arrive)
		}
		return
	}
	state := s.space.Intern()
	if int(state) == len(s.nodes) {
		s.nodes = append(s.nodes, node{parent: s.at, canEnd: s.fight.Over()})
		switch {
		case s.fight.Over():
			s.report.States++
		case isDecision(s.fight):
			s.report.States++
			s.deciding = append(s.deciding, state)
		default:
			s.automatic = append(s.automatic, state)
		}
	}
	s.link(s.at, state)
}

// steps gives every step that may be taken now: in turns a legal action, and in rounds a set of declarations,
// which may yet be refused as a whole. Each is valid until the next.
func (s *search) steps() iter.Seq[[]*schedule.Request] {
	if !s.fight.InRounds() {
		return slices.Chunk(s.space.Lister().AppendAll([]*schedule.Request{s.fight.Menu().Pass(s.fight.Turn())}, s.fight.Turn()), 1)
	}
	everybody := make([]int, len(s.fight.Entrants))
	for who := range everybody {
		everybody[who] = who
	}
	return s.space.Lister().Plans(everybody)
}
