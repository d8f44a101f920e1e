package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// An acceptanceCase is one call of clinch, with what must come of it. Its odds were worked out without Clinch.
type acceptanceCase struct {
	Group, Name string
	Args        []string
	Files       map[string]repeatedText
	Encoding    string
	Exit        int
	StdoutHas   []string `json:"stdout_has"`
	StderrHas   []string `json:"stderr_has"`
	StderrLacks []string `json:"stderr_lacks"`
	Odds        *expectedOdds
}

// A repeatedText is written as a string or, if it is long, as pairs of a part and how often it comes.
type repeatedText string

func (r *repeatedText) UnmarshalJSON(data []byte) error {
	var parts [][2]any
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(r))
	}
	for _, part := range parts {
		*r += repeatedText(strings.Repeat(part[0].(string), int(part[1].(float64))))
	}
	return nil
}

type expectedOdds struct {
	Wins                   map[string]float64
	Draw, Stopped, Endless *float64
	Asks                   map[string][][2]any // each value with its probability
}

var encodings = map[string]encoding.Encoding{
	"": unicode.UTF8, "utf-8": unicode.UTF8, "utf-8-sig": unicode.UTF8BOM, "utf-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
}

func TestAcceptance(t *testing.T) {
	file, err := os.Open(filepath.Join(projectRoot, "testdata", "acceptance", "cases.json"))
	require.NoError(t, err)
	defer file.Close()
	var cases []acceptanceCase
	decoder := json.NewDecoder(file)
	decoder.DisallowUnknownFields() // or an expectation could go untested
	require.NoError(t, decoder.Decode(&cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		t.Run(c.Group+"/"+c.Name, func(t *testing.T) {
			t.Parallel()
			c.try(t)
		})
	}
}

// examplesFolder is a new folder with a copy of the examples.
func examplesFolder(t *testing.T) string {
	folder := t.TempDir()
	require.NoError(t, copyExamples(folder))
	return folder
}

// clinchIn prepares a call of clinch that touches nothing outside a folder.
func clinchIn(t *testing.T, folder string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), "clinch", args...)
	command.Dir, command.Env = folder, append(os.Environ(), homeIn(folder)...)
	return command
}

func exitStatus(t *testing.T, command *exec.Cmd) int {
	if err := command.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return command.ProcessState.ExitCode()
}

func (c acceptanceCase) try(t *testing.T) {
	folder := examplesFolder(t)
	for name, text := range c.Files {
		data, err := encodings[c.Encoding].NewEncoder().Bytes([]byte(text))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), data, 0o666))
	}
	var stdout, stderr strings.Builder
	command := clinchIn(t, folder, c.Args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	status := exitStatus(t, command)
	require.Equal(t, c.Exit, status, "clinch %q\n%s", c.Args, &stderr)
	for _, part := range c.StdoutHas {
		assert.Contains(t, strings.ToLower(stdout.String()), strings.ToLower(part))
	}
	for _, part := range c.StderrHas {
		assert.Contains(t, strings.ToLower(stderr.String()), strings.ToLower(part))
	}
	for _, part := range c.StderrLacks {
		assert.NotContains(t, stderr.String(), part)
	}
	if c.Odds != nil {
		c.Odds.match(t, stdout.String())
	}
}

func (want *expectedOdds) match(t *testing.T, output string) {
	var got struct {
		Method                 string
		Wins                   map[string]float64
		Draw, Stopped, Endless float64
		Asks                   []struct {
			Ask    string
			Values []struct {
				Value any
				P     float64
			}
		}
	}
	require.NoError(t, json.Unmarshal([]byte(output), &got), output)
	require.Equal(t, "exact", got.Method)

	// Each figure is what was expected, less what came out. One that only one side has is 0 on the other.
	gaps := map[string]float64{}
	for name, pair := range map[string][2]*float64{
		"draw": {want.Draw, &got.Draw}, "stopped": {want.Stopped, &got.Stopped}, "endless": {want.Endless, &got.Endless},
	} {
		if pair[0] != nil {
			gaps[name] = *pair[0] - *pair[1]
		}
	}
	if want.Wins != nil {
		for side, p := range want.Wins {
			gaps[side+" wins"] += p
		}
		for side, p := range got.Wins {
			gaps[strings.ToLower(side)+" wins"] -= p
		}
	}
	for ask, values := range want.Asks {
		for _, value := range values {
			gaps[fmt.Sprintf("%s is %#v", ask, value[0])] += value[1].(float64)
		}
	}
	for _, ask := range got.Asks {
		for _, value := range ask.Values {
			if want.Asks[ask.Ask] != nil {
				gaps[fmt.Sprintf("%s is %#v", ask.Ask, value.Value)] -= value.P
			}
		}
	}
	for name, gap := range gaps {
		assert.InDelta(t, 0, gap, 1e-8, "the chance that %s", name)
	}
}
