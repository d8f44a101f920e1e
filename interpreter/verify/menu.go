package verify

import (
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
)

// A course is a move, with what the search has found out about it.
type course struct {
	*game.Move
	legal, results enumerate.Topic
	requests       []*schedule.Request
	numbers        map[*schedule.Request]int64 // their positions in requests
}

// movesOf is empty for the defeated.
func movesOf(m *game.Fight, who int) []*game.Move {
	if m.Defeat(who) != nil {
		return nil
	}
	return m.Menu().Moves(who)
}

func (s *search) coursesOf(who int) []*course {
	moves := movesOf(s.m, who)
	for _, move := range moves[min(len(s.courses[who]), len(moves)):] {
		s.courses[who] = append(s.courses[who], &course{Move: move})
	}
	return s.courses[who][:len(moves)]
}

func (c *course) number(request *schedule.Request) int64 {
	n, known := c.numbers[request]
	if !known {
		if c.numbers == nil {
			c.numbers = map[*schedule.Request]int64{}
		}
		n = int64(len(c.requests))
		c.numbers[request], c.requests = n, append(c.requests, request)
	}
	return n
}

// vetWork is the work of testing one action, and requestBytes the memory of keeping it, with optionBytes for each option.
const vetWork, requestBytes, optionBytes = 4, 400, 80

// legal lists a course's legal actions. In rounds, it adds those that other declarations might make legal.
func (s *search) legal(c *course) (legal []*schedule.Request) {
	s.space.Numbers(&c.legal, func(give func(int64)) {
		s.trying = []*schedule.Request{c.Request}
		for request := range c.Variants(s.noteBound) {
			s.space.Spend(vetWork)
			s.m.Refill()
			known := len(c.requests)
			n := c.number(request)
			s.space.Held += int64((len(c.requests) - known) * (requestBytes + optionBytes*len(request.Options)))
			s.trying = []*schedule.Request{request}
			if _, refusal := s.m.Consider(request); refusal == nil || s.mayPass(request.Maneuver, refusal) {
				give(n)
			}
			s.trying = []*schedule.Request{c.Request}
		}
	}, func(n int64) { legal = append(legal, c.requests[n]) })
	return legal
}

func (s *search) noteBound(maneuver *program.Maneuver, option *program.Option) {
	s.report.Bounded = withName(s.report.Bounded, maneuver.Name+"."+option.Name)
}

// mayPass reports whether a refusal might not stand beside other declarations.
func (s *search) mayPass(maneuver *program.Maneuver, refusal *compile.Refusal) bool {
	if !s.m.InRounds() || !refusal.Late {
		return false
	}
	reads, known := s.readsDeclarations[maneuver]
	if !known {
		program.Reach(func(e *program.Expr) { reads = reads || e.Op == program.Declared }).Maneuver(maneuver)
		s.readsDeclarations[maneuver] = reads
	}
	return reads
}

// steps gives every step that may be taken now: in turns a legal action, and in rounds a set of declarations,
// which may yet be refused as a whole. Each is valid until the next.
func (s *search) steps() iter.Seq[[]*schedule.Request] {
	if s.m.InRounds() {
		return s.declarations()
	}
	who := s.m.Turn()
	all := append([]*schedule.Request{s.m.Menu().Pass(who)}, s.allLegal(who)...)
	return slices.Chunk(all, 1)
}

func (s *search) allLegal(who int) (all []*schedule.Request) {
	for _, c := range s.coursesOf(who) {
		all = append(all, s.legal(c)...)
	}
	return all
}

// declarations gives each set once, since the order within a round changes only the order of the dice.
func (s *search) declarations() iter.Seq[[]*schedule.Request] {
	var candidates []*schedule.Request
	left, fewestSets := make([]int, len(s.m.Entrants)), 1.0
	for who := range left {
		legal := s.allLegal(who)
		candidates, left[who] = append(candidates, legal...), s.m.Actions(who)
		if left[who] > 0 {
			fewestSets *= float64(1 + len(legal))
		}
		if fewestSets > float64(s.work) { // so there is no use in listing the rest
			s.space.Spend(s.work)
		}
	}
	return func(yield func([]*schedule.Request) bool) {
		var extend func(step []*schedule.Request, from int) bool
		extend = func(step []*schedule.Request, from int) bool {
			if !yield(step) {
				return false
			}
			s.space.Spend(int64(len(candidates)-from) / 32)
			for i := from; i < len(candidates); i++ {
				who, more := candidates[i].ActorIn(&s.m.Runtime), true
				if candidates[i].Maneuver.Free {
					more = extend(append(step, candidates[i]), i+1)
				} else if left[who] > 0 {
					left[who]--
					more = extend(append(step, candidates[i]), i)
					left[who]++
				}
				if !more {
					return false
				}
			}
			return true
		}
		extend(nil, 0)
	}
}
