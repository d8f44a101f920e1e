package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/google/shlex"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clinch-rules/clinch/dsl"
)

// TestDocs runs the fenced examples of each page, in order, in a folder that starts with a copy of the examples.
//
//	```rules ours.rules   writes the file, which must pass "clinch check", or fail it if "broken" follows
//	```yaml fight.yaml    writes the file, as does a name after any other language
//	```rules              must parse
//	```console            runs each "$ clinch" line, and compares any output that is shown; "..." skips lines
//
// A command may end in "< file" or "> file". For "clinch play", what follows each prompt in the output is typed.
func TestDocs(t *testing.T) {
	for _, page := range docPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			folder := examplesFolder(t)
			for _, fence := range fences.FindAllStringSubmatch(readPage(t, page), -1) {
				tryFence(t, folder, append(strings.Fields(fence[1]), "", "", ""), fence[2])
			}
		})
	}
}

var (
	fences  = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	prompts = regexp.MustCompile(`(?m)^[^>\n]*>(?: (.*))?$`)
)

func tryFence(t *testing.T, folder string, heading []string, body string) {
	switch language, name := heading[0], heading[1]; {
	case name != "":
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(t, os.WriteFile(path, []byte(body), 0o666))
		if filepath.Ext(name) == ".rules" {
			output, err := clinchIn(t, folder, "check", name).CombinedOutput()
			assert.Equal(t, heading[2] == "broken", err != nil, "whether clinch check %s fails\n%s", name, output)
		}
	case language == "rules":
		_, problems := dsl.Parse(&dsl.Source{Name: "example", Text: body})
		assert.NoError(t, problems.Err())
	case language == "console":
		for _, example := range strings.Split("\n"+body, "\n$ ")[1:] {
			line, shown, _ := strings.Cut(strings.ReplaceAll(example, "\\\n", " "), "\n")
			if strings.HasPrefix(line, "clinch") {
				tryCommand(t, folder, line, shown)
			}
		}
	}
}

func tryCommand(t *testing.T, folder, line, shown string) {
	args, err := shlex.Split(line)
	require.NoError(t, err, line)
	var output strings.Builder
	command := clinchIn(t, folder, args[1:]...)
	command.Stdout, command.Stderr = &output, &output
	if len(args) > 1 && args[1] == "play" {
		typed := ""
		for _, prompt := range prompts.FindAllStringSubmatch(shown, -1) {
			typed += prompt[1] + "\n"
		}
		command.Stdin = strings.NewReader(typed)
	}
	if n := len(args) - 2; n > 0 && (args[n] == "<" || args[n] == ">") {
		file, err := os.OpenFile(filepath.Join(folder, args[n+1]), os.O_RDWR|os.O_CREATE, 0o666)
		require.NoError(t, err)
		defer file.Close()
		command.Args = args[:n]
		if args[n] == "<" {
			command.Stdin = file
		} else {
			command.Stdout = file
		}
	}
	status := exitStatus(t, command)
	want := outputLines(shown)
	// Only an example that shows how its output ends, as an error does, may fail.
	if len(want) == 0 || want[len(want)-1] == "..." {
		assert.Zero(t, status, "$ %s\n%s", line, &output)
	}
	if len(want) > 0 && !matchLines(want, outputLines(output.String())) {
		t.Errorf("$ %s\nThe page shows:\n%s\nThe output is:\n%s", line, shown, &output)
	}
}

// outputLines leaves out blank lines at either end, and spaces at the end of each line.
func outputLines(text string) (lines []string) {
	for line := range strings.Lines(strings.Trim(text, "\n")) {
		lines = append(lines, strings.TrimRight(line, " \r\n"))
	}
	return lines
}

func matchLines(want, got []string) bool {
	skip := slices.IndexFunc(want, func(line string) bool { return strings.TrimSpace(line) == "..." })
	if skip < 0 {
		return slices.Equal(want, got)
	}
	if len(got) < skip || !slices.Equal(want[:skip], got[:skip]) {
		return false
	}
	for from := skip; from <= len(got); from++ {
		if matchLines(want[skip+1:], got[from:]) {
			return true
		}
	}
	return false
}

func TestDocsMatchOnlyWhatIsShown(t *testing.T) {
	for want, matches := range map[string]bool{
		"a b c": true, "a ...": true, "... c": true, "a ... b ... c": true, "a b": false, "... b": false, "b ...": false, "... c ... a": false,
	} {
		assert.Equal(t, matches, matchLines(strings.Fields(want), []string{"a", "b", "c"}), want)
	}
}

func TestCommandsPageListsEveryCommandAndFlag(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(projectRoot, "docs", "commands.md"))
	require.NoError(t, err)
	var missing []string
	for _, command := range kong.Must(&commands{}, kong.Vars{"version": ""}).Model.Children {
		names := []string{command.Name}
		for _, flag := range command.Flags {
			if !flag.Hidden {
				names = append(names, "--"+flag.Name)
			}
		}
		missing = append(missing, slices.DeleteFunc(names, func(name string) bool { return strings.Contains(string(page), "`"+name) })...)
	}
	assert.Empty(t, missing)
}
