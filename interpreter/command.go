package interpreter

import (
	"fmt"

	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A command is a step as plain data, so that one which pauses can be saved, and run again with more answers.
type command struct {
	Kind    commandKind       `json:"kind"`
	Auto    bool              `json:"auto,omitempty"`
	Actions []commandAction   `json:"actions,omitempty"`
	Who     string            `json:"who,omitempty"`
	With    string            `json:"with,omitempty"`
	Name    string            `json:"name,omitempty"` // of a field or a relation
	Text    string            `json:"text,omitempty"` // a value, or a combatant's sheet
	Fields  map[string]string `json:"fields,omitempty"`
}

type commandAction struct {
	Text   string `json:"text"`
	OrPass bool   `json:"orPass,omitempty"`
}

type commandKind string

const (
	actCommand      commandKind = "act"
	advanceCommand  commandKind = "advance"
	beginCommand    commandKind = "begin turn"
	endCommand      commandKind = "end turn"
	setCommand      commandKind = "set"
	relateCommand   commandKind = "relate"
	unrelateCommand commandKind = "unrelate"
	addCommand      commandKind = "add"
	removeCommand   commandKind = "remove"
)

func (f *Fight) run(c command) (Step, error) {
	if c.Kind == actCommand {
		var actions []*Action
		for _, written := range c.Actions {
			action, err := f.Prepare(written.Text)
			if err != nil {
				return Step{}, err
			}
			action.orPass, actions = written.OrPass, append(actions, action)
		}
		return f.act(c.Auto, actions)
	}
	return f.step(func() command { return c }, func() {
		if (c.Kind == beginCommand || c.Kind == endCommand) && f.ruleset.InRounds() {
			vm.Abort(errNoTurns)
		}
		switch f.m.Automatic = false; c.Kind {
		case advanceCommand:
			vm.Advance(f.m, (*vm.Machine).TowardAction)
		case beginCommand:
			who := must(f.roster.Find(c.Who))
			vm.Advance(f.m, func(m *vm.Machine) vm.Stage { return m.TowardTurn(who) })
		case endCommand:
			f.m.Each((*vm.Machine).EndTurn)
		default:
			f.edit(c)
			f.m.Run(f.m.Settle())
		}
	})
}

func (f *Fight) edit(c command) {
	switch c.Kind {
	case setCommand:
		if c.Fields == nil {
			c.Fields = map[string]string{c.Name: c.Text}
		}
		f.set(c.Who, c.Fields)
	case relateCommand:
		f.m.Relate(f.bond(c))
	case unrelateCommand:
		bond := f.bond(c)
		f.m.Unrelate(vm.Cell{Plane: f.m.Rules().RelationPlane(bond.Relation), Who: [2]int{bond.First, bond.Second}})
	case addCommand:
		f.add(c.Who, c.Text)
	case removeCommand:
		f.remove(c.Who)
	default:
		vm.Abort(fmt.Errorf("%q is not a kind of step", c.Kind))
	}
}
