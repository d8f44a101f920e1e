package odds

import (
	"errors"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/best"
	"github.com/clinch-rules/clinch/interpreter/internal/compile"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// A plan is a query whose texts have been checked. Exact odds and samples both start from it.
type plan struct {
	Start
	Query
	steps       []step
	watched     []watched
	asks        []*program.Expr
	until       *program.Expr
	sides       []string
	sideOf      []int  // for each combatant
	leastFights int    // how many a sample plays, whatever its budget
	stream      uint64 // sets its dice apart from those of other samples with the same seed
	horizon     int    // the rounds after which a sampled fight is cut off

	play  *best.Play        // once it has been found, if anybody follows it
	usual []*program.Tactic // with Query.Best, the tactics that it has replaced
	// coached has it use the best play of the fight that it starts from, rather than find its own. Other goroutines may then
	// be using that play, which isShared records.
	coached, isShared bool
	guide             game.Guide // if set, it guides a sample's fights in place of play
	cannotLearn       error      // what is said if best play cannot be solved, in a sweep that is too large to learn it

	// substitutes are the places in Do of actions that these rules lack, with the actors who follow their tactics instead.
	substitutes map[int]int
	// othersFollow, if set, picks those who follow their tactics if they take no action in a scripted round, as all do with Then.
	othersFollow func(who int) bool
	focus        int      // as in compile.Runtime
	omitted      []string // for Result.Omitted
}

// A step is one effect, one turn's action, or one round's actions. A round may have none.
type step struct {
	texts       []string
	actions     []*program.Action
	watched     []int // in plan.watched
	substitutes []int // who follows his tactic in place of an action
}

func (s step) isEffect() bool { return len(s.actions) == 1 && s.actions[0].Effect != nil }

// A watched is one row of Result.Actions: the actions of a step that share an actor and a maneuver. Their outcomes are counted together.
type watched struct {
	maneuver *program.Maneuver
	actor    int
	texts    []string
	last     int // the place in Do of the last of them
}

func newPlan(start Start, q Query, substitutes map[int]int) (*plan, error) {
	if start.err != nil {
		return nil, start.err
	}
	switch {
	case q.Rounds < 0 || q.Sample < 0 || !(q.Effort >= 0):
		return nil, errors.New("the rounds, the sample and the effort cannot be negative")
	case q.Sample > 0 && q.Exact:
		return nil, errors.New("odds cannot be both sampled and exact: ask for one or the other")
	case len(start.roster.IDs) == 0:
		return nil, errors.New("there is nobody in this fight")
	}
	p := &plan{Start: start, Query: q, substitutes: substitutes}
	if q.Best {
		p.position = p.position.Clone(p.position.Code())
		var err error
		if p.usual, err = best.GiveAll(p.position); err != nil {
			return nil, err
		}
	}
	if err := p.readScript(false); err != nil {
		return nil, err
	}
	for _, text := range q.Ask {
		ask, err := p.expr("ask", text)
		if err != nil {
			return nil, err
		}
		p.asks = append(p.asks, ask)
	}
	if q.Until != "" {
		var err error
		if p.until, err = p.expr("until", q.Until); err != nil {
			return nil, err
		}
		if p.until.Type.Kind != program.Bool {
			return nil, dsl.Errorf(p.until.Span, "until needs a condition, but this is of type %v", p.until.Type).
				WithHint("compare it with something, as in x >= 5")
		}
	}
	p.sides = start.position.Entrants.Sides()
	for _, entrant := range start.position.Entrants {
		p.sideOf = append(p.sideOf, slices.Index(p.sides, entrant.Side))
	}
	p.horizon = p.usualHorizon()
	return p, nil
}

func (s Start) expr(name, text string) (*program.Expr, error) {
	return s.ruleset.Checked.Expr(&dsl.Source{Name: name, Text: text}, s.roster.IDs)
}

func (p *plan) inRounds() bool { return p.ruleset.Program.Play.Rounds }

// playsOn reports whether tactics play the fight after the script.
func (p *plan) playsOn() bool { return p.Then || len(p.Do) == 0 }

// nobody is the actor of an effect.
const nobody = -1

// follows reports whether a combatant follows his tactic in a step of the script.
func (p *plan) follows(s step, who int) bool {
	isPicked := p.Then || p.othersFollow != nil && p.othersFollow(who)
	mayFollow := slices.Contains(s.substitutes, who) || isPicked && p.inRounds() && !s.isEffect()
	return mayFollow && !slices.ContainsFunc(s.actions, func(a *program.Action) bool { return int(a.Actor.Value) == who })
}

// players lists those who follow a tactic at some point.
func (p *plan) players() (players []Player) {
	for who, id := range p.roster.IDs {
		if !p.playsOn() && !slices.ContainsFunc(p.steps, func(s step) bool { return p.follows(s, who) }) {
			continue
		}
		player := Player{Who: id}
		if tactic := p.position.TacticOf(who); tactic != nil {
			player.Tactic, player.Lines = tactic.Name, tactic.Written
		}
		players = append(players, player)
	}
	return players
}

// Cut divides a script, as in Query.Do, into what Fight.Act takes at once: each action in a game of turns, and each round's
// actions in a game of rounds. It returns their positions in the script.
func (s Start) Cut(script []string) (groups [][]int, err error) {
	inRounds := s.ruleset.Program.Play.Rounds
	for i, text := range script {
		isNext := strings.EqualFold(strings.TrimSpace(text), Next)
		if isNext && !inRounds {
			return nil, dsl.Errorf(core.CallerText("action", text).Span, "these rules are played in turns, so there is no round to open").
				WithHint("leave it out: each action is its actor's turn")
		}
		if i == 0 || !inRounds {
			groups = append(groups, nil)
		}
		if isNext {
			groups = append(groups, nil)
		} else {
			groups[len(groups)-1] = append(groups[len(groups)-1], i)
		}
	}
	return groups, nil
}

// readScript checks Do and turns it into steps. A round's effects come before it, and effects alone make no round.
func (p *plan) readScript(mayRoll bool) error {
	groups, err := p.Cut(p.Do)
	for _, group := range groups {
		var together step
		for _, i := range group {
			if actor, ok := p.substitutes[i]; ok {
				if actor != nobody {
					together.substitutes = append(together.substitutes, actor)
				}
				continue
			}
			source := core.CallerText("action", p.Do[i]).Span
			action, rolling, err := p.ruleset.Checked.Action(source.Source, p.roster.IDs)
			switch {
			case err != nil:
				return err
			case rolling != nil && !mayRoll:
				return dsl.Errorf(source, "odds follow every roll, so an action cannot give its totals").
					WithHint(`leave out "rolling", or run the fight instead`)
			case action.Effect == nil:
				p.addAction(&together, i, action)
			default:
				var alone step
				p.addAction(&alone, i, action)
				p.steps = append(p.steps, alone)
			}
		}
		if len(together.actions)+len(together.substitutes) > 0 || len(group) == 0 {
			p.steps = append(p.steps, together)
		}
	}
	return err
}

func (p *plan) addAction(s *step, place int, action *program.Action) {
	text := p.Do[place]
	s.texts, s.actions = append(s.texts, text), append(s.actions, action)
	if action.Maneuver == nil {
		return
	}
	actor := int(action.Actor.Value)
	for _, i := range s.watched {
		if w := &p.watched[i]; w.maneuver == action.Maneuver && w.actor == actor {
			w.texts, w.last = append(w.texts, text), place
			return
		}
	}
	s.watched = append(s.watched, len(p.watched))
	p.watched = append(p.watched, watched{action.Maneuver, actor, []string{text}, place})
}

// fightToCompile returns the starting position to compile for, and the mode.
func (p *plan) fightToCompile() (*game.Fight, compile.Mode) {
	g := p.position.Clone(p.position.Code())
	if p.play == nil && best.Wanted(g) {
		g.Guide = best.Alarm{}
	}
	g.Automatic = p.isAutomatic()
	g.SetRound(p.firstRound())
	return g, p.mode()
}

// firstRound counts a round that is under way at the start.
func (p *plan) firstRound() int { return int(program.Truth(!p.position.BetweenRounds())) }

// isAutomatic reports whether those without a tactic of their own are to follow the default one, as game.Fight.Automatic has it.
// In a script alone, that matters only if such a combatant plays, and the default tactic answers choices.
func (p *plan) isAutomatic() bool {
	return p.playsOn() || slices.ContainsFunc(p.players(), func(player Player) bool {
		g, who := p.position, slices.Index(p.roster.IDs, player.Who)
		return g.Entrants[who].Tactic == nil && g.TacticOf(who) != nil && len(g.TacticOf(who).Chooses) > 0
	})
}

func (p *plan) mode() compile.Mode {
	answers := slices.ContainsFunc(p.steps, func(s step) bool {
		return slices.ContainsFunc(s.actions, func(a *program.Action) bool { return len(a.Answers) > 0 })
	})
	return compile.Mode{Answers: answers, TacticsOnly: len(p.steps) == 0, Tally: p.Maneuvers || len(p.watched) > 0}
}

// compiled is a plan's actions and expressions as one Code runs them. Goroutines may share it.
type compiled struct {
	*plan
	requests [][]*schedule.Request
	readers  []*vm.Proc
	stop     *vm.Proc
}

func (p *plan) compile(code *compile.Code) *compiled {
	c := &compiled{plan: p, requests: make([][]*schedule.Request, len(p.steps))}
	for i, s := range p.steps {
		for _, action := range s.actions {
			c.requests[i] = append(c.requests[i], schedule.Prepare(code, action))
		}
	}
	for _, ask := range p.asks {
		c.readers = append(c.readers, code.Expression(ask))
	}
	if p.until != nil {
		c.stop = code.Expression(p.until)
	}
	return c
}

func (c *compiled) meetsUntil(g *game.Fight) bool { return c.stop != nil && g.Value(c.stop) != 0 }
