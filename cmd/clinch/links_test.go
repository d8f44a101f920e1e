package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	links       = regexp.MustCompile(`\]\(([^):]+)\)`) // without a scheme
	headings    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	followed := 0
	for _, page := range docPages(t) {
		for _, link := range links.FindAllStringSubmatch(proseOf(t, page), -1) {
			path, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if path != "" {
				target = filepath.Join(filepath.Dir(page), path)
			}
			_, err := os.Stat(target)
			followed++
			if assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchorsOf(t, target), anchor, "%s links to %s", page, link[1])
			}
		}
	}
	assert.NotZero(t, followed)
}

// proseOf is a page without its fenced examples.
func proseOf(t *testing.T, page string) string { return fences.ReplaceAllString(readPage(t, page), "") }

func anchorsOf(t *testing.T, page string) (anchors []string) {
	for _, heading := range headings.FindAllStringSubmatch(proseOf(t, page), -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return anchors
}

func docPages(t *testing.T) []string {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return append(pages, filepath.Join(projectRoot, "README.md"))
}

func readPage(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}
