package service

import (
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// moved is a fight after an attempt to go back or forth.
type moved struct {
	position
	Moved bool `json:"moved"` // false if there was nothing to undo, redo or cancel
}

// move takes a fight back or forth: by its own steps or, at a table, by the table's changes.
func (c *call) move(p fightParams, alone func(*interpreter.Fight) bool, atTable func(*tabletop.Table) (bool, error)) (moved, error) {
	return using(c, p, func(t *session) (result moved, err error) {
		if t.table == nil {
			result.Moved = alone(t.fight)
		} else {
			result.Moved, err = atTable(t.table)
			t.fight = t.table.Fight
		}
		if err == nil {
			result.position, err = t.position(false)
		}
		return result, err
	})
}

func (c *call) undo(p fightParams) (moved, error) {
	return c.move(p, (*interpreter.Fight).Undo, func(t *tabletop.Table) (bool, error) {
		can := t.CanUndo()
		_, err := t.Undo()
		return can, err
	})
}

func (c *call) redo(p fightParams) (moved, error) {
	return c.move(p, (*interpreter.Fight).Redo, func(t *tabletop.Table) (bool, error) {
		can := t.CanRedo()
		_, err := t.Redo()
		return can, err
	})
}

func (c *call) cancel(p fightParams) (moved, error) {
	return c.move(p, (*interpreter.Fight).Cancel, func(t *tabletop.Table) (bool, error) {
		paused := t.Fight.Question() != nil
		return paused, t.Cancel()
	})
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

func (c *call) reload(p reloadParams) (reloaded, error) {
	return using(c, p.fightParams, func(t *session) (result reloaded, err error) {
		var rules *interpreter.Ruleset
		loader := c.loader(rulesParams{sent: p.sent, Set: p.Set})
		if len(p.Rules) > 0 {
			rules, err = loader.Load(p.Rules...)
		} else {
			rules, err = loader.Reread(t.fight.Ruleset())
		}
		if err != nil {
			return result, err
		}
		reload, texts := t.fight.Reload, t.texts
		if t.table != nil {
			reload = t.table.Reload
		}
		t.texts += c.size
		result.position, err = c.change(t, stepParams{}, func() (taken int, err error) {
			if result.Dropped, err = reload(rules); err != nil {
				return 0, err
			}
			return 1, nil
		})
		if err != nil {
			t.texts = texts
		}
		result.Dropped = orEmpty(result.Dropped)
		return result, err
	})
}

// change runs change, which says how many of the fight's steps it took. If anything fails, they are all taken back for good.
func (c *call) change(t *session, p stepParams, change func() (taken int, err error)) (position position, err error) {
	taken := 0
	whole := func() (err error) {
		if taken, err = change(); err == nil {
			position, err = t.position(p.Why)
		}
		if err == nil {
			err = c.fights.reaccount(t)
		}
		return err
	}
	switch {
	case t.table == nil:
		if err = whole(); err != nil {
			t.fight.Revert(taken)
		}
		return position, err
	case p.Follows:
		err = t.table.Follow(whole)
	default:
		err = t.table.Change(c.method, whole)
	}
	t.fight, t.table.Last = t.table.Fight, nil
	return position, err
}
