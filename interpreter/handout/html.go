package handout

import (
	_ "embed"
	"fmt"
	"html"
	"strings"
)

//go:embed sheet.css
var styles string

// A page is HTML being written. Package html/template would add a seventh to the size of the WebAssembly module.
type page struct{ strings.Builder }

// put writes markup, with an escaped text in place of each %s. Nothing that comes from the rules is written any other way.
func (p *page) put(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	fmt.Fprintf(p, markup, escaped...)
}

// putAny is put for one text, and writes nothing if that is empty.
func (p *page) putAny(markup, text string) {
	if text != "" {
		p.put(markup, text)
	}
}

func (s *sheet) html() string {
	p := &page{}
	p.put(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>%s</title>
`, s.Title)
	p.WriteString("<style>\n" + styles + "</style>\n")
	p.put("<header><h1>%s</h1>", s.Title)
	p.putAny("<p>%s</p>", s.Intro)
	p.put("</header>\n<main>")
	for _, section := range s.Sections {
		p.put("\n<section><h2>%s</h2>", section.Title)
		p.putAny("<p>%s</p>", section.Intro)
		for _, c := range section.Cards {
			p.card(c)
		}
		p.put("\n</section>")
	}
	p.put("\n</main>\n")
	p.putAny("<footer>%s</footer>\n", s.Notice)
	p.put("</html>\n")
	return p.String()
}

func (p *page) card(c card) {
	p.put("\n<article>")
	if c.Head.Name != "" {
		p.put("<h3>")
		p.star(c.Head)
		p.put("%s", c.Head.Name)
		p.putAny(` <span class="value">%s</span>`, c.Head.Value)
		p.put("</h3>")
	}
	if c.Head.Text+c.Head.Code+c.Head.aside() != "" {
		p.put("<p>")
		p.words(c.Head)
		p.put("</p>")
	}
	for _, g := range c.Groups {
		p.put("\n")
		p.putAny("<h4>%s</h4>", g.Label)
		p.put("<ul>")
		for _, r := range g.Rows {
			p.item(r)
		}
		p.put("\n</ul>")
	}
	if len(c.Table) > 0 {
		p.table(c.Table)
	}
	p.put("\n</article>")
}

func (p *page) item(r row) {
	if r.Value == "" {
		p.put("\n<li>")
	} else {
		p.put("\n"+`<li class="valued"><span class="value">%s</span>`, r.Value)
	}
	p.star(r)
	p.putAny("<b>%s.</b> ", r.Name)
	p.words(r)
	p.put("</li>")
}

func (p *page) star(r row) {
	if r.House {
		p.put(`<span class="house" title="house rule">★</span> `)
	}
}

func (p *page) words(r row) {
	p.put("%s", r.Text)
	p.putAny(" <code>%s</code>", r.Code)
	if len(r.Bands) > 0 {
		p.put(`<span class="bands">`)
		for _, b := range r.Bands {
			p.put("<span>%s <b>%s</b></span> ", b.Key, b.Result)
		}
		p.put("</span>")
	}
	p.putAny(" <small>(%s)</small>", r.aside())
	p.putAny(" <small><i>%s</i></small>", r.Was)
}

func (p *page) table(rows [][]string) {
	p.put("\n<table>")
	cell := "<th>%s</th>"
	for _, cells := range rows {
		p.put("\n<tr>")
		for _, text := range cells {
			p.put(cell, text)
		}
		p.put("</tr>")
		cell = "<td>%s</td>"
	}
	p.put("\n</table>")
}
