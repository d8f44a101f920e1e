package prompt

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/peterh/liner"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
)

// An input gives lines from a keyboard, with history and completion, or from a script.
type input struct {
	ctx      context.Context
	out      *term.Writer
	keyboard *liner.State // nil for a script
	script   *bufio.Scanner
	echo     bool // nothing else will show the line
}

func newInput(ctx context.Context, console *term.Console) *input {
	in := &input{ctx: ctx, out: console.Out, echo: !term.IsTerminal(console.In) || !console.Out.Terminal}
	if !in.echo && liner.TerminalSupported() {
		in.keyboard = liner.NewLiner()
		in.keyboard.SetCtrlCAborts(true)
		in.keyboard.SetTabCompletionStyle(liner.TabPrints)
		return in
	}
	in.script = bufio.NewScanner(transform.NewReader(console.In, utf.BOMOverride(utf.UTF8.NewDecoder())))
	in.script.Buffer(nil, limits.FileBytes)
	return in
}

func (in *input) close() {
	if in.keyboard != nil {
		in.keyboard.Close()
	}
}

// read gives the next line. Its error is io.EOF at the end, and errCanceled for Ctrl-C at a keyboard.
// Complete gives the words that may follow some text.
func (in *input) read(label string, complete func(before string) []string) (string, error) {
	label = strings.Map(visible, label)
	if in.keyboard == nil {
		in.out.Printf("%s", label)
	}
	if err := in.out.Flush(); err != nil {
		return "", fatal{err}
	}
	type result struct {
		line string
		err  error
	}
	done := make(chan result, 1)
	go func() { // a read cannot be interrupted, so a signal leaves it behind
		line, err := in.next(label, complete)
		done <- result{strings.TrimSpace(line), err}
	}()
	select {
	case <-in.ctx.Done():
		return "", fatal{in.ctx.Err()}
	case r := <-done:
		if in.echo || errors.Is(r.err, io.EOF) {
			in.out.Println(r.line)
		}
		return r.line, r.err
	}
}

// visible leaves out of a label the characters that liner refuses.
func visible(r rune) rune {
	if unicode.Is(unicode.C, r) {
		return -1
	}
	return r
}

// A fatal error ends the session.
type fatal struct{ error }

func (f fatal) Unwrap() error { return f.error }

func (in *input) next(label string, complete func(before string) []string) (string, error) {
	if in.keyboard == nil {
		switch {
		case in.script.Scan():
			return in.script.Text(), nil
		case errors.Is(in.script.Err(), bufio.ErrTooLong):
			return "", fatal{dsl.Errorf(dsl.Span{}, "a line of the input is too long: the limit is %d bytes", limits.FileBytes)}
		case in.script.Err() != nil:
			return "", fatal{term.FileError("read", "the input", in.script.Err())}
		}
		return "", fatal{io.EOF}
	}
	in.keyboard.SetWordCompleter(func(line string, at int) (head string, words []string, tail string) {
		typed := string([]rune(line)[:at])
		head = typed[:strings.LastIndexAny(typed, " =")+1]
		for _, word := range startingWith(typed[len(head):], complete(head)) {
			if !strings.HasSuffix(word, "=") {
				word = spell(word) + " "
			}
			words = append(words, dsl.Printable(word))
		}
		return head, words, line[len(typed):]
	})
	line, err := in.keyboard.Prompt(label)
	if errors.Is(err, liner.ErrPromptAborted) {
		return "", errCanceled
	} else if err != nil {
		return "", fatal{err}
	}
	return line, nil
}

// keep puts a line in the history that the arrow keys go through.
func (in *input) keep(line string) {
	if in.keyboard != nil && line != "" {
		in.keyboard.AppendHistory(line)
	}
}
