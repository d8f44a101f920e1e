package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/rulesets"
)

func answered(t testing.TB, s *Service, method, params string, args ...any) string {
	result, failure := s.Call(t.Context(), method, fmt.Appendf(nil, params, args...))
	require.Nil(t, failure)
	return string(result)
}

func failed(t *testing.T, s *Service, method, params string, args ...any) *Error {
	_, failure := s.Call(t.Context(), method, fmt.Appendf(nil, params, args...))
	require.NotNil(t, failure, params)
	return failure
}

func TestRequestsNeverReachTheDisk(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	require.NoError(t, os.WriteFile("own.rules", []byte("play in turns"), 0o666))
	require.NoError(t, os.WriteFile("own.yaml", []byte("ST: 12"), 0o666))
	for _, s := range []*Service{New(nil), New(fstest.MapFS{})} {
		for _, stem := range []string{"own", "../" + filepath.Base(folder) + "/own", filepath.ToSlash(folder) + "/own"} {
			for _, request := range [][2]string{
				{"describe", `{"rules": "%s.rules"}`},
				{"describe", `{"rules": "a.rules", "files": {"a.rules": "include \"%s.rules\""}}`},
				{"start", `{"encounter": "%s.yaml"}`},
				{"start", `{"encounter": {"rules": "gurps", "combatants": {"a": {"sheet": "%s.yaml"}}}}`},
				{"status", `{"state": {"clinchSave": 1, "rules": {"stack": ["%s.rules"]}}}`},
				{"sheet", `{"sheet": "%s.yaml"}`},
			} {
				assert.Contains(t, failed(t, s, request[0], request[1], stem).Message, "cannot find")
			}
		}
	}
}

func TestSentFilesWinOverTheFolder(t *testing.T) {
	s := New(fstest.MapFS{"a.rules": {Data: []byte("ruleset \"Kept\"\nplay in turns")}})
	assert.Contains(t, answered(t, s, "describe", `{"rules": "a.rules"}`), "Kept")
	assert.Contains(t, answered(t, s, "describe", `{"rules": "a.rules", "files": {"a.rules": "ruleset \"Sent\"\nplay in turns"}}`), "Sent")
	assert.Contains(t, answered(t, s, "describe", `{"rules": "a.rules"}`), "Kept")
}

func TestKeptFightsAreBoundedAndNeverDropped(t *testing.T) {
	s := New(fstest.MapFS{"a.rules": {Data: []byte("play in turns")}})
	for range limits.KeptFights {
		answered(t, s, "start", `{"rules": "a.rules"}`)
	}
	assert.Equal(t, Limit, failed(t, s, "start", `{"rules": "a.rules"}`).Kind)
	answered(t, s, "start", `{"rules": "a.rules", "stateless": true}`)
	answered(t, s, "close", `{"fight": "fight-1"}`)
	assert.Equal(t, BadParams, failed(t, s, "start", `{"rules": "a.rules", "fight": "fight-2"}`).Kind)
	answered(t, s, "start", `{"rules": "a.rules"}`)

	s.fights.weight = limits.KeptCells
	assert.Equal(t, Limit, failed(t, s, "add", `{"fight": "fight-2", "who": "ada"}`).Kind)
	assert.NotContains(t, answered(t, s, "status", `{"fight": "fight-2"}`), "ada")
}

func TestWhatCanBeUndoneCountsAsKept(t *testing.T) {
	s := New(fstest.MapFS{"a.rules": {Data: []byte("play in turns\nstate n = 0")}})
	answered(t, s, "start", `{"rules": "a.rules", "encounter": {"combatants": ["ada", "bob"]}, "fight": "f"}`)
	for _, step := range [][2]string{
		{"set", `"who": "ada", "field": "n", "value": 1`}, {"add", `"who": "cy"`}, {"remove", `"who": "cy"`},
	} {
		before := s.fights.weight
		answered(t, s, step[0], `{"fight": "f", %s}`, step[1])
		assert.Greater(t, s.fights.weight, before, step[0])
	}

	s.fights.weight = limits.KeptCells
	before := answered(t, s, "save", `{"fight": "f"}`)
	assert.Equal(t, Limit, failed(t, s, "set", `{"fight": "f", "who": "ada", "field": "n", "value": 2}`).Kind)
	answered(t, s, "redo", `{"fight": "f"}`)
	assert.Equal(t, before, answered(t, s, "save", `{"fight": "f"}`))
}

