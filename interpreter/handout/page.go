package handout

import (
	"html"
	"strconv"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
)

// Text carries its emphasis as control characters, which users' own text is rid of before it joins in.
const (
	openTerm, closeTerm = "\x01", "\x02"
	openBold, closeBold = "\x03", "\x04"
)

// term marks a name that the handout explains somewhere.
func term(name string) string { return openTerm + words(name) + closeTerm }

func bold(text string) string { return openBold + text + closeBold }

func words(name string) string { return strings.TrimSpace(dsl.Words(dsl.Printable(name))) }

// prose joins the lines of a comment.
func prose(doc string) string { return dsl.Printable(strings.Join(strings.Fields(doc), " ")) }

// A block is a heading, a paragraph, a list or a table.
type block struct {
	level    int // of a heading; 0 for the others
	text     string
	items    []item
	numbered bool
	rows     [][]string // the first is the header
}

// An item of a list may have a list of its own.
type item struct {
	text   string
	items  []item
	result string // for a step that is an outcome, its name
}

// table leaves out the columns that no row fills, and gives nothing if there is no row.
func table(header []string, rows [][]string) []block {
	if len(rows) == 0 {
		return nil
	}
	kept := make([][]string, len(rows)+1)
	for column, title := range header {
		filled := false
		for _, row := range rows {
			filled = filled || row[column] != ""
		}
		if filled {
			kept[0] = append(kept[0], title)
			for i, row := range rows {
				kept[i+1] = append(kept[i+1], row[column])
			}
		}
	}
	return []block{{rows: kept}}
}

func paragraph(text string) []block {
	if text == "" {
		return nil
	}
	return []block{{text: text}}
}

func list(items []item) []block {
	if len(items) == 0 {
		return nil
	}
	return []block{{items: items}}
}

// section gives nothing if there is nothing to put under the heading.
func section(level int, title string, blocks []block) []block {
	if len(blocks) == 0 {
		return nil
	}
	return append([]block{{level: level, text: title}}, blocks...)
}

const style = `
@page { margin: 15mm 16mm; @bottom-center { content: counter(page); font: 8pt sans-serif; color: #666 } }
body { font: 16px/1.4 Charter, Georgia, "DejaVu Serif", serif; color: #111; background: #fff; max-width: 48em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
@media print { body { font-size: 9.5pt; line-height: 1.3; max-width: none; margin: 0; padding: 0 } }
h1, h2, h3, th { font-family: system-ui, "Helvetica Neue", Arial, sans-serif; break-after: avoid }
h1 { font-size: 2em; line-height: 1.1; margin: 0 0 .3em }
h2 { font-size: 1.35em; margin: 1.2em 0 .4em; border-bottom: 2px solid #7a1f1f; color: #7a1f1f }
h3 { font-size: 1.1em; margin: 1.1em 0 .15em }
h3 + p, p:has(+ ul) { break-after: avoid }
p, ul, ol { margin: .3em 0 }
ul { padding-left: 1.4em }
ol { padding-left: 2.2em }
li > ul:has(> li:only-child) { list-style: none; padding-left: .8em }
li { margin: .15em 0; break-inside: avoid }
li ul { margin: 0; color: #333 }
table { border-collapse: collapse; margin: .5em 0; font-size: .93em }
table.wide { width: 100% }
th { white-space: nowrap; text-align: left; font-size: .85em; border-bottom: 1px solid #111 }
th, td { padding: .15em .8em .15em 0; vertical-align: top }
td { border-bottom: 1px solid #ddd; min-width: 4.2em }
tr { break-inside: avoid }
`

func webPage(title string, blocks []block) string {
	marks := strings.NewReplacer(openTerm, "<i>", closeTerm, "</i>", openBold, "<b>", closeBold, "</b>")
	var out strings.Builder
	element := func(tag, text string) {
		out.WriteString("<" + tag + ">" + marks.Replace(html.EscapeString(text)) + "</" + tag + ">")
	}
	var writeList func(items []item, tag string)
	writeList = func(items []item, tag string) {
		if len(items) == 0 {
			return
		}
		out.WriteString("<" + tag + ">\n")
		for _, it := range items {
			out.WriteString("<li>" + marks.Replace(html.EscapeString(it.text)))
			writeList(it.items, "ul")
			out.WriteString("</li>\n")
		}
		out.WriteString("</" + tag + ">")
	}

	out.WriteString("<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n")
	element("title", title)
	out.WriteString("\n<style>" + style + "</style>\n")
	for _, b := range blocks {
		switch {
		case b.level > 0:
			element("h"+strconv.Itoa(b.level), b.text)
		case b.rows != nil:
			out.WriteString(map[bool]string{true: `<table class="wide">`, false: "<table>"}[len(b.rows[0]) > 2])
			for r, row := range b.rows {
				opening, cell, closing := "<tr>", "td", "</tr>\n"
				if r == 0 {
					opening, cell, closing = "<thead><tr>", "th", "</tr></thead>\n"
				}
				out.WriteString(opening)
				for _, text := range row {
					element(cell, text)
				}
				out.WriteString(closing)
			}
			out.WriteString("</table>")
		case b.numbered:
			writeList(b.items, "ol")
		case b.items != nil:
			writeList(b.items, "ul")
		default:
			element("p", b.text)
		}
		out.WriteString("\n")
	}
	return out.String() + "</html>\n"
}
