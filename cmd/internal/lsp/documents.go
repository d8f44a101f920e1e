package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
)

// pathOf is a document's path. One that has never been saved gets a name that no file has.
func pathOf(document uri.URI) string {
	if document.IsFile() {
		return filepath.ToSlash(filepath.Clean(document.FsPath()))
	}
	return "(unsaved) " + uri.Basename(document)
}

func (s *server) open(document uri.URI) (*editor.Document, error) {
	return s.workspace.Open(s.ctx, interpreter.Loader{Disk: true, Texts: s.texts}, pathOf(document))
}

func (s *server) didOpen(p *protocol.DidOpenTextDocumentParams) (any, error) {
	path := pathOf(p.TextDocument.URI)
	s.texts[path], s.uris[path] = p.TextDocument.Text, p.TextDocument.URI
	return nil, s.publish(p.TextDocument.URI)
}

// didChange checks only this file, so that a keystroke costs the same however many are open. Saving checks the others.
func (s *server) didChange(p *protocol.DidChangeTextDocumentParams) (any, error) {
	for _, change := range p.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.texts[pathOf(p.TextDocument.URI)] = whole.Text
		}
	}
	return nil, s.publish(p.TextDocument.URI)
}

func (s *server) didClose(p *protocol.DidCloseTextDocumentParams) (any, error) {
	delete(s.texts, pathOf(p.TextDocument.URI))
	delete(s.uris, pathOf(p.TextDocument.URI))
	return nil, errors.Join(s.sendDiagnostics(p.TextDocument.URI, nil), s.publishAll())
}

func (s *server) publishAll() (err error) {
	for _, document := range slices.Sorted(maps.Values(s.uris)) {
		err = errors.Join(err, s.publish(document))
	}
	return err
}

func (s *server) publish(document uri.URI) error {
	d, err := s.open(document)
	if err != nil {
		return s.sendDiagnostics(document, []editor.Diagnostic{{Message: err.Error()}})
	}
	return s.sendDiagnostics(document, d.Diagnostics())
}

func (s *server) sendDiagnostics(document uri.URI, problems []editor.Diagnostic) error {
	params := &protocol.PublishDiagnosticsParams{URI: document, Diagnostics: []protocol.Diagnostic{}}
	for _, problem := range problems {
		d := protocol.Diagnostic{Range: rangeOf(problem.Range), Severity: protocol.DiagnosticSeverityError}
		if problem.Warning {
			d.Severity = protocol.DiagnosticSeverityWarning
		}
		message := strings.TrimSpace(problem.Message + "\n" + problem.Hint)
		for _, note := range problem.Notes {
			location, err := s.locate(editor.Location{File: note.File, Range: note.Range})
			if err == nil && s.client.TextDocument.PublishDiagnostics.RelatedInformation {
				d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: location, Message: note.Message})
			} else {
				message += fmt.Sprintf("\n%s:%d: %s", filepath.Base(note.File), note.Line, note.Message)
			}
		}
		d.Source, d.Message = protocol.NewOptional("clinch"), protocol.String(message)
		params.Diagnostics = append(params.Diagnostics, d)
	}
	encoded, err := protocol.Marshal(params)
	if err != nil {
		return err
	}
	return s.write(json.RawMessage(jsonrpc2.AppendNotification(nil, protocol.MethodTextDocumentPublishDiagnostics, encoded)))
}

func rangeOf(r editor.Range) protocol.Range {
	position := func(p editor.Position) protocol.Position {
		return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)}
	}
	return protocol.Range{Start: position(r.Start), End: position(r.End)}
}

// locate names a place by a URI that the editor can open. For a shipped file, that is a copy on disk.
func (s *server) locate(l editor.Location) (_ protocol.Location, err error) {
	if open, ok := s.uris[l.File]; ok {
		return protocol.Location{URI: open, Range: rangeOf(l.Range)}, nil
	}
	path, isShipped := strings.CutPrefix(l.File, "@")
	if isShipped && s.shipped == "" {
		s.shipped, err = copyShipped()
	}
	if isShipped {
		path = filepath.Join(s.shipped, path)
	}
	path, failure := filepath.Abs(path)
	return protocol.Location{URI: uri.File(path), Range: rangeOf(l.Range)}, errors.Join(err, failure)
}

func (s *server) locateAll(locations []editor.Location) (all []protocol.Location, err error) {
	all = make([]protocol.Location, len(locations))
	for i, l := range locations {
		if all[i], err = s.locate(l); err != nil {
			return nil, err
		}
	}
	return all, nil
}
