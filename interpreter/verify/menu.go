package verify

import (
	"iter"
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/enumerate"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A menu is everything that the combatants might do, compiled for one machine as it is needed.
type menu struct {
	m       *vm.Machine
	courses map[int][]*course
	passes  map[int]*vm.Request
}

// A course is one maneuver of one combatant on particular targets.
type course struct {
	*core.Variants
	legal, results enumerate.Topic
	requests       []*vm.Request
	numbers        map[*vm.Request]int64 // their positions in requests
}

func newMenu(m *vm.Machine) *menu { return &menu{m, map[int][]*course{}, map[int]*vm.Request{}} }

func (u *menu) of(who int) []*course {
	if u.m.Defeat(who) != nil {
		return nil
	}
	if u.courses[who] == nil {
		for _, maneuver := range u.m.Rules().Program.Maneuvers {
			for action := range core.OnEachTarget(maneuver, who, len(u.m.Entrants)) {
				u.courses[who] = append(u.courses[who], &course{Variants: core.NewVariants(u.m.Code(), action)})
			}
		}
	}
	return u.courses[who]
}

func (u *menu) pass(who int) *vm.Request {
	if u.passes[who] == nil {
		u.passes[who] = u.m.Code().Prepare(core.Pass(who))
	}
	return u.passes[who]
}

func (c *course) number(request *vm.Request) int64 {
	n, known := c.numbers[request]
	if !known {
		if c.numbers == nil {
			c.numbers = map[*vm.Request]int64{}
		}
		n = int64(len(c.requests))
		c.numbers[request], c.requests = n, append(c.requests, request)
	}
	return n
}

// vetWork is the work of testing one action, and requestBytes the memory of keeping it, with optionBytes for each option.
const vetWork, requestBytes, optionBytes = 4, 400, 80

// legal lists a course's legal actions. In rounds, it adds those that other declarations might make legal.
func (s *search) legal(c *course) (legal []*vm.Request) {
	s.space.Numbers(&c.legal, func(give func(int64)) {
		s.trying = []*vm.Request{c.Request}
		for request := range c.All(s.m, s.noteBound) {
			s.space.Spend(vetWork)
			s.m.Refill()
			known := len(c.requests)
			n := c.number(request)
			s.space.Held += int64((len(c.requests) - known) * (requestBytes + optionBytes*len(request.Options)))
			s.trying = []*vm.Request{request}
			if _, refusal := s.m.Consider(request); refusal == nil || s.mayPass(request.Maneuver, refusal) {
				give(n)
			}
			s.trying = []*vm.Request{c.Request}
		}
	}, func(n int64) { legal = append(legal, c.requests[n]) })
	return legal
}

func (s *search) noteBound(maneuver *program.Maneuver, option *program.Option) {
	s.report.Bounded = withName(s.report.Bounded, maneuver.Name+"."+option.Name)
}

// mayPass reports whether a refusal might not stand beside other declarations.
func (s *search) mayPass(maneuver *program.Maneuver, refusal *vm.Refusal) bool {
	if !inRounds(s.m) || !refusal.Late {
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
func (s *search) steps() iter.Seq[[]*vm.Request] {
	if inRounds(s.m) {
		return s.declarations()
	}
	who, _ := s.m.Turn()
	all := append([]*vm.Request{s.menu.pass(who)}, s.allLegal(who)...)
	return slices.Chunk(all, 1)
}

func (s *search) allLegal(who int) (all []*vm.Request) {
	for _, c := range s.menu.of(who) {
		all = append(all, s.legal(c)...)
	}
	return all
}

// declarations gives each set once, since the order within a round changes only the order of the dice.
func (s *search) declarations() iter.Seq[[]*vm.Request] {
	var candidates []*vm.Request
	left, fewestSets := make([]int, len(s.m.Entrants)), 1.0
	for who := range left {
		legal := s.allLegal(who)
		if candidates, left[who] = append(candidates, legal...), s.m.Actions(who); left[who] > 0 {
			fewestSets *= float64(1 + len(legal))
		}
		if fewestSets > float64(s.work) { // so there is no use in listing the rest
			s.space.Spend(s.work)
		}
	}
	return func(yield func([]*vm.Request) bool) {
		var extend func(step []*vm.Request, from int) bool
		extend = func(step []*vm.Request, from int) bool {
			if !yield(step) {
				return false
			}
			s.space.Spend(int64(len(candidates)-from) / 32)
			for i := from; i < len(candidates); i++ {
				who, more := s.m.Actor(candidates[i]), true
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
