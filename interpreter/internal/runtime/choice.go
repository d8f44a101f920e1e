package runtime

import (
	"slices"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Chooser returns the tactic that answers a combatant's choices, if any does.
func (r *Env) Chooser(who int) *program.Tactic {
	if r.Automatic {
		return r.TacticOf(who)
	}
	return r.Entrants[who].Tactic
}

// ChoiceRules evaluate what the rules say about a choice. The args are the choice's own, and then an answer.
type ChoiceRules interface {
	// AnswerByTactic returns the tactic's answer or, if it has none, the one in args.
	AnswerByTactic(tactic *program.Tactic, choice *program.Function, args []int64) int64
	// AllowsAnswer reports whether the answer in args may be given.
	AllowsAnswer(choice *program.Function, args []int64) bool
	// Range returns the ends of what a value can be.
	Range(t program.Type, within program.Range, vars []*program.Var, args []int64) (low, high int64)
}

// A Choice is one that has come up in a running fight.
type Choice struct {
	*Env
	rules ChoiceRules
	f     *program.Function
	args  []int64
}

// NewChoice takes the choice's own arguments, and then the fallback: the answer that stands if nobody gives another.
func (r *Env) NewChoice(rules ChoiceRules, f *program.Function, args []int64) Choice {
	return Choice{r, rules, f, args}
}

func (c Choice) who() int { return int(c.args[0]) }

func (c Choice) fallback() int64 { return c.args[len(c.args)-1] }

// ByTactic returns the answer of the chooser's tactic or of the Adviser, or else the fallback.
func (c Choice) ByTactic() int64 {
	tactic := c.Chooser(c.who())
	if _, given := c.given(); tactic == program.Best && c.Adviser != nil && !given && len(c.Allowed()) > 1 {
		if answer, advised := c.Adviser.Advise(c.f, c.args); advised && c.allows(answer) {
			return answer
		}
	}
	return c.rules.AnswerByTactic(tactic, c.f, c.args)
}

// allows reports whether an answer may be given. The fallback always may.
func (c Choice) allows(answer int64) bool {
	if answer == c.fallback() {
		return true
	}
	last := &c.args[len(c.args)-1]
	defer func(fallback int64) { *last = fallback }(*last)
	*last = answer
	return c.rules.AllowsAnswer(c.f, c.args)
}

// Allowed lists the answers that may be given.
func (c Choice) Allowed() []int64 {
	f, fallback := c.f, c.fallback()
	low, high := c.rules.Range(f.Type, f.Range, f.Params, c.args)
	// An open end is brought in near the fallback, which is enough if "allowing" has ruled out that much.
	endless := false
	if low == program.NoMin && f.Range.Min == nil {
		low = max(fallback, program.NoMin+limits.OpenAnswers) - limits.OpenAnswers
		endless = c.allows(low)
	}
	if high == program.NoMax && f.Range.Max == nil {
		high = min(fallback, program.NoMax-limits.OpenAnswers) + limits.OpenAnswers
		endless = endless || c.allows(high)
	}
	if endless {
		fault.Fail(f.Span, `give it a range with both ends, or bound it with "allowing"`,
			"the choice %s has too many answers to list: the limit is %d either side of its default", f.Name, limits.OpenAnswers)
	}
	if high-low >= limits.Sides || high > low && high-low < 0 {
		fault.Fail(f.Span, "give it a narrower range", "the choice %s has too many answers to list: the limit is %d", f.Name, limits.Sides)
	}
	var allowed []int64
	for answer := low; answer <= high && answer >= low; answer++ {
		if c.allows(answer) {
			allowed = append(allowed, answer)
		}
	}
	if !slices.Contains(allowed, fallback) {
		allowed = append(allowed, fallback)
	}
	return allowed
}

// given finds the answer that came with the current action, or else with the chooser's own declarations.
func (c Choice) given() (answer int64, found bool) {
	answer, found = c.Plans.Answer(c.State.Read(state.Answers), c.f)
	for _, d := range c.PlanOf(c.who()) {
		if !found {
			answer, found = c.Plans.Answer(d.Answers, c.f)
		}
	}
	return answer, found
}

// Offer lists the answers that the enumerator should try.
func (c Choice) Offer() *vm.Offer {
	offer := &vm.Offer{Name: c.f.Name, Who: c.who(), Side: int(c.State.Of(c.State.Layout.Side, c.who())), Answers: []int64{c.byHost()}}
	if _, given := c.given(); c.Free[offer.Who] && !given {
		offer.Answers = append(offer.Answers, slices.DeleteFunc(c.Allowed(), func(answer int64) bool { return answer == c.fallback() })...)
	}
	return offer
}

// FinalAnswer returns the answer that was given ahead of time or by the Dealer, or else the fallback, and tells the Adviser.
func (c Choice) FinalAnswer() int64 {
	answer := c.byHost()
	if c.Adviser != nil {
		c.Adviser.Observe(answer)
	}
	return answer
}

// byHost takes an answer that was given ahead of time, or else asks the dealer.
func (c Choice) byHost() int64 {
	if given, found := c.given(); found {
		if c.allows(given) {
			return given
		}
		if c.Log.On {
			c.Log.Disallowed(c.f, c.who(), given)
		}
		return c.fallback()
	}
	if c.dealer == nil || !c.dealer.Asks(c.who()) {
		return c.fallback()
	}
	allowed := c.Allowed()
	if len(allowed) == 1 {
		return c.fallback()
	}
	return c.dealer.Choose(Question{Who: c.who(), Choice: c.f, Allowed: allowed, Default: c.fallback(), Span: c.f.Span})
}
