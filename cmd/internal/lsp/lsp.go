// Package lsp is a language server for rules files. It translates between the Language Server Protocol and
// the editor package, which does all the analysis.
//
// Messages are handled one at a time and in order, since none takes more than some milliseconds. So there are no locks,
// and nothing is ever left to cancel. Only the end of the input or an unreadable header ends a session early.
package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/cmd/internal/rpc"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter/editor"
)

// ErrNoShutdown is for an editor that says "exit" without "shutdown", which the protocol counts as a failure.
var ErrNoShutdown = errors.New("the editor ended the language server without shutting it down")

type server struct {
	ctx       context.Context
	out       io.Writer
	version   string
	client    *clientCapabilities // nil until "initialize"
	shutDown  bool
	workspace editor.Workspace
	shipped   string             // the folder with copies of the shipped files, once it is needed
	texts     map[string]string  // of the open files, by path
	uris      map[string]uri.URI // the same files, as the editor names them
}

// clientCapabilities is the part of what an editor supports that changes our replies.
type clientCapabilities struct {
	TextDocument struct {
		Hover              struct{ ContentFormat []protocol.MarkupKind }
		PublishDiagnostics struct{ RelatedInformation bool }
		Completion         struct{ CompletionItemKind struct{ ValueSet []int } }
	}
}

// Serve speaks to an editor until it says to exit, its input ends or the context does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	s := &server{ctx: ctx, out: out, version: version, texts: map[string]string{}, uris: map[string]uri.URI{}}
	done := make(chan error, 1)
	go func() { done <- s.serve(bufio.NewReader(in)) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) serve(in *bufio.Reader) error {
	for {
		request, err := readRequest(in)
		switch {
		case errors.Is(err, io.EOF), request.Method == protocol.MethodExit && s.shutDown:
			return nil
		case err != nil:
			return err
		case request.Method == protocol.MethodExit:
			return ErrNoShutdown
		}
		if reply := request.Reply(s.answer(request)); reply != nil {
			if err := s.write(reply); err != nil {
				return err
			}
		}
	}
}

// readRequest reads one framed message. The streams of jsonrpc2 won't do: they end the session at an empty or malformed body.
func readRequest(in *bufio.Reader) (rpc.Request, error) {
	header, err := textproto.NewReader(in).ReadMIMEHeader()
	if errors.Is(err, io.EOF) {
		return rpc.Request{}, err
	}
	size, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil || size < 0 || size > limits.RequestBytes {
		return rpc.Request{}, fmt.Errorf("each message must follow a Content-Length header, of at most %d MiB", limits.RequestBytes>>20)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(in, body); err != nil {
		return rpc.Request{}, fmt.Errorf("the input ended inside a message: %w", err)
	}
	return rpc.ParseRequest(body), nil
}

func (s *server) write(message any) error {
	body, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}

// answer holds a request to the protocol's lifecycle, and then handles it. For a notification the outcome is dropped.
func (s *server) answer(request rpc.Request) (json.RawMessage, *rpc.Error) {
	initializing := request.Method == protocol.MethodInitialize
	switch {
	case request.Invalid != nil:
		return nil, request.Invalid
	case s.shutDown:
		return nil, &rpc.Error{Code: jsonrpc2.InvalidRequest, Message: `the server has shut down: only "exit" may follow`}
	case s.client == nil && !initializing:
		return nil, &rpc.Error{Code: jsonrpc2.ServerNotInitialized, Message: `send "initialize" first`}
	case s.client != nil && initializing:
		return nil, &rpc.Error{Code: jsonrpc2.InvalidRequest, Message: "the server is already initialized"}
	}
	result, err := s.handle(request)
	if failure, ok := errors.AsType[*rpc.Error](err); ok {
		return nil, failure
	}
	var encoded []byte
	if err == nil {
		encoded, err = protocol.Marshal(result)
	}
	if err != nil {
		return nil, &rpc.Error{Code: jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), Message: err.Error()}
	}
	return encoded, nil
}

func (s *server) handle(request rpc.Request) (any, error) {
	switch request.Method {
	case protocol.MethodInitialize:
		return s.initialize(request)
	case protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	case protocol.MethodTextDocumentDidOpen:
		return withParams(request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return withParams(request, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return nil, s.publishAll()
	case protocol.MethodTextDocumentDidClose:
		return withParams(request, s.didClose)
	case protocol.MethodTextDocumentCompletion:
		return s.inDocument(request, s.complete)
	case protocol.MethodTextDocumentHover:
		return s.inDocument(request, s.hover)
	case protocol.MethodTextDocumentDefinition:
		return s.inDocument(request, func(q query) (any, error) { return s.locateAll(q.Definition(q.offset)) })
	case protocol.MethodTextDocumentReferences:
		return s.inDocument(request, func(q query) (any, error) { return s.locateAll(q.References(q.offset, q.Context.IncludeDeclaration)) })
	case protocol.MethodTextDocumentRename:
		return s.inDocument(request, s.rename)
	case protocol.MethodTextDocumentFormatting, protocol.MethodTextDocumentRangeFormatting:
		return s.inDocument(request, formatFile)
	}
	return nil, &rpc.Error{Code: jsonrpc2.MethodNotFound, Message: fmt.Sprintf("there is no method %.60q", request.Method)}
}

func invalidParams(request rpc.Request) error {
	return &rpc.Error{Code: jsonrpc2.InvalidParams, Message: "these are not the params of " + request.Method}
}

func withParams[P any](request rpc.Request, handle func(*P) (any, error)) (any, error) {
	var params P
	if protocol.Unmarshal(request.Params, &params) != nil {
		return nil, invalidParams(request)
	}
	return handle(&params)
}

func (s *server) initialize(request rpc.Request) (any, error) {
	var params struct{ Capabilities clientCapabilities }
	if request.Params != nil && json.Unmarshal(request.Params, &params) != nil {
		return nil, invalidParams(request)
	}
	s.client = &params.Capabilities
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "clinch", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			CompletionProvider:              &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`, "/"}},
			HoverProvider:                   protocol.Boolean(true),
			DefinitionProvider:              protocol.Boolean(true),
			ReferencesProvider:              protocol.Boolean(true),
			RenameProvider:                  protocol.Boolean(true),
			DocumentFormattingProvider:      protocol.Boolean(true),
			DocumentRangeFormattingProvider: protocol.Boolean(true),
		},
	}, nil
}
