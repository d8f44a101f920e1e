package rpc

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/creachadair/jrpc2"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *jrpc2.Error    `json:"error,omitempty"`
}

// mostInBatch bounds the replies that are held until a batch's last one is ready.
const mostInBatch = 100

// parse gives at least one request. Those that cannot be used have an Error.
func parse(line []byte) (requests []*jrpc2.ParsedRequest, batch bool) {
	unusable := func(err *jrpc2.Error) ([]*jrpc2.ParsedRequest, bool) {
		return []*jrpc2.ParsedRequest{{Error: err}}, false
	}
	if len(line) > limits.RequestBytes {
		return unusable(errorOf(service.TooLarge()))
	}
	var entries [mostInBatch + 1]json.RawMessage // whatever comes after them is skipped without being kept
	if json.Unmarshal(line, &entries) == nil && entries[mostInBatch] != nil {
		return unusable(errorOf(&service.Error{Kind: service.Limit, Message: fmt.Sprintf("this batch is too long: the limit is %d requests", mostInBatch)}))
	}
	requests, err := jrpc2.ParseRequests(line)
	switch {
	case err != nil:
		return unusable(&jrpc2.Error{Code: jrpc2.ParseError, Message: "this line is not JSON: send each message whole, on one line"})
	case len(requests) == 0:
		return unusable(&jrpc2.Error{Code: jrpc2.InvalidRequest, Message: "this batch is empty"})
	}
	for _, request := range requests {
		if request.Error != nil || request.Method == "" {
			request.Error = &jrpc2.Error{Code: jrpc2.InvalidRequest, Message: `a request looks like {"jsonrpc": "2.0", "id": 1, "method": "methods", "params": {}}`}
		}
	}
	return requests, requests[0].Batch
}

// respond gives nil for a notification.
func respond(request *jrpc2.ParsedRequest, result json.RawMessage, failure *service.Error) *response {
	switch {
	case request.ID == "":
		return nil
	case failure != nil:
		return &response{"2.0", json.RawMessage(request.ID), nil, errorOf(failure)}
	}
	return &response{"2.0", json.RawMessage(request.ID), result, nil}
}

// failed is the code for whatever JSON-RPC has none of its own for. The data's kind says more.
const failed jrpc2.Code = -32000

func errorOf(failure *service.Error) *jrpc2.Error {
	err := &jrpc2.Error{Code: failed, Message: failure.Message}
	switch failure.Kind {
	case service.UnknownMethod:
		err.Code = jrpc2.MethodNotFound
	case service.BadParams:
		err.Code = jrpc2.InvalidParams
	case service.Internal:
		err.Code = jrpc2.InternalError
	}
	return err.WithData(failure)
}

// encode gives the line that answers a message, or nil if it had only notifications.
func encode(replies []*response, batch bool) []byte {
	if replies = slices.DeleteFunc(replies, func(r *response) bool { return r == nil }); len(replies) == 0 {
		return nil
	}
	var message any = replies
	if !batch {
		message = replies[0]
	}
	line, _ := json.Marshal(message) // its raw parts are all valid JSON
	return append(line, '\n')
}
