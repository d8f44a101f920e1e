package main

import (
	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
)

type exprEnv struct {
	A *boxer `expr:"a"`
	F *boxer `expr:"f"`
}

func exprEngine(seed uint64) engine {
	d, env := newDice(seed), &exprEnv{}
	roll := expr.Function("roll", func(...any) (any, error) { return d.roll3d6(), nil }, new(func() int))
	var programs []*vm.Program
	for _, formula := range (dialect{
		max: func(x, y string) string { return "max(" + x + ", " + y + ")" },
		let: func(name, value, body string) string { return "(let " + name + " = " + value + "; " + body + ")" },
	}).formulas() {
		programs = append(programs, must(expr.Compile(formula, expr.Env(env), roll, expr.AsInt())))
	}
	var machine vm.VM
	return func(formula move, actor, foe *boxer) int {
		env.A, env.F = actor, foe
		return must(machine.Run(programs[formula], env)).(int)
	}
}
