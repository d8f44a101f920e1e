package vm

// A Runner runs stages on one fight, or on every state that a fight may be in.
type Runner interface {
	// Each runs, in each state, the stage that next gives there. It reports whether there was any.
	Each(next func(*Machine) Stage) bool
}

// Each makes a Machine the Runner of its own fight.
func (m *Machine) Each(next func(*Machine) Stage) bool {
	s := next(m)
	if s.Proc != nil {
		m.Run(s)
	}
	return s.Proc != nil
}

// Advance runs stages until next gives no more.
func Advance(r Runner, next func(*Machine) Stage) {
	for r.Each(next) {
	}
}

// A Verdict says how a request fared over all the states in which the fight was not over.
type Verdict struct {
	Reached bool     // there was such a state, at least before its turn began
	Taken   bool     // it was legal in at least one
	Refusal *Refusal // why it was not legal in one of them, where it became a pass
}

// Refused is the reason why the request was legal nowhere, or nil.
func (v Verdict) Refused() *Refusal {
	if v.Taken {
		return nil
	}
	return v.Refusal
}

func (v *Verdict) add(refusal *Refusal) {
	if v.Reached, v.Taken = true, v.Taken || refusal == nil; v.Refusal == nil {
		v.Refusal = refusal
	}
}

// Do plays an effect, or in turns one action, with the start of its turn and, if it leaves no action, the end.
func Do(r Runner, request *Request) Verdict {
	if m, alone := r.(*Machine); alone {
		return m.do(request)
	}
	var verdict Verdict
	Advance(r, func(m *Machine) Stage { return m.toward(request, &verdict) })
	r.Each(func(m *Machine) Stage { return m.attempt(request, &verdict) })
	r.Each((*Machine).endSpentTurn)
	return verdict
}

// do is Do for a single fight. It allocates nothing, and takes the usual action in one stage.
func (m *Machine) do(request *Request) (verdict Verdict) {
	if request.turn != nil && m.Dealer == nil && m.cells[cellTurn]|m.cells[cellOver]|m.cells[cellUnsettled] == 0 {
		journal, generator, events := len(m.Journal), m.Generator, len(m.log.events)
		if m.call(request.turn, request.constants) == 0 {
			return Verdict{Reached: true, Taken: true}
		}
		m.Rewind(journal)
		m.Generator, m.log.events, m.log.emitted = generator, m.log.events[:events], events // quiet code has no others
	}
	for m.Each(func(m *Machine) Stage { return m.toward(request, &verdict) }) {
	}
	m.Each(func(m *Machine) Stage { return m.attempt(request, &verdict) })
	m.Each((*Machine).endSpentTurn)
	return verdict
}

func (m *Machine) toward(request *Request, verdict *Verdict) Stage {
	if request.Effect != nil {
		return m.SettleOnce()
	}
	verdict.Reached = verdict.Reached || !m.Over()
	return m.TowardTurn(m.Actor(request))
}

func (m *Machine) attempt(request *Request, verdict *Verdict) Stage {
	if m.Over() && request.Effect == nil {
		return Stage{}
	}
	stage, refusal := m.Act(request)
	verdict.add(refusal)
	return stage
}

// SettleOnce is Settle if the fight is Unsettled, and otherwise nothing.
func (m *Machine) SettleOnce() Stage {
	if m.Unsettled() {
		return m.Settle()
	}
	return Stage{}
}

// DoRound plays one round of a game in rounds. Those whom follows picks, if it isn't nil, use their tactics.
func DoRound(r Runner, requests []*Request, follows func(who int) bool) []Verdict {
	verdicts := make([]Verdict, len(requests))
	Advance(r, (*Machine).TowardAction)
	r.Each(func(m *Machine) Stage {
		if m.Over() {
			return Stage{}
		}
		for i, refusal := range m.Declare(requests, follows) {
			verdicts[i].add(refusal)
		}
		return m.Resolve()
	})
	Advance(r, (*Machine).Resolve)
	return verdicts
}

// Consider tests the last of some requests, which in rounds are declared together, and changes nothing.
// If it is legal it gives the actor, the targets and the options. In turns it is tested as if in its actor's turn.
func (m *Machine) Consider(requests ...*Request) (args []int64, refusal *Refusal) {
	defer m.Rewind(len(m.Journal))
	last := requests[len(requests)-1]
	if m.rules.Program.Play.Rounds && last.Effect == nil {
		if refusal = m.Declare(requests, nil)[len(requests)-1]; refusal != nil {
			return nil, refusal
		}
		return m.lastDeclared(m.Actor(last)), nil
	}
	if open, _ := m.Turn(); last.Effect == nil && open != m.Actor(last) {
		for _, plane := range m.rules.turnBound {
			m.clear(plane)
		}
	}
	return m.Vet(last)
}
