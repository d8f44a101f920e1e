package main

import (
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

// An exprView is the bout from one side, as a flat map such as {"aST": 12}. That is three times as quick for expr
// to read as fields of structs, and it is written to only when something has changed.
type exprView struct {
	env  map[string]any
	seen [2]boxer
}

func (v *exprView) of(actor, foe *boxer) map[string]any {
	if v.env == nil {
		v.env = map[string]any{}
		for i, b := range [2]*boxer{actor, foe} {
			for name, stat := range map[string]any{
				"ST": b.ST, "DX": b.DX, "HT": b.HT, "HP": b.HP, "Skill": b.Skill, "SM": b.SM, "DR": b.DR, "Dodge": b.Dodge, "Parry": b.Parry,
				"Hands": b.Hands, "StrangleAbove": b.StrangleAbove, "Injury": 0, "Prone": false, "Stunned": false, "Holding": false, "Pinning": false,
			} {
				v.env["af"[i:i+1]+name] = stat
			}
		}
	}
	for i, b := range [2]*boxer{actor, foe} {
		seen := &v.seen[i]
		update(v.env, [2]string{"aInjury", "fInjury"}[i], &seen.Injury, b.Injury)
		update(v.env, [2]string{"aProne", "fProne"}[i], &seen.Prone, b.Prone)
		update(v.env, [2]string{"aHolding", "fHolding"}[i], &seen.Holding, b.Holding)
		update(v.env, [2]string{"aPinning", "fPinning"}[i], &seen.Pinning, b.Pinning)
	}
	return v.env
}

func update[T comparable](env map[string]any, name string, seen *T, now T) {
	if *seen != now {
		*seen, env[name] = now, now
	}
}

// exprEngine serves one pair of boxers, whose stats don't change.
func exprEngine(seed uint64) engine {
	d, types := newDice(seed), new(exprView).of(&boxer{}, &boxer{})
	roll := expr.Function("roll", func(...any) (any, error) { return d.roll3d6(), nil }, new(func() int))
	flatten := strings.NewReplacer("a.", "a", "f.", "f")
	var programs []*vm.Program
	for _, formula := range (dialect{
		max: func(x, y string) string { return "max(" + x + ", " + y + ")" },
		let: func(name, value, body string) string { return "(let " + name + " = " + value + "; " + body + ")" },
	}).formulas() {
		programs = append(programs, must(expr.Compile(flatten.Replace(formula), expr.Env(types), roll, expr.AsInt())))
	}
	var machine vm.VM
	var views [2]exprView
	return func(formula move, actor, foe *boxer) int {
		return must(machine.Run(programs[formula], views[actor.Seat].of(actor, foe))).(int)
	}
}
