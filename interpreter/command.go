package interpreter

import (
	"errors"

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

func (c command) run(f *Fight) (step Step, err error) {
	if c.Kind == actCommand {
		var actions []*Action
		for _, written := range c.Actions {
			action, err := f.Prepare(written.Text)
			if err != nil {
				return Step{}, err
			}
			action.orPass, actions = written.OrPass, append(actions, action)
		}
		return f.player.act(c.Auto, actions)
	}
	err = f.step(&step, func() command { return c }, func() {
		if (c.Kind == beginCommand || c.Kind == endCommand) && f.ruleset.InRounds() {
			fault.Abort(errors.New("these rules are played in rounds, so there are no turns"))
		}
		f.game.Automatic = false
		switch c.Kind {
		case advanceCommand, beginCommand, endCommand, roundCommand, overCommand:
			f.bound.catchUp()
			f.passTime(c)
		default:
			editor{&f.match, f}.edit(c) // before the host is asked for bound stats, since it may know nothing of somebody who is leaving
			f.bound.refresh()
			f.game.Each((*game.Fight).Settle)
		}
	})
	return step, err
}

func (m *match) passTime(c command) {
	switch g := m.game; {
	case c.Kind == advanceCommand && g.Hosted() && !g.InRounds():
		m.needTurn()
	case c.Kind == advanceCommand:
		g.Advance(schedule.Anyone)
	case c.Kind == beginCommand:
		g.Advance(m.find(c.Who))
	case c.Kind == endCommand:
		g.EndTurn()
	case g.Over():
		fault.Abort(ErrOver)
	case c.Kind == roundCommand:
		g.BeginRound()
	case g.Hosted():
		g.End()
	default:
		fault.Abort(errors.New("defeats end this fight: a host can end only one that was started as hosted"))
	}
}

// find gives a combatant's position. A host's own ids are matched exactly.
func (m *match) find(id string) int {
	if m.game.Hosted() {
		return fault.Must(m.roster.Exactly(id))
	}
	return fault.Must(m.roster.Find(id))
}

// needTurn aborts where the next turn is wanted, and only the host can say whose that is.
func (m *match) needTurn() {
	if m.game.Hosted() && !m.ruleset.InRounds() && m.game.Turn() < 0 {
		fault.Abort(ErrNoTurn)
	}
}
