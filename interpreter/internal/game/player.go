package game

import (
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A Runner runs steps on one fight, or on every state that a fight may be in.
type Runner interface {
	// Each runs, in each state, the call that start returns there. It reports whether there was any.
	Each(start func(*Fight) vm.Call) bool
}

// Each makes a Fight the Runner of its own state.
func (f *Fight) Each(start func(*Fight) vm.Call) bool {
	call := start(f)
	if call.Proc != nil {
		f.Run(call)
	}
	return call.Proc != nil
}

// Exhaust calls Each until start returns no more.
func Exhaust(r Runner, start func(*Fight) vm.Call) {
	for r.Each(start) {
	}
}

// A Verdict says how a request fared over all the states in which the fight was not over.
type Verdict struct {
	Reached bool             // there was such a state, at least before its turn began
	Taken   bool             // it was legal in at least one
	Refusal *runtime.Refusal // why it was not legal in one of them, where it became a pass
}

// Refused is the reason why the request was legal nowhere, or nil.
func (v Verdict) Refused() *runtime.Refusal {
	if v.Taken {
		return nil
	}
	return v.Refusal
}

func (v *Verdict) add(refusal *runtime.Refusal) {
	v.Reached, v.Taken = true, v.Taken || refusal == nil
	if v.Refusal == nil {
		v.Refusal = refusal
	}
}

// A Player plays decisions on a Runner. It allocates nothing as it does.
type Player struct {
	// BeforeRound, if set, is called before a round starts. If it returns false, that state goes no further.
	BeforeRound func(*Fight) bool

	on       Runner
	decision schedule.Decision
	verdicts []Verdict
	stages   [3]func(*Fight) vm.Call // approach, submit and conclude, bound once
}

// NewPlayer returns a Player on r.
func NewPlayer(r Runner) *Player {
	p := &Player{on: r}
	p.stages = [...]func(*Fight) vm.Call{p.approach, p.submit, p.conclude}
	return p
}

// Player returns the fight's own Player.
func (f *Fight) Player() *Player {
	if f.player == nil {
		f.player = NewPlayer(f)
	}
	return f.player
}

// Play plays a schedule.Decision: in rounds one round, and in turns one action, with the start of its turn and, if it leaves no action,
// the end. With no request, the first whom it leaves to his tactic plays out his turn. A lone request may instead be for an
// effect, which takes nobody's turn. The result says how each request fared, and is valid until the next call.
func (p *Player) Play(requests []*schedule.Request, follows func(who int) bool) []Verdict {
	// The caller's list is copied, so that it can stay on his stack.
	p.decision.Requests, p.decision.Follows = append(p.decision.Requests[:0], requests...), follows
	p.verdicts = append(p.verdicts[:0], make([]Verdict, len(requests))...)
	Exhaust(p.on, p.stages[0])
	p.on.Each(p.stages[1])
	// A turn that a tactic never ends is left open.
	for steps := 0; steps <= limits.TurnManeuvers && p.on.Each(p.stages[2]); steps++ {
	}
	return p.verdicts
}

// Take is Play for a lone request on the fight itself, which is quicker once the request has been played often.
func (f *Fight) Take(request *schedule.Request) Verdict {
	whole := f.WholeTurn(request)
	if whole != nil {
		switch f.Value(whole) {
		case schedule.Taken:
			Exhaust(f, (*Fight).Conclude)
			fallthrough
		case schedule.Concluded:
			return Verdict{Reached: true, Taken: true}
		}
	}
	verdict := f.Player().Play([]*schedule.Request{request}, nil)[0]
	verdict.Reached = verdict.Reached || whole != nil
	return verdict
}

func (p *Player) isEffect() bool {
	return len(p.decision.Requests) == 1 && p.decision.Requests[0].Effect != nil
}

func (p *Player) approach(f *Fight) vm.Call {
	if p.isEffect() {
		return f.Settle()
	}
	for i := range p.verdicts {
		p.verdicts[i].Reached = p.verdicts[i].Reached || !f.Over()
	}
	step := f.Next(p.actor(f))
	if step.Kind == schedule.Decide || step.Kind == schedule.StartRound && p.BeforeRound != nil && !p.BeforeRound(f) {
		return vm.Call{}
	}
	return f.Start(step)
}

// actor is whose turn the decision needs.
func (p *Player) actor(f *Fight) int {
	if len(p.decision.Requests) > 0 {
		return p.decision.Requests[0].ActorIn(&f.Runtime)
	}
	for who := 0; p.decision.Follows != nil && who < f.State.N; who++ {
		if p.decision.Follows(who) {
			return who
		}
	}
	return schedule.Anyone
}

func (p *Player) submit(f *Fight) vm.Call {
	if f.Over() && !p.isEffect() {
		return vm.Call{}
	}
	call, refusals := f.Submit(p.decision)
	for i, refusal := range refusals {
		p.verdicts[i].add(refusal)
	}
	return call
}

func (p *Player) conclude(f *Fight) vm.Call {
	if len(p.decision.Requests) == 0 && f.Turn() >= 0 {
		return f.Auto()
	}
	return f.Conclude()
}