func TestAFinishThatFailsChangesNothing(t *testing.T) {
	const rules = "play in turns\nstate n = 0\nrule tick on turn_start { who.n += 1 }\ninvariant short(who): who.n < 5"
	s := New(fstest.MapFS{"a.rules": {Data: []byte(rules)}})
	answered(t, s, "start", `{"rules": "a.rules", "encounter": {"combatants": ["ada", "bob"]}, "fight": "f"}`)
	before := answered(t, s, "save", `{"fight": "f"}`)
	assert.Contains(t, failed(t, s, "finish", `{"fight": "f"}`).Message, "short is broken")
	assert.Contains(t, answered(t, s, "redo", `{"fight": "f"}`), `"moved":false`)
	assert.Equal(t, before, answered(t, s, "save", `{"fight": "f"}`))
}

func TestEveryMethodCanBeInvoked(t *testing.T) {
	for _, m := range Methods() {
		if _, failure := New(nil).Call(t.Context(), m.Name, nil); failure != nil {
			assert.NotEqual(t, Internal, failure.Kind, "%s: %v", m.Name, failure)
		}
	}
}

func TestAPanicIsAnErrorAndLeavesTheFightWhole(t *testing.T) {
	s := New(nil)
	s.methods = append(s.methods, method("break", asStep(func(f *interpreter.Fight) (interpreter.Step, error) {
		inside.Of(f).State.Write(1, 7)
		panic("broken")
	}), ""))
	answered(t, s, "start", `{"encounter": "gurps/duel", "fight": "f"}`)
	before := answered(t, s, "save", `{"fight": "f"}`)
	assert.Equal(t, Internal, failed(t, s, "break", `{"fight": "f"}`).Kind)
	assert.Equal(t, before, answered(t, s, "save", `{"fight": "f"}`))
}

func TestGoroutinesShareAKeptFight(t *testing.T) {
	s := New(nil)
	answered(t, s, "start", `{"rules": "gurps", "fight": "f"}`)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			_, failure := s.Call(t.Context(), "add", fmt.Appendf(nil, `{"fight": "f", "who": "c%d"}`, i))
			assert.Nil(t, failure)
		})
	}
	group.Wait()
	assert.Contains(t, answered(t, s, "eval", `{"fight": "f", "expression": "count(x for x in everyone)"}`), `"value":16`)
}

func TestWithoutASeedFightsDiffer(t *testing.T) {
	s, seeds := New(nil), map[uint64]bool{}
	for range 3 {
		var started struct{ Seed uint64 }
		require.NoError(t, json.Unmarshal([]byte(answered(t, s, "start", `{"rules": "gurps"}`)), &started))
		seeds[started.Seed] = true
	}
	assert.Greater(t, len(seeds), 1)
}

func TestARulesetsSchemaTakesItsEncounters(t *testing.T) {
	s := New(nil)
	validate := func(system string, encounter []byte) error {
		schema, err := jsonschema.UnmarshalJSON(strings.NewReader(answered(t, s, "schema", `{"rules": %q}`, system)))
		require.NoError(t, err)
		compiler := jsonschema.NewCompiler()
		require.NoError(t, compiler.AddResource("schema", schema))
		var value any
		require.NoError(t, yaml.Unmarshal(encounter, &value))
		return compiler.MustCompile("schema").Validate(value)
	}
	for _, entry := range rulesets.Catalog() {
		if entry.Kind == rulesets.Encounter {
			text, err := fs.ReadFile(rulesets.FS(), entry.Path)
			require.NoError(t, err)
			assert.NoError(t, validate(entry.System, text), entry.Name)
		}
	}
	for _, wrong := range []string{"{STR: 3}", "{ST: -1}", "{ST: 1.5}", "{posture: upside_down}", "{DR: {tail: 1}}", "{tactic: none_such}"} {
		assert.Error(t, validate("gurps", []byte("combatants: {ada: "+wrong+"}")), wrong)
	}
}

