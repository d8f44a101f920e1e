package service

import (
	"strconv"
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// A fightStore keeps fights by their ids. When it is full it refuses more, since dropping one would lose somebody's game.
type fightStore struct {
	mutex   sync.Mutex
	byID    map[string]*session
	holders map[*program.Program]int // how many kept fights use each compiled ruleset, whose size is counted once
	weight  int                      // of the fights, and of the rules
	serial  int
}

// A session is a fight in use: a kept one, or one that came with a request.
type session struct {
	mutex sync.Mutex
	// Moment holds the Fight. At a table it is the table's own, whose undo and redo replace the Fight.
	*tabletop.Moment
	table *tabletop.Table // nil unless the fight is played at a table
	asks  []asked         // the questions at which the current request wants to pause

	id     string        // empty unless it is kept
	texts  int           // bytes of requests that the fight may still refer to
	weight int           // its share of fightStore.weight, without its rules
	rules  *core.Ruleset // those that it is counted as using
}

func newSession() *session { return &session{Moment: &tabletop.Moment{}} }

func (s *fightStore) put(id string, t *session) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byID[id] != nil {
		return badParams("there is already a fight %q: close it, or choose another id", id)
	}
	if len(s.byID) >= limits.KeptFights {
		return errorf(Limit, "too many fights are kept: the limit is %d; close some, or pass them as state", limits.KeptFights)
	}
	for id == "" || s.byID[id] != nil {
		s.serial++
		id = "fight-" + strconv.Itoa(s.serial)
	}
	if err := s.account(t); err != nil {
		return err
	}
	t.id, s.byID[id] = id, t
	return nil
}

// account counts a fight at its present size, if there is room for that. The store must be locked.
func (s *fightStore) account(t *session) error {
	weight, rules := t.Fight.Size()+t.texts, inside.Of(t.Fight.Ruleset())
	if t.table != nil {
		weight = t.table.Size() + t.texts
	}
	more := weight - t.weight
	if s.holders[rules.Program] == 0 {
		more += rules.Size()
	}
	if s.weight+more > limits.KeptCells {
		return errorf(Limit, "the kept fights are too large together: the limit is %d values; close some, or pass them as state",
			limits.KeptCells)
	}
	s.holders[rules.Program]++
	s.release(t.rules)
	s.weight, t.weight, t.rules = s.weight+more, weight, rules
	return nil
}

// release notes that a fight no longer holds some rules, which may be nil.
func (s *fightStore) release(rules *core.Ruleset) {
	if rules == nil {
		return
	}
	if s.holders[rules.Program]--; s.holders[rules.Program] == 0 {
		s.weight -= rules.Size()
		delete(s.holders, rules.Program)
	}
}

// reaccount updates a fight's size after a step, which adds to its undo log and may have added combatants.
func (s *fightStore) reaccount(t *session) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byID[t.id] != t {
		return nil
	}
	return s.account(t)
}

// find gives a kept fight, and with take, keeps it no longer.
func (s *fightStore) find(id string, take bool) (*session, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := s.byID[id]
	if t == nil {
		return nil, errorf(NoFight, `there is no fight %.60q: give an id from "start"`, id)
	}
	if take {
		s.weight -= t.weight
		s.release(t.rules)
		delete(s.byID, id)
	}
	return t, nil
}
