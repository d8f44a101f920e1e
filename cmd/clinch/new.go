package main

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/starter"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
)

type newCommand struct {
	File    string   `arg:"" help:"A new .rules or .yaml file. One that exists is never overwritten."`
	Extends []string `sep:"none" xor:"base" placeholder:"RULES" help:"The rules that a house rule builds on."`
	Rules   []string `sep:"none" xor:"base" placeholder:"RULES" help:"The rules that an encounter is fought under."`
}

func (c *newCommand) Help() string {
	return `Examples:

	clinch new ours.rules --extends gurps
	clinch new fight.yaml --rules ours.rules`
}

func (c *newCommand) Run(console *term.Console) error {
	bases := slices.Concat(c.Extends, c.Rules)
	if len(bases) == 0 {
		return usagef("say which rules to start from: --extends gurps for a house rule, or --rules gurps for an encounter")
	}
	if filepath.Ext(c.File) == "" && c.Extends != nil {
		c.File += ".rules"
	} else if filepath.Ext(c.File) == "" {
		c.File += ".yaml"
	}
	extension := strings.ToLower(filepath.Ext(c.File))
	if !slices.Contains([]string{".rules", ".yaml", ".yml"}, extension) {
		return usagef("the new file's name must end in .rules for a house rule, or .yaml for an encounter")
	}
	rules, err := interpreter.Loader{Disk: true}.Load(bases...)
	if err != nil {
		return err
	}
	for i, base := range bases {
		if bases[i], err = reference(c.File, base); err != nil {
			return err
		}
	}
	text, next := starter.Encounter(rules, bases...), "run"
	if extension == ".rules" {
		text, next = starter.HouseRule(rules, filepath.Base(c.File), bases...), "test"
	}
	if err := term.CreateFile(c.File, []byte(text)); errors.Is(err, fs.ErrExist) {
		return dsl.Errorf(dsl.Span{}, "%s already exists, and was left as it is", c.File).WithHint("choose another name")
	} else if err != nil {
		return err
	}
	console.Out.Printf("wrote %s\nEdit it in any text editor, and then try: clinch %s %s\n", c.File, next, c.File)
	return nil
}

// reference is how a new file must name some rules, since a path in a file starts from that file's folder.
func reference(file, base string) (string, error) {
	if entry, ok := rulefiles.Shipped(base); ok {
		return entry.Name, nil
	}
	folder, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return "", err
	}
	if base, err = filepath.Abs(filepath.FromSlash(strings.ReplaceAll(base, `\`, "/"))); err != nil {
		return "", err
	}
	relative, err := filepath.Rel(folder, base)
	if err != nil { // it is on another drive
		return filepath.ToSlash(base), nil
	}
	relative = filepath.ToSlash(relative)
	if !strings.HasPrefix(relative, "../") {
		relative = "./" + relative
	}
	return relative, nil
}
