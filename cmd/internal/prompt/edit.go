package prompt

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

type setting struct{ name, value string }

// readAssignments reads words such as ST=12 for a command, lengthening the names and values that it knows.
func readAssignments(command string, words, names []string, valuesOf func(name string) []string) (settings []setting, err error) {
	for _, word := range words {
		name, value, ok := assignment(word)
		if !ok || value == "" {
			return nil, misuse(command)
		}
		if name, err = lengthen(name, names); err != nil {
			return nil, err
		}
		if value, err = lengthen(value, valuesOf(name)); err != nil {
			return nil, err
		}
		settings = append(settings, setting{name, unquote(value)})
	}
	return settings, nil
}

func (r *reader) readFields(command string, words []string) ([]setting, error) {
	names := r.vocabulary()
	return readAssignments(command, words, names.fields, names.answersTo)
}

func byName(settings []setting) map[string]any {
	values := map[string]any{}
	for _, setting := range settings {
		values[setting.name] = setting.value
	}
	return values
}

func spellSettings(settings []setting) (text string) {
	for _, setting := range settings {
		text += " " + setting.name + "=" + setting.value
	}
	return text
}

func (s *session) set(words []string) error {
	if len(words) > 0 { // ada.ST=12, as on the command line
		if who, rest, ok := strings.Cut(words[0], "."); ok && strings.Contains(rest, "=") && !strings.Contains(who, "=") {
			words = append([]string{who, rest}, words[1:]...)
		}
	}
	if names := s.vocabulary(); len(words) > 0 && endsArgs(words[0]) && names.shared != nil {
		settings, err := readAssignments("set", words, names.shared, names.answersTo)
		if err != nil {
			return err
		}
		return s.edit(fmt.Sprintf("The GM sets%s.", spellSettings(settings)),
			func() (interpreter.Step, error) { return s.Fight.SetAll("", byName(settings)) })
	}
	if len(words) >= 3 && !endsArgs(words[1]) && !endsArgs(words[2]) && len(matching(words[0], s.vocabulary().relations)) > 0 {
		return s.relate(words)
	}
	if len(words) < 2 {
		return misuse("set")
	}
	who, err := s.combatant(words[0])
	if err != nil {
		return err
	}
	settings, err := s.readFields("set", words[1:])
	if err != nil {
		return err
	}
	return s.edit(fmt.Sprintf("The GM sets %s%s.", who, spellSettings(settings)),
		func() (interpreter.Step, error) { return s.Fight.SetAll(who, byName(settings)) })
}

// readBond reads a relation and its two combatants.
func (r *reader) readBond(words []string) (relation, who, with string, err error) {
	if relation, err = choose(words[0], "a relation", r.vocabulary().relations); err != nil {
		return
	}
	if who, err = r.combatant(words[1]); err != nil {
		return
	}
	with, err = r.combatant(words[2])
	return
}

func (s *session) relate(words []string) error {
	relation, who, with, err := s.readBond(words)
	if err != nil {
		return err
	}
	form := s.vocabulary().verbs[relation]
	if len(words) == 4 && len(form.settings) == 1 && !endsArgs(words[3]) { // a lone value needs no name
		words[3] = form.settings[0].name + "=" + words[3]
	}
	settings, err := readAssignments("set", words[3:], namesOf(form.settings), form.valuesOf)
	if err != nil {
		return err
	}
	return s.edit(fmt.Sprintf("The GM sets %s(%s, %s)%s.", relation, who, with, spellSettings(settings)),
		func() (interpreter.Step, error) { return s.Fight.Relate(relation, who, with, byName(settings)) })
}

func (s *session) unrelate(words []string) error {
	if len(words) != 3 {
		return misuse("end")
	}
	relation, who, with, err := s.readBond(words)
	if err != nil {
		return err
	}
	return s.edit(fmt.Sprintf("The GM ends %s(%s, %s).", relation, who, with), func() (interpreter.Step, error) {
		step, err := s.Fight.Unrelate(relation, who, with)
		if err == nil && step.Question == nil && len(step.Changes) == 0 {
			err = hinted("the order of the two may matter", "there is no %s(%s, %s) to end", relation, who, with)
		}
		return step, err
	})
}

