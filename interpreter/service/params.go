package service

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// texts are a list of strings, for which a single one may stand.
type texts []string

// UnmarshalJSON takes a string or a list.
func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// A scalar is a number, a boolean or a string, and is read as it would be in an encounter file.
type scalar string

// UnmarshalJSON keeps a number's digits as they were written.
func (s *scalar) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '{', '[':
		return errors.New("a value is a number, a boolean or text, not a list or an object")
	case '"', 'n':
		return json.Unmarshal(data, (*string)(s))
	}
	*s = scalar(strict.PlainNumber(string(data)))
	return nil
}

// An object is JSON that has a format of its own.
type object = json.RawMessage

func isGiven(o object) bool { return len(o) > 0 && string(o) != "null" }

// sent is the files that come with a request.
type sent struct {
	// Files are texts by their paths, such as "ours.rules". They are never written anywhere.
	Files map[string]string `json:"files,omitempty"`
}

// rulesParams name a ruleset.
type rulesParams struct {
	sent
	// Rules are shipped names or paths: a ruleset, and then house rules. They stack on those that an encounter names.
	Rules texts `json:"rules,omitempty"`
	// Set gives thresholds other values, each as in "size_bonus=2".
	Set texts `json:"set,omitempty"`
}

func (p rulesParams) ruleset() rulesParams { return p }

func (c *call) loader(p rulesParams) interpreter.Loader {
	return interpreter.Loader{Texts: p.Files, FS: c.files, Set: p.Set, Cache: &c.cache}
}

func (c *call) ruleset(p rulesParams) (*interpreter.Ruleset, error) {
	if len(p.Rules) == 0 {
		return nil, badParams(`give "rules": a shipped ruleset, which "catalog" lists, or a path among "files"`)
	}
	return c.loader(p).Load(p.Rules...)
}

// A described encounter is a shipped name, a path, or an object with the keys of an encounter file.
type described json.RawMessage

// UnmarshalJSON keeps the text, and so the order of the combatants.
func (d *described) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"', '{':
		*d = slices.Clone(data)
	case 'n':
	default:
		return errors.New(`"encounter" takes a name, a path or an object`)
	}
	return nil
}

// encounterParams name an encounter.
type encounterParams struct {
	rulesParams
	Encounter described `json:"encounter,omitempty"`
	// Sheets are the paths of character sheets, each of which adds a combatant.
	Sheets texts `json:"sheets,omitempty"`
	// Edits change the encounter's combatants, in order.
	Edits []edit `json:"edits,omitempty"`
}

func (p encounterParams) encounter() encounterParams { return p }

// An edit sets a combatant's stat or state, such as "speed" or "armor[head]", or his "name", "side" or "tactic".
// Without "who" it sets shared state, and with "with" a stat of a pair.
type edit struct {
	Who   string `json:"who,omitempty"`
	With  string `json:"with,omitempty"`
	Field string `json:"field"`
	Value scalar `json:"value"`
}

// inline is the name under which an encounter that is sent as an object is read.
const inline = "(encounter)"

// encounter loads the encounter that p describes. It has no combatants if p gives only rules.
func (c *call) encounter(p encounterParams) (*interpreter.Encounter, error) {
	each, err := c.encounters(p, nil)
	if err != nil {
		return nil, err
	}
	return each[0], nil
}

// encounters gives the encounter under its own rules, and then with each house rule stacked alone.
func (c *call) encounters(p encounterParams, house []string) ([]*interpreter.Encounter, error) {
	name := ""
	if len(p.Encounter)+len(p.Sheets)+len(p.Rules) == 0 {
		return nil, badParams(`give "encounter": a shipped one, which "catalog" lists, a path among "files", or an object`)
	}
	if len(p.Encounter) > 0 && strict.Decode(p.Encounter, &name) != nil {
		files := map[string]string{inline: laidOut(p.Encounter)}
		maps.Copy(files, p.Files)
		name, p.Files = inline, files
	}
	each, err := c.loader(p.rulesParams).OpenEach(name, p.Rules, house, p.Sheets...)
	for i := range each {
		for _, edit := range p.Edits {
			if err = cmp.Or(err, c.ctx.Err()); err != nil {
				return nil, err
			}
			if edit.With != "" {
				each[i], err = each[i].WithPair(edit.Field, edit.Who, edit.With, string(edit.Value))
			} else {
				each[i], err = each[i].With(edit.Who, edit.Field, string(edit.Value))
			}
		}
	}
	return each, err
}

// laidOut puts each key on its own line, so that an error has the same place however the client spaced its JSON.
func laidOut(valid []byte) string {
	var text bytes.Buffer
	if json.Indent(&text, valid, "", "") != nil {
		return string(valid)
	}
	return text.String()
}
