package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startPlay starts a session, and gives its input and its output.
func startPlay(t *testing.T, folder string, args ...string) (*exec.Cmd, io.WriteCloser, *bufio.Scanner) {
	command := clinchIn(t, folder, append([]string{"play"}, args...)...)
	in, err := command.StdinPipe()
	require.NoError(t, err)
	out, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	return command, in, bufio.NewScanner(out)
}

func readUntil(t *testing.T, out *bufio.Scanner, text string) {
	for out.Scan() {
		if strings.Contains(out.Text(), text) {
			return
		}
	}
	require.Fail(t, "the output ended", "before %q", text)
}

// numberAfter is the last number in the output that follows a pattern.
func numberAfter(pattern, output string) (n int) {
	for _, found := range regexp.MustCompile(pattern+`(\d+)`).FindAllStringSubmatch(output, -1) {
		n, _ = strconv.Atoi(found[1])
	}
	return n
}

func askSave(t *testing.T, folder, save, lines string) string {
	command := clinchIn(t, folder, "play", save)
	command.Stdin = strings.NewReader(lines)
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return string(output)
}

func TestPlayOpensAtTheLastFinishedStepAfterAKill(t *testing.T) {
	t.Parallel()
	const steps = 300
	folder, random := examplesFolder(t), rand.New(rand.NewPCG(1, 2))
	// Each line changes two stats, so that half a step would show.
	var script strings.Builder
	for n := 1; n <= steps; n++ {
		fmt.Fprintf(&script, "set bob SM=%d DR=%d\n", n, n)
	}
	for trial := range 15 {
		save := fmt.Sprint("fight", trial, ".json")
		command, in, out := startPlay(t, folder, "bout.yaml", "--save", save)
		go io.WriteString(in, script.String())
		told := 1 + random.IntN(10)
		readUntil(t, out, fmt.Sprintf("The GM sets bob SM=%d ", told))
		time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
		require.NoError(t, command.Process.Kill())
		for out.Scan() {
			told = max(told, numberAfter("The GM sets bob SM=", out.Text()))
		}
		command.Wait()

		resumed := askSave(t, folder, save, "why bob.SM\nwhy bob.DR\n")
		drafts, _ := filepath.Glob(filepath.Join(folder, ".clinch-*"))
		assert.Empty(t, drafts)
		saved := numberAfter("bob.SM is ", resumed)
		assert.Contains(t, []int{told, told + 1}, saved, "the save holds the last step that was told, or the one about to be")
		assert.Equal(t, saved, numberAfter("bob.DR is ", resumed))
	}
}

func TestPlayLeavesAnotherSessionsSaveAlone(t *testing.T) {
	t.Parallel()
	folder := examplesFolder(t)
	command, in, out := startPlay(t, folder, "bout.yaml", "--save", "ours.json")
	readUntil(t, out, "ada's turn")
	askSave(t, folder, "ours.json", "injure ada 5\n")
	io.WriteString(in, "injure bob 3\n")
	readUntil(t, out, "Something else has changed ours.json")
	in.Close()
	readUntil(t, out, "Saved as ours-1.json")
	require.NoError(t, command.Wait())
	assert.Contains(t, askSave(t, folder, "ours.json", ""), "injury 5")
	assert.Contains(t, askSave(t, folder, "ours-1.json", ""), "injury 3")
}

func TestPlayIsInterruptedWithItsFightSaved(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another Ctrl-C")
	}
	t.Parallel()
	folder := examplesFolder(t)
	command, in, out := startPlay(t, folder, "bout.yaml", "--ask-dice")
	io.WriteString(in, "injure bob 3\ngrapple\n")
	readUntil(t, out, "ada rolls 3d6")
	require.NoError(t, command.Process.Signal(os.Interrupt))
	readUntil(t, out, "Saved as")
	command.Wait()
	assert.Equal(t, interrupted, command.ProcessState.ExitCode())
	assert.Regexp(t, "(?s)injury 3.*ada rolls 3d6", askSave(t, folder, filepath.Join(".home", "clinch", "bout-1.json"), ""))
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	var stderr strings.Builder
	reader, closedPipe, err := os.Pipe()
	require.NoError(t, err)
	reader.Close()
	defer closedPipe.Close()
	command := clinchIn(t, examplesFolder(t), "run", "bout.yaml")
	command.Stdout, command.Stderr = closedPipe, &stderr
	exitStatus(t, command)
	assert.Empty(t, stderr.String(), "a closed pipe is no news")

	if fullDisk, err := os.OpenFile("/dev/full", os.O_WRONLY, 0); err == nil {
		defer fullDisk.Close()
		command = clinchIn(t, examplesFolder(t), "run", "bout.yaml")
		command.Stdout, command.Stderr = fullDisk, &stderr
		assert.Equal(t, atFault, exitStatus(t, command))
		assert.Contains(t, stderr.String(), "cannot write the output: no space left")
	}
}
