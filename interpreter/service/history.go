package service

import (
	"github.com/clinch-rules/clinch/interpreter"
)

// moved is a fight after an attempt to go back or forth.
type moved struct {
	position
	Moved bool `json:"moved"` // false if there was nothing to undo, redo or cancel
}

// travel takes a fight back or forth: by its own steps or, at a table, by the table's changes.
func (c fightCall) travel(alone, canAtTable func() bool, atTable func() (string, error)) (result moved, err error) {
	if c.table == nil {
		result.Moved = alone()
	} else {
		result.Moved = canAtTable()
		_, err = atTable()
	}
	if err == nil {
		result.position, err = c.position(false)
	}
	return result, err
}

func (c fightCall) undo(fightParams) (moved, error) {
	return c.travel(c.Fight.Undo, c.table.CanUndo, c.table.Undo)
}

func (c fightCall) redo(fightParams) (moved, error) {
	return c.travel(c.Fight.Redo, c.table.CanRedo, c.table.Redo)
}

func (c fightCall) cancel(fightParams) (moved, error) {
	isPaused := func() bool { return c.Fight.Question() != nil }
	return c.travel(c.Fight.Cancel, isPaused, func() (string, error) { return "", c.table.Cancel() })
}

// reloadParams say which rules a fight is to go on under.
type reloadParams struct {
	fightParams
	// Rules are all that it is to be under: a ruleset, and then house rules. Left out, its own files are read again.
	Rules texts `json:"rules,omitempty"`
	// Set gives thresholds other values. The fight's own settings stay unless Rules are given.
	Set texts `json:"set,omitempty"`
}

// reloaded is a fight under other rules.
type reloaded struct {
	position
	// Dropped is what the rules have no place for, such as "ada's fatigue = 2", unless it was at its default.
	Dropped []string `json:"dropped"`
}

func (c fightCall) reload(p reloadParams) (result reloaded, err error) {
	var rules *interpreter.Ruleset
	loader := c.loader(rulesParams{sent: p.sent, Set: p.Set})
	if len(p.Rules) > 0 {
		rules, err = loader.Load(p.Rules...)
	} else {
		rules, err = loader.Reread(c.Fight.Ruleset())
	}
	if err != nil {
		return result, err
	}
	reload := c.Fight.Reload
	if c.table != nil {
		reload = c.table.Reload
	}
	c.texts += c.size
	result.position, err = c.atomically(stepParams{}, func() (taken int, err error) {
		if result.Dropped, err = reload(rules); err != nil {
			return 0, err
		}
		return 1, nil
	})
	if err != nil {
		c.texts -= c.size
	}
	result.Dropped = orEmpty(result.Dropped)
	return result, err
}

// atomically runs change, which says how many of the fight's steps it took. If anything fails, they are all taken back for good.
func (c fightCall) atomically(p stepParams, change func() (taken int, err error)) (position position, err error) {
	taken := 0
	whole := func() (err error) {
		if taken, err = change(); err == nil {
			position, err = c.position(p.Why)
		}
		if err == nil {
			err = c.fights.reaccount(c.session)
		}
		return err
	}
	switch {
	case c.table == nil:
		if err = whole(); err != nil {
			c.Fight.Revert(taken)
		}
	case p.Follows:
		err = c.table.Follow(whole)
	default:
		err = c.table.Change(c.method, whole)
	}
	c.Last = nil
	return position, err
}
