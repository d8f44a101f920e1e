package prompt

import (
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

// A view is what is worked out about the fight before a menu is shown. In a crowd that is costly.
type view struct {
	status interpreter.Status
	start  odds.Start
}

// show says how the fight stands, and what can be done next.
func (s *session) show() error {
	if s.Fight.Question() != nil {
		return nil
	}
	if s.view == nil {
		status, err := s.Fight.Status()
		if err != nil {
			return err
		}
		s.view = &view{status, odds.FromFight(s.Fight)}
	}
	s.out.Println()
	status, who := s.view.status, s.waitingFor()
	// Nothing changes during the declarations, and in a crowd only the actor matters.
	s.showStandings(status, func(c interpreter.Standing) bool {
		return len(s.Declared) == 0 && (len(status.Combatants) <= mostListed || c.ID == who)
	})
	switch {
	case status.Over:
		s.out.Println(term.Bold.Of(playback.Ending(s.Fight)))
	case !s.hasRivals():
		s.out.Wrap("", "", `Bring somebody in with "add WHO NAME=VALUE...", or with "add FILE" for a character sheet.`)
	case who != "":
		return s.showMenu(standingOf(status, who))
	}
	return nil
}

// showStandings has a line for each combatant that is wanted, with what is unusual about him, and then his relations.
func (s *session) showStandings(status interpreter.Status, wanted func(interpreter.Standing) bool) {
	table, shown := term.Table{Indent: 2}, map[string]bool{}
	for _, c := range status.Combatants {
		if shown[c.ID] = wanted(c); shown[c.ID] {
			table.Row(label(c), s.condition(c))
		}
	}
	s.out.Table(&table)
	for _, bond := range status.Relations {
		if shown[bond.Who] || shown[bond.With] {
			s.out.Wrap("  ", "      ", strings.TrimSuffix(bond.Text+": "+strings.Join(unusual(bond.Fields), ", "), ": "))
		}
	}
	for _, pair := range status.Pairs {
		if shown[pair.Who] {
			s.out.Wrap("  ", "      ", pair.String())
		}
	}
	if notes := unusual(status.Shared); notes != nil {
		s.out.Wrap("  ", "      ", "the fight: "+strings.Join(notes, ", "))
	}
	if declared := s.Actions(); len(declared) > 0 {
		s.out.Wrap("  ", "      ", "declared: "+strings.Join(declared, "; "))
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

func (s *session) condition(c interpreter.Standing) term.Styled {
	notes, style := unusual(c.State), term.Plain
	if len(notes) == 0 && c.Defeat == "" {
		notes, style = []string{"fresh"}, term.Dim
	}
	if c.Defeat != "" {
		notes, style = append([]string{"DEFEATED: " + dsl.Words(c.Defeat)}, notes...), term.Red
	} else if slices.Contains(s.Automatic, c.ID) {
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

func (s *session) status(words []string) error {
	status, err := s.Fight.Status()
	if err != nil {
		return err
	}
	if len(words) == 0 {
		heading := fmt.Sprintf("Round %d, in the order: %s", status.Round, strings.Join(status.Order, ", "))
		s.out.Wrap("", "  ", strings.TrimSuffix(heading, ", in the order: "))
		s.showStandings(status, func(interpreter.Standing) bool { return true })
		return nil
	}
	who, err := s.only("status", words)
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
	s.out.Println(term.Bold.Of(label(c)))
	s.out.Table(&table)
	return nil
}

func (s *session) why(words []string) error {
	if len(words) == 0 {
		if len(s.Last) == 0 {
			return hinted(`name a score, as in "why SCORE WHO"`, "nothing has happened since the fight was opened")
		}
		s.out.Account(explain.Account(s.Last, true))
		return nil
	}
	expression, err := s.readScore(words)
	if err != nil {
		return err
	}
	value, events, err := s.Fight.Why(expression)
	if err != nil {
		return err
	}
	s.out.Println(expression, "is", term.Bold.Of(value.String()))
	s.out.Account(explain.Account(events, true))
	return nil
}

// readScore makes a call of a score's name and its values, as in "speed ada". Anything else is taken for an expression.
func (s *session) readScore(words []string) (string, error) {
	names, expression := s.vocabulary(), strings.Join(words, " ")
	if _, err := s.Fight.Compile(expression); err == nil || len(matching(words[0], names.scores)) == 0 {
		return expression, nil
	}
	score, err := choose(words[0], "a score", names.scores)
	if err != nil {
		return "", err
	}
	o, form := order{}, names.verbs[score]
	if who := s.waitingFor(); len(words) == len(form.params) && form.params[0].combatant && who != "" {
		words = slices.Insert(words, 1, who)
	}
	if rest, err := s.readArgs(&o, form, words[1:]); err != nil {
		return "", err
	} else if len(rest) > 0 || len(o.args) < len(form.params) {
		return "", fmt.Errorf("write it as: why %s %s", score, form.usage())
	}
	return score + "(" + strings.Join(o.args, ", ") + ")", nil
}
