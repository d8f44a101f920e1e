package prompt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/playback"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/odds"
)

// A display prints the fight, and carries out the commands that don't change it.
type display struct {
	reader
	ctx     context.Context
	console *term.Console
	out     *term.Writer

	view, earlierView *view // of the fight as it stands, if that is known, and as it stood before the line being obeyed
}

// A view is what is worked out about the fight before a menu is shown. In a crowd that is costly.
type view struct {
	status interpreter.Status
	start  odds.Start
}

// show says how the fight stands, and what can be done next.
func (ui *display) show() error {
	if ui.Fight.Question() != nil {
		return nil
	}
	if ui.view == nil {
		status, err := ui.Fight.Status()
		if err != nil {
			return err
		}
		ui.view = &view{status, odds.FromFight(ui.Fight)}
	}
	ui.out.Println()
	status, who := ui.view.status, ui.waitingFor()
	// Nothing changes during the declarations, and in a crowd only the actor matters.
	ui.showStandings(status, func(c interpreter.Standing) bool {
		return len(ui.Declared) == 0 && (len(status.Combatants) <= mostListed || c.ID == who)
	})
	switch {
	case status.Over:
		ui.out.Println(term.Bold.Of(playback.Ending(ui.Fight)))
	case !ui.hasRivals():
		ui.out.Wrap("", "", `Bring somebody in with "add WHO NAME=VALUE...", or with "add FILE" for a character sheet.`)
	case who != "":
		return ui.showMenu(standingOf(status, who))
	}
	return nil
}

// showStandings has a line for each combatant that is wanted, with what is unusual about him, and then his relations.
func (ui *display) showStandings(status interpreter.Status, wanted func(interpreter.Standing) bool) {
	table, shown := term.Table{Indent: 2}, map[string]bool{}
	for _, c := range status.Combatants {
		if shown[c.ID] = wanted(c); shown[c.ID] {
			table.Row(label(c), ui.condition(c))
		}
	}
	ui.out.Table(&table)
	for _, bond := range status.Relations {
		if shown[bond.Who] || shown[bond.With] {
			ui.out.Wrap("  ", "      ", strings.TrimSuffix(bond.Text+": "+strings.Join(unusual(bond.Fields), ", "), ": "))
		}
	}
	for _, pair := range status.Pairs {
		if shown[pair.Who] {
			ui.out.Wrap("  ", "      ", pair.String())
		}
	}
	if notes := unusual(status.Shared); notes != nil {
		ui.out.Wrap("  ", "      ", "the fight: "+strings.Join(notes, ", "))
	}
	if declared := ui.Actions(); len(declared) > 0 {
		ui.out.Wrap("  ", "      ", "declared: "+strings.Join(declared, "; "))
	}
}

// label is a combatant's name, with his id if that is typed differently, and his side.
func label(c interpreter.Standing) string {
	text := c.Name
	if dsl.Fold(c.Name) != dsl.Fold(c.ID) {
		text = c.ID + ": " + c.Name
	}
	if c.Side != c.ID {
		text += " (" + c.Side + ")"
	}
	return text
}

func (ui *display) condition(c interpreter.Standing) term.Styled {
	notes, style := unusual(c.State), term.Plain
	if len(notes) == 0 && c.Defeat == "" {
		notes, style = []string{"fresh"}, term.Dim
	}
	if c.Defeat != "" {
		notes, style = append([]string{"DEFEATED: " + dsl.Words(c.Defeat)}, notes...), term.Red
	} else if slices.Contains(ui.Automatic, c.ID) {
		notes = append(notes, "on auto")
	}
	return style.Of(strings.Join(notes, ", "))
}

func unusual(fields []interpreter.Field) (notes []string) {
	for _, field := range fields {
		name := dsl.Words(field.Name)
		switch {
		case field.Usual, field.Hidden:
		case field.Value.Type() != "bool":
			notes = append(notes, name+" "+dsl.Words(field.Value.String()))
		case field.Value.Bool():
			notes = append(notes, name)
		default:
			notes = append(notes, "not "+name)
		}
	}
	return notes
}

func (ui *display) status(words []string) error {
	status, err := ui.Fight.Status()
	if err != nil {
		return err
	}
	if len(words) == 0 {
		heading := fmt.Sprintf("Round %d, in the order: %s", status.Round, strings.Join(status.Order, ", "))
		ui.out.Wrap("", "  ", strings.TrimSuffix(heading, ", in the order: "))
		ui.showStandings(status, func(interpreter.Standing) bool { return true })
		return nil
	}
	who, err := ui.only("status", words)
	if err != nil {
		return err
	}
	c, table := standingOf(status, who), term.Table{Indent: 2}
	spell := func(fields []interpreter.Field) (text string) {
		for _, field := range fields {
			if !field.Hidden {
				text += field.Name + "=" + field.Value.String() + " "
			}
		}
		return text
	}
	table.Row("stats", spell(c.Stats))
	table.Row("state", spell(c.State))
	ui.out.Println(term.Bold.Of(label(c)))
	ui.out.Table(&table)
	return nil
}

func (ui *display) why(words []string) error {
	if len(words) == 0 {
		if len(ui.Last) == 0 {
			return hinted(`name a score, as in "why SCORE WHO"`, "nothing has happened since the fight was opened")
		}
		ui.out.Account(explain.Account(ui.Last, true))
		return nil
	}
	expression, err := ui.readScore(words)
	if err != nil {
		return err
	}
	value, events, err := ui.Fight.Why(expression)
	if err != nil {
		return err
	}
	ui.out.Println(expression, "is", term.Bold.Of(value.String()))
	ui.out.Account(explain.Account(events, true))
	return nil
}

// readScore makes a call of a score's name and its values, as in "speed ada". Anything else is taken for an expression.
func (r *reader) readScore(words []string) (string, error) {
	names, expression := r.vocabulary(), strings.Join(words, " ")
	if _, err := r.Fight.Compile(expression); err == nil || len(matching(words[0], names.scores)) == 0 {
		return expression, nil
	}
	score, err := choose(words[0], "a score", names.scores)
	if err != nil {
		return "", err
	}
	o, form := order{}, names.verbs[score]
	if who := r.waitingFor(); len(words) == len(form.params) && form.params[0].combatant && who != "" {
		words = slices.Insert(words, 1, who)
	}
	if rest, err := r.readArgs(&o, form, words[1:]); err != nil {
		return "", err
	} else if len(rest) > 0 || len(o.args) < len(form.params) {
		return "", fmt.Errorf("write it as: why %s %s", score, form.usage())
	}
	return score + "(" + strings.Join(o.args, ", ") + ")", nil
}
