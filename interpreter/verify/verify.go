// Package verify searches a fight for a broken invariant, an error in the rules or the tactics, or a situation from
// which it can never end.
//
// A breadth-first search tries every legal action, every answer to a choice and every roll. Tactics don't steer it, but are
// evaluated in each state for their errors. If its budget runs out, random walks follow. The search keeps only each state's
// parent, so the actions and dice of a finding are retraced afterward, replayed, and written as a test in the language.
//
// Budgets count work rather than time, so a search gives the same result on every computer.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/runtime"
	"github.com/clinch-rules/clinch/interpreter/internal/schedule"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// Options adjust a search. The zero value is the usual one.
type Options struct {
	// Effort scales the budgets of work. 0 means 1, which is about ten seconds for a fight too large to finish.
	Effort float64 `json:"effort,omitempty"`
	// Seed decides the random walks.
	Seed uint64 `json:"seed,omitempty"`
}

// A Report is what a search found, and how far it looked.
type Report struct {
	Finding *Finding `json:"finding,omitempty"`
	// Complete says that every reachable situation was searched, with nothing Bounded.
	Complete bool `json:"complete"`
	// Limit is what cut the breadth-first search short, if anything did: "work" or "memory".
	Limit string `json:"limit,omitempty"`
	// States counts the situations that were met in which somebody is about to act, or the fight is over.
	States int `json:"states"`
	// Depth is how many steps ahead everything was tried, and Step says what one is: an "action" or a "round".
	Depth int    `json:"depth"`
	Step  string `json:"step"`
	// Walks are the random fights that were played after the Limit was met, and WalkSteps their steps together.
	Walks     int `json:"walks"`
	WalkSteps int `json:"walkSteps"`
	// Bounded are the options, as "maneuver.option", with too many values to try them all.
	Bounded []string `json:"bounded"`
	// ByGM are the names of the options that kept their defaults because they are the GM's to give.
	ByGM []string `json:"byGM"`
	// Invariants are those that the rules declare.
	Invariants []string `json:"invariants"`
}

// Kind is the sort of a Finding.
type Kind string

// The kinds.
const (
	Invariant Kind = "invariant" // one is broken
	Error     Kind = "error"     // a rule cannot be carried out
	Tactic    Kind = "tactic"    // a tactic meets an error as it picks an action, which no test can repeat
	Endless   Kind = "endless"   // whatever anybody does from here, the fight goes on
)

// A Finding is something wrong, with a way to bring it about.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	Place   string `json:"place,omitempty"`
	Steps   int    `json:"steps"`
	// Shortest says that the breadth-first search found it, so that no shorter way leads to a finding of its kind.
	Shortest bool `json:"shortest"`
	// Test is ready to paste into the rules. It is empty for a fight that cannot end as it begins.
	Test string `json:"test,omitempty"`
	// Fails says that Test was run and failed in this way. A test cannot say everything,
	// such as two answers to one choice in one action, so now and then it only shows the way.
	Fails bool `json:"fails"`
	// Problem is the place and the message, ready to print.
	Problem *dsl.Diagnostic `json:"-"`
}

// A route is a way through a fight.
type route struct {
	steps [][]*program.Action
	// totals are those of the rolls, in order. A pool has its faces, and a choice among several answers the position of one, from 1.
	totals []int64
	fault  *dsl.Diagnostic // nil if it leads to where the fight cannot end
	// inTactic says that the fault comes as tactics pick the last step, which is then given as a pass.
	inTactic bool
}

// Run searches breadth-first until it finds something, has seen everything or has spent its budget, and in the
// last case goes on with random walks. What is wrong with the rules is in the Report.
func Run(ctx context.Context, encounter *interpreter.Encounter, options Options) (*Report, error) {
	const mostEffort = 1e9
	if !(options.Effort >= 0 && options.Effort <= mostEffort) {
		return nil, fmt.Errorf("the effort must be from 0 to %d", int(mostEffort))
	}
	start := inside.Of(encounter).Fight
	if len(start.Entrants) == 0 {
		return nil, errors.New("there is nobody in this fight")
	}
	// A unit of work takes longer in a crowd, whose code isn't specialized and whose states are wide.
	effort := cmp.Or(options.Effort, 1) / float64(min(1+len(start.Entrants)/9, 3))
	report := newReport(start.Rules().Program)
	found, err := newSearch(ctx, withTactics(start), int64(effort*limits.VerifyWork), report).run()
	shortest := found != nil
	if err == nil && found == nil && report.Limit != "" {
		found, err = walk(ctx, withTactics(start), int64(effort*limits.WalkWork), options.Seed, report)
	}
	if err != nil {
		return nil, err
	}
	if found != nil {
		report.Finding = describe(ctx, encounter.Ruleset(), start, found)
		report.Finding.Shortest = shortest
	}
	return report, ctx.Err()
}

func newReport(rules *program.Program) *Report {
	report := &Report{Step: "action", Bounded: []string{}, ByGM: []string{}, Invariants: []string{}}
	if rules.Play.Rounds {
		report.Step = "round"
	}
	for _, invariant := range rules.Invariants {
		report.Invariants = append(report.Invariants, invariant.Name)
	}
	for _, maneuver := range rules.Maneuvers {
		for _, option := range maneuver.Options {
			if option.ByGM {
				report.ByGM = appendNew(report.ByGM, option.Name)
			}
		}
	}
	return report
}

// appendNew appends a name unless it is there already.
func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// startAutomatic starts the next step, unless that is a decision. The turn of one who is defeated counts as a decision,
// since a test has to pass for him.
func startAutomatic(g *game.Fight) vm.Call { return g.Toward(g.Turn()) }

func isDecision(g *game.Fight) bool { return g.Next(g.Turn()).Kind == schedule.Decide }

func midRound(g *game.Fight) bool { return g.InRounds() && g.Next(schedule.Anyone).Kind.Concludes() }

// begin submits a decision. It returns the zero Call if that is declarations which are not all legal.
func begin(g *game.Fight, step []*schedule.Request) vm.Call {
	call, refusals := g.Submit(schedule.Decision{Requests: step})
	if g.InRounds() && slices.ContainsFunc(refusals, func(refusal *runtime.Refusal) bool { return refusal != nil }) {
		return vm.Call{}
	}
	return call
}

func actionsOf(step []*schedule.Request) []*program.Action {
	actions := make([]*program.Action, len(step))
	for i, request := range step {
		actions[i] = request.Action
	}
	return actions
}
