// Package rpc serves the JSON service as JSON-RPC 2.0, a message a line.
//
// Requests take effect in the order in which they come. A long calculation, such as odds, reads its fight in its turn
// and then goes on aside, so its reply may come after later ones.
package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"sync"
	"sync/atomic"

	"github.com/creachadair/jrpc2"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

// cancelMethod takes {"id": …}, and stops the request that has that id.
const cancelMethod = "$/cancelRequest"

// mostOpen is how many messages may be unanswered before reading waits.
const mostOpen = 32

type server struct {
	service *service.Service
	out     io.Writer
	fail    context.CancelCauseFunc
	open    chan struct{}
	queue   chan func()
	writing sync.Mutex
	cancels sync.Map // a request's id to its *context.CancelFunc
}

// Serve answers the messages from in until they end and all are answered, or until ctx ends or out fails.
func Serve(ctx context.Context, s *service.Service, in io.Reader, out io.Writer) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	server := &server{service: s, out: out, fail: fail, open: make(chan struct{}, mostOpen), queue: make(chan func(), mostOpen)}
	done := make(chan error, 1)
	go func() {
		for work := range server.queue {
			work()
		}
	}()
	go func() {
		err := server.read(ctx, bufio.NewReader(in))
		close(server.queue)
		for range mostOpen {
			server.open <- struct{}{}
		}
		done <- err
	}()
	select {
	case err := <-done:
		return cmp.Or(context.Cause(ctx), err)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *server) read(ctx context.Context, in *bufio.Reader) error {
	for ctx.Err() == nil {
		line, err := readLine(in)
		if line = bytes.TrimPrefix(line, []byte("\uFEFF")); len(bytes.TrimSpace(line)) > 0 || len(line) > limits.RequestBytes {
			s.accept(ctx, line)
		}
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readLine keeps no more of a line than shows that it is too large.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
		var part []byte
		if part, err = in.ReadSlice('\n'); len(line) <= limits.RequestBytes {
			line = append(line, part...)
		}
	}
	return line, err
}

// accept queues a message, which is one request or a batch. Only a cancellation takes effect at once.
func (s *server) accept(ctx context.Context, line []byte) {
	requests, batch := parse(line)
	replies, steps := make([]*response, len(requests)), []func(){}
	var waiting atomic.Int64
	waiting.Store(1)
	answered := func() {
		if waiting.Add(-1) == 0 {
			s.send(replies, batch)
			<-s.open
		}
	}
	for i, request := range requests {
		if request.Error != nil {
			replies[i] = &response{"2.0", json.RawMessage(cmp.Or(request.ID, "null")), nil, request.Error}
			continue
		}
		if request.Method == cancelMethod {
			replies[i] = s.cancel(request)
			continue
		}
		ctx, cancel := context.WithCancel(ctx)
		s.cancels.Store(request.ID, &cancel)
		waiting.Add(1)
		steps = append(steps, func() {
			s.service.Go(ctx, request.Method, request.Params, func(result json.RawMessage, failure *service.Error) {
				s.cancels.CompareAndDelete(request.ID, &cancel)
				cancel()
				replies[i] = respond(request, result, failure)
				answered()
			})
		})
	}
	s.open <- struct{}{}
	s.queue <- func() {
		for _, step := range steps {
			step()
		}
		answered()
	}
}

func (s *server) cancel(request *jrpc2.ParsedRequest) *response {
	var params struct{ ID json.RawMessage }
	if json.Unmarshal(request.Params, &params) != nil || params.ID == nil {
		return respond(request, nil, &service.Error{Kind: service.BadParams, Message: `give the "id" of the request to cancel`})
	}
	if cancel, running := s.cancels.Load(string(params.ID)); running {
		(*cancel.(*context.CancelFunc))()
	}
	return respond(request, json.RawMessage("{}"), nil)
}

func (s *server) send(replies []*response, batch bool) {
	if line := encode(replies, batch); line != nil {
		s.writing.Lock()
		defer s.writing.Unlock()
		if _, err := s.out.Write(line); err != nil {
			s.fail(err)
		}
	}
}
