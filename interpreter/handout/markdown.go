package handout

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// EscapeMarkdown keeps text from being read as Markdown, as HTML, or as an address to link to.
func EscapeMarkdown(text string) string {
	return markup().ReplaceAllStringFunc(text, func(found string) string {
		return found[:len(found)-1] + `\` + found[len(found)-1:]
	})
}

// markup finds what ends in a character that has a meaning anywhere, or at the start of a line.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)[\\\\`*_\\[\\]<>&~|#$@]|^[-+=]|^[0-9]+[.)]|://|www\\.")
})

func (s *sheet) markdown() string {
	blocks := []string{"# " + EscapeMarkdown(s.Title), EscapeMarkdown(s.Intro)}
	for _, section := range s.Sections {
		blocks = append(blocks, "## "+EscapeMarkdown(section.Title), EscapeMarkdown(section.Intro))
		for _, c := range section.Cards {
			blocks = append(blocks, c.markdown()...)
		}
	}
	return join("\n\n", append(blocks, wrap("---\n\n", s.Notice, ""))...) + "\n"
}

func (c card) markdown() (blocks []string) {
	if c.Head.Name != "" {
		blocks = append(blocks, join(" ", "###", c.Head.star(), EscapeMarkdown(c.Head.Name), wrap("(", c.Head.Value, ")")))
	}
	blocks = append(blocks, c.Head.markdown())
	for _, g := range c.Groups {
		var items []string
		for _, r := range g.Rows {
			items = append(items, join(" ", "-", r.star(), wrap("**", r.Name, ".**"), wrap("", r.Value, ":"), r.markdown()))
		}
		blocks = append(blocks, wrap("*", g.Label, "*"), join("\n", items...))
	}
	var lines []string
	for i, cells := range c.Table {
		line := "|"
		for _, cell := range cells {
			line += EscapeMarkdown(" "+cell) + " |"
		}
		lines = append(lines, line)
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(cells))+"|")
		}
	}
	return append(blocks, join("\n", lines...))
}

func (r row) star() string {
	if r.House {
		return "★"
	}
	return ""
}

// markdown gives all of a row that follows its name and its value.
func (r row) markdown() string {
	pieces := []string{EscapeMarkdown(r.Text)}
	for line := range strings.Lines(r.Code) {
		open, end := "`", "`"
		if ticks := strings.Repeat("`", strings.Count(line, "`")+1); len(ticks) > 1 { // more than the code has, so it cannot end the span
			open, end = ticks+" ", " "+ticks
		}
		pieces = append(pieces, open+strings.TrimSpace(line)+end)
	}
	var bands []string
	for _, b := range r.Bands {
		bands = append(bands, b.Key+": "+b.Result)
	}
	return join(" ", append(pieces, wrap("", strings.Join(bands, " · "), ""), wrap("(", r.aside(), ")"), wrap("*", r.Was, "*"))...)
}

// wrap escapes text and puts markup around it, unless it is empty.
func wrap(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + EscapeMarkdown(text) + after
}

// join leaves out the empty pieces.
func join(separator string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), separator)
}
