package verify

import (
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A search goes breadth-first through the states of a Space. Besides those in which somebody decides, it keeps
// those between the stages of a turn, where many paths meet. Those in the middle of a round are too many to keep.
type search struct {
	space  *enumerate.Space
	m      *vm.Machine
	menu   *menu
	work   int64
	report *Report
	graph

	at                  int32         // the state being searched
	trying              []*vm.Request // the step being taken there
	automatic, deciding []int32       // the states that wait to be searched
	passing             enumerate.Seen
	readsDeclarations   map[*program.Maneuver]bool
}

func newSearch(ctx context.Context, start *vm.Machine, work int64, report *Report) *search {
	space := enumerate.NewSpace(ctx, start, vm.Mode{EveryChoice: true}, enumerate.Budget{Work: work, Bytes: limits.OddsTableBytes})
	return &search{
		space: space, m: space.Machine, menu: newMenu(space.Machine), work: work, report: report,
		graph: graph{nodes: []node{{parent: -1}}}, automatic: []int32{0}, readsDeclarations: map[*program.Maneuver]bool{},
	}
}

// run gives the way to the first thing that is wrong, or nil.
func (s *search) run() (*route, error) {
	err := s.m.Try(s.breadthFirst)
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
	switch stage := automatic(s.m); {
	case stage.Proc != nil:
		s.space.Follow(stage, s.arrive)
	case inRounds(s.m):
		s.playEveryRound()
	default:
		s.takeEveryAction()
	}
	s.finish(state)
	s.space.Held += s.bytes() + s.passing.Bytes() - held
}

func (s *search) takeEveryAction() {
	who, _ := s.m.Turn()
	s.trying = []*vm.Request{s.menu.pass(who)}
	s.space.Follow(begin(s.m, s.trying), s.arrive)
	for _, c := range s.menu.of(who) {
		s.space.FollowAny(&c.results, func(follow func(vm.Stage)) {
			for s.trying = range slices.Chunk(s.legal(c), 1) {
				follow(begin(s.m, s.trying))
			}
		}, s.arrive)
	}
}

func (s *search) playEveryRound() {
	for s.trying = range s.steps() {
		s.m.Refill()
		s.passing.Clear()
		if stage := begin(s.m, s.trying); stage.Proc != nil {
			s.space.Follow(stage, s.arrive)
		}
		s.m.Rewind(0)
		s.space.Spend(vetWork * int64(len(s.trying)+len(s.m.Entrants)))
	}
}

func (s *search) arrive() {
	if midRound(s.m) {
		if s.space.Add(&s.passing) {
			s.space.Follow(s.m.Resolve(), s.arrive)
		}
		return
	}
	state := s.space.Intern()
	if int(state) == len(s.nodes) {
		s.nodes = append(s.nodes, node{parent: s.at, canEnd: s.m.Over()})
		switch {
		case s.m.Over():
			s.report.States++
		case automatic(s.m).Proc == nil:
			s.report.States++
			s.deciding = append(s.deciding, state)
		default:
			s.automatic = append(s.automatic, state)
		}
	}
	s.link(s.at, state)
}
