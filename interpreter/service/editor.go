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

func inDocument[R any](c *call, p documentParams, ask func(*editor.Document) R) (result R, err error) {
	d, err := c.workspace.Open(c.ctx, c.loader(p.rulesParams), p.File, p.Rules...)
	if err != nil {
		return result, err
	}
	return ask(d), nil
}

func (c *call) marks(p documentParams) (marks, error) {
	return inDocument(c, p, func(d *editor.Document) marks { return marks{d.Diagnostics()} })
}

func (c *call) complete(p cursorParams) (editor.Completion, error) {
	return inDocument(c, p.documentParams, func(d *editor.Document) editor.Completion { return d.Complete(p.Offset) })
}

func (c *call) hover(p cursorParams) (hovered, error) {
	return inDocument(c, p.documentParams, func(d *editor.Document) hovered { return hovered{d.Hover(p.Offset)} })
}

func (c *call) definition(p cursorParams) (places, error) {
	return inDocument(c, p.documentParams, func(d *editor.Document) places { return places{d.Definition(p.Offset)} })
}

func (c *call) references(p cursorParams) (places, error) {
	return inDocument(c, p.documentParams, func(d *editor.Document) places { return places{d.References(p.Offset, true)} })
}
