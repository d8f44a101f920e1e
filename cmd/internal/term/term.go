// Package term writes for a terminal. Whatever it is given is made harmless first, and color appears only on a screen.
package term

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	xterm "golang.org/x/term"

	"github.com/clinch-rules/clinch/dsl"
)

// Lines are pageWidth long in a file or a pipe, and follow a terminal between the other two.
const narrowest, pageWidth, widest = 40, 80, 120

// A Console is a command's standard streams.
type Console struct {
	In  *os.File
	Out *Writer // buffered until Flush
	Err *Writer // written at once, after whatever Out holds
}

// Standard is the console of this process.
func Standard() *Console {
	out, err := NewWriter(os.Stdout), NewWriter(os.Stderr)
	err.after = out
	return &Console{os.Stdin, out, err}
}

// IsTerminal reports whether a person is at the other end of a file.
func IsTerminal(file *os.File) bool { return xterm.IsTerminal(int(file.Fd())) }

// A Writer prints text. It remembers the first failure, which Flush reports.
type Writer struct {
	Width    int
	Terminal bool
	color    bool
	buffer   *bufio.Writer
	after    *Writer
}

// NewWriter suits its output to where it goes.
func NewWriter(to io.Writer) *Writer {
	w := &Writer{Width: pageWidth, buffer: bufio.NewWriter(to)}
	if file, ok := to.(*os.File); ok && IsTerminal(file) {
		w.Terminal = true
		w.color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && understandsColor(file)
		if width, _, err := xterm.GetSize(int(file.Fd())); err == nil && width > 0 {
			w.Width = min(max(width, narrowest), widest)
		}
	}
	return w
}

// Write passes bytes on as they are, so it is only for text that is already safe, or that isn't meant for a screen.
func (w *Writer) Write(data []byte) (int, error) {
	if w.after == nil {
		return w.buffer.Write(data)
	}
	w.after.Flush()
	defer w.Flush()
	return w.buffer.Write(data)
}

// Flush writes what is waiting.
func (w *Writer) Flush() error { return w.buffer.Flush() }

// Printf is fmt.Printf, with every argument made harmless and kept to one line, and any Styled one colored.
func (w *Writer) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, uint64, float64, bool:
			safe[i] = arg
		default:
			safe[i] = w.paint(styled(arg))
		}
	}
	fmt.Fprintf(w, format, safe...)
}

// Println prints each of its arguments as Printf would, with spaces between, and ends the line.
func (w *Writer) Println(args ...any) {
	w.Printf(strings.TrimSpace(strings.Repeat("%v ", len(args)))+"\n", args...)
}

// Lines prints text that has line breaks of its own.
func (w *Writer) Lines(text string) {
	for line := range strings.Lines(text) {
		w.Println(strings.TrimRight(line, "\r\n"))
	}
}

// Wrap prints a string or a Styled as a paragraph. Its first line follows first, and the others follow rest.
func (w *Writer) Wrap(first, rest string, text any) {
	whole := styled(text)
	for _, line := range Wrap(whole.Text, w.Width-Width(first), w.Width-Width(rest)) {
		w.Printf("%s%s\n", first, whole.Style.Of(line))
		first = rest
	}
}

// JSON prints a value as indented JSON.
func (w *Writer) JSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON lets through some characters that a terminal would obey.
	var safe strings.Builder
	for _, r := range text.String() {
		if r > '~' && r <= 0xffff && dsl.Printable(string(r)) != string(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w, safe.String())
	return err
}

// A Style is a way to color text.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Styled is text in a style, for a Writer's methods.
type Styled struct {
	Style Style
	Text  string
}

// Of gives text the style.
func (s Style) Of(text string) Styled { return Styled{s, text} }

func styled(value any) Styled {
	text, ok := value.(Styled)
	if !ok {
		text.Text = fmt.Sprint(value)
	}
	text.Text = dsl.Printable(text.Text)
	return text
}

func (w *Writer) paint(s Styled) string {
	if !w.color || s.Style == Plain || s.Text == "" {
		return s.Text
	}
	return "\x1b[" + string(s.Style) + "m" + s.Text + "\x1b[0m"
}
