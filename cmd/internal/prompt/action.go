package prompt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
)

// An order is an action with every name written out.
type order struct {
	actor   string // empty for an effect
	verb    string
	args    []string
	rest    []string // options, then "choosing" and "rolling" with what follows them
	rolling bool
}

func (o order) String() string {
	words := slices.Concat([]string{o.verb}, o.args, o.rest)
	if o.actor != "" {
		words = slices.Insert(words, 0, spell(o.actor))
	}
	return strings.Join(words, " ")
}

// spell gives an id as one word of an action.
func spell(id string) string {
	if action, _ := dsl.ParseAction(&dsl.Source{Text: "a " + id}); action != nil && len(action.Words) == 2 {
		if ref, ok := action.Words[1].(*dsl.Ref); ok && ref.Name.Text == id {
			return id
		}
	}
	return dsl.Quote(id)
}

func (r *reader) combatant(word string) (string, error) {
	return choose(word, "a combatant in this fight", r.Fight.IDs())
}

// readOrder makes an action of what was typed, in which names may be cut short, and the actor and a lone target left out.
func (r *reader) readOrder(words []string) (o order, err error) {
	ids, names := r.Fight.IDs(), r.vocabulary()
	if o.verb, err = choose(words[0], "a combatant or a maneuver", slices.Concat(ids, names.maneuvers, names.effects)); err != nil {
		return o, err
	}
	words = words[1:]
	switch _, isVerb := names.verbs[o.verb]; {
	case slices.Contains(ids, o.verb) && len(words) > 0 && (!isVerb || len(matching(words[0], names.maneuvers)) > 0):
		o.actor = o.verb
		if o.verb, err = choose(words[0], "a maneuver", names.maneuvers); err != nil {
			return o, err
		}
		words = words[1:]
	case slices.Contains(names.maneuvers, o.verb):
		if o.actor, err = r.actor(); err != nil {
			return o, err
		}
	case !isVerb:
		return o, hinted(fmt.Sprintf(`"moves %s" lists what can be done`, spell(o.verb)), "say what %s does", o.verb)
	}
	form := names.verbs[o.verb]
	if words, err = r.readArgs(&o, form, words); err != nil {
		return o, err
	}
	if err := r.readSettings(&o, form, words); err != nil {
		return o, err
	}
	if o.actor != "" && len(form.params) == 1 && len(o.args) == 0 {
		return r.aim(o)
	}
	return o, nil
}

// readArgs takes the targets, or an effect's values, and gives the words after them.
func (r *reader) readArgs(o *order, form verb, words []string) ([]string, error) {
	for i, p := range form.params {
		if i == len(words) || endsArgs(words[i]) {
			return words[i:], nil
		}
		arg, err := lengthen(words[i], p.values)
		if p.combatant {
			arg, err = r.combatant(words[i])
			arg = spell(arg)
		}
		if err != nil {
			return nil, err
		}
		o.args = append(o.args, arg)
	}
	return words[len(form.params):], nil
}

func endsArgs(word string) bool {
	_, _, isOption := assignment(word)
	return isOption || strings.EqualFold(word, "choosing") || strings.EqualFold(word, "rolling")
}

// readSettings takes the options, the answers after "choosing" and the totals after "rolling". The language's parser reads them,
// and only their names are lengthened here.
func (r *reader) readSettings(o *order, form verb, words []string) (err error) {
	o.rest = slices.Clone(words)
	for i, word := range words {
		if keyword := matching(word, []string{"choosing", "rolling"}); len(keyword) == 1 {
			o.rest[i] = keyword[0]
		}
	}
	action, _ := dsl.ParseAction(&dsl.Source{Text: "maneuver " + strings.Join(o.rest, " ")})
	if action == nil || len(action.Words) > 1 {
		return nil // the rules will say what is wrong
	}
	if o.rest, err = lengthenArguments(action.Options, namesOf(form.settings), form.valuesOf); err != nil {
		return err
	}
	known := r.vocabulary()
	answers, err := lengthenArguments(action.Choosing, known.choices, known.answersTo)
	if answers != nil {
		o.rest = append(o.rest, "choosing", strings.Join(answers, ", "))
	}
	var totals []string
	for _, total := range action.Rolling {
		totals = append(totals, total.Text())
	}
	if totals != nil {
		o.rest, o.rolling = append(o.rest, "rolling", strings.Join(totals, ", ")), true
	}
	return err
}

// lengthenArguments spells each name=value in full.
func lengthenArguments(arguments []*dsl.Argument, names []string, valuesOf func(string) []string) (spelled []string, err error) {
	for _, argument := range arguments {
		name, value, _ := assignment(argument.Text())
		if name, err = lengthen(name, names); err != nil {
			return nil, err
		}
		if value, err = lengthen(value, valuesOf(name)); err != nil {
			return nil, err
		}
		spelled = append(spelled, name+"="+value)
	}
	return spelled, nil
}

// aim supplies the target: the one foe on whom the action is legal, or the only foe there is. It never picks an ally.
func (r *reader) aim(o order) (order, error) {
	foes, err := r.foes(o.actor)
	if err != nil {
		return o, err
	}
	var legal []string
	var refusal error
	for _, foe := range foes {
		o.args = []string{spell(foe)}
		err := r.Check(o.String())
		if err == nil {
			legal = append(legal, foe)
		} else if !errors.As(err, new(*interpreter.Refusal)) {
			return o, err
		} else if refusal == nil {
			refusal = err
		}
	}
	switch len(legal) {
	case 0:
		if refusal != nil {
			return o, refusal
		}
		return o, fmt.Errorf("say whom: %s has no foe", o.actor)
	case 1:
		o.args = []string{spell(legal[0])}
		return o, nil
	}
	return o, fmt.Errorf("say whom: %s %s", o.verb, either(legal))
}

func standingOf(status interpreter.Status, who string) interpreter.Standing {
	return status.Combatants[slices.IndexFunc(status.Combatants, func(c interpreter.Standing) bool { return c.ID == who })]
}

// act carries out a line that isn't a command.
func (s *session) act(words []string) error {
	o, err := s.readOrder(words)
	switch {
	case err != nil:
		return err
	case o.actor == "":
		return s.edit("", func() (interpreter.Step, error) { return s.Fight.Do(o.String()) })
	case s.Fight.Over():
		return errOver
	case s.Fight.Ruleset().InRounds():
		return s.declare(o)
	}
	return s.play(func() error { return s.step(func() (interpreter.Step, error) { return s.Fight.Do(o.String()) }) })
}
