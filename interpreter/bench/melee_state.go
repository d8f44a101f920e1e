package main

// The fight of melee.yaml, by hand. It has the rules that its tactic can reach, and reads every stat at run time.

const (
	meleeSize   = 6
	meleeRounds = 100
)

type posture int

const (
	standing posture = iota
	kneeling
	prone
)

type grip struct {
	hands                 int // 0 if there is no hold
	neck, pinned, choking bool
}

type fighter struct {
	side, st, dx, ht, will, hp, fp, dodge, grappling, sm, arms, weight, load, dr int
	weaponSkill, weaponAdd                                                       int

	injury, fatigue, shock, shockTurns int
	posture                            posture
	armed, stunned, out                bool
	holds                              [meleeSize]grip
}

type melee struct {
	*dice
	all [meleeSize]fighter
}

// meleeOrder is by Speed and then DX.
var meleeOrder = [meleeSize]int{0, 5, 4, 2, 1, 3}

func meleeCast() (cast [meleeSize]fighter) {
	cast = [meleeSize]fighter{
		{st: 12, dx: 13, ht: 11, grappling: 15},
		{st: 13, dx: 11, ht: 12, dr: 1, load: 40, armed: true, weaponSkill: 13},
		{st: 11, dx: 12, ht: 11},
		{side: 1, st: 16, dx: 11, ht: 12, sm: 1, grappling: 13},
		{side: 1, st: 11, dx: 13, ht: 10, armed: true, weaponSkill: 14, weaponAdd: -1},
		{side: 1, st: 12, dx: 12, ht: 12, grappling: 14, dr: 1},
	}
	for i := range cast {
		f := &cast[i]
		f.will, f.hp, f.fp, f.dodge, f.arms, f.weight = 10, f.st, f.ht, (f.dx+f.ht)/4+3, 2, 150
	}
	return cast
}

func (m *melee) hampered(who int) bool {
	for i := range m.all {
		if m.all[i].holds[who].hands > 0 && m.all[who].st <= 2*m.all[i].st {
			return true
		}
	}
	return false
}

func (m *melee) pinned(who int) bool {
	for i := range m.all {
		if m.all[i].holds[who].pinned {
			return true
		}
	}
	return false
}

func (m *melee) choking(who int) bool {
	for i := range m.all {
		if m.all[i].holds[who].choking {
			return true
		}
	}
	return false
}

func (f *fighter) freeHands() int {
	free := f.arms
	for i := range f.holds {
		free -= f.holds[i].hands
	}
	if f.armed {
		free--
	}
	return max(free, 0)
}

func (f *fighter) exhausted() bool { return 3*(f.fp-f.fatigue) < f.fp }

func (f *fighter) strength() int {
	if f.exhausted() {
		return f.st - f.st/2
	}
	return f.st
}

func (f *fighter) bestSkill() int { return max(f.dx, f.grappling) }

// nimble is a skill less shock and being held.
func (m *melee) nimble(who, skill int) int {
	skill -= m.all[who].shock
	if m.hampered(who) {
		return skill - 4
	}
	return skill
}

func (m *melee) dodging(who int) int {
	f := &m.all[who]
	burden := f.load
	for i := range m.all {
		if m.all[i].holds[who].hands > 0 && f.st > 2*m.all[i].st {
			burden += m.all[i].weight
		}
	}
	dodge := f.dodge
	if f.exhausted() {
		dodge = (dodge + 1) >> 1
	}
	if 3*(f.hp-f.injury) < f.hp {
		dodge = (dodge + 1) >> 1
	}
	for _, lifts := range [...]int{1, 2, 3, 6} {
		if 5*burden > lifts*f.st*f.st {
			dodge--
		}
	}
	return max(dodge, 1)
}

func (m *melee) defense(who int) int {
	f := &m.all[who]
	dodge, parry, skill := m.dodging(who), -100, -1
	if f.freeHands() > 0 {
		skill = f.bestSkill()
	}
	if f.armed {
		skill = max(skill, f.weaponSkill)
	}
	if skill >= 0 {
		parry = skill/2 + 3
	}
	if m.hampered(who) {
		dodge, parry = dodge-1, parry-2
	}
	defense := max(dodge, parry) - [...]int{0, 2, 3}[f.posture]
	if f.stunned {
		defense -= 4
	}
	return defense
}

func marginOf(total, goal int) int {
	switch {
	case total <= 4:
		return max(0, goal-total)
	case total >= 17:
		return min(-1, goal-total)
	}
	return goal - total
}

func (m *melee) quickContest(first, second int) int {
	margin := marginOf(m.roll3d6(), first)
	return margin - marginOf(m.roll3d6(), second)
}

func (f *fighter) knockOut() { f.out, f.posture, f.holds = true, prone, [meleeSize]grip{} }

func (m *melee) injure(who, amount int) {
	f := &m.all[who]
	if f.injury = min(f.injury+amount, 6*f.hp); f.injury == 6*f.hp {
		f.knockOut()
	}
	if shock := amount / max(1, f.hp/10); shock > 0 {
		f.shock, f.shockTurns = min(4, f.shock+shock), 1
	}
	if 2*amount <= f.hp || f.out {
		return
	}
	total := m.roll3d6()
	if margin := marginOf(total, f.ht); margin < 0 {
		f.stunned, f.posture, f.armed = true, prone, false
		if margin <= -5 || total == 18 || total == 17 && f.ht < 16 {
			f.knockOut()
		}
	}
}
