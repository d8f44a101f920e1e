package balance

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// noteVisits keeps a copy of a position if it is among the commonest so far.
func (s *study) noteVisits(p position) {
	const most = 6
	at := len(s.common)
	for at > 0 && s.common[at-1].visits < p.visits-exactness {
		at--
	}
	if at < most {
		s.common = slices.Insert(s.common, at, position{slices.Clone(p.cells), p.visits})
		s.common = s.common[:min(len(s.common), most)]
	}
}

// situations describes the commonest positions, with what best play declares in each.
func (s *study) situations() (situations []Situation, err error) {
	fight, facts := s.scratch(), s.facts()
	err = fight.Try(func() {
		for _, p := range s.common {
			situation := Situation{Facts: []string{}, PerFight: p.visits}
			for _, fact := range facts {
				was, is := load(fight, s.start.State.Cells).Evaluate(fact.expr, nil), load(fight, p.cells).Evaluate(fact.expr, nil)
				if is != was && (is != 0 || fact.expr.Op != program.Read || fact.expr.Field.Relation == nil) {
					situation.Facts = append(situation.Facts, fact.equals(is))
				}
			}
			for _, who := range s.main.deciders(load(fight, p.cells)) {
				situation.Mixes = append(situation.Mixes, s.mix(fight, who))
			}
			situations = append(situations, situation)
		}
	})
	return situations, err
}

// facts lists what there is to say about the state of each combatant, of each pair and of the whole fight.
func (s *study) facts() (facts []term) {
	var texts []string
	for who, id := range s.roster.IDs {
		texts = append(texts, stateOf(s.rules.Program.Fields, core.Word(id)+".")...)
		for other, otherID := range s.roster.IDs {
			for _, relation := range s.rules.Program.Relations {
				if who < other || who > other && !relation.Mutual {
					texts = append(texts, bondOf(relation, core.Word(id), core.Word(otherID))...)
				}
			}
		}
	}
	for _, text := range append(texts, stateOf(s.rules.Program.Shared, "")...) {
		if e, err := s.rules.Checked.Expr(&dsl.Source{Text: text}, s.roster.IDs); err == nil {
			facts = append(facts, term{text, e})
		}
	}
	return facts
}

func (s *study) mix(fight *game.Fight, who int) Mix {
	mix := Mix{Who: s.roster.IDs[who]}
	for _, choice := range fault.Must(s.main.Choices(fight, who)) {
		declaration := Declaration{Actions: []string{}, P: choice.P}
		for _, deed := range choice.Deeds {
			declaration.Actions = append(declaration.Actions, spell(deed, func(target int64) string { return core.Word(s.roster.IDs[target]) }))
		}
		mix.Moves = append(mix.Moves, declaration)
	}
	return mix
}
