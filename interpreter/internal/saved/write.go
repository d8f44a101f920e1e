package saved

import (
	"encoding/hex"
	"encoding/json"
	"strings"

	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// generatorMark starts the bytes of a generator's state.
const generatorMark = "pcg:"

// Describe writes down a fight that is between steps. It leaves Paused, and how the rules were loaded, to the caller.
func Describe(g *game.Fight) *Fight {
	w, p := writer{g}, g.Progress()
	generator, _ := g.Generator.MarshalBinary() // it cannot fail
	s := &Fight{
		Version: Version, Rules: Rules{Play: playOf(g.Rules().Program)}, Generator: hex.EncodeToString(generator[len(generatorMark):]),
		Combatants: []Combatant{}, Relations: w.relations(), Round: w.round(p), Over: p.Over, Unsettled: p.Unsettled,
	}
	s.Shared, s.Pairs, s.Hosted = w.shared(), w.pairs(), p.Hosted
	for who, defeat := range p.Defeats {
		s.Combatants = append(s.Combatants, w.combatant(who, defeat))
	}
	for _, d := range p.Durations {
		s.Durations = append(s.Durations, w.duration(d))
	}
	return s
}

// Bytes is the file's text.
func (s *Fight) Bytes() []byte {
	text, _ := json.Marshal(s) // it holds only plain data
	return append(text, '\n')
}

func playOf(p *program.Program) string {
	if p.Play.Rounds {
		return "rounds"
	}
	return "turns"
}

type writer struct{ *game.Fight }

func (w writer) id(who int) string { return w.Entrants[who].ID }

func (w writer) value(t program.Type, raw int64) any {
	const exactInJavaScript = 1 << 53
	switch {
	case t.Kind == program.Combatant:
		return w.id(int(raw))
	case t.Kind == program.Fraction, t.Kind == program.Int && (raw > exactInJavaScript || raw < -exactInJavaScript):
		return t.Format(raw)
	case t.Kind == program.Dice && strings.HasPrefix(t.Format(raw), "0d0"): // what an absent relation's dice read as
		return "0d1" + t.Format(raw)[len("0d0"):]
	}
	return t.Export(raw)
}

func (w writer) combatant(who int, defeat *program.Function) Combatant {
	e := w.Entrants[who]
	c := Combatant{ID: e.ID, Name: e.Name, Side: e.Side, Stats: Values{}, State: Values{}}
	if e.Tactic != nil && e.Tactic.Written != nil {
		c.Lines = &e.Tactic.Written
	} else if e.Tactic != nil {
		c.Tactic = e.Tactic.Name
	}
	if defeat != nil {
		c.Defeat = defeat.Name
	}
	w.State.Sheet(who, func(cell state.Cell) {
		if w.State.FollowsDefault(cell) {
			return
		}
		values := c.State
		if cell.Plane.Field.Stat {
			values = c.Stats
		}
		values[cell.Name()] = w.value(cell.Plane.Type, w.State.Get(cell))
		if !w.isUsual(cell) {
			c.Unusual = append(c.Unusual, cell.Name())
		}
	})
	return c
}

// isUsual is false for a default that cannot be worked out, such as one that divides by zero.
func (w writer) isUsual(c state.Cell) (usual bool) {
	return w.Try(func() { usual = w.Editor().IsDefault(c) }) == nil && usual
}

func (w writer) relations() (relations []Relation) {
	for _, relation := range w.Rules().Program.Relations {
		w.State.Visit(w.Rules().Relations[relation], func(c state.Cell, _ int64) {
			written := Relation{Name: relation.Name, Who: w.id(c.Who[0]), With: w.id(c.Who[1]), Fields: Values{}}
			for _, field := range relation.Fields {
				c.Plane = w.Rules().Fields[field]
				written.Fields[field.Name] = w.value(field.Type, w.State.Get(c))
				if !w.isUsual(c) {
					written.Unusual = append(written.Unusual, field.Name)
				}
			}
			relations = append(relations, written)
		})
	}
	return relations
}

func (w writer) duration(d game.Duration) Duration {
	written := Duration{Field: d.Cell.Name(), Until: Clocks[d.Timer.Clock], Count: d.Timer.Ticks}
	if d.Cell.Plane.Shape != state.Global {
		written.Who = w.id(d.Cell.Who[0])
	}
	if d.Cell.Plane.Relation != nil {
		written.With = w.id(d.Cell.Who[1])
	}
	if d.Timer.Clock != program.RoundEnds {
		written.Of = w.id(d.Timer.Who)
	}
	return written
}

func (w writer) round(p game.Progress) Round {
	round := Round{Number: p.Round, UnderWay: p.UnderWay, Order: []string{}, Reorder: p.Reorder, TurnsBegun: p.Passed}
	for _, who := range p.Seats {
		round.Order = append(round.Order, w.id(who))
	}
	if p.Turn >= 0 {
		round.Turn = &Turn{Who: w.id(p.Turn), Actions: p.Actions, HadExtra: p.Again, Idle: p.Idle}
		for _, use := range p.FreeUses {
			written := FreeUse{Maneuver: use.Maneuver.Name}
			if len(use.Maneuver.Params) > 0 {
				written.Target = w.id(use.Target)
			}
			round.Turn.FreeUses = append(round.Turn.FreeUses, written)
		}
	}
	for _, memory := range p.Memos {
		written := Remembered{memory.Function.Name, []any{}, w.value(memory.Function.Type, memory.Value)}
		for i, param := range memory.Function.Params {
			written.Args = append(written.Args, w.value(param.Type, memory.Args[i]))
		}
		round.Remembered = append(round.Remembered, written)
	}
	return round
}
