//go:build js

package main

import (
	"context"
	"encoding/json"
	"syscall/js"

	"github.com/clinch-rules/clinch/interpreter/service"
)

// main hands module/clinch.js a function from a method and its params to the JSON of {result} or {error}.
func main() {
	s := service.New(nil)
	js.Global().Set("clinch", js.FuncOf(func(_ js.Value, args []js.Value) any {
		result, failure := s.Call(context.Background(), args[0].String(), []byte(args[1].String()))
		if failure != nil {
			encoded, _ := json.Marshal(failure) // it is plain data
			return `{"error":` + string(encoded) + "}"
		}
		return `{"result":` + string(result) + "}"
	}))
	select {}
}
