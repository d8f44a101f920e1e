package handout

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

const chancesMethod = "One try from the opening position, with the usual options. Each side makes any choice as its tactic would, " +
	"and no other move. Exact to the nearest percent, unless marked as sampled. " +
	"“After” counts the cases in which those moves have made this one possible. Sure things are left out."

// These bound the work of finding chances.
const (
	mostFighters = 12   // who are given chances
	longestSetup = 2    // the moves that may be made to allow another
	mostQueries  = 1000 // for each fighter
	rarestSetup  = 0.05 // a setup that allows a move less often than this is not shown
)

// chances gives a card to each fighter, against the first who is on another side.
func chances(encounter *interpreter.Encounter, rules *interpreter.Ruleset) (cards []card, err error) {
	if encounter.Ruleset() != rules {
		if encounter, err = encounter.Under(rules); err != nil {
			return nil, err
		}
	}
	fight, err := encounter.Start(interpreter.Options{Quiet: true})
	if err != nil {
		return nil, err
	}
	status, err := fight.Status()
	if err != nil {
		return nil, err
	}
	fighters := slices.DeleteFunc(status.Combatants, func(s interpreter.Standing) bool { return s.Defeat != "" })
	for i, who := range fighters {
		if i == mostFighters {
			return append(cards, card{Head: row{Text: fmt.Sprintf("Only the first %d fighters are shown.", mostFighters)}}), nil
		}
		foe := slices.IndexFunc(fighters, func(s interpreter.Standing) bool { return s.Side != who.Side })
		if foe < 0 {
			return []card{{Head: row{Text: "Nobody has an opponent."}}}, nil
		}
		rows, err := matchup(fight, who, fighters[foe])
		if err != nil {
			return nil, err
		}
		cards = append(cards, card{Head: row{Name: prose(who.Name + " against " + fighters[foe].Name)}, Groups: []group{{Rows: rows}}})
	}
	return cards, nil
}

// An attempt is a move by one of two fighters.
type attempt struct {
	interpreter.Move
	by interpreter.Standing
}

// A setup is a script of actions that allows a move, and the same in words.
type setup struct{ script, story []string }

// matchup searches breadth first for the shortest setup that allows each move, and gives the odds of who's moves after it.
func matchup(fight *interpreter.Fight, who, foe interpreter.Standing) (rows []row, err error) {
	var waiting []attempt
	for _, pair := range [][2]interpreter.Standing{{who, foe}, {foe, who}} {
		moves, err := fight.Moves(pair[0].ID)
		if err != nil {
			return nil, err
		}
		for _, m := range moves {
			if m.Maneuver != "pass" && (len(m.Targets) == 0 || slices.Equal(m.Targets, []string{pair[1].ID})) {
				waiting = append(waiting, attempt{m, pair[0]})
			}
		}
	}
	start, queries := odds.FromFight(fight), 0
	setups := []setup{{}}
	for range longestSetup + 1 {
		var refused []attempt
		var longer []setup
		for _, a := range waiting {
			if queries += len(setups); queries > mostQueries {
				return append(rows, row{Text: "There are too many moves to weigh the rest."}), nil
			}
			before, weighed, err := likeliest(start, a, setups)
			if err != nil {
				return nil, err
			} else if weighed == nil {
				refused = append(refused, a)
				continue
			}
			r, uncertain := chanceRow(a, weighed, before)
			if uncertain && a.by.ID == who.ID {
				rows = append(rows, r)
			}
			if uncertain || len(a.Targets) > 0 {
				longer = append(longer, before.then(a, fight.Ruleset().InRounds()))
			}
		}
		waiting, setups = refused, longer
	}
	return rows, nil
}

// likeliest gives the odds of a move after the setup that most often allows it, and gives nil if none does.
func likeliest(start odds.Start, a attempt, setups []setup) (before setup, best *odds.Action, err error) {
	for _, s := range setups {
		weighed, err := odds.Outcomes(context.Background(), start, a.Action, s.script...)
		if _, illegal := errors.AsType[*interpreter.Refusal](err); illegal {
			continue
		} else if err != nil {
			return s, nil, err
		}
		// A sample's margin is for all of its fights, so it would be untrue of a move that some of them skip.
		usable := weighed.Skipped < 1-rarestSetup && (weighed.Method == odds.Exact || weighed.Skipped == 0)
		if usable && (best == nil || weighed.Skipped < best.Skipped) {
			before, best = s, weighed
		}
	}
	return before, best, nil
}

func (s setup) then(a attempt, inRounds bool) setup {
	script := append(slices.Clip(s.script), a.Action)
	if inRounds {
		script = append(script, odds.Next)
	}
	return setup{script, append(slices.Clip(s.story), prose(a.by.Name)+"'s "+words(a.Maneuver))}
}

// chanceRow also reports whether the move can end in more than one way.
func chanceRow(a attempt, weighed *odds.Action, before setup) (r row, uncertain bool) {
	var shares []string
	var margin float64
	for _, o := range weighed.Outcomes {
		if o.P > 0 {
			shares, margin = append(shares, words(o.Name)+" "+percent(o.P/(1-weighed.Skipped))), max(margin, o.Interval.Margin(o.P))
		}
	}
	r = row{Name: title(a.Maneuver), Text: strings.Join(shares, " · ")}
	if len(before.story) > 0 {
		r.Notes = append(r.Notes, "after "+strings.Join(before.story, " and "))
	}
	for word := range strings.FieldsSeq(a.Action) {
		if option, value, given := strings.Cut(word, "="); given {
			r.Notes = append(r.Notes, "with "+words(option+" "+value))
		}
	}
	if weighed.Method != odds.Exact {
		r.Notes = append(r.Notes, fmt.Sprintf("sampled: ±%g points, 19 times in 20", math.Ceil(100*margin)))
	}
	return r, len(shares) > 1
}

// percent never rounds a possibility to 0% or a doubt to 100%.
func percent(p float64) string {
	switch points := math.Round(100 * p); points {
	case 0:
		return "under 1%"
	case 100:
		return "over 99%"
	default:
		return fmt.Sprintf("%g%%", points)
	}
}
