package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
)

// A canvas is a picture that grows downward. It has its own white ground, so it reads on a dark page too.
type canvas struct {
	body  strings.Builder
	title string
	width float64
	y     float64
}

const (
	pictureWidth = 720
	padding      = 24
	lineHeight   = 20
	letterWidth  = 7 // about, at the usual size

	ink, faint, rule = "#1f2933", "#616e7c", "#e1e5ea"
)

// colorOf gives a series its color, from Okabe and Ito's set, which the color-blind can tell apart.
func colorOf(series int) string {
	colors := []string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}
	return colors[series%len(colors)]
}

func escape(text string) string {
	var escaped bytes.Buffer
	xml.EscapeText(&escaped, []byte(dsl.Printable(text))) // a buffer can't fail
	return escaped.String()
}

func newCanvas(title string, width float64) *canvas {
	c := &canvas{title: title, width: max(width, pictureWidth), y: padding - 8}
	for _, line := range c.wrap(title, 1.45) {
		c.y += 24
		c.text(padding, c.y, `font-size="18" font-weight="600"`, line)
	}
	c.y += 8
	return c
}

func (c *canvas) wrap(text string, size float64) []string {
	room := int((c.width - 2*padding) / (letterWidth * size))
	return term.Wrap(text, room, room)
}

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(&c.body, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, escape(text))
}

const (
	toRight  = `text-anchor="end"`
	centered = `text-anchor="middle"`
	isFaint  = ` fill="` + faint + `"`
)

func (c *canvas) rect(x, y, width, height float64, color string) {
	fmt.Fprintf(&c.body, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x, y, width, height, color)
}

func (c *canvas) line(x1, y1, x2, y2 float64, color string, thickness float64) {
	fmt.Fprintf(&c.body, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" stroke=\"%s\" stroke-width=\"%g\"/>\n",
		x1, y1, x2, y2, color, thickness)
}

func (c *canvas) heading(title, note string) {
	c.y += lineHeight + 8
	if note != "" {
		title += ": " + note
	}
	c.text(padding, c.y, `font-size="14" font-weight="600"`, title)
	c.y += 8
}

// legend names the series' colors.
func (c *canvas) legend(names []string) {
	x := float64(padding)
	c.y += lineHeight
	for i, name := range names {
		width := 36 + letterWidth*float64(term.Width(name))
		if x+width > c.width && x > padding {
			x, c.y = padding, c.y+lineHeight
		}
		c.rect(x, c.y-10, 12, 12, colorOf(i))
		c.text(x+18, c.y, "", name)
		x += width
	}
	c.y += 8
}

// finish writes some notes, whose play it was and how the odds were found at the foot, and gives the file.
func (c *canvas) finish(notes []string, play, method string) []byte {
	c.y += 8
	for i, note := range append(notes[:len(notes):len(notes)], strings.TrimSpace(play+" "+method)) {
		for _, line := range c.wrap(note, 0.95) {
			c.y += lineHeight
			if i < len(notes) {
				c.text(padding, c.y, "", line)
			} else {
				c.text(padding, c.y, isFaint, line)
			}
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" `+
		`viewBox="0 0 %.0[1]f %.0[2]f" role="img" `+
		`font-family="system-ui, sans-serif" font-size="13" fill="%[3]s">`+"\n<title>%[4]s</title>\n"+
		`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%[5]s</svg>\n", c.width, c.y+padding-4, ink, escape(c.title), c.body.String())
}

// shorten keeps a label within some letters.
func shorten(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
