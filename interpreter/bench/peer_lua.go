package main

import (
	_ "embed"

	lua "github.com/yuin/gopher-lua"
)

//go:embed bout.lua
var boutScript string

func luaBout(seed uint64) fight {
	d, state := newDice(seed), lua.NewState()
	state.SetGlobal("roll", state.NewFunction(func(state *lua.LState) int {
		state.Push(lua.LNumber(d.roll3d6()))
		return 1
	}))
	check(state.DoString(boutScript))
	call := lua.P{Fn: state.GetGlobal("bout"), NRet: 1}
	return func() int {
		check(state.CallByParam(call, lua.LNumber(boutRounds)))
		defer state.Pop(1)
		return int(state.ToNumber(-1))
	}
}
