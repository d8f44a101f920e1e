package rpc

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"go.lsp.dev/jsonrpc2"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

// A Request is a JSON-RPC call or notification. Its ID stays raw, since the reply must repeat it exactly:
// jsonrpc2.ID cannot tell a null id from none, nor hold a number that isn't an int64.
type Request struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"` // nil for a notification
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Invalid *Error          `json:"-"` // why the message is not a valid request, if it isn't
}

// A Response answers a Request, with either a result or an error.
type Response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
}

// An Error is JSON-RPC's error object.
type Error struct {
	Code    jsonrpc2.Code  `json:"code"`
	Message string         `json:"message"`
	Data    *service.Error `json:"data,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// ParseRequest reads one message that is not a batch.
func ParseRequest(data []byte) (r Request) {
	if !json.Valid(data) {
		return Request{Invalid: &Error{Code: jsonrpc2.ParseError, Message: "this is not JSON: send each message whole, and only one at a time"}}
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	valid := decoder.Decode(&r) == nil && r.Version == "2.0" && r.Method != ""
	if r.ID != nil && strings.ContainsRune("{[tf", rune(r.ID[0])) { // an id is a string, a number or null
		r.ID, valid = nil, false
	}
	if !valid || r.Params != nil && !strings.ContainsRune("{[n", rune(r.Params[0])) {
		const form = `a request looks like {"jsonrpc": "2.0", "id": 1, "method": "methods", "params": {}}`
		r.Invalid = &Error{Code: jsonrpc2.InvalidRequest, Message: form}
	}
	return r
}

// Reply returns the response to r, or nil if r is a notification. An invalid request is always answered with its error.
func (r Request) Reply(result json.RawMessage, failure *Error) *Response {
	switch {
	case r.Invalid != nil:
		return &Response{"2.0", r.ID, nil, r.Invalid}
	case r.ID == nil:
		return nil
	case failure != nil:
		return &Response{"2.0", r.ID, nil, failure}
	}
	return &Response{"2.0", r.ID, result, nil}
}

// maxBatch bounds the replies that are held until a batch's last one is ready.
const maxBatch = 100

// parseLine reads a request or a batch. It returns at least one request, which may be invalid.
func parseLine(line []byte) (requests []Request, isBatch bool) {
	var entries [maxBatch + 1]json.RawMessage // an array, so that any further entries are skipped and not stored
	switch {
	case len(line) > limits.RequestBytes:
		return []Request{{Invalid: errorOf(service.TooLarge())}}, false
	case json.Unmarshal(line, &entries) != nil || entries[0] == nil: // an empty batch is one invalid request
		return []Request{ParseRequest(line)}, false
	case entries[maxBatch] != nil:
		tooLong := &service.Error{Kind: service.Limit, Message: fmt.Sprintf("this batch is too long: the limit is %d requests", maxBatch)}
		return []Request{{Invalid: errorOf(tooLong)}}, false
	}
	for i := 0; entries[i] != nil; i++ {
		requests = append(requests, ParseRequest(entries[i]))
	}
	return requests, true
}

// serverError is the code for every failure that JSON-RPC has no code of its own for. The data's kind says more.
const serverError jsonrpc2.Code = -32000

// codes are JSON-RPC's own, for the kinds of error that have one.
var codes = map[service.ErrorKind]jsonrpc2.Code{
	service.UnknownMethod: jsonrpc2.MethodNotFound, service.BadParams: jsonrpc2.InvalidParams, service.Internal: jsonrpc2.InternalError,
}

func errorOf(failure *service.Error) *Error {
	if failure == nil {
		return nil
	}
	return &Error{cmp.Or(codes[failure.Kind], serverError), failure.Message, failure}
}
