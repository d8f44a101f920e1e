package dsl

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the grammar in docs/language.md")

// ebnf is the grammar for a reader: without lookaheads and the productions that only test the block, and with long rules wrapped.
func ebnf() string {
	terms := regexp.MustCompile(`\(\?[=!]|"[^"]*" ?|In[A-Z]\w+ |[()] ?|[^"() ]+ ?| `)
	var out strings.Builder
	for rule := range strings.Lines(grammar().String()) {
		lookahead, column := 0, 0
		for _, term := range terms.FindAllString(strings.TrimSpace(rule), -1) {
			switch {
			case strings.HasPrefix(term, "(?"), lookahead > 0 && term[0] == '(':
				lookahead++
			case lookahead > 0 && term[0] == ')':
				lookahead--
			case lookahead > 0, strings.HasPrefix(term, "In") && strings.Contains("InRelation InTable InEnum InTactic ", term):
			default:
				column += len(term)
				if column > 110 && strings.HasSuffix(out.String(), " ") && len(term) > 1 {
					out.WriteString("\n    ")
					column = 4 + len(term)
				}
				out.WriteString(term)
			}
		}
		out.WriteString("\n")
	}
	return regexp.MustCompile(`\(([\w<>]+)\)| (\n)`).ReplaceAllString(out.String(), "$1$2")
}

func TestTheReferenceHasTheGrammar(t *testing.T) {
	const path, fence = "../docs/language.md", "```ebnf\n"
	above, rest, found := strings.Cut(strings.ReplaceAll(readAll(t, path)[0].Text, "\r\n", "\n"), fence)
	require.True(t, found)
	printed, below, _ := strings.Cut(rest, "```")
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(above+fence+ebnf()+"```"+below), 0o644))
		return
	}
	require.Equal(t, ebnf(), printed, "run: go test ./dsl -run Reference -update")
}
