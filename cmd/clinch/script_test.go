package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

const projectRoot = "../.."

// TestMain puts clinch on the PATH of every test.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"clinch": main}) }

// TestScripts runs the stories in testdata/scripts. Each starts in a folder with its own files and a copy of the examples.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join(projectRoot, "testdata", "scripts"),
		UpdateScripts: *update,
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "withmark": addByteOrderMark},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, homeIn(env.WorkDir)...)
			return copyExamples(env.WorkDir)
		},
	})
}

// expectStatus is the script command "status N clinch ARGS", which wants that exit status.
func expectStatus(script *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := script.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		script.Fatalf("%s, but %s was expected", got, args[0])
	}
}

// addByteOrderMark is the script command "withmark FILE", which saves a file as some editors do.
func addByteOrderMark(script *testscript.TestScript, _ bool, args []string) {
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte("\uFEFF"+script.ReadFile(args[0])), 0o666))
}

// homeIn is an environment that keeps saved fights inside a folder.
func homeIn(folder string) []string {
	home := filepath.Join(folder, ".home")
	return []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_STATE_HOME=" + home, "AppData=" + home}
}

// copyExamples leaves alone any file of the same name that is there already.
func copyExamples(folder string) error {
	examples, err := filepath.Glob(filepath.Join(projectRoot, "testdata", "examples", "*"))
	if err != nil {
		return err
	}
	for _, example := range examples {
		copied := filepath.Join(folder, filepath.Base(example))
		if _, err := os.Stat(copied); err == nil {
			continue
		}
		data, err := os.ReadFile(example)
		if err != nil {
			return err
		}
		if err := os.WriteFile(copied, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
