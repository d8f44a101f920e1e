package main

// The bout of testdata/examples/bout.yaml, as a Go programmer would write its rules and tactics.

const boutRounds = 30

// A boxer is one side of the bout.
type boxer struct {
	ST, DX, HT, HP, Skill, SM, DR, Dodge, Parry, Hands int
	Seat, StrangleAbove                                int

	Injury                           int
	Prone, Stunned, Holding, Pinning bool
}

func boutCast() [2]boxer {
	return [2]boxer{
		{ST: 12, DX: 12, HT: 11, HP: 12, Skill: 14, Dodge: 8, Parry: 10, Hands: 2, StrangleAbove: 8},
		{ST: 13, DX: 11, HT: 12, HP: 13, Skill: 13, DR: 1, Dodge: 8, Parry: 9, Hands: 2, StrangleAbove: 3, Seat: 1},
	}
}

// A fight is played by each call, which gives the winner's position, or stopped.
type fight func() int

const stopped = -1

func goBout(seed uint64) fight {
	d, cast := newDice(seed), boutCast()
	return func() int {
		both := cast
		for range boutRounds {
			for who := range 2 {
				actor, foe := &both[who], &both[1-who]
				actor.act(foe, d)
				if actor.hasBeaten(foe) {
					return who
				}
			}
		}
		return stopped
	}
}

func (b *boxer) hasBeaten(foe *boxer) bool { return b.Pinning || foe.Injury >= foe.HP }

func (b *boxer) spareHands() int { return max(0, b.Hands-2) }

func (b *boxer) agility(foe *boxer) int {
	agility := max(b.DX, b.Skill)
	if foe.Holding && b.ST <= 2*foe.ST {
		agility -= 4
	}
	return agility
}

func (b *boxer) defense() int {
	defense := max(b.Dodge, b.Parry)
	if b.Prone {
		defense -= 3
	}
	if b.Stunned {
		defense -= 4
	}
	return defense
}

func (b *boxer) leverage(foe *boxer) int { return b.ST + 3*max(0, b.SM-foe.SM) }

func (b *boxer) grip() int {
	grip := b.ST + 2*b.spareHands()
	if b.Hands >= 2 {
		grip += 5
	}
	if b.Stunned {
		grip -= 4
	}
	return grip
}

func succeeds(total, goal int) bool { return total <= 4 || total <= goal && total < 17 }

func (d *dice) contest(first, second int) int {
	margin := first - d.roll3d6()
	return margin - (second - d.roll3d6())
}

func (b *boxer) act(foe *boxer, d *dice) {
	switch {
	case foe.Holding && (b.Prone || 3*(b.HP-b.Injury) <= b.HP):
		if d.contest(b.ST, foe.grip()) > 0 {
			foe.Holding = false
		}
	case b.Prone:
		b.Prone = false
	case !b.Holding:
		attack := d.roll3d6()
		b.Holding = succeeds(attack, b.agility(foe)-3+2*b.spareHands()) && (attack <= 4 || !succeeds(d.roll3d6(), foe.defense()))
	case foe.Prone:
		b.Pinning = d.contest(b.leverage(foe), foe.leverage(b)) > 0
	case foe.HP-foe.Injury > b.StrangleAbove:
		squeeze := b.ST + 2*b.spareHands()
		if b.Hands == 1 {
			squeeze -= 5
		}
		if damage := d.contest(squeeze, max(foe.ST, foe.HT)) - foe.DR; damage > 0 {
			foe.Injury = min(foe.HP, foe.Injury+damage*3/2)
		}
	default:
		result := d.contest(max(b.ST, b.agility(foe)), max(foe.ST, foe.agility(b)))
		if result > 0 {
			foe.Prone = true
		} else if result < 0 {
			b.Prone, b.Holding = true, false
		}
	}
}
