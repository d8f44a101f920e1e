package runtime

import (
	"fmt"

	"github.com/clinch-rules/clinch/dsl"
)

// A Refusal is why an action is not legal.
type Refusal struct {
	By     string // the name of a requirement, a forbid or an option, or one of the built-in reasons
	Reason string
	Span   dsl.Span
	// Late is set if the test read an option, or the round's declarations, so that others might pass it.
	Late bool
}

// The reasons for a refusal that no ruleset states.
const (
	RefusedSelf     = "self"
	RefusedDefeated = "defeated"
	RefusedRepeat   = "repeat"
	RefusedActions  = "actions"
)

// TooCostly is the reason for a refusal by RefusedActions.
func TooCostly(name string, cost, left int64) string {
	if left <= 0 {
		return name + " has no action left"
	}
	return fmt.Sprintf("that takes %d actions, and %s has %d left", cost, name, left)
}
