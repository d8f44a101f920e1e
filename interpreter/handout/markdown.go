package handout

import (
	"regexp"
	"strconv"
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

func markdown(blocks []block) string {
	marks := strings.NewReplacer(openTerm, "*", closeTerm, "*", openBold, "**", closeBold, "**")
	inline := func(text string) string { return marks.Replace(EscapeMarkdown(text)) }

	var out strings.Builder
	var writeList func(items []item, indent string, numbered bool)
	writeList = func(items []item, indent string, numbered bool) {
		for i, it := range items {
			bullet := "- "
			if numbered {
				bullet = strconv.Itoa(i+1) + ". "
			}
			out.WriteString(indent + bullet + inline(it.text) + "\n")
			writeList(it.items, indent+strings.Repeat(" ", len(bullet)), false)
		}
	}
	for i, b := range blocks {
		if i > 0 {
			out.WriteString("\n")
		}
		if b.text != "" {
			out.WriteString(strings.TrimSpace(strings.Repeat("#", b.level)+" "+inline(b.text)) + "\n")
		}
		writeList(b.items, "", b.numbered)
		for r, row := range b.rows {
			for _, cell := range row {
				out.WriteString("|" + inline(" "+cell) + " ")
			}
			if out.WriteString("|\n"); r == 0 {
				out.WriteString(strings.Repeat("|---", len(row)) + "|\n")
			}
		}
	}
	return out.String()
}
