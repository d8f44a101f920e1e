package main

import (
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
)

// celScope answers for variables such as a.ST with a switch, which is cel-go's quickest way to read host data.
type celScope struct{ actor, foe *boxer }

func (*celScope) Parent() cel.Activation { return nil }

func (s *celScope) ResolveName(name string) (any, bool) {
	b := s.actor
	if name[0] == 'f' {
		b = s.foe
	}
	switch name[min(2, len(name)):] {
	case "ST":
		return types.Int(b.ST), true
	case "DX":
		return types.Int(b.DX), true
	case "HT":
		return types.Int(b.HT), true
	case "HP":
		return types.Int(b.HP), true
	case "Skill":
		return types.Int(b.Skill), true
	case "SM":
		return types.Int(b.SM), true
	case "DR":
		return types.Int(b.DR), true
	case "Dodge":
		return types.Int(b.Dodge), true
	case "Parry":
		return types.Int(b.Parry), true
	case "Hands":
		return types.Int(b.Hands), true
	case "StrangleAbove":
		return types.Int(b.StrangleAbove), true
	case "Injury":
		return types.Int(b.Injury), true
	case "Prone":
		return types.Bool(b.Prone), true
	case "Stunned":
		return types.Bool(b.Stunned), true
	case "Pinning":
		return types.Bool(b.Pinning), true
	case "Holding":
		return types.Bool(b.Holding), true
	}
	return nil, false
}

func celEngine(seed uint64) engine {
	d, scope := newDice(seed), &celScope{}
	options := []cel.EnvOption{
		ext.Bindings(), ext.Math(),
		cel.Function("roll", cel.Overload("roll", nil, cel.IntType,
			cel.FunctionBinding(func(...ref.Val) ref.Val { return types.Int(d.roll3d6()) }))),
	}
	for t, names := range map[*cel.Type]string{
		cel.IntType: "ST DX HT HP Skill SM DR Dodge Parry Hands StrangleAbove Injury", cel.BoolType: "Prone Stunned Holding Pinning",
	} {
		for name := range strings.FieldsSeq(names) {
			options = append(options, cel.Variable("a."+name, t), cel.Variable("f."+name, t))
		}
	}
	env := must(cel.NewEnv(options...))
	var programs []cel.Program
	for _, formula := range (dialect{
		max: func(x, y string) string { return "math.greatest(" + x + ", " + y + ")" },
		let: func(name, value, body string) string { return "cel.bind(" + name + ", " + value + ", " + body + ")" },
	}).formulas() {
		ast, issues := env.Compile(formula)
		programs = append(programs, must(env.Program(must(ast, issues.Err()), cel.EvalOptions(cel.OptOptimize))))
	}
	return func(formula move, actor, foe *boxer) int {
		scope.actor, scope.foe = actor, foe
		result, _, err := programs[formula].Eval(scope)
		return int(must(result, err).(types.Int))
	}
}
