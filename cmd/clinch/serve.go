package main

import (
	"context"

	"github.com/pkg/browser"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/cmd/internal/workbench"
)

type serveCommand struct {
	Folder string `arg:"" optional:"" default:"." help:"The folder of your rules and encounters. By default, this one."`
	Port   uint16 `placeholder:"N" help:"Listen on this port, rather than on 7465 or any that is free."`
	NoOpen bool   `help:"Print the address without opening a browser."`
}

func (c *serveCommand) Help() string {
	return `Only this computer can reach the page, and the page can reach only the rules, encounters and sheets in the folder.

Example:

	clinch serve campaign`
}

func (c *serveCommand) Run(ctx context.Context, console *term.Console) error {
	server, err := workbench.Listen(c.Folder, int(c.Port))
	if err != nil {
		return err
	}
	console.Out.Printf("The workbench for %s is at\n\n  %s\n\nPress Ctrl-C to stop it.\n", server.Folder(), term.Cyan.Of(server.URL()))
	if err := console.Out.Flush(); err != nil {
		return err
	}
	if console.Out.Terminal && !c.NoOpen {
		go browser.OpenURL(server.OneTimeURL()) // if there is no browser, the address is on the screen
	}
	return server.Serve(ctx)
}
