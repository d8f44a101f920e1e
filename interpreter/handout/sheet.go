package handout

import (
	"slices"
	"strings"
)

// A sheet is a handout in no particular format. All its text is plain, and on one line except for Code.
type sheet struct {
	Title, Intro string
	Sections     []section
	Notice       string
}

type section struct {
	Title, Intro string
	Cards        []card
}

// A card is what is read together, such as one maneuver.
type card struct {
	Head   row
	Groups []group
	Table  [][]string // the first row is the header
}

type group struct {
	Label string
	Rows  []row
}

// A row is one rule. Any field may be empty.
type row struct {
	Name, Value, Text string
	Code              string // source, to be shown as it is
	Bands             []band // of a table
	Notes             []string
	Was               string // the comment on what it replaced
	House             bool
}

type band struct{ Key, Result string }

func (c card) filled() bool {
	return c.Head.Name+c.Head.Text != "" || c.Groups != nil || c.Table != nil
}

// aside joins a row's notes.
func (r row) aside() string { return strings.Join(r.Notes, "; ") }

// add leaves out empty cards, and a section that has no others.
func (s *sheet) add(title, intro string, cards ...card) {
	if cards = slices.DeleteFunc(cards, func(c card) bool { return !c.filled() }); len(cards) > 0 {
		s.Sections = append(s.Sections, section{title, intro, cards})
	}
}
