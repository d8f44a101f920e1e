package main

func goMelee(seed uint64) fight {
	m, cast := &melee{dice: newDice(seed)}, meleeCast()
	return func() int {
		m.all = cast
		for range meleeRounds {
			for _, who := range meleeOrder {
				if m.takeTurn(who) {
					return m.survivor()
				}
			}
		}
		return stopped
	}
}

func (m *melee) survivor() int {
	for who := range m.all {
		if !m.all[who].out {
			return who
		}
	}
	return stopped
}

func (m *melee) over() bool {
	var left [2]bool
	for i := range m.all {
		left[m.all[i].side] = left[m.all[i].side] || !m.all[i].out
	}
	return !left[0] || !left[1]
}

// takeTurn reports whether the fight is over.
func (m *melee) takeTurn(who int) bool {
	f := &m.all[who]
	if f.out {
		return false
	}
	if m.choking(who) {
		if f.fatigue = min(f.fatigue+1, f.fp); f.fatigue == f.fp && !succeeds(m.roll3d6(), f.will) {
			f.knockOut()
		}
	}
	if !f.out && f.injury >= f.hp && !succeeds(m.roll3d6(), f.ht-(f.injury-f.hp)/f.hp) {
		f.knockOut()
	}
	if !f.out && !f.stunned {
		m.act(who)
	}
	if m.over() {
		return true
	}
	if f.stunned && !f.out && succeeds(m.roll3d6(), f.ht) {
		f.stunned = false
	}
	if f.shockTurns > 0 {
		f.shock, f.shockTurns = 0, 0
	}
	return false
}

// anyFoe tries a line of the tactic on each undefeated enemy, until it is taken.
func (m *melee) anyFoe(who int, line func(foe int) bool) bool {
	for foe := range m.all {
		if m.all[foe].side != m.all[who].side && !m.all[foe].out && line(foe) {
			return true
		}
	}
	return false
}

func (m *melee) act(who int) {
	f, pinned := &m.all[who], m.pinned(who)
	if m.anyFoe(who, func(foe int) bool { return (pinned || m.all[foe].holds[who].choking) && m.breakFree(who, foe) }) || pinned {
		return
	}
	_ = m.anyFoe(who, func(foe int) bool { return m.strangle(who, foe) }) ||
		f.armed && m.anyFoe(who, func(foe int) bool { return m.strike(who, foe, f.weaponSkill, f.weaponAdd, false) }) ||
		m.stand(who) ||
		m.anyFoe(who, func(foe int) bool { return m.pinned(foe) && m.kick(who, foe, true) }) ||
		m.anyFoe(who, func(foe int) bool { return m.pin(who, foe) }) ||
		m.anyFoe(who, func(foe int) bool { return m.takedown(who, foe) }) ||
		m.anyFoe(who, func(foe int) bool { return m.all[foe].posture != standing && m.grapple(who, foe, true) }) ||
		f.grappling > f.dx && m.anyFoe(who, func(foe int) bool { return m.grapple(who, foe, false) }) ||
		f.freeHands() > 0 && m.anyFoe(who, func(foe int) bool { return m.strike(who, foe, f.dx, f.thrustAdd()-1, false) }) ||
		m.anyFoe(who, func(foe int) bool { return m.breakFree(who, foe) }) ||
		m.anyFoe(who, func(foe int) bool { return m.kick(who, foe, false) })
}

// thrustAdd is what is added to one die, which serves up to ST 18.
func (f *fighter) thrustAdd() int { return (f.st+1)/2 - 7 }

func (m *melee) stand(who int) bool {
	f := &m.all[who]
	if f.posture == standing || m.hampered(who) {
		return false
	}
	f.posture--
	return true
}

// attack gives whether an attack is legal, and whether it lands.
func (m *melee) attack(who, foe, skill int, telegraphic bool) (legal, lands bool) {
	plain := m.nimble(who, skill) - 2*int(m.all[who].posture)
	toHit, warning := plain, 0
	if telegraphic {
		toHit, warning = plain+4, 2
	}
	if toHit < 3 {
		return false, false
	}
	total := m.roll3d6()
	if !succeeds(total, toHit) {
		return true, false
	}
	critical := total <= 4 || total == 5 && plain >= 15 || total == 6 && plain >= 16
	return true, critical || m.pinned(foe) || !succeeds(m.roll3d6(), m.defense(foe)+warning)
}

func (m *melee) kick(who, foe int, telegraphic bool) bool {
	return m.strike(who, foe, m.all[who].dx-2, m.all[who].thrustAdd(), telegraphic)
}

func (m *melee) strike(who, foe, skill, add int, telegraphic bool) bool {
	legal, lands := m.attack(who, foe, skill, telegraphic)
	if lands {
		if injury := m.roll1d6() + add - m.all[foe].dr; injury > 0 {
			m.injure(foe, injury)
		}
	}
	return legal
}

func (m *melee) grapple(who, foe int, neck bool) bool {
	f := &m.all[who]
	skill, hands := f.bestSkill(), min(2, f.freeHands())
	if f.holds[foe].hands > 0 || hands == 0 {
		return false
	}
	if neck {
		skill -= 3
	}
	legal, lands := m.attack(who, foe, skill, false)
	if lands {
		f.holds[foe] = grip{hands: hands, neck: neck}
	}
	return legal
}

func (m *melee) takedown(who, foe int) bool {
	f, other := &m.all[who], &m.all[foe]
	if f.holds[foe].hands == 0 || other.posture == prone {
		return false
	}
	margin := m.quickContest(max(f.strength(), m.nimble(who, f.bestSkill())), max(other.strength(), m.nimble(foe, other.bestSkill())))
	if margin > 0 {
		other.posture = prone
	} else if margin < 0 {
		f.posture = prone
	}
	return true
}

func (m *melee) pin(who, foe int) bool {
	f, other := &m.all[who], &m.all[foe]
	if f.holds[foe].hands == 0 || f.holds[foe].pinned || other.posture != prone {
		return false
	}
	if m.quickContest(f.strength()+3*max(0, f.sm-other.sm), other.strength()+3*max(0, other.sm-f.sm)) > 0 {
		f.holds[foe].pinned, other.holds = true, [meleeSize]grip{}
	}
	return true
}

func (m *melee) strangle(who, foe int) bool {
	f, other := &m.all[who], &m.all[foe]
	hold := &f.holds[foe]
	if hold.hands == 0 || !hold.neck && f.sm <= other.sm {
		return false
	}
	effort := f.strength() + 2*max(0, hold.hands-2)
	if !hold.neck {
		effort -= 5
	}
	if hold.hands == 1 {
		effort -= 5
	}
	if injury := m.quickContest(effort, max(other.strength(), other.ht)) - other.dr; injury > 0 {
		hold.choking = true
		if hold.neck {
			injury = injury * 3 / 2
		}
		m.injure(foe, injury)
	}
	return true
}

func (m *melee) breakFree(who, foe int) bool {
	f, holder := &m.all[who], &m.all[foe]
	hold := &holder.holds[who]
	if hold.hands == 0 {
		return false
	}
	resistance := holder.strength() + 2*max(0, holder.arms-2)
	if hold.hands > 1 {
		resistance += 5
	}
	if hold.pinned {
		resistance += 5
	}
	if holder.stunned {
		resistance -= 4
	}
	if m.quickContest(f.strength()+2*max(0, f.arms-2), resistance) > 0 {
		*hold = grip{}
	}
	return true
}