func FuzzCall(f *testing.F) {
	for _, seed := range [][2]string{
		{"start", `{"encounter": {"rules": "bout.rules", "combatants": {"a": {"ST": 3}, "b": null}}, "stateless": true}`},
		{"check", `{"rules": ["a.rules"], "set": "x=2", "files": {"a.rules": "play in turns\nthreshold x = 1"}}`},
		{"act", `{"fight": "f", "actions": ["ada grapple bob rolling 9"], "ask": ["dice"], "why": true}`},
		{"set", `{"fight": "f", "who": "ada", "field": "tactic", "value": "pinner"}`},
		{"add", `{"fight": "f", "who": "cy", "sheet": {"ST": 4, "tactic": ["grapple ada"]}}`},
		{"relate", `{"fight": "f", "relation": "hold", "who": "ada", "with": "bob", "fields": {"pinned": false}}`},
		{"moves", `{"fight": "f", "who": "ada", "odds": true, "declared": ["injure bob 3", "ada pass"]}`},
		{"why", `{"fight": "f", "expression": "agility(bob) / 3"}`},
		{"finish", `{"fight": "f", "rounds": 2}`},
		{"odds", `{"fight": "f", "do": ["ada grapple bob"], "ask": ["bob.injury"], "rounds": 1}`},
		{"vary", `{"encounter": "bout.yaml", "vary": "ada.ST=9..10", "house": "bout-house.rules", "rounds": 1}`},
		{"start", `{"encounter": "bout.yaml", "stateless": true, "table": {"title": "x", "realDice": true, "automatic": ["bob"]}}`},
		{"apply", `{"fight": "f", "changes": [{"add": {"who": "cy", "sheet": {"ST": 3.0}, "lenient": true}}, {"remove": {"who": "bob"}}]}`},
		{"act", `{"fight": "f", "parts": [{"who": "ada", "do": "grapple", "values": ["bob"]}]}`},
		{"reload", `{"fight": "f", "rules": ["bout-house.rules"]}`},
		{"pick", `{"fight": "f", "who": "ada", "goal": "bob.injury"}`},
	} {
		f.Add(seed[0], seed[1])
	}
	s := New(os.DirFS("../../testdata/examples"))
	f.Fuzz(func(t *testing.T, method, params string) {
		s.fights = New(nil).fights
		answered(t, s, "start", `{"encounter": "bout.yaml", "fight": "f", "seed": 1}`)
		before := answered(t, s, "save", `{"fight": "f"}`)
		// A request may rightly ask for a minute's work, which would stall the fuzzer.
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, failure := s.Call(ctx, method, []byte(params)); failure != nil {
			require.NotEqual(t, Internal, failure.Kind, failure.Message)
			require.NotRegexp(t, `Go (struct|value)`, failure.Message)
			require.Equal(t, before, answered(t, s, "save", `{"fight": "f"}`))
		}
	})
}

func TestAHostedFight(t *testing.T) {
	s := New(nil)
	answered(t, s, "start", `{"fight": "f", "hosted": true, "encounter": {"rules": "gurps", "combatants": {"aB": {}, "Ab": {}}}}`)
	assert.Equal(t, NoTurn, failed(t, s, "auto", `{"fight": "f"}`).Kind)
	answered(t, s, "beginRound", `{"fight": "f"}`)
	assert.Equal(t, BadParams, failed(t, s, "apply", `{"fight": "f", "changes": [{}]}`).Kind)
	assert.Contains(t, answered(t, s, "apply", `{"fight": "f", "changes": [
		{"add": {"who": "a-1", "sheet": {"ST": 12, "DX": null, "sprite": {}}, "lenient": true}},
		{"relate": {"relation": "hold", "who": "a-1", "with": "aB"}}, {"remove": {"who": "Ab"}}]}`), `"who":"a-1","with":"aB"`)
	assert.Contains(t, answered(t, s, "act",
		`{"fight": "f", "parts": [{"do": "injure", "values": ["aB", 99]}, {"who": "a-1", "do": "pass"}]}`),
		`"round":1,"over":false`)
	saved := strings.TrimSuffix(answered(t, s, "save", `{"fight": "f"}`), "}")
	assert.Contains(t, answered(t, s, "start", "%s}", saved), `"over":false,"hosted":true`)
	assert.Contains(t, answered(t, s, "start", `%s, "table": {}}`, saved), `"over":true,"winner"`, "a table keeps time by the rules")
	assert.Contains(t, answered(t, s, "end", `{"fight": "f"}`), `"winner":"a-1"`)
}
