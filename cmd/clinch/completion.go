package main

import (
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/rulesets"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	// The scripts call back with the words of a command line, the last of which is being typed.
	Words []string `arg:"" optional:"" hidden:"" passthrough:"" sep:"none" help:"Words to complete. The script gives these."`
}

func (c *completionCommand) Help() string {
	return `Put the line for your shell in its start-up file:

	source <(clinch completion bash)
	source <(clinch completion zsh)
	clinch completion fish | source`
}

var completionScripts = map[string]string{
	"bash": `_clinch() {
  local IFS=$'\n' word=${COMP_WORDS[COMP_CWORD]}
  COMPREPLY=($(clinch completion bash "${COMP_WORDS[@]:0:COMP_CWORD}" "$word" 2>/dev/null))
  if ((COMP_CWORD > 1)) && [[ $word != -* ]]; then COMPREPLY+=($(compgen -f -- "$word")); fi
}
complete -o filenames -F _clinch clinch
`,
	"zsh": `#compdef clinch
_clinch() {
  compadd -- ${(f)"$(clinch completion zsh "${(@)words[1,CURRENT]}" 2>/dev/null)"}
  if ((CURRENT > 2)); then _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _clinch clinch
`,
	"fish": `complete -c clinch -a '(clinch completion fish (commandline -opc) (commandline -ct | string collect -a) 2>/dev/null)'
complete -c clinch -n __fish_use_subcommand -f
`,
}

func (c *completionCommand) Run(call *kong.Context, console *term.Console) error {
	if len(c.Words) < 2 {
		_, err := io.WriteString(console.Out, completionScripts[c.Shell])
		return err
	}
	last := len(c.Words) - 1
	for _, word := range completions(call.Model.Node, c.Words[1:last], strings.HasPrefix(c.Words[last], "-")) {
		if strings.HasPrefix(word, c.Words[last]) {
			console.Out.Println(word)
		}
	}
	return nil
}

// completions are the words that may follow some others, apart from files, which the shell knows best.
func completions(command *kong.Node, before []string, wantFlag bool) (words []string) {
	for _, word := range before {
		if i := slices.IndexFunc(command.Children, func(child *kong.Node) bool { return child.Name == word }); i >= 0 {
			command = command.Children[i]
		}
	}
	var wanted *kong.Value
	if len(command.Positional) > 0 {
		wanted = command.Positional[0]
	}
	for _, flag := range slices.Concat(command.AllFlags(true)...) {
		if wantFlag {
			words = append(words, "--"+flag.Name)
		} else if len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool() {
			wanted = flag.Value
		}
	}
	switch {
	case wantFlag:
	case wanted == nil:
		for _, child := range command.Children {
			words = append(words, child.Name)
		}
	case wanted.Enum != "":
		words = wanted.EnumSlice()
	case wanted.Flag == nil || wanted.Name == "rules":
		for _, entry := range rulesets.Catalog() {

			if wanted.Name != "rules" || entry.Kind != rulesets.Encounter {
				words = append(words, entry.Name)
			}
		}
	}
	return words
}
