package inspect

import (
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter"
	"github.com/clinch-rules/clinch/interpreter/internal/encounter/gcs"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/rulesets"
)

// A Shipped file can be named wherever a file can.
type Shipped struct {
	Name   string        `json:"name"`
	Kind   rulesets.Kind `json:"kind"`
	System string        `json:"system"`
	Title  string        `json:"title,omitempty"` // an encounter has none
	Doc    string        `json:"doc"`
}

// Catalog lists each shipped ruleset, followed by its house rules and its encounters.
func Catalog() []Shipped {
	return each(rulesets.Catalog(), func(e rulesets.Entry) Shipped {
		shipped := Shipped{Name: e.Name, Kind: e.Kind, System: e.System}
		source, _ := link.FS(rulesets.FS()).Open(link.Ref{Name: e.Path}, link.Rules) // embedded, and tested to load
		if e.Kind == rulesets.Encounter {
			described, _ := encounter.Read(source)
			shipped.Doc = described.Description
		} else {
			shipped.Title, shipped.Doc = core.Heading(source)
		}
		return shipped
	})
}

// A Sort is what a file holds.
type Sort string

// The sorts of file.
const (
	RulesFile     Sort = "rules"
	EncounterFile Sort = "encounter"
	SheetFile     Sort = "sheet"
)

// SortOf tells what a shipped name or a path stands for. What can't be told is taken for rules.
func SortOf(loader interpreter.Loader, name string) Sort {
	var rules, encounters []string
	for _, e := range rulesets.Catalog() {
		if e.Kind == rulesets.Encounter {
			encounters = append(encounters, e.Name)
		} else {
			rules = append(rules, e.Name)
		}
	}
	is := func(shipped string) bool { return dsl.Fold(shipped) == dsl.Fold(name) }
	switch extension := strings.ToLower(path.Ext(name)); {
	case encounter.IsGCS(name):
		return SheetFile
	case slices.ContainsFunc(rules, is):
	case slices.ContainsFunc(encounters, is):
		return EncounterFile
	case extension == ".yaml" || extension == ".yml" || extension == ".json":
		sheet, problems := encounter.ReadSheet(core.Files(loader.Texts, loader.FS, loader.Disk), link.Ref{Name: name})
		if sheet == nil || problems.Err() != nil || slices.ContainsFunc(sheet.Values, func(v encounter.Value) bool {
			return dsl.Fold(v.Name.Text) == "rules" || dsl.Fold(v.Name.Text) == "combatants"
		}) {
			return EncounterFile
		}
		return SheetFile
	case extension == "" && slices.Contains(encounters, dsl.Suggest(name, slices.Concat(rules, encounters))):
		return EncounterFile // so that the right name is suggested
	}
	return RulesFile
}

// A Sheet is what was read from a character's file. For a GCS sheet, that is what the rules take from it.
type Sheet struct {
	File   string       `json:"file"`
	Format string       `json:"format"` // "YAML", or such as "GCS version 5"
	Name   string       `json:"name"`
	Values []SheetValue `json:"values"`
	// Doubts say why some values deserve a second look.
	Doubts []string `json:"doubts"`
	// Unused are the traits of a GCS sheet that the rules take nothing from.
	Unused []string `json:"unused,omitempty"`
	// Unmodeled are those of its traits that bear on a fight, and that the rules leave to the GM.
	Unmodeled []string `json:"unmodeled,omitempty"`
	// Attacks are its melee weapons and natural attacks that were not taken.
	Attacks []string `json:"attacks,omitempty"`
}

// A SheetValue is one value as an encounter would give it.
type SheetValue struct {
	Name   string `json:"name"`
	Member string `json:"member,omitempty"`
	Value  string `json:"value"`
	// Note says where the value comes from, if that isn't plain.
	Note string `json:"note,omitempty"`
}

// ReadSheet reads a YAML character sheet, or a GCS one under the rules that it is written for and any house rules.
func ReadSheet(loader interpreter.Loader, name string, house ...string) (*Sheet, error) {
	files := core.Files(loader.Texts, loader.FS, loader.Disk)
	read, problems := encounter.ReadSheet(files, link.Ref{Name: name})
	if err := problems.Err(); err != nil {
		return nil, err
	}
	sheet := &Sheet{File: read.File, Format: read.Format, Name: read.Name.Text, Doubts: []string{}}
	sheet.Values = each(read.Values, func(v encounter.Value) SheetValue {
		return SheetValue{Name: v.Name.Text, Member: v.Member.Text, Value: v.Value.Text}
	})
	tactic := strings.Join(each(read.Lines, func(line encounter.Text) string { return line.Text }), "; ")
	for _, own := range []SheetValue{
		{Name: "side", Value: read.Side.Text}, {Name: "tactic", Value: read.Tactic.Text + tactic}, {Name: "sheet", Value: read.Sheet.Text},
	} {
		if own.Value != "" {
			sheet.Values = append(sheet.Values, own)
		}
	}
	if read.GCS == nil {
		return sheet, nil
	}
	rules, err := core.Recipe{Files: files}.Stack(gcs.Ruleset).Stack(house...).Load()
	if err != nil {
		return nil, err
	}
	fit, err := read.GCS.Fit(rules.Program, nil, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	for _, v := range fit.Values {
		sheet.Values = append(sheet.Values, SheetValue{v.Name, v.Member, v.Text, v.Note})
	}
	for _, doubt := range fit.Warnings {
		sheet.Doubts = append(sheet.Doubts, doubt.Message)
	}
	sheet.Unused, sheet.Unmodeled, sheet.Attacks = fit.Unused, fit.Unmodeled, fit.Attacks
	return sheet, nil
}

// A Scene is an encounter as its fight begins.
type Scene struct {
	Doc        string                 `json:"doc"`
	Rules      string                 `json:"rules"` // their title
	Combatants []Combatant            `json:"combatants"`
	Relations  []interpreter.Bond     `json:"relations"`
	Shared     []interpreter.Field    `json:"shared,omitempty"`
	Pairs      []interpreter.PairStat `json:"pairs,omitempty"` // only those that differ from their defaults
}

// A Combatant has every value that the rules know of, whether it was given or left to its default.
type Combatant struct {
	ID     string              `json:"id"`
	Name   string              `json:"name"`
	Side   string              `json:"side"`
	Sheet  string              `json:"sheet,omitempty"`  // the file that his values came from
	Tactic string              `json:"tactic,omitempty"` // the name of the one that he follows, or his own lines
	Defeat string              `json:"defeat,omitempty"`
	Stats  []interpreter.Field `json:"stats"`
	State  []interpreter.Field `json:"state"`
}

// DescribeEncounter lists an encounter's combatants and relations.
func DescribeEncounter(e *interpreter.Encounter) (*Scene, error) {
	fight, err := e.Start(interpreter.Options{Quiet: true})
	if err != nil {
		return nil, err
	}
	status, err := fight.Status()
	if err != nil {
		return nil, err
	}
	scene := &Scene{e.Description(), e.Ruleset().Title(), []Combatant{}, status.Relations, status.Shared, status.Pairs}
	for who, s := range status.Combatants {
		c := Combatant{s.ID, s.Name, s.Side, inside.Of(e).Described.Combatants[who].Sheet.Text, "", s.Defeat, s.Stats, s.State}
		if tactic := inside.Of(e).Fight.TacticOf(who); tactic != nil && tactic.Written != nil {
			c.Tactic = strings.Join(tactic.Written, "; ")
		} else if tactic != nil {
			c.Tactic = tactic.Name
		}
		scene.Combatants = append(scene.Combatants, c)
	}
	return scene, nil
}
