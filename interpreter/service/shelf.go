package service

import (
	"strconv"
	"sync"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
)

// A shelf keeps fights by their ids. When it is full it refuses more, since dropping one would lose somebody's game.
type shelf struct {
	mutex  sync.Mutex
	byID   map[string]*table
	weight int
	serial int
}

// A table is a fight with what the request that is using it wants to be asked.
type table struct {
	mutex sync.Mutex
	fight *interpreter.Fight
	asks  []Asked

	id     string // empty unless it is kept
	texts  int    // bytes that the fight may be holding on to
	weight int
}

func (s *shelf) put(id string, t *table) error {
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
	if err := s.weigh(t); err != nil {
		return err
	}
	if s.byID == nil {
		s.byID = map[string]*table{}
	}
	t.id, s.byID[id] = id, t
	return nil
}

// weigh counts a fight at its present size, if there is room for that. The shelf must be locked.
func (s *shelf) weigh(t *table) error {
	weight := t.fight.Size() + t.texts
	if s.weight+weight-t.weight > limits.KeptCells {
		return errorf(Limit, "the kept fights are too large together: the limit is %d values; close some, or pass them as state", limits.KeptCells)
	}
	s.weight, t.weight = s.weight+weight-t.weight, weight
	return nil
}

// reweigh follows a step, which adds to what can be undone and may have brought combatants in.
func (s *shelf) reweigh(t *table) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byID[t.id] != t {
		return nil
	}
	return s.weigh(t)
}

// find gives a kept fight, and with take, keeps it no longer.
func (s *shelf) find(id string, take bool) (*table, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	t := s.byID[id]
	if t == nil {
		return nil, errorf(NoFight, `there is no fight %.60q: give an id from "start"`, id)
	}
	if take {
		s.weight -= t.weight
		delete(s.byID, id)
	}
	return t, nil
}
