package service

import (
	"github.com/clinch-rules/clinch/interpreter/editor"
)

// DocumentParams name a rules file that is being edited, whose text is among "files".
// Any "rules" are what it is stacked on, for a house rule that extends nothing.
type DocumentParams struct {
	RulesParams
	File string `json:"file"`
}

// CursorParams name a place in a rules file.
type CursorParams struct {
	DocumentParams
	// Offset counts UTF-16 code units from the start of the text, as JavaScript does.
	Offset int `json:"offset"`
}

// Marks are the mistakes and warnings to mark in a file.
type Marks struct {
	Marks []editor.Diagnostic `json:"marks"`
}

// Hovered has no hover where there is no name.
type Hovered struct {
	Hover *editor.Hover `json:"hover,omitempty"`
}

// Places are stretches of files.
type Places struct {
	Places []editor.Location `json:"places"`
}

func inDocument[R any](c *call, p DocumentParams, ask func(*editor.Document) R) (result R, err error) {
	d, err := c.workspace.Open(c.ctx, c.loader(p.RulesParams), p.File, p.Rules...)
	if err != nil {
		return result, err
	}
	return ask(d), nil
}

func (c *call) marks(p DocumentParams) (Marks, error) {
	return inDocument(c, p, func(d *editor.Document) Marks { return Marks{d.Diagnostics()} })
}

func (c *call) complete(p CursorParams) (editor.Completion, error) {
	return inDocument(c, p.DocumentParams, func(d *editor.Document) editor.Completion { return d.Complete(p.Offset) })
}

func (c *call) hover(p CursorParams) (Hovered, error) {
	return inDocument(c, p.DocumentParams, func(d *editor.Document) Hovered { return Hovered{d.Hover(p.Offset)} })
}

func (c *call) definition(p CursorParams) (Places, error) {
	return inDocument(c, p.DocumentParams, func(d *editor.Document) Places { return Places{d.Definition(p.Offset)} })
}

func (c *call) references(p CursorParams) (Places, error) {
	return inDocument(c, p.DocumentParams, func(d *editor.Document) Places { return Places{d.References(p.Offset, true)} })
}
