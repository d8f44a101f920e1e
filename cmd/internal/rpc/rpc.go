// Package rpc serves the JSON service as JSON-RPC 2.0, one message per line. The language server shares its messages.
//
// One goroutine reads lines and queues them, and another starts them in that order, so requests take effect as they were sent.
// A long calculation, such as odds, copies its fight when its turn comes and then runs in the background,
// so its reply may come after later ones.
package rpc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/service"
)

// cancelMethod takes {"id": …}, and stops the request that has that id.
const cancelMethod = "$/cancelRequest"

// progressMethod takes {"on": true}. Later requests are then followed by notifications of this name, with {"id", "task", "done"}.
const progressMethod = "$/progress"

// maxOpen is how many messages may be unanswered before reading waits.
const maxOpen = 32

type server struct {
	service *service.Service
	out     io.Writer
	fail    context.CancelCauseFunc
	open    chan struct{} // a semaphore, with a token for each unanswered message
	queue   chan func()
	writing sync.Mutex
	reports bool     // progress has been asked for
	cancels sync.Map // a request's id to its *context.CancelFunc
}

// Serve answers the messages from in until they end and all are answered, or until ctx ends or out fails.
func Serve(ctx context.Context, s *service.Service, in io.Reader, out io.Writer) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	server := &server{service: s, out: out, fail: fail, open: make(chan struct{}, maxOpen), queue: make(chan func(), maxOpen)}
	done := make(chan error, 1)
	go func() {
		for work := range server.queue {
			work()
		}
	}()
	go func() {
		err := server.read(ctx, bufio.NewReader(in))
		close(server.queue)
		for range maxOpen { // taking every token waits for the last reply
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
		line = bytes.TrimPrefix(line, []byte("\uFEFF"))
		if len(bytes.TrimSpace(line)) > 0 || len(line) > limits.RequestBytes {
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

// readLine consumes a whole line, but stops storing it once it is past the size limit.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; err == bufio.ErrBufferFull; {
		var part []byte
		part, err = in.ReadSlice('\n')
		if len(line) <= limits.RequestBytes {
			line = append(line, part...)
		}
	}
	return line, err
}

// accept queues a line's request or batch, and replies once all of it is answered. Only the "$/" methods skip the queue.
func (s *server) accept(ctx context.Context, line []byte) {
	requests, isBatch := parseLine(line)
	replies, calls := make([]*Response, len(requests)), []func(){}
	var unanswered atomic.Int64 // the calls that are still running, plus one until all have been started
	unanswered.Store(1)
	answered := func() {
		if unanswered.Add(-1) == 0 {
			s.send(replies, isBatch)
			<-s.open
		}
	}
	for i, request := range requests {
		switch {
		case request.Invalid != nil:
			replies[i] = request.Reply(nil, nil)
		case request.Method == cancelMethod:
			replies[i] = request.Reply(json.RawMessage("{}"), errorOf(s.cancel(request.Params)))
		case request.Method == progressMethod:
			replies[i] = request.Reply(json.RawMessage("{}"), errorOf(s.askForProgress(request.Params)))
		default:
			ctx, cancel := context.WithCancel(s.reporting(ctx, request.ID))
			s.cancels.Store(string(request.ID), &cancel)
			unanswered.Add(1)
			calls = append(calls, func() {
				s.service.Go(ctx, request.Method, request.Params, func(result json.RawMessage, failure *service.Error) {
					s.cancels.CompareAndDelete(string(request.ID), &cancel)
					cancel()
					replies[i] = request.Reply(result, errorOf(failure))
					answered()
				})
			})
		}
	}
	s.open <- struct{}{}
	s.queue <- func() {
		for _, call := range calls {
			call()
		}
		answered()
	}
}

func (s *server) cancel(params json.RawMessage) *service.Error {
	var target struct{ ID json.RawMessage }
	if json.Unmarshal(params, &target) != nil || target.ID == nil {
		return &service.Error{Kind: service.BadParams, Message: `give the "id" of the request to cancel`}
	}
	if cancel, running := s.cancels.Load(string(target.ID)); running {
		(*cancel.(*context.CancelFunc))()
	}
	return nil
}

func (s *server) askForProgress(params json.RawMessage) *service.Error {
	var wanted struct{ On *bool }
	if json.Unmarshal(params, &wanted) != nil || wanted.On == nil {
		return &service.Error{Kind: service.BadParams, Message: `give "on": true or false`}
	}
	s.reports = *wanted.On
	return nil
}

// reporting returns the context for a request, which sends its progress if that has been asked for.
func (s *server) reporting(ctx context.Context, id json.RawMessage) context.Context {
	if !s.reports || id == nil {
		return ctx
	}
	return service.WithProgress(ctx, func(task string, done float64) {
		s.write(map[string]any{"jsonrpc": "2.0", "method": progressMethod, "params": map[string]any{"id": id, "task": task, "done": done}})
	})
}

// send writes the line that answers a request or a batch. Notifications alone get none.
func (s *server) send(replies []*Response, isBatch bool) {
	replies = slices.DeleteFunc(replies, func(r *Response) bool { return r == nil })
	if len(replies) > 0 && isBatch {
		s.write(replies)
	} else if len(replies) > 0 {
		s.write(replies[0])
	}
}

func (s *server) write(message any) {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := json.NewEncoder(s.out).Encode(message); err != nil {
		s.fail(err)
	}
}
