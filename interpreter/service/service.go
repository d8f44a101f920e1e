// Package service is Clinch as JSON: a method's name and its params give a result or an [Error].
// It is the one API behind "clinch rpc", the WebAssembly module and the workbench.
//
// Requests aren't trusted. They reach the shipped files, the texts that they send and the file system given to [New],
// and nothing else. Their work and what they leave behind are bounded, and none can make the service panic.
//
// Each [Method] is a Go function from a params struct to a result struct. This file decodes and encodes those, and
// cmd/internal/apigen generates the JSON Schema and the TypeScript types from them. What a method works on is its first argument:
// the ruleset, encounter or document that its params name; a fightCall, which holds a fight locked; or the call itself.
package service

import (
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"reflect"
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// A Service answers requests. Goroutines may share it.
type Service struct {
	files     fs.FS
	methods   []Method
	cache     interpreter.Cache
	workspace editor.Workspace
	fights    *fightStore
	busy      chan struct{} // a semaphore, with a token for each long calculation that is running
}

// maxCalculations is how many long calculations may run together. Each may take limits.OddsBytes.
const maxCalculations = 2

// New makes a service. Paths in requests lead into files, which may be nil.
func New(files fs.FS) *Service {
	fights := &fightStore{byID: map[string]*session{}, holders: map[*program.Program]int{}}
	return &Service{files: files, methods: Methods(), fights: fights, busy: make(chan struct{}, maxCalculations)}
}

// A Method is one operation of the service, with the Go types of its params and its result.
type Method struct {
	Name, Doc      string
	Params, Result reflect.Type
	run            reflect.Value
}

// method describes a function that takes its params last, and returns its result and perhaps an error.
// It goes by reflection, since an instance of a generic function for each method makes the WebAssembly module too large.
func method(name string, run any, doc string) Method {
	t := reflect.TypeOf(run)
	return Method{name, doc, t.In(t.NumIn() - 1), t.Out(0), reflect.ValueOf(run)}
}

// invoke decodes the params, finds what the method works on, and runs it.
func (m Method) invoke(c *call, data []byte) (result any, err error) {
	params := reflect.New(m.Params)
	if len(data) > 0 {
		if mistake := strict.Decode(data, params.Interface()); mistake != nil {
			return nil, badParams("%s", mistake)
		}
	}
	run := func(subject ...reflect.Value) {
		out := m.run.Call(append(subject, params.Elem()))
		result = out[0].Interface()
		err, _ = out[len(out)-1].Interface().(error)
	}
	var subject any = c
	p := params.Interface()
	switch m.run.Type().In(0) {
	case m.Params:
		run()
		return result, err
	case reflect.TypeFor[fightCall]():
		failure := c.withFight(p.(interface{ fight() fightParams }).fight(), func(held fightCall) { run(reflect.ValueOf(held)) })
		return result, cmp.Or(failure, err)
	case reflect.TypeFor[*interpreter.Ruleset]():
		subject, err = c.ruleset(p.(interface{ ruleset() rulesParams }).ruleset())
	case reflect.TypeFor[*interpreter.Encounter]():
		subject, err = c.encounter(p.(interface{ encounter() encounterParams }).encounter())
	case reflect.TypeFor[*editor.Document]():
		named := p.(interface{ document() documentParams }).document()
		subject, err = c.workspace.Open(c.ctx, c.loader(named.rulesParams), named.File, named.Rules...)
	}
	if err == nil {
		run(reflect.ValueOf(subject))
	}
	return result, err
}

// A call is one request as it is being answered.
type call struct {
	*Service
	ctx     context.Context
	method  string
	size    int    // of its params
	release func() // lets later requests go ahead
	hasSlot bool   // it holds a token of Service.busy
}

// Call answers one request. Its params are a JSON object, or empty.
func (s *Service) Call(ctx context.Context, method string, params []byte) (json.RawMessage, *Error) {
	return (&call{Service: s, ctx: ctx, size: len(params), release: func() {}}).answer(method, params)
}

// Go is Call for a stream of requests that must take effect in order. It returns once it has replied or,
// for a long calculation, as soon as that has read what it needs; reply is then called from another goroutine.
func (s *Service) Go(ctx context.Context, method string, params []byte, reply func(json.RawMessage, *Error)) {
	released := make(chan struct{})
	c := &call{Service: s, ctx: ctx, size: len(params), release: sync.OnceFunc(func() { close(released) })}
	go func() {
		defer c.release()
		reply(c.answer(method, params))
	}()
	<-released
}

// detach moves the call to the background before a long calculation: it lets later requests go ahead, and waits for a free slot.
// From then on the call must not use a kept fight, since those requests may change it.
func (c *call) detach() error {
	c.release()
	select {
	case c.busy <- struct{}{}:
		c.hasSlot = true
		return nil
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}

func (c *call) answer(name string, params []byte) (encoded json.RawMessage, failure *Error) {
	defer func() {
		if c.hasSlot {
			<-c.busy
		}
		if stopped := recover(); stopped != nil {
			encoded, failure = nil, errorf(Internal, "this is a fault in Clinch, please report it: %v", stopped)
		}
	}()
	at := slices.IndexFunc(c.methods, func(m Method) bool { return m.Name == name })
	switch {
	case at < 0:
		return nil, c.unknown(name)
	case len(params) > limits.RequestBytes:
		return nil, TooLarge()
	case c.ctx.Err() != nil:
		return nil, errorOf(c.ctx.Err())
	}
	c.method = name
	result, err := c.methods[at].invoke(c, params)
	if err != nil {
		return nil, errorOf(err)
	}
	if encoded, err = json.Marshal(result); err != nil {
		panic(err)
	}
	return encoded, nil
}

func (s *Service) unknown(name string) *Error {
	var names []string
	for _, m := range s.methods {
		names = append(names, m.Name)
	}
	if near := dsl.Suggest(name, names); near != "" {
		return errorf(UnknownMethod, "there is no method %.60q: did you mean %q?", name, near)
	}
	return errorf(UnknownMethod, `there is no method %.60q: "methods" lists them`, name)
}
