package service

import (
	"github.com/clinch-rules/clinch/interpreter/editor"
)

// documentParams name a rules file that is being edited, whose text is among "files".
// Any "rules" are what it is stacked on, for a house rule that extends nothing.
type documentParams struct {
	rulesParams
	File string `json:"file"`
}

// cursorParams name a place in a rules file.
type cursorParams struct {
	documentParams
	// Offset counts UTF-16 code units from the start of the text, as JavaScript does.
	Offset int `json:"offset"`
}

// marks are the mistakes and warnings to mark in a file.
type marks struct {
	Marks []editor.Diagnostic `json:"marks"`
}

// hovered has no hover where there is no name.
type hovered struct {
	Hover *editor.Hover `json:"hover,omitempty"`
}

// places are stretches of files.
type places struct {
	Places []editor.Location `json:"places"`
}

func (p documentParams) document() documentParams { return p }

func mark(d *editor.Document, _ documentParams) marks               { return marks{d.Diagnostics()} }
func complete(d *editor.Document, p cursorParams) editor.Completion { return d.Complete(p.Offset) }
func hover(d *editor.Document, p cursorParams) hovered              { return hovered{d.Hover(p.Offset)} }
func definition(d *editor.Document, p cursorParams) places          { return places{d.Definition(p.Offset)} }
func references(d *editor.Document, p cursorParams) places {
	return places{d.References(p.Offset, true)}
}
