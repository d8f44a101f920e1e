package interpreter

import (
	"slices"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// Over reports whether the fight has ended.
func (f *Fight) Over() bool { return f.game.Over() }

// Winner is the one side that is left when the fight is over. It is empty before then, and after a draw.
func (f *Fight) Winner() string {
	if sides := f.Sides(); f.Over() && len(sides) == 1 {
		return sides[0]
	}
	return ""
}

// Sides lists the sides that have somebody who is undefeated.
func (f *Fight) Sides() (sides []string) {
	for who, entrant := range f.game.Entrants {
		if f.game.Defeat(who) == nil && !slices.Contains(sides, entrant.Side) {
			sides = append(sides, entrant.Side)
		}
	}
	return sides
}

// Defeat names what has defeated a combatant, as of the last step. It is empty if nothing has, or if nobody has exactly that id.
func (f *Fight) Defeat(who string) string {
	if at := slices.Index(f.roster.IDs, who); at >= 0 && f.game.Defeat(at) != nil {
		return f.game.Defeat(at).Name
	}
	return ""
}

// Round is how many rounds have begun.
func (f *Fight) Round() int { return f.game.Round() }

// Turn gives whose turn is open and how many actions he has left, or "" between turns and in a game of rounds.
func (f *Fight) Turn() (who string, actions int) {
	open := f.game.Turn()
	if open < 0 {
		return "", 0
	}
	return f.game.Entrants[open].ID, f.game.Actions(open)
}

// A Status is how a fight stands.
type Status struct {
	Round      int        `json:"round"`
	Turn       string     `json:"turn,omitempty"`
	Over       bool       `json:"over"`
	Hosted     bool       `json:"hosted,omitempty"` // the host owns time
	Winner     string     `json:"winner,omitempty"`
	Order      []string   `json:"order,omitempty"` // in turns
	Combatants []Standing `json:"combatants"`
	Relations  []Bond     `json:"relations"`
	Shared     []Field    `json:"shared,omitempty"`
	Pairs      []PairStat `json:"pairs,omitempty"` // only those that differ from their defaults
}

// A PairStat is the value that a stat of a pair has from Who to With.
type PairStat struct {
	Name  string `json:"name"`
	Who   string `json:"who"`
	With  string `json:"with"`
	Value Value  `json:"value"`
}

// String spells it as a test would, as in "distance(ada, bob) = 3".
func (p PairStat) String() string {
	return p.Name + "(" + p.Who + ", " + p.With + ") = " + p.Value.String()
}

// A Standing is how one combatant stands.
type Standing struct {
	ID      string  `json:"id"`
	Name    string  `json:"name"`
	Side    string  `json:"side"`
	Tactic  bool    `json:"tactic"`           // he was given one, rather than falling back on the default
	Best    bool    `json:"best,omitempty"`   // his tactic is best play
	Defeat  string  `json:"defeat,omitempty"` // what has defeated him
	Actions int     `json:"actions"`          // in a round, or left in his open turn
	Stats   []Field `json:"stats"`
	State   []Field `json:"state"`
}

// A Field is a stat, a state or a field of a relation, named as Fight.Set takes it.
type Field struct {
	Name  string `json:"name"`
	Value Value  `json:"value"`
	Usual bool   `json:"usual"` // it equals its default
	// Hidden says that the rules declare it as bookkeeping, to be left out of what players see.
	Hidden bool     `json:"hidden,omitempty"`
	Lasts  Duration `json:"lasts,omitzero"`
}

// A Bond is a relation that exists.
type Bond struct {
	Name   string   `json:"name"`
	Who    string   `json:"who"`
	With   string   `json:"with"`
	Mutual bool     `json:"mutual,omitempty"`
	Text   string   `json:"text"` // such as "ada sees bob"
	Fields []Field  `json:"fields"`
	Lasts  Duration `json:"lasts,omitzero"`
}

// Status describes the whole fight.
func (f *Fight) Status() (Status, error) {
	g := f.game
	status := Status{Round: f.Round(), Over: f.Over(), Winner: f.Winner(), Combatants: []Standing{}, Relations: []Bond{}}
	status.Turn, _ = f.Turn()
	status.Hosted = g.Hosted()
	err := f.readOnly(func() {
		f.bound.storeLazy()
		for who := range g.Entrants {
			status.Combatants = append(status.Combatants, f.standing(who))
			if !f.ruleset.InRounds() {
				status.Order = append(status.Order, g.Entrants[g.Seated(who)].ID)
			}
		}
		g.State.Shared(func(c state.Cell) { status.Shared = append(status.Shared, f.field(c.Name(), c)) })
		g.State.Pairs(func(c state.Cell) {
			if field := f.field(c.Name(), c); !field.Usual {
				status.Pairs = append(status.Pairs, PairStat{field.Name, g.Entrants[c.Who[0]].ID, g.Entrants[c.Who[1]].ID, field.Value})
			}
		})
		for _, relation := range g.Rules().Program.Relations {
			g.State.Visit(g.Rules().Relations[relation], func(c state.Cell, _ int64) {
				bond := Bond{
					Name: relation.Name, Who: g.Entrants[c.Who[0]].ID, With: g.Entrants[c.Who[1]].ID, Mutual: relation.Mutual,
					Text: g.Entrants.Phrase(relation, c.Who[0], c.Who[1]), Fields: []Field{}, Lasts: lasting(g, c),
				}
				for _, field := range relation.Fields {
					bond.Fields = append(bond.Fields, f.field(field.Name, state.Cell{Plane: g.Rules().Fields[field], Who: c.Who}))
				}
				status.Relations = append(status.Relations, bond)
			})
		}
	})
	return status, err
}

func (m *match) standing(who int) Standing {
	g, entrant := m.game, m.game.Entrants[who]
	s := Standing{ID: entrant.ID, Name: entrant.Name, Side: entrant.Side, Tactic: entrant.Tactic != nil, Stats: []Field{}, State: []Field{}}
	s.Best = entrant.Tactic == program.Best
	if defeat := g.Defeat(who); defeat != nil {
		s.Defeat = defeat.Name
	} else {
		s.Actions = g.Actions(who)
	}
	g.State.Sheet(who, func(c state.Cell) {
		list := &s.State
		if c.Plane.Field.Stat {
			list = &s.Stats
		}
		*list = append(*list, m.field(c.Name(), c))
	})
	return s
}

func (m *match) field(name string, c state.Cell) Field {
	return Field{name, Value{t: c.Plane.Type, raw: m.game.State.Get(c)}, m.game.Editor().IsDefault(c), c.Plane.Field.Hidden,
		lasting(m.game, c)}
}

// IDs lists the combatants, in the order in which they joined.
func (f *Fight) IDs() []string { return slices.Clone(f.roster.IDs) }
