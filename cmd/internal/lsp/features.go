package lsp

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/handout"
)

func rangeOf(r editor.Range) protocol.Range {
	position := func(p editor.Position) protocol.Position {
		return protocol.Position{Line: uint32(p.Line), Character: uint32(p.Character)}
	}
	return protocol.Range{Start: position(r.Start), End: position(r.End)}
}

func (s *server) locate(l editor.Location) (protocol.Location, error) {
	if open, ok := s.uris[l.File]; ok {
		return protocol.Location{URI: open, Range: rangeOf(l.Range)}, nil
	}
	path, err := s.shipped.onDisk(l.File)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	return protocol.Location{URI: uri.File(path), Range: rangeOf(l.Range)}, err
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

func (s *server) publishAll(ctx context.Context) error {
	for _, document := range slices.Sorted(maps.Values(s.uris)) {
		if err := s.publish(ctx, document); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) publish(ctx context.Context, document uri.URI) error {
	d, err := s.open(ctx, document)
	if err != nil {
		return s.send(ctx, document, []editor.Diagnostic{{Message: err.Error()}})
	}
	return s.send(ctx, document, d.Diagnostics())
}

func (s *server) send(ctx context.Context, document uri.URI, problems []editor.Diagnostic) error {
	params := &protocol.PublishDiagnosticsParams{URI: document, Diagnostics: []protocol.Diagnostic{}}
	for _, problem := range problems {
		d := protocol.Diagnostic{
			Range: rangeOf(problem.Range), Severity: protocol.DiagnosticSeverityError, Source: protocol.NewOptional("clinch"),
			Message: protocol.String(strings.TrimSpace(problem.Message + "\n" + problem.Hint)),
		}
		if problem.Warning {
			d.Severity = protocol.DiagnosticSeverityWarning
		}
		for _, note := range problem.Notes {
			if location, err := s.locate(note.Location); err == nil { // the mistake is worth showing without its note
				d.RelatedInformation = append(d.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: location, Message: note.Message})
			}
		}
		params.Diagnostics = append(params.Diagnostics, d)
	}
	return s.conn.Notify(ctx, protocol.MethodTextDocumentPublishDiagnostics, params)
}

func (s *server) at(ctx context.Context, p protocol.TextDocumentPositionParams, answer func(d *editor.Document, offset int) (any, error)) (any, error) {
	d, err := s.open(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	return answer(d, d.Offset(int(p.Position.Line), int(p.Position.Character)))
}

func (s *server) complete(ctx context.Context, p *protocol.CompletionParams) (any, error) {
	return s.at(ctx, p.TextDocumentPositionParams, func(d *editor.Document, offset int) (any, error) {
		completion, items := d.Complete(offset), protocol.CompletionItemSlice{}
		for i, item := range completion.Items {
			next := protocol.CompletionItem{
				Label: item.Label, Kind: itemKind(item.Kind), SortText: protocol.NewOptional(fmt.Sprintf("%06d", i)),
				TextEdit: &protocol.TextEdit{Range: rangeOf(completion.Range), NewText: item.Label},
			}
			if item.Detail != "" {
				next.Detail.Set(item.Detail)
			}
			if item.Doc != "" {
				next.Documentation = protocol.String(item.Doc)
			}
			items = append(items, next)
		}
		return items, nil
	})
}

// itemKind picks the nearest of the icons that editors have.
func itemKind(kind string) protocol.CompletionItemKind {
	switch kind {
	case "keyword":
		return protocol.CompletionItemKindKeyword
	case "threshold":
		return protocol.CompletionItemKindConstant
	case "stat", "state", "field", "option":
		return protocol.CompletionItemKindField
	case "parameter", "let":
		return protocol.CompletionItemKindVariable
	case "enum":
		return protocol.CompletionItemKindEnum
	case "member", "phase", "outcome":
		return protocol.CompletionItemKindEnumMember
	case "maneuver", "family", "tactic":
		return protocol.CompletionItemKindClass
	case "file", "ruleset":
		return protocol.CompletionItemKindFile
	}
	return protocol.CompletionItemKindFunction
}

func (s *server) hover(ctx context.Context, p *protocol.HoverParams) (any, error) {
	return s.at(ctx, p.TextDocumentPositionParams, func(d *editor.Document, offset int) (any, error) {
		hover := d.Hover(offset)
		if hover == nil {
			return nil, nil
		}
		contents := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: markdown(hover)}
		return &protocol.Hover{Contents: contents, Range: new(rangeOf(hover.Range))}, nil
	})
}

func markdown(hover *editor.Hover) string {
	blocks := []string{fenced(hover.Declaration)}
	if hover.Doc != "" {
		blocks = append(blocks, handout.EscapeMarkdown(hover.Doc))
	}
	if hover.Value != "" {
		blocks = append(blocks, "Its value is **"+handout.EscapeMarkdown(hover.Value)+"**.")
	}
	if len(hover.History) > 0 {
		blocks = append(blocks, fenced(strings.Join(hover.History, "\n")))
	}
	return strings.Join(blocks, "\n\n")
}

// fenced uses a fence that the text cannot close.
func fenced(text string) string {
	fence := strings.Repeat("`", max(3, strings.Count(text, "`")+1))
	return fence + "clinch\n" + text + "\n" + fence
}

func (s *server) definition(ctx context.Context, p *protocol.DefinitionParams) (any, error) {
	return s.at(ctx, p.TextDocumentPositionParams, func(d *editor.Document, offset int) (any, error) {
		return s.locateAll(d.Definition(offset))
	})
}

func (s *server) references(ctx context.Context, p *protocol.ReferenceParams) (any, error) {
	return s.at(ctx, p.TextDocumentPositionParams, func(d *editor.Document, offset int) (any, error) {
		return s.locateAll(d.References(offset, p.Context.IncludeDeclaration))
	})
}

// format leaves a file that doesn't parse as it is. Its mistakes are marked already.
func (s *server) format(ctx context.Context, p *protocol.DocumentFormattingParams) (any, error) {
	d, err := s.open(ctx, p.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	edits := []protocol.TextEdit{}
	if text, err := d.Format(); err == nil && text != d.Text() {
		edits = append(edits, protocol.TextEdit{Range: rangeOf(d.Whole()), NewText: text})
	}
	return edits, nil
}
