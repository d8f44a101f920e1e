package main

import (
	"context"

	"github.com/clinch-rules/clinch/cmd/internal/lsp"
	"github.com/clinch-rules/clinch/cmd/internal/term"
)

type lspCommand struct {
	// Some editors pass this to every language server.
	Stdio bool `hidden:""`
}

func (c *lspCommand) Help() string {
	return `An editor starts this, and speaks the Language Server Protocol to it on standard input and output. It marks
mistakes as you type, completes names, explains them, finds where they are declared and used, and formats files.

Example, as the command in an editor's settings:

	clinch lsp`
}

func (c *lspCommand) Run(ctx context.Context, console *term.Console) error {
	return lsp.Serve(ctx, console.In, flushing{console.Out}, currentVersion())
}
