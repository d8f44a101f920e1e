package interpreter

import (
	"fmt"

	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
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
	Edits   []command         `json:"edits,omitempty"`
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
	roundCommand    commandKind = "begin round"
	overCommand     commandKind = "end"
	batchCommand    commandKind = "batch"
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
			fault.Abort(errNoTurns)
		}
		f.game.Automatic = false
		switch c.Kind {
		case advanceCommand, beginCommand, endCommand, roundCommand, overCommand:
			f.catchUp()
			f.passTime(c)
		default:
			f.edit(c) // first, since the host may know nothing of somebody who is leaving
			f.hearHost()
			f.game.Each((*game.Fight).Settle)
		}
	})
}

func (f *Fight) passTime(c command) {
	switch g := f.game; {
	case c.Kind == advanceCommand && g.Hosted() && !g.InRounds():
		f.needTurn()
	case c.Kind == advanceCommand:
		g.Advance(schedule.Anyone)
	case c.Kind == beginCommand:
		g.Advance(f.find(c.Who))
	case c.Kind == endCommand:
		g.EndTurn()
	case g.Over():
		fault.Abort(ErrOver)
	case c.Kind == roundCommand:
		g.BeginRound()
	case g.Hosted():
		g.End()
	default:
		fault.Abort(errNotHosted)
	}
}

// find gives a combatant's position. A host's own ids are matched exactly.
func (f *Fight) find(id string) int {
	if f.game.Hosted() {
		return fault.Must(f.roster.Exactly(id))
	}
	return fault.Must(f.roster.Find(id))
}

func (f *Fight) edit(c command) {
	switch c.Kind {
	case batchCommand:
		for rest := c.Edits; len(rest) > 0; {
			adds := 0
			for adds < len(rest) && rest[adds].Kind == addCommand {
				adds++
			}
			if adds > 0 {
				f.add(rest[:adds]...)
			} else {
				f.edit(rest[0])
			}
			rest = rest[max(adds, 1):]
		}
	case setCommand:
		if c.Fields == nil && c.Name != "" { // as the first format of saves has it
			c.Fields = map[string]string{c.Name: c.Text}
		}
		f.set(c.Who, c.Fields)
	case relateCommand, unrelateCommand:
		f.relate(c)
	case addCommand:
		f.add(c)
	case removeCommand:
		f.remove(c.Who)
	default:
		fault.Abort(fmt.Errorf("%q is not a kind of step", c.Kind))
	}
}
