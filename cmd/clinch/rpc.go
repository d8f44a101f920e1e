package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/clinch-rules/clinch/cmd/internal/rpc"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter/service"
)

type rpcCommand struct{}

const garbagePercent = 25

func (c *rpcCommand) Help() string {
	return `It speaks JSON-RPC 2.0, a message a line, until its input ends. The method "methods" lists the others.
Requests reach the shipped files and the files that they send, never the disk.

Example:

	echo '{"jsonrpc":"2.0","id":1,"method":"describe","params":{"rules":"gurps"}}' | clinch rpc`
}

func (c *rpcCommand) Run(ctx context.Context, console *term.Console) error {
	// Kept fights may fill their limit, and by default the collector lets garbage grow as large again.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
	return rpc.Serve(ctx, service.New(nil), console.In, flushing{console.Out})
}

// flushing sends each reply as soon as it is written.
type flushing struct{ *term.Writer }

func (f flushing) Write(line []byte) (int, error) {
	if _, err := f.Writer.Write(line); err != nil {
		return 0, err
	}
	return len(line), f.Flush()
}
