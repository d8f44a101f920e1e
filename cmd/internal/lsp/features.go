package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/clinch-rules/clinch/cmd/internal/rpc"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/format"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/handout"
)

// queryParams are the params of all the requests about a document. Each request has only some of them.
type queryParams struct {
	TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
	Position     protocol.Position               `json:"position"`
	Range        *protocol.Range                 `json:"range"`
	Context      protocol.ReferenceContext       `json:"context"`
	NewName      string                          `json:"newName"`
}

// A query is such a request with its document analyzed.
type query struct {
	*queryParams
	*editor.Document
	offset int // of Position
}

func (s *server) inDocument(request rpc.Request, answer func(query) (any, error)) (any, error) {
	return withParams(request, func(p *queryParams) (any, error) {
		if p.TextDocument.URI == "" {
			return nil, invalidParams(request)
		}
		d, err := s.open(p.TextDocument.URI)
		if err != nil {
			return nil, err
		}
		return answer(query{p, d, d.Offset(int(p.Position.Line), int(p.Position.Character))})
	})
}

func (s *server) complete(q query) (any, error) {
	completion, items := q.Complete(q.offset), protocol.CompletionItemSlice{}
	for i, item := range completion.Items {
		next := protocol.CompletionItem{
			Label: item.Label, Kind: itemKind(item.Kind), SortText: protocol.NewOptional(fmt.Sprintf("%06d", i)),
			TextEdit: &protocol.TextEdit{Range: rangeOf(completion.Range), NewText: item.Label},
		}
		// A client that lists no kinds knows only those of the protocol's first version.
		if next.Kind > protocol.CompletionItemKindReference && s.client.TextDocument.Completion.CompletionItemKind.ValueSet == nil {
			next.Kind = protocol.CompletionItemKindValue
		}
		if item.Detail != "" {
			next.Detail.Set(item.Detail)
		}
		if item.Doc != "" {
			next.Documentation = protocol.String(item.Doc) // a bare string is plain text, which every client takes
		}
		items = append(items, next)
	}
	return items, nil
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

// hover answers in the first format that the client lists, and in plain text if it lists none.
func (s *server) hover(q query) (any, error) {
	hover := q.Hover(q.offset)
	if hover == nil {
		return nil, nil
	}
	kind, doc, value := protocol.MarkupKindPlainText, hover.Doc, hover.Value
	declaration, history := hover.Declaration, strings.Join(hover.History, "\n")
	if slices.Index(s.client.TextDocument.Hover.ContentFormat, protocol.MarkupKindMarkdown) == 0 {
		kind, doc, value = protocol.MarkupKindMarkdown, handout.EscapeMarkdown(doc), "**"+handout.EscapeMarkdown(value)+"**"
		declaration, history = fenced(declaration), fenced(history)
	}
	text := declaration
	if hover.Doc != "" {
		text += "\n\n" + doc
	}
	if hover.Value != "" {
		text += "\n\nIts value is " + value + "."
	}
	if len(hover.History) > 0 {
		text += "\n\n" + history
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: kind, Value: text}, Range: new(rangeOf(hover.Range))}, nil
}

// fenced makes a Markdown code block, with a fence that the text cannot close.
func fenced(text string) string {
	fence := strings.Repeat("`", max(3, strings.Count(text, "`")+1))
	return fence + "clinch\n" + text + "\n" + fence
}

func (s *server) rename(q query) (any, error) {
	places, err := q.Rename(q.offset, q.NewName)
	if err != nil {
		return nil, err
	}
	locations, err := s.locateAll(places)
	edit := &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for _, l := range locations {
		edit.Changes[l.URI] = append(edit.Changes[l.URI], protocol.TextEdit{Range: l.Range, NewText: q.NewName})
	}
	return edit, err
}

// formatFile lays out the lines that the query's range touches, or the whole file if it has no range.
// It leaves a file that doesn't parse as it is, since its mistakes are marked already.
func formatFile(q query) (any, error) {
	source, whole := &dsl.Source{Text: q.Text()}, rangeOf(q.Whole())
	lines, start, end := whole, 0, len(source.Text)
	if r := q.Range; r != nil {
		lines.Start.Line = min(r.Start.Line, whole.End.Line)
		start = source.Offset(int(lines.Start.Line)+1, 1)
		last := max(r.End.Line, r.Start.Line)
		if last > r.Start.Line && r.End.Character == 0 { // the range stops short of this line
			last--
		}
		if last < whole.End.Line {
			lines.End, end = protocol.Position{Line: last + 1}, source.Offset(int(last)+2, 1)
		}
	}
	text, err := formatBetween(source.Text, start, end)
	if err != nil || text == source.Text[start:end] {
		return []protocol.TextEdit{}, nil
	}
	return []protocol.TextEdit{{Range: lines, NewText: text}}, nil
}

// formatBetween returns the standard layout of the whole lines text[start:end], with the text's own line endings.
// A line's indent depends on the lines above, so it formats all the text, with a comment to mark each end of the part.
func formatBetween(text string, start, end int) (string, error) {
	mark := "# edge"
	for strings.Contains(text, mark) {
		mark += strings.Repeat("e", len(mark))
	}
	mark += "\n"
	hasBefore, hasAfter := start > 0, end < len(text)
	marked := text
	if hasAfter {
		marked = marked[:end] + mark + marked[end:]
	}
	if hasBefore {
		marked = marked[:start] + mark + marked[start:]
	}
	part, err := format.Source(&dsl.Source{Text: marked})
	part = strings.ReplaceAll(part, "\r\n", "\n")
	if hasBefore {
		_, part, _ = strings.Cut(part, mark)
	}
	if hasAfter {
		part, _, _ = strings.Cut(part, mark)
		part = strings.TrimRight(part, " ") // the mark's indent
		if next, _, _ := strings.Cut(text[end:], "\n"); strings.TrimSpace(next) == "" && strings.HasSuffix(part, "\n\n") {
			part = part[:len(part)-1] // the blank line that is due here is there already
		}
	}
	if strings.Contains(text, "\r\n") {
		part = strings.ReplaceAll(part, "\n", "\r\n")
	}
	return part, err
}
