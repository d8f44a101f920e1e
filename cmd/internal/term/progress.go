package term

import (
	"fmt"
	"strings"
	"time"
)

// A Progress is a bar that shows on a terminal while something takes long, and nowhere else.
type Progress struct {
	to      *Writer
	label   string
	next    time.Time
	columns int // that it has drawn over
}

// Progress begins a bar, which stays out of sight for a moment so that quick work doesn't flicker.
func (w *Writer) Progress(label string) *Progress {
	return &Progress{to: w, label: label, next: time.Now().Add(200 * time.Millisecond)}
}

// Set shows what share is done, from 0 to 1.
func (p *Progress) Set(done float64) {
	if !p.to.Terminal || time.Now().Before(p.next) {
		return
	}
	const columns = 20
	p.next = time.Now().Add(50 * time.Millisecond)
	line := fmt.Sprintf("%s %3.0f%% %-*s▏", p.label, 100*done, columns, Bar(done, columns))
	p.columns = Width(line)
	p.to.Printf("\r%s", Dim.Of(line))
}

// Learning gives a function that shows the progress of learning best play, with a new bar each time that begins.
func (w *Writer) Learning() func(done float64) {
	var bar *Progress
	return func(done float64) {
		if bar == nil {
			bar = w.Progress("learning best play")
		}
		if done < 1 {
			bar.Set(done)
			return
		}
		bar.Clear()
		bar = nil
	}
}

// Clear takes the bar away.
func (p *Progress) Clear() {
	if p.columns > 0 {
		p.to.Printf("\r%s\r", strings.Repeat(" ", p.columns))
	}
}
