package odds

// A Method is how some odds were found.
type Method string

// The methods.
const (
	Exact   Method = "exact"
	Sampled Method = "sampled"
)

// A Result is the answer to a Query. Wins, Draw, Stopped, Endless and Unfinished add up to 1.
type Result struct {
	Method  Method             `json:"method"`
	Wins    map[string]float64 `json:"wins"`    // by side
	Draw    float64            `json:"draw"`    // nobody is left
	Stopped float64            `json:"stopped"` // Do, Rounds or Until came first
	Endless float64            `json:"endless"` // it can never end, which only exact odds can show
	// Unfinished is the share of a sample that was cut off after Sample.GivenUp rounds. It might have ended in any way.
	Unfinished float64  `json:"unfinished"`
	Asks       []Answer `json:"asks"`

	Sides     []string   `json:"sides"`               // the keys of Wins, in the encounter's order
	Endings   []Ending   `json:"endings"`             // likeliest first
	Length    *Length    `json:"length,omitempty"`    // if tactics played, and the fight can stop
	Actions   []Action   `json:"actions,omitempty"`   // for each maneuver of Query.Do
	Maneuvers []Maneuver `json:"maneuvers,omitempty"` // with Query.Maneuvers, all that can be tried

	// Players are whose play the figures assume, if tactics had a part in them.
	Players []Player `json:"players,omitempty"`
	// Best is set if best play had a part in them, if only by answering choices.
	Best *Best `json:"best,omitempty"`
	// Omitted is what was given or asked for a comparison, but has no place in these rules.
	Omitted []string `json:"omitted,omitempty"`
	// Replaced are the actions of Query.Do that only other rules of a comparison have. Their actors followed their tactics.
	Replaced []string `json:"replaced,omitempty"`

	States    int        `json:"states,omitempty"` // how many situations exact odds went through
	Sample    *Sample    `json:"sample,omitempty"`
	Intervals *Intervals `json:"intervals,omitempty"`
}

// A Player is a combatant who follows a tactic.
type Player struct {
	Who    string   `json:"who"`
	Tactic string   `json:"tactic,omitempty"` // its name in the rules
	Lines  []string `json:"lines,omitempty"`  // or else his own; with neither, he passes
}

// An Interval is the low and high ends of a 95% confidence interval. Only a sampled figure has one.
type Interval [2]float64

// Margin is how far the interval reaches from its figure, on the wider side. Near 0 or 1 it lies almost all on one. An exact figure has 0.
func (i *Interval) Margin(figure float64) float64 {
	if i == nil {
		return 0
	}
	return max(figure-i[0], i[1]-figure)
}

// Intervals go with the figures of the same names in a Result.
type Intervals struct {
	Wins       map[string]*Interval `json:"wins"`
	Draw       *Interval            `json:"draw"`
	Stopped    *Interval            `json:"stopped"`
	Endless    *Interval            `json:"endless"`
	Unfinished *Interval            `json:"unfinished"`
}

// A Reason is why odds were sampled.
type Reason string

// The reasons.
const (
	Asked    Reason = "asked"   // by Query.Sample
	TooSlow  Reason = "budget"  // exact odds would pass their budget, which Query.Exact lifts
	TooLarge Reason = "memory"  // exact odds would not fit in memory
	Guided   Reason = "best"    // best play was learned, or decides within Query.Do, or is shared with a fight
	Matched  Reason = "matched" // it is compared with a sample that was cut off, and so is cut off alike
)

// A Sample says what sampled odds rest on.
type Sample struct {
	Fights int     `json:"fights"`
	Wanted int     `json:"wanted"` // more than Fights if the budget of work ran out first
	Seed   uint64  `json:"seed"`
	Margin float64 `json:"margin"` // the widest that a chance's interval can be, on each side
	Reason Reason  `json:"reason"`
	// GivenUp is the fewest rounds after which a fight was cut off as unfinished, if any was.
	GivenUp int `json:"givenUp,omitempty"`

	learning float64 // as Best.Margin
}

// An Ending is one way for a fight to be decided.
type Ending struct {
	Winner   string    `json:"winner"` // a side, or empty for a draw
	By       []string  `json:"by"`     // the defeats that the others have met
	P        float64   `json:"p"`
	Interval *Interval `json:"interval,omitempty"`
}

// An Answer is the spread of one expression's values. An endless or unfinished fight has no value.
type Answer struct {
	Ask    string  `json:"ask"`
	Type   string  `json:"type"`
	Values []Value `json:"values"` // in rising order
	// Mean is set for a number. It is over the fights that stop.
	Mean     *float64  `json:"mean,omitempty"`
	Interval *Interval `json:"interval,omitempty"` // of the mean
}

// A Value is one that an expression can have.
type Value struct {
	Value    any       `json:"value"` // an int64, a float64, a bool, a string or nil
	Text     string    `json:"text"`  // as the language spells it
	P        float64   `json:"p"`
	Interval *Interval `json:"interval,omitempty"`
}

// A Length is how many rounds a fight is played in, the last one included.
type Length struct {
	Mean     float64   `json:"mean"` // over the fights that stop
	Interval *Interval `json:"interval,omitempty"`
	// Rounds gives the chance of stopping in each round, from 0, and Longer that of stopping after them all.
	Rounds []float64 `json:"rounds"`
	Longer float64   `json:"longer"`
}

// An Action is how one maneuver of a script fares. In rounds, a combatant's declarations of one maneuver
// are taken together, and the odds are their average.
type Action struct {
	Action   string    `json:"action"`
	Method   Method    `json:"method"`
	Outcomes []Outcome `json:"outcomes"` // every one, in the rules' order
	// Skipped is the chance that it isn't made: the fight was over, or it had become illegal.
	Skipped  float64   `json:"skipped"`
	Interval *Interval `json:"interval,omitempty"` // of Skipped
	// Players are, from Outcomes in rounds, those who have yet to declare and are taken to follow their tactics.
	Players []Player `json:"players,omitempty"`
	// Best are, from Outcomes, the sides that are taken to play well, if best play has a say in the action.
	Best []string `json:"best,omitempty"`

	last     int // its place in Query.Do
	maneuver string
}

// An Outcome is one way for a maneuver to end.
type Outcome struct {
	Name     string    `json:"name"`
	P        float64   `json:"p"`
	Interval *Interval `json:"interval,omitempty"`
}

// A Maneuver is how one maneuver fares over a whole fight, whoever makes it.
type Maneuver struct {
	Name string `json:"name"`
	// Tries is how often it is made in a fight, on average. Exact odds stop counting once a fight can never end,
	// so it is 0, with no Outcomes, for a maneuver that is made only then.
	Tries    float64   `json:"tries"`
	Interval *Interval `json:"interval,omitempty"` // of Tries
	Outcomes []Outcome `json:"outcomes"`           // shares of the tries
}
