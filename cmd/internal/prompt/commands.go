package prompt

import (
	"fmt"
	"io"
	"slices"

	"github.com/clinch-rules/clinch/cmd/internal/term"
)

type command struct {
	name, usage, job string
	run              func(*session, []string) error
	changes          bool // so the fight is shown again
}

func commands() []command {
	return []command{
		{"moves", "[WHO]", "every move, with the reason for each that is refused", (*session).listMoves, false},
		{"odds", "[ACTION]", "what an action may come to, or who is likely to win", (*session).odds, false},
		{"best", "[WHO] [on WHO]", "what best play would do, and what each move is worth", (*session).best, false},
		{"rank", "[WHO] [on WHO]", "the same at once, if everybody then follows a tactic", (*session).rank, false},
		{"why", "[SCORE WHO]", "take the last result apart, or any score or expression", (*session).why, false},
		{"status", "[WHO]", "how the fight stands, or one combatant's whole sheet", (*session).status, false},
		{"undo", "", "take back the last line, roll or choice", (*session).undo, true},
		{"redo", "", "bring it back", (*session).redo, true},
		{"set", "WHO NAME=VALUE...", "change stats or state, or a name, side or tactic", (*session).set, true},
		{"end", "RELATION WHO WHO", "end a relation; \"set\" in the same form starts one", (*session).unrelate, true},
		{"turn", "WHO", "make it somebody's turn", (*session).turn, true},
		{"go", "", "in rounds, resolve now: whoever hasn't declared passes", (*session).goOn, true},
		{"add", "WHO [NAME=VALUE...]", "bring somebody in; a character sheet's file will do", (*session).add, true},
		{"remove", "WHO", "take somebody out", (*session).remove, true},
		{"auto", "[WHO...]", "let the tactic decide this once, or for WHO from now on", (*session).auto, true},
		{"manual", "WHO...", "take somebody back from the tactic", (*session).manual, true},
		{"dice", "real|generated", "be asked for each roll and choice, or not", (*session).dice, false},
		{"reload", "[FILE] [without FILE]", "read the rules again, with house rules added or left out", (*session).reload, true},
		{"log", "[FILE]", "the fight so far, in Markdown", (*session).writeLog, false},
		{"save", "[FILE]", "say where the fight is saved, or save it elsewhere", (*session).saveCommand, false},
		{"help", "", "this list", (*session).help, false},
		{"quit", "", "leave; the fight stays saved", func(*session, []string) error { return io.EOF }, false},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func commandNamed(name string) (command, bool) {
	if i := slices.Index(commandNames(), name); i >= 0 {
		return commands()[i], true
	}
	return command{}, false
}

// misuse is the error for a command whose words are wrong.
func misuse(name string) error {
	c, _ := commandNamed(name)
	return fmt.Errorf("write it as: %s %s", c.name, c.usage)
}

func (ui *display) help([]string) error {
	ui.out.Wrap("", "", "To act, type a maneuver. The start of any name is enough, and the actor and a lone target can be left out:")
	ui.out.Println("  [WHO] MANEUVER [TARGET] [OPTION=VALUE] [choosing NAME=VALUE] [rolling 9, 12]")
	ui.out.Println()
	table := term.Table{}
	for _, c := range commands() {
		table.Row(term.Bold.Of(c.name+" "+c.usage), c.job)
	}
	ui.out.Table(&table)
	names := ui.vocabulary()
	if len(names.effects) > 0 {
		ui.out.Printf("\nThese rules also have effects, which take no turn:\n")
	}
	for _, effect := range names.effects {
		ui.out.Println(" ", effect, names.verbs[effect].usage())
	}
	return nil
}
