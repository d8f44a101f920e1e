package prompt

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// A board is the table, with what the prompt works out from it about turns and declarations.
type board struct{ *tabletop.Table }

// waitingFor is who must act or declare next, or empty if it is nobody at the table.
func (b board) waitingFor() string {
	if b.Fight.Over() {
		return ""
	}
	if b.Fight.Ruleset().InRounds() {
		return b.undeclared()
	}
	if who, _ := b.Fight.Turn(); !slices.Contains(b.Automatic, who) {
		return who
	}
	return ""
}

// actor is who is meant when nobody is named.
func (b board) actor() (string, error) {
	switch who := b.waitingFor(); {
	case b.Fight.Over():
		return "", errOver
	case !b.hasRivals():
		return "", hinted(`bring in another with "add NAME"`, "a fight takes two")
	case who == "":
		return "", hinted("name the combatant, or press Enter to go on", "it is nobody's turn")
	default:
		return who, nil
	}
}

func (b board) canGoOn() bool { return !b.Fight.Over() && b.Fight.Question() == nil }

// hasRivals is false while an empty fight is being filled.
func (b board) hasRivals() bool {
	return len(b.Fight.IDs()) > 1 || b.Setup == nil && len(b.Fight.IDs()) > 0
}

// markSetup remembers a fight that has not begun, so that changes to it can count for initiative.
func (b board) markSetup() {
	if b.Fight.Round() == 0 && b.Fight.Question() == nil {
		b.Setup = b.Fight.Clone()
	}
}

// undeclared is the first at the table who may still declare something, or empty if there is nobody.
func (b board) undeclared() string {
	done := map[string]bool{}
	for _, d := range b.Declared {
		done[d.Who] = done[d.Who] || d.Last
	}
	for _, id := range b.Fight.IDs() {
		if !done[id] && b.Fight.Defeat(id) == "" && !slices.Contains(b.Automatic, id) {
			return id
		}
	}
	return ""
}

// actionsLeft is how many actions a combatant has left, in view of what has been declared.
func (b board) actionsLeft(who string) (int, error) {
	declared, err := b.Fight.PrepareAll(b.Actions()...)
	if err != nil {
		return 0, err
	}
	return b.Fight.ActionsLeft(who, declared...)
}

// moves lists a combatant's moves, in view of what has been declared.
func (b board) moves(who string) ([]interpreter.Move, error) {
	declared, err := b.Fight.PrepareAll(b.Actions()...)
	if err != nil {
		return nil, err
	}
	return b.Fight.Moves(who, declared...)
}

// passUnlessDeclared is what ends a combatant's declarations without leaving him to his tactic.
func (b board) passUnlessDeclared(who string) string {
	if slices.ContainsFunc(b.Declared, func(d tabletop.Declaration) bool { return d.Who == who && d.Action != "" }) {
		return ""
	}
	return spell(who) + " pass"
}

// recheck tests a combatant's earlier declarations, which his latest may have ruled out.
func (b board) recheck(who string) error {
	declared := slices.DeleteFunc(slices.Clone(b.Declared), func(d tabletop.Declaration) bool { return d.Action == "" })
	actions, err := b.Fight.PrepareAll(b.Actions()...)
	for i := 0; err == nil && i < len(actions)-1; i++ {
		if declared[i].Who == who {
			err = b.Fight.Check(slices.Concat(actions[:i], actions[i+1:], actions[i:i+1])...)
		}
	}
	return err
}

// foes lists those on other sides who are still in the fight.
func (b board) foes(who string) (foes []string, err error) {
	status, err := b.Fight.Status()
	if err != nil {
		return nil, err
	}
	side := standingOf(status, who).Side
	for _, other := range status.Combatants {
		if other.Side != side && other.Defeat == "" {
			foes = append(foes, other.ID)
		}
	}
	return foes, nil
}
