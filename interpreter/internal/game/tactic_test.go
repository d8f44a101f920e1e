package game_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

// Every grade of code skips the same foes, so comparing them cannot show that one was skipped wrongly.
func TestATacticSkipsOnlyFoesWhoWouldNotDo(t *testing.T) {
	const rules = `
play in turns
stat skill = 0
stat armor = 0
state hit = false
relation aim(who aims target) { bonus = 0 }
table reach(skill: int): int { 1..: 2 }
define pierces(who, foe) = foe.armor == 0 or reach(who.skill) > foe.armor
maneuver shoot(target) {
  score chance = actor.skill
  requires likely: chance >= 3 else "too hard"
  outcome done otherwise { target.hit = true }
}
modifier aimed on shoot.chance: aim(actor, target).bonus
tactic usual { shoot foe when pierces(actor, foe) }
`
	const others = "  pal: {side: red}\n  near: {armor: 0}\n  plated: {armor: 5}\n  far: {armor: 1}\n"
	for _, c := range []struct{ name, archer, relations, want string }{
		{"a relation makes a later foe legal", "skill: 1", "{aim: [archer, far], bonus: 2}", "far"},
		{"the condition still holds for that foe", "skill: 1", "{aim: [archer, plated], bonus: 2}", ""},
		{"another's relation doesn't help", "skill: 1", "{aim: [pal, far], bonus: 2}", ""},
		{"a call that would fail isn't made before it is needed", "skill: 0", "{aim: [archer, near], bonus: 3}", "near"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := stage(t, rules, "combatants:\n  archer: {side: red, "+c.archer+"}\n"+others+"relations: ["+c.relations+"]").Fight
			require.NoError(t, m.Try(func() { m.PlayTurn() }))
			hit := ""
			for who, entrant := range m.Entrants {
				for _, plane := range m.Rules().Planes {
					if plane.Name == "hit" && m.State.Of(plane, who) != 0 {
						hit += entrant.ID
					}
				}
			}
			require.Equal(t, c.want, hit)
		})
	}
}
