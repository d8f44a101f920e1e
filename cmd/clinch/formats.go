package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
)

// formatFlags choose what form odds take.
type formatFlags struct {
	CSV export `name:"csv" help:"Print a table for a spreadsheet, or save it: --csv odds.csv."`
	SVG export `name:"svg" help:"Print a picture, or save it: --svg odds.svg."`
	jsonFlag
	forceFlag
}

// forceFlag is for commands that save what they would print.
type forceFlag struct {
	Force bool `help:"Replace a file even if Clinch didn't write it, or it has been edited since."`
}

func (f forceFlag) export(path string, data []byte) error {
	err := saves.Export(path, data, f.Force)
	if errors.Is(err, fs.ErrExist) {
		return dsl.Errorf(dsl.Span{}, "%v", err).WithHint("give another name, or add --force to replace it")
	}
	return err
}

// An export is a flag that may be followed by a file's name. That must end in the flag's own name,
// so that an encounter or a house rule after it is never taken for the file, and written over.
type export struct {
	isWanted bool
	file     string
}

func (e *export) IsBool() bool { return true }

func (e *export) Decode(ctx *kong.DecodeContext) error {
	token, ending := ctx.Scan.Peek(), "."+ctx.Value.Name
	e.isWanted = true
	if token.IsValue() && strings.EqualFold(filepath.Ext(token.String()), ending) {
		e.file = ctx.Scan.Pop().String()
	} else if token.Type == kong.FlagValueToken {
		return fmt.Errorf("the file's name must end in %s", ending)
	}
	return nil
}

func (e *export) isPrinted() bool { return e.isWanted && e.file == "" }

func (f *formatFlags) checkFormats() error {
	if csv, svg := f.CSV.isPrinted(), f.SVG.isPrinted(); csv && svg || f.JSON && (csv || svg) {
		return errors.New("only one of --json, --csv and --svg can be printed: save the others, as in --svg odds.svg")
	}
	return nil
}

// formats are one report in each form.
type formats struct {
	json     any
	text     func(*term.Writer)
	csv, svg func() []byte
	notes    []string // what a table has no place for, which goes to standard error if one is printed
}

// show saves the files that were asked for, and prints one form.
func (f *formatFlags) show(console *term.Console, report formats) error {
	if f.CSV.isPrinted() {
		console.Err.Lines(strings.Join(report.notes, "\n"))
	} else if !f.SVG.isPrinted() {
		if err := f.print(console.Out, report.json, func() { report.text(console.Out) }); err != nil {
			return err
		}
	}
	// Without a byte order mark, Excel misreads a saved table's accents.
	return errors.Join(f.deliver(console, f.CSV, "\uFEFF", report.csv), f.deliver(console, f.SVG, "", report.svg))
}

func (f *formatFlags) deliver(console *term.Console, e export, preamble string, render func() []byte) (err error) {
	if e.isPrinted() {
		_, err = console.Out.Write(render())
	} else if e.isWanted {
		err = f.export(e.file, append([]byte(preamble), render()...))
	}
	return err
}
