package balance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

const planSuffix = "_plan"

// planName makes a combatant's id into a name that none of some plans has.
func planName(id string, plans []Plan) string {
	notInName := regexp.MustCompile(`^[^\pL]+|[^\pL\pN_]+`)
	stem := strings.TrimLeft(notInName.ReplaceAllString(id, "_")+planSuffix, "_")
	name := stem
	for n := 2; slices.ContainsFunc(plans, func(p Plan) bool { return p.Name == name }); n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	return name
}

// declare writes plans as tactics, which replace any that the rules have of the same names.
func (s *study) declare(plans []Plan) string {
	var declarations []string
	for _, plan := range plans {
		keyword := "tactic"
		if slices.ContainsFunc(s.rules.Program.Tactics, func(t *program.Tactic) bool { return t.Name == plan.Name }) {
			keyword = "replace tactic"
		}
		lines := append([]string{fmt.Sprintf("# Near best play for %s.\n%s %s {", dsl.Printable(plan.Who), keyword, plan.Name)}, plan.Lines...)
		declarations = append(declarations, strings.Join(lines, "\n  ")+"\n}\n")
	}
	return strings.Join(declarations, "\n")
}
