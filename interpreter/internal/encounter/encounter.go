// Package encounter reads who is in a fight from encounter files and character sheets.
//
// It works in three stages, each of which reports all the mistakes that it finds:
//
//  1. parseTree turns YAML or JSON into one tree of nodes, whose scalars are text with a place in the file.
//  2. [Read] checks the tree's shape and builds an [Encounter]. No ruleset is needed yet, since the file names its own.
//  3. [Resolve] looks the names up in a ruleset, reads sheets, and parses each value as its field's type.
//
// Command-line settings, Go values and saved fights fill in an Encounter too, so all of them are checked by Resolve.
package encounter

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/check"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter/gcs"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
)

// An Encounter is a fight as it is described, before any ruleset is known. A program may also fill one in.
type Encounter struct {
	Description string
	Rules       []link.Ref
	Combatants  []*Combatant
	Relations   []*Relation
	Shared      []Value  // a later one wins
	Span        dsl.Span // the start of its file
	// Alternatives are the rules under which it is compared. It may give what only some of them have.
	Alternatives []*check.Checked
	// Omitted is what has been left out already on that account, in words.
	Omitted []string
}

// Text is a string from the input, with its place if it has one. Empty text means that none was given.
type Text struct {
	Text string
	Span dsl.Span
}

// A Combatant needs only an ID.
type Combatant struct {
	ID, Name, Side Text
	Sheet          Text    // a path; whatever else is given here wins over the sheet
	Tactic         Text    // a tactic's name, which wins over Lines
	Lines          []Text  // a tactic of its own, if not nil
	Values         []Value // a later one wins

	formerTactics []Text     // those that Set has replaced
	former        *Combatant // what was given before ReplaceSheet, which the sheet wins over
}

// A Value is given for a stat, a state or a field of a relation.
type Value struct {
	Name   Text
	Member Text // which member, for a field that is indexed by an enum; empty sets every member
	Value  Text
}

// A Relation exists between two combatants as the fight begins. One that names a stat of a pair has a single Value, PairKey.
type Relation struct {
	Name          Text
	First, Second Text
	Values        []Value
}

// Set gives the combatant one key of an encounter file: its name, side, sheet or tactic, or else a stat or a state.
// One member's value may be given as "name[member]" or "name.member".
func (c *Combatant) Set(key, value Text) {
	if own := c.own(key.Text); own != nil {
		if own == &c.Tactic {
			c.formerTactics = append(slices.Clip(c.formerTactics), c.Tactic)
		}
		*own = value
		return
	}
	c.Values = append(c.Values, Keyed(key, value))
}

// Keyed is a value for a field, or under a key such as "name[member]" or "name.member" for one member.
func Keyed(key, value Text) Value {
	given := Value{Name: key, Value: value}
	if at := strings.IndexAny(key.Text, "[."); at > 0 {
		given.Name.Text, given.Member = key.Text[:at], Text{strings.TrimSuffix(key.Text[at+1:], "]"), key.Span}
	}
	return given
}

// ReplaceSheet gives the combatant another character's sheet. The stats and the weapon that his file gave him go, and the
// sheet wins over his name, tactic and state. His side stays. So does whatever a caller has set, which wins over the sheet.
func (c *Combatant) ReplaceSheet(sheet Text, rules *program.Program) {
	fromCaller := func(t Text) bool { return t.Span.Source != nil && t.Span.Source.Text == t.Text } // it is no part of a larger file
	isStat := func(name Text) bool {
		return slices.ContainsFunc(rules.Fields, func(f *program.Field) bool { return f.Stat && dsl.Fold(f.Name) == dsl.Fold(name.Text) })
	}
	was := *c
	c.Sheet, c.Values, c.Lines = sheet, nil, nil
	if was.former == nil {
		c.former = &Combatant{Name: was.Name, Tactic: was.Tactic, Lines: was.Lines}
	}
	for _, own := range []*Text{&c.Name, &c.Tactic} {
		if !fromCaller(*own) {
			*own = Text{}
		}
	}
	for _, v := range was.Values {
		if fromCaller(v.Value) {
			c.Values = append(c.Values, v)
		} else if !isStat(v.Name) && dsl.Fold(v.Name.Text) != WieldsKey {
			c.former.Values = append(c.former.Values, v)
		}
	}
}

// ownKeys are what every combatant has, whatever the ruleset.
func ownKeys() []string { return []string{"name", "side", "sheet", "tactic"} }

func (c *Combatant) own(key string) *Text {
	if at := slices.Index(ownKeys(), dsl.Fold(key)); at >= 0 {
		return []*Text{&c.Name, &c.Side, &c.Sheet, &c.Tactic}[at]
	}
	return nil
}

func (e *Encounter) position(id string) int {
	id = dsl.Fold(id)
	return slices.IndexFunc(e.Combatants, func(c *Combatant) bool { return dsl.Fold(c.ID.Text) == id })
}

func (e *Encounter) ids() []string {
	return namesOf(e.Combatants, func(c *Combatant) string { return c.ID.Text })
}

// AddSheet adds a combatant that is known by its sheet's file name.
// If the encounter has no rules so far, a GCS sheet brings those that it is written for.
func (e *Encounter) AddSheet(file string) {
	stem := path.Base(strings.ReplaceAll(file, `\`, "/"))
	stem = strings.TrimSuffix(stem, path.Ext(stem))
	id := stem
	for n := 2; e.position(id) >= 0; n++ {
		id = fmt.Sprint(stem, "_", n)
	}
	e.Combatants = append(e.Combatants, &Combatant{ID: Text{Text: id}, Sheet: Text{Text: file}})
	if len(e.Rules) == 0 && IsGCS(file) {
		e.Rules = []link.Ref{{Name: gcs.Ruleset}}
	}
}

// Stack returns the encounter's rules followed by more. It fails if there are none at all.
func (e *Encounter) Stack(more ...link.Ref) ([]link.Ref, *dsl.Diagnostic) {
	if len(e.Rules)+len(more) == 0 {
		return nil, dsl.Errorf(e.Span, "this encounter doesn't say which rules it uses").
			WithHint(`name a shipped ruleset or a file, in a line such as "rules: ./ours.rules"`)
	}
	return slices.Concat(e.Rules, more), nil
}

// SourceOf encodes maps, slices and structs as JSON for Read or ReadCombatant. Errors cite it by name.
// A map has no order, so combatants whose order matters go in a list, each with an "id".
func SourceOf(name string, value any) (*dsl.Source, *dsl.Diagnostic) {
	text, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return nil, dsl.Errorf(dsl.Span{}, "%s holds something other than text, finite numbers, booleans, lists and maps", name)
	}
	return link.Decode(name, text)
}

func namesOf[T any](list []T, name func(T) string) []string {
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = name(item)
	}
	return names
}

// hintAmong suggests a near miss, or else lists the names.
func hintAmong(problem *dsl.Diagnostic, name string, names []string) *dsl.Diagnostic {
	const mostListed = 40
	if len(names) > 0 && len(names) <= mostListed {
		problem.WithHint("choose from: %s", strings.Join(names, ", "))
	}
	return problem.WithSuggestion(name, names)
}
