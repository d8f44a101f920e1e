package service

import (
	"cmp"
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

func atTable(top *tabletop.Table, err error) (*session, error) {
	if err != nil {
		return nil, err
	}
	return &session{Moment: &top.Moment, table: top}, nil
}

// seating is what a table knows beside its fight.
type seating struct {
	Title      string                 `json:"title"`
	Log        []explain.Line         `json:"log"`
	Declared   []tabletop.Declaration `json:"declared"`
	Automatic  []string               `json:"automatic"`
	RealDice   bool                   `json:"realDice"`
	AskChoices bool                   `json:"askChoices"`
	CanUndo    bool                   `json:"canUndo"`
	CanRedo    bool                   `json:"canRedo"`
	// ActionsLeft is, for each who has declared an action, how many he has left after its cost.
	ActionsLeft map[string]int `json:"actionsLeft,omitempty"`
}

func seatingOf(t *tabletop.Table) *seating {
	if t == nil {
		return nil
	}
	return &seating{
		t.Title, orEmpty(slices.Clone(t.Log)), orEmpty(slices.Clone(t.Declared)), orEmpty(slices.Clone(t.Automatic)),
		t.RealDice, t.AskChoices, t.CanUndo(), t.CanRedo(), actionsLeft(t),
	}
}

// actionsLeft leaves out what cannot be told, as while a step is paused.
func actionsLeft(t *tabletop.Table) map[string]int {
	actions, err := t.Fight.PrepareAll(t.Actions()...)
	if err != nil {
		return nil
	}
	left := map[string]int{}
	for _, action := range actions {
		if n, err := t.Fight.ActionsLeft(action.Actor(), actions...); err == nil {
			left[action.Actor()] = n
		}
	}
	return left
}

// An arrangement changes a table. What it leaves out stays as it is.
type arrangement struct {
	Title *string `json:"title,omitempty"`
	// Declared is all that has been declared for this round. An action says by itself whose it is, and whether it is free.
	// It is cleared when the round ends.
	Declared []tabletop.Declaration `json:"declared,omitempty"`
	// Automatic is who plays by tactic, and is asked nothing.
	Automatic []string `json:"automatic,omitempty"`
	// RealDice has steps pause at each roll and choice, and AskChoices at the choices alone.
	RealDice   *bool `json:"realDice,omitempty"`
	AskChoices *bool `json:"askChoices,omitempty"`
}

func (a arrangement) apply(t *tabletop.Table) error {
	if most := limits.Combatants * limits.Actions; len(a.Declared) > most || len(a.Automatic) > limits.Combatants {
		return errorf(Limit, "there are too many declarations or combatants: the limits are %d and %d", most, limits.Combatants)
	}
	named := slices.Clone(a.Automatic)
	if a.Declared != nil {
		t.Declared = nil
	}
	for _, d := range a.Declared {
		if d.Action != "" {
			action, err := t.Fight.Prepare(d.Action)
			if err = cmp.Or(err, t.Check(d.Action)); err != nil {
				return err
			}
			d.Who, d.Free = cmp.Or(action.Actor(), d.Who), action.IsFree()
		}
		t.Declared, named = append(t.Declared, d), append(named, d.Who)
	}
	for _, who := range named {
		if !slices.Contains(t.Fight.IDs(), who) {
			return badParams("nobody in this fight has the id %.60q", who)
		}
	}
	if a.Automatic != nil {
		t.Automatic = a.Automatic
	}
	assign(&t.Title, a.Title)
	assign(&t.RealDice, a.RealDice)
	assign(&t.AskChoices, a.AskChoices)
	return nil
}

func assign[T any](to, given *T) {
	if given != nil {
		*to = *given
	}
}

// arrangeParams change the table of a fight. New declarations, or a change in who is automatic, can be undone.
type arrangeParams struct {
	fightParams
	arrangement
}

func (c fightCall) arrange(p arrangeParams) (position, error) {
	if c.table == nil {
		return position{}, badParams(`this fight is not at a table: give "table" to "start"`)
	}
	step := stepParams{Follows: p.Declared == nil && p.Automatic == nil}
	return c.atomically(step, func() (int, error) { return 0, p.apply(c.table) })
}
