// Package lsp is a language server for rules files. What it knows comes from the editor package.
//
// Messages are handled one at a time, in order, since none takes more than some milliseconds.
package lsp

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
)

// ErrNoShutdown is for an editor that says "exit" without "shutdown", which the protocol counts as a failure.
var ErrNoShutdown = errors.New("the editor ended the language server without shutting it down")

type server struct {
	conn      jsonrpc2.Conn
	version   string
	workspace editor.Workspace
	shipped   shippedCopies
	texts     map[string]string  // of the open files, by path
	uris      map[string]uri.URI // the same files, as the editor names them
	shutDown  bool
	exited    chan error
}

// Serve speaks to an editor until it says to exit, its input ends or the context does.
func Serve(ctx context.Context, in io.ReadCloser, out io.Writer, version string) error {
	stream := jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{in, out})
	s := &server{
		conn: jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(codec{})), version: version,
		texts: map[string]string{}, uris: map[string]uri.URI{}, exited: make(chan error, 1),
	}
	s.conn.Go(ctx, s.handle)
	select {
	case err := <-s.exited:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-s.conn.Done():
	}
	select {
	case err := <-s.exited:
		return err
	default:
	}
	if err := s.conn.Err(); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// codec knows the protocol's unions.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error) { return protocol.Marshal(v) }

func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	switch request.Method() {
	case protocol.MethodInitialize:
		return s.capabilities(), nil
	case protocol.MethodShutdown:
		s.shutDown = true
		return nil, nil
	case protocol.MethodExit:
		s.exit()
		return nil, nil
	case protocol.MethodTextDocumentDidOpen:
		return with(ctx, request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return with(ctx, request, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return nil, s.publishAll(ctx)
	case protocol.MethodTextDocumentDidClose:
		return with(ctx, request, s.didClose)
	case protocol.MethodTextDocumentCompletion:
		return with(ctx, request, s.complete)
	case protocol.MethodTextDocumentHover:
		return with(ctx, request, s.hover)
	case protocol.MethodTextDocumentDefinition:
		return with(ctx, request, s.definition)
	case protocol.MethodTextDocumentReferences:
		return with(ctx, request, s.references)
	case protocol.MethodTextDocumentFormatting:
		return with(ctx, request, s.format)
	}
	if !request.IsCall() {
		return nil, nil
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, request)
}

func with[P any](ctx context.Context, request *jsonrpc2.Request, handle func(context.Context, *P) (any, error)) (any, error) {
	var params P
	// Strings that are decoded may share the message's memory, which is used again.
	if protocol.Unmarshal(append([]byte(nil), request.Params()...), &params) != nil {
		if !request.IsCall() {
			return nil, nil
		}
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "these are not the params of %s", request.Method())
	}
	return handle(ctx, &params)
}

func (s *server) exit() {
	var err error
	if !s.shutDown {
		err = ErrNoShutdown
	}
	select {
	case s.exited <- err:
	default:
	}
}

func (s *server) capabilities() *protocol.InitializeResult {
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "clinch", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			CompletionProvider:         &protocol.CompletionOptions{TriggerCharacters: []string{".", `"`, "/"}},
			HoverProvider:              protocol.Boolean(true),
			DefinitionProvider:         protocol.Boolean(true),
			ReferencesProvider:         protocol.Boolean(true),
			DocumentFormattingProvider: protocol.Boolean(true),
		},
	}
}

// pathOf gives a document that has never been saved a name that no file has.
func pathOf(document uri.URI) string {
	if document.IsFile() {
		return filepath.ToSlash(filepath.Clean(document.FsPath()))
	}
	return "(unsaved) " + uri.Basename(document)
}

func (s *server) open(ctx context.Context, document uri.URI) (*editor.Document, error) {
	return s.workspace.Open(ctx, interpreter.Loader{Disk: true, Texts: s.texts}, pathOf(document))
}

func (s *server) didOpen(ctx context.Context, p *protocol.DidOpenTextDocumentParams) (any, error) {
	path := pathOf(p.TextDocument.URI)
	s.texts[path], s.uris[path] = p.TextDocument.Text, p.TextDocument.URI
	return nil, s.publish(ctx, p.TextDocument.URI)
}

// didChange leaves the other open files until this one is saved, so that a keystroke costs the same with many.
func (s *server) didChange(ctx context.Context, p *protocol.DidChangeTextDocumentParams) (any, error) {
	for _, change := range p.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.texts[pathOf(p.TextDocument.URI)] = whole.Text
		}
	}
	return nil, s.publish(ctx, p.TextDocument.URI)
}

func (s *server) didClose(ctx context.Context, p *protocol.DidCloseTextDocumentParams) (any, error) {
	delete(s.texts, pathOf(p.TextDocument.URI))
	delete(s.uris, pathOf(p.TextDocument.URI))
	return nil, errors.Join(s.send(ctx, p.TextDocument.URI, nil), s.publishAll(ctx))
}
