// Clinch runs, explains, tests and weighs tabletop combat rules.
//
// Each command has a file, which holds its flags and its output. A command is a struct with a Run method, which may
// take a context.Context (canceled by Ctrl-C) and a *term.Console, and a Help method with an example.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// commands are listed in the order in which help shows them.
type commands struct {
	Run        runCommand        `cmd:"" help:"Play a fight and explain every roll."`
	Play       playCommand       `cmd:"" help:"Run a fight at the table."`
	Odds       oddsCommand       `cmd:"" help:"Give the odds of a fight, or of some actions."`
	Compare    compareCommand    `cmd:"" help:"Show what house rules change in the odds."`
	Balance    balanceCommand    `cmd:"" help:"Judge a fight by best play: which moves matter, and how to play."`
	Check      checkCommand      `cmd:"" help:"Report every error in rules and encounters."`
	Fmt        fmtCommand        `cmd:"" help:"Lay rules files out in the standard style."`
	Test       testCommand       `cmd:"" help:"Run the tests in rules, and measure how much they prove."`
	Show       showCommand       `cmd:"" help:"Show what is shipped, or what rules, a name or a file hold."`
	New        newCommand        `cmd:"" help:"Start a house rule or an encounter."`
	Handout    handoutCommand    `cmd:"" help:"Write rules out for players."`
	Moves      movesCommand      `cmd:"" help:"List a combatant's moves with their odds, and find the best."`
	Verify     verifyCommand     `cmd:"" help:"Search a fight for a broken invariant, an error or a dead end."`
	RPC        rpcCommand        `cmd:"" name:"rpc" help:"Answer JSON-RPC on standard input, for other programs."`
	Serve      serveCommand      `cmd:"" help:"Open the workbench: edit a house rule in a browser, and watch the odds."`
	Lsp        lspCommand        `cmd:"" help:"Be the language server for an editor."`
	Completion completionCommand `cmd:"" help:"Print a script for tab completion in a shell."`

	Version kong.VersionFlag `help:"Print the version."`
}

const description = `Clinch runs tabletop combat rules, explains them and gives their odds.

To watch a fight:  clinch run gurps/duel`

// The exit statuses.
const (
	succeeded   = 0
	atFault     = 1 // a file, a test or an action
	wrongCall   = 2
	interrupted = 130
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

// A usageError is a wrong call, rather than a fault in what the call names.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C doesn't wait
		// Loading rules doesn't watch for Ctrl-C, and files are written whole, so there is no need to wait for long.
		time.Sleep(3 * time.Second)
		fmt.Fprintln(os.Stderr, "interrupted")
		os.Exit(interrupted)
	})
	// Most commands end before they have allocated this much. While it is held, they spend no time collecting garbage,
	// and since it is never touched it takes no memory.
	ballast := make([]byte, 16<<20)
	// Left alone, garbage may grow as large as what is in use, which would double the memory that odds are allowed.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(limits.OddsBytes * 13 / 16)
	}
	status := execute(ctx, os.Args[1:], term.Standard())
	runtime.KeepAlive(ballast)
	os.Exit(status)
}

func execute(ctx context.Context, args []string, console *term.Console) int {
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(args[1:], "--help")
	}
	parser := kong.Must(commandsFor(args[0]),
		kong.Name("clinch"), kong.Description(description), kong.Vars{"version": "clinch " + currentVersion()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 100}),
		kong.KindMapper(reflect.Int, kong.MapperFunc(wholeNumber)), kong.KindMapper(reflect.Uint64, kong.MapperFunc(wholeNumber)),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(console))
	call, err := parser.Parse(args)
	if mistake, ok := errors.AsType[*kong.ParseError](err); ok {
		call, err = mistake.Context, usageError{err}
	} else if err == nil {
		err = call.Run()
	}
	if failure := console.Out.Flush(); failure != nil {
		err = term.FileError("write", "the output", failure)
	}
	return report(err, call, console.Err)
}

// commandsFor returns the commands that kong needs for a first argument. Reading the flags of them all takes a tenth of a short run.
func commandsFor(first string) any {
	all := reflect.TypeFor[commands]()
	version, _ := all.FieldByName("Version")
	for field := range all.Fields() {
		// Completion lists the other commands.
		if strings.ToLower(field.Name) == first && field.Name != version.Name && field.Name != "Completion" {
			return reflect.New(reflect.StructOf([]reflect.StructField{field, version})).Interface()
		}
	}
	return &commands{}
}

// report says what went wrong, and gives the exit status.
func report(err error, call *kong.Context, to *term.Writer) int {
	// Kong joins a command's error with those of hooks, of which there are none.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && len(joined.Unwrap()) == 1 {
		err = joined.Unwrap()[0]
	}
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return succeeded
	case errors.Is(err, errReported):
		return atFault
	case errors.Is(err, context.Canceled):
		to.Println("interrupted")
		return interrupted
	case errors.As(err, new(usageError)):
		to.Error(err)
		help := "clinch"
		if call != nil && call.Selected() != nil {
			help = call.Selected().FullPath()
		}
		to.Printf("  hint: see \"%s --help\"\n", help)
		return wrongCall
	}
	to.Error(err)
	return atFault
}

// version is set for a release, with -ldflags "-X main.version=v1.2.3".
var version string

func currentVersion() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
