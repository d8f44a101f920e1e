package main

import "strings"

// expr and cel-go have no statements, so they get the bout at its kindest: one precompiled formula picks the move,
// one more resolves it with every score written out in place, and Go applies the result.
// In the formulas, a is the actor and f the foe.

type move int

const (
	breakFree move = iota
	stand
	grapple
	pin
	strangle
	takedown
	chooseMove
	// aftermath is what follows a change in the rules: the test of both boxers' defeats.
	// In a whole bout the peers are spared it, and Go sees who has won.
	aftermath
	// The last two are the single expressions.
	readAgility
	readCondition
	formulaCount
)

// A dialect spells what the two languages spell differently.
type dialect struct {
	max func(x, y string) string
	let func(name, value, body string) string
}

func (d dialect) formulas() (formulas [formulaCount]string) {
	swap := strings.NewReplacer("a.", "f.", "f.", "a.").Replace
	penalty := func(when, amount string) string { return "(" + when + " ? " + amount + " : 0)" }
	contest := func(first, second string) string { return "(" + first + " - roll()) - (" + second + " - roll())" }
	succeeds := func(total, goal string) string {
		return "(" + total + " <= 4 || " + total + " <= " + goal + " && " + total + " < 17)"
	}
	spare := d.max("0", "a.Hands - 2")
	agility := d.max("a.DX", "a.Skill") + " - " + penalty("f.Holding && a.ST <= 2 * f.ST", "4")
	defense := d.max("f.Dodge", "f.Parry") + " - " + penalty("f.Prone", "3") + " - " + penalty("f.Stunned", "4")
	leverage := "a.ST + " + penalty("a.SM > f.SM", "3 * (a.SM - f.SM)")
	grip := "f.ST + " + penalty("f.Hands >= 2", "5") + " + 2 * " + swap(spare) + " - " + penalty("f.Stunned", "4")

	formulas[chooseMove] = `f.Holding && (a.Prone || 3 * (a.HP - a.Injury) <= a.HP) ? 0 :
		(a.Prone ? 1 : (!a.Holding ? 2 : (f.Prone ? 3 : (f.HP - f.Injury > a.StrangleAbove ? 4 : 5))))`
	formulas[breakFree] = contest("a.ST", grip)
	formulas[stand] = "1"
	formulas[grapple] = d.let("attack", "roll()", succeeds("attack", agility+" - 3 + 2 * "+spare)+
		" && (attack <= 4 || !"+d.let("answer", "roll()", succeeds("answer", defense))+") ? 1 : 0")
	formulas[pin] = contest(leverage, swap(leverage))
	formulas[strangle] = "a.Holding ? " + contest("a.ST + 2 * "+spare+" - "+penalty("a.Hands == 1", "5"), d.max("f.ST", "f.HT")) +
		" - f.DR : 0"
	formulas[takedown] = contest(d.max("a.ST", agility), swap(d.max("a.ST", agility)))
	fallen := "(f.Pinning || a.HP - a.Injury <= 0)"
	formulas[aftermath] = fallen + " || " + swap(fallen) + " ? 1 : 0"
	formulas[readAgility] = agility
	formulas[readCondition] = "a.Holding && (f.Prone || 3 * (f.HP - f.Injury) <= f.HP) ? 1 : 0"
	return formulas
}

// An engine evaluates the formulas.
type engine func(formula move, actor, foe *boxer) int

func (m move) apply(result int, actor, foe *boxer) {
	switch {
	case m == takedown && result < 0:
		actor.Prone, actor.Holding = true, false
	case result <= 0:
	case m == breakFree:
		foe.Holding = false
	case m == stand:
		actor.Prone = false
	case m == grapple:
		actor.Holding = true
	case m == pin:
		actor.Pinning = true
	case m == strangle:
		foe.Injury = min(foe.HP, foe.Injury+result*3/2)
	default:
		foe.Prone = true
	}
}

func formulaBout(evaluate engine) fight {
	var both [2]boxer
	return func() int {
		both = boutCast()
		for turn := range 2 * boutRounds {
			actor, foe := &both[turn%2], &both[1-turn%2]
			m := move(evaluate(chooseMove, actor, foe))
			m.apply(evaluate(m, actor, foe), actor, foe)
			if actor.hasBeaten(foe) {
				return turn % 2
			}
		}
		return stopped
	}
}
