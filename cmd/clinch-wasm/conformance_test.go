//go:build !js

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/clinch-rules/clinch/cmd/internal/rpc"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

type object = map[string]any

type exchange struct {
	Method string `json:"method"`
	Params object `json:"params"`
	Result any    `json:"result"`
	Error  any    `json:"error"`
}

func (e exchange) reply() object {
	if e.Error != nil {
		return object{"error": e.Error}
	}
	return object{"result": e.Result}
}

func encode(t *testing.T, value any) []byte {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return data
}

func decode[T any](t *testing.T, data []byte) (value T) {
	require.NoError(t, json.Unmarshal(data, &value), "%.300s", data)
	return value
}

// difference says where got lacks what want has or, if whole, differs at all. Processors may round odds differently.
func difference(want, got any, whole bool) string {
	switch want := want.(type) {
	case object:
		got, ok := got.(object)
		if !ok || whole && len(got) != len(want) {
			return ": other keys"
		}
		for key := range want {
			if found := difference(want[key], got[key], whole); found != "" {
				return "." + key + found
			}
		}
	case []any:
		got, _ := got.([]any)
		if whole && len(got) != len(want) {
			return ": another length"
		}
		for i, entry := range want {
			at := slices.IndexFunc(got, func(other any) bool { return difference(entry, other, whole) == "" })
			if at < 0 {
				return fmt.Sprintf("[%d] is missing", i)
			}
			got = got[at+1:]
		}
	default:
		x, isNumber := want.(float64)
		if y, ok := got.(float64); want != got && !(isNumber && ok && math.Abs(x-y) < 1e-12) {
			return fmt.Sprintf(": want %v, got %v", want, got)
		}
	}
	return ""
}

func substitute(value any, known object) any {
	if members, ok := value.(object); ok {
		for key := range members {
			members[key] = substitute(members[key], known)
		}
	} else if name, ok := value.(string); ok && known[name] != nil {
		return known[name]
	}
	return value
}

// throughGo checks the suite's expectations, and gives its requests with their whole replies.
func throughGo(t *testing.T) []exchange {
	var written any
	require.NoError(t, yaml.Unmarshal(read(t, "testdata/conformance.yaml"), &written))
	suite, examples := decode[[]exchange](t, encode(t, written)), object{}
	entries, err := os.ReadDir(filepath.Join(projectRoot, "testdata", "examples"))
	require.NoError(t, err)
	for _, entry := range entries {
		examples[entry.Name()] = string(read(t, filepath.Join(projectRoot, "testdata", "examples", entry.Name())))
	}
	depth := limits.Nesting - 10
	known := object{"$examples": examples, "$deep": "play in turns\nstat x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth)}
	s := service.New(nil)
	for i, want := range suite {
		got := exchange{Method: want.Method, Params: substitute(want.Params, known).(object)}
		if got.Params == nil {
			got.Params = object{}
		}
		if result, failure := s.Call(t.Context(), got.Method, encode(t, got.Params)); failure != nil {
			got.Error = decode[any](t, encode(t, failure))
		} else {
			got.Result = decode[any](t, result)
			if state := got.Result.(object)["state"]; state != nil {
				known["$state"] = state
			}
		}
		assert.Empty(t, difference(want.reply(), got.reply(), false), "request %d, %s: %.600s", i, got.Method, encode(t, got.reply()))
		suite[i] = got
	}
	return suite
}

func TestConformance(t *testing.T) {
	suite := throughGo(t)

	t.Run("every method for playing is tried", func(t *testing.T) {
		methods := service.Methods()
		firstForAuthors := slices.IndexFunc(methods, func(m service.Method) bool { return m.Name == "lookup" })
		for _, m := range methods[:firstForAuthors] {
			assert.True(t, slices.ContainsFunc(suite, func(e exchange) bool { return e.Method == m.Name && e.Error == nil }), m.Name)
		}
	})

	t.Run("schema", func(t *testing.T) {
		compiler, path := jsonschema.NewCompiler(), filepath.Join(projectRoot, "docs", "service.schema.json")
		messages, failures := compiler.MustCompile(path), compiler.MustCompile(path+"#/$defs/Error")
		for _, e := range suite {
			if e.Error != nil {
				assert.NoError(t, failures.Validate(e.Error))
			} else {
				assert.NoError(t, messages.Validate(object{e.Method: object{"params": e.Params, "result": e.Result}}))
			}
		}
		assert.Error(t, messages.Validate(object{"close": object{"params": object{"fight": 1}, "result": object{}}}))
	})

	t.Run("rpc", func(t *testing.T) {
		var in, out bytes.Buffer
		for i, e := range suite {
			fmt.Fprintf(&in, "%s\n", encode(t, object{"jsonrpc": "2.0", "id": i, "method": e.Method, "params": e.Params}))
		}
		require.NoError(t, rpc.Serve(t.Context(), service.New(nil), &in, &out))
		replies := make([]object, len(suite))
		for line := range bytes.Lines(out.Bytes()) {
			reply := decode[struct {
				ID     int
				Result any
				Error  struct{ Data any }
			}](t, line)
			replies[reply.ID] = exchange{Result: reply.Result, Error: reply.Error.Data}.reply()
		}
		compare(t, suite, replies)
	})

	t.Run("wasm", func(t *testing.T) {
		node, folder := program(t, "node"), project(t)
		write(t, folder, "requests.json", encode(t, suite))
		write(t, folder, "replay.mjs", read(t, "testdata/replay.mjs"))
		compare(t, suite, decode[[]object](t, []byte(run(t, folder, node, "replay.mjs"))))
	})
}

func compare(t *testing.T, suite []exchange, replies []object) {
	require.Len(t, replies, len(suite))
	for i, e := range suite {
		assert.Empty(t, difference(e.reply(), replies[i], true), "request %d, %s: %.300s", i, e.Method, encode(t, replies[i]))
	}
}
