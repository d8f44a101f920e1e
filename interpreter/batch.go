package interpreter

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
)

// A Batch is changes that a host makes as one step. The change rules, while conditions and defeats see only the end result,
// so moving a holder and then his victim doesn't break the hold. The zero value is empty.
//
// Each method adds a change, as the Fight's method of that name describes it, and returns the batch. A value is a number,
// a bool, a Value, or a string as an encounter file would have it.
type Batch struct {
	edits []func(*Ruleset) (command, error)
}

func (b *Batch) add(c command) *Batch {
	b.edits = append(b.edits, func(*Ruleset) (command, error) { return c, nil })
	return b
}

// Apply makes a batch's changes in order, as one step. An empty batch only takes in the values of bound stats.
func (f *Fight) Apply(b *Batch) (Step, error) {
	batch := command{Kind: batchCommand}
	for _, edit := range b.edits {
		c, err := edit(f.ruleset)
		if err != nil {
			return Step{}, err
		}
		batch.Edits = append(batch.Edits, c)
	}
	return batch.run(f)
}

// Set changes a combatant's stat or state, such as "speed" or "armor[head]", or his "name", "side" or "tactic".
// If who is "", the field is shared state. Stats that were left to their defaults follow.
// A tactic is a name, a []string of lines, or "" for none.
func (f *Fight) Set(who, field string, value any) (Step, error) {
	return f.Apply(new(Batch).Set(who, field, value))
}

// SetAll is Set for several values of one combatant. Stats are set before the state whose ranges they give.
func (f *Fight) SetAll(who string, values map[string]any) (Step, error) {
	return f.Apply(new(Batch).setAll(who, values))
}

// SetPair changes a stat of an ordered pair, such as the distance from who to with. The other way round is a value of its own.
func (f *Fight) SetPair(stat, who, with string, value any) (Step, error) {
	return f.Apply(new(Batch).SetPair(stat, who, with, value))
}

// Relate starts a relation, or changes the given fields of one that exists.
func (f *Fight) Relate(relation, who, with string, fields map[string]any) (Step, error) {
	return f.Apply(new(Batch).Relate(relation, who, with, fields))
}

// Unrelate ends a relation, if it exists.
func (f *Fight) Unrelate(relation, who, with string) (Step, error) {
	return f.Apply(new(Batch).Unrelate(relation, who, with))
}

// Add brings a combatant into the fight. He acts last until the next round.
func (f *Fight) Add(c Combatant) (Step, error) { return f.Apply(new(Batch).Add(c)) }

// Remove takes a combatant out of the fight, which ends his relations and drops the tactic lines that name him.
func (f *Fight) Remove(who string) (Step, error) { return f.Apply(new(Batch).Remove(who)) }

// Set adds a [Fight.Set].
func (b *Batch) Set(who, field string, value any) *Batch {
	return b.setAll(who, map[string]any{field: value})
}

func (b *Batch) setAll(who string, values map[string]any) *Batch {
	return b.add(command{Kind: setCommand, Who: who, Fields: spellAll(values)})
}

// SetPair adds a [Fight.SetPair].
func (b *Batch) SetPair(stat, who, with string, value any) *Batch {
	return b.Relate(stat, who, with, map[string]any{encounter.PairKey: value})
}

// Relate adds a [Fight.Relate].
func (b *Batch) Relate(relation, who, with string, fields map[string]any) *Batch {
	return b.add(command{Kind: relateCommand, Name: relation, Who: who, With: with, Fields: spellAll(fields)})
}

// Unrelate adds a [Fight.Unrelate].
func (b *Batch) Unrelate(relation, who, with string) *Batch {
	return b.add(command{Kind: unrelateCommand, Name: relation, Who: who, With: with})
}

// Add adds a [Fight.Add]. The sheet is read when the batch is applied.
func (b *Batch) Add(c Combatant) *Batch {
	b.edits = append(b.edits, func(r *Ruleset) (command, error) {
		source, err := c.source(r)
		if err != nil {
			return command{}, err
		}
		return command{Kind: addCommand, Who: c.ID, Text: source.Text}, nil
	})
	return b
}

// Remove adds a [Fight.Remove].
func (b *Batch) Remove(who string) *Batch { return b.add(command{Kind: removeCommand, Who: who}) }

func spellAll(values map[string]any) map[string]string {
	spelled := map[string]string{}
	for name, value := range values {
		spelled[name] = spell(value)
	}
	return spelled
}

func spell(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []string: // a tactic's lines
		return strings.Join(value, "\n")
	}
	return fmt.Sprint(value)
}