func (s *session) add(words []string) error {
	if len(words) == 0 || endsArgs(words[0]) {
		return misuse("add")
	}
	settings, err := s.readFields("add", words[1:])
	if err != nil {
		return err
	}
	id, sheet := unquote(words[0]), byName(settings)
	if extension := filepath.Ext(id); slices.Contains([]string{".gcs", ".yaml", ".yml", ".json"}, strings.ToLower(extension)) {
		sheet["sheet"], id = id, strings.TrimSuffix(filepath.Base(id), extension)
	}
	if slices.ContainsFunc(s.Fight.IDs(), func(known string) bool { return dsl.Fold(known) == dsl.Fold(id) }) {
		return hinted(`give each its own ID; with "name" they can still be shown alike`, "there are two combatants %q", id)
	}
	return s.edit(fmt.Sprintf("%s joins the fight.", id),
		func() (interpreter.Step, error) { return s.Fight.Add(interpreter.Combatant{ID: id, Sheet: sheet}) })
}

// only reads the one combatant that a command takes.
func (r *reader) only(command string, words []string) (string, error) {
	if len(words) == 0 {
		return "", misuse(command)
	}
	return r.combatant(strings.Join(words, " "))
}

func (s *session) remove(words []string) error {
	who, err := s.only("remove", words)
	if err != nil {
		return err
	}
	return s.edit(fmt.Sprintf("%s leaves the fight.", who), func() (interpreter.Step, error) {
		s.Automatic = slices.DeleteFunc(s.Automatic, func(id string) bool { return id == who })
		return s.Fight.Remove(who)
	})
}

func (s *session) turn(words []string) error {
	who, err := s.only("turn", words)
	if err != nil {
		return err
	}
	return s.transact(func() error {
		if s.Setup != nil { // nobody need lose a turn that has not really begun
			s.Fight, s.Setup = s.Setup.Clone(), nil
			s.Log = slices.DeleteFunc(slices.Clone(s.Log), tabletop.IsRound)
			s.told = len(s.Log)
		}
		return s.step(func() (interpreter.Step, error) { return s.Fight.BeginTurn(who) })
	})
}

func (s *session) auto(words []string) error {
	if len(words) > 0 {
		return s.hand(words, true)
	}
	who, err := s.actor()
	if err != nil {
		return err
	}
	return s.play(func() error {
		if s.Fight.Ruleset().InRounds() {
			s.Declared = append(s.Declared, tabletop.Declaration{Who: who, Last: true})
			return nil
		}
		return s.playOn()
	})
}

func (s *session) manual(words []string) error {
	if len(words) == 0 {
		return misuse("manual")
	}
	return s.hand(words, false)
}

// hand gives combatants to their tactics, or takes them back.
func (s *session) hand(words []string, automatic bool) error {
	return s.transact(func() error {
		for _, word := range words {
			who, err := s.combatant(word)
			if err != nil {
				return err
			}
			s.Automatic = slices.DeleteFunc(s.Automatic, func(id string) bool { return id == who })
			if automatic {
				s.Automatic = append(s.Automatic, who)
			}
		}
		return nil
	})
}

func (s *session) dice(words []string) error {
	if len(words) != 1 {
		return misuse("dice")
	}
	kind, err := choose(words[0], "a kind of dice", []string{"real", "generated"})
	if err != nil {
		return err
	}
	s.RealDice, s.AskChoices, s.unsaved = kind == "real", false, true
	if s.RealDice {
		s.out.Println("You will be asked for each roll and choice. Enter rolls for you.")
	} else {
		s.out.Println("Clinch will roll the dice.")
	}
	s.save()
	return nil
}
