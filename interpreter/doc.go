// Package interpreter runs fights under Clinch rules.
//
// A [Loader] compiles a [Ruleset] once. That is immutable, so goroutines may share it. Each [Fight] then goes
// a [Step] at a time, and a step that fails changes nothing. A Fight is not safe for concurrent use.
//
// Names of combatants, stats and maneuvers match whatever their letter case, unless that would fit two ids. A mistake in a file, in
// an action or in a rule as it runs is a *dsl.Diagnostic, which errors.As finds; an illegal action is a [*Refusal].
package interpreter

import (
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/game"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
)

// Inside, every step goes through Fight.step, which keeps the journal or winds it back. A player takes actions, an editor makes
// the host's changes, a dealer supplies rolls and choices, and bindings ask the host for bound stats. A step that pauses is kept
// as a command, and is run again from its start with each new answer.

// These let the tools under this folder reach the engine. See package inside.
type (
	rulesetView   = inside.View[*core.Ruleset]
	encounterView = inside.View[*core.Encounter]
	fightView     = inside.View[*game.Fight]
	fightSource   = inside.Source[*game.Fight]
)
