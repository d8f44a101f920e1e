//go:build js

package main

import (
	"context"
	"encoding/json"
	"syscall/js"

	"github.com/clinch-rules/clinch/interpreter/service"
)

// main hands module/clinch.js a function from a method, its params and an optional listener for progress,
// to the JSON of {result} or {error}.
func main() {
	s := service.New(nil)
	js.Global().Set("clinch", js.FuncOf(func(_ js.Value, args []js.Value) any {
		ctx := context.Background()
		if len(args) > 2 && args[2].Truthy() {
			ctx = service.WithProgress(ctx, func(task string, done float64) { args[2].Invoke(task, done) })
		}
		result, failure := s.Call(ctx, args[0].String(), []byte(args[1].String()))
		if failure != nil {
			encoded, _ := json.Marshal(failure) // it is plain data
			return `{"error":` + string(encoded) + "}"
		}
		return `{"result":` + string(result) + "}"
	}))
	select {}
}
