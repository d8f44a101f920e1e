package service

import (
	"io/fs"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/handout"
	"github.com/clinch-rules/clinch/interpreter/inspect"
	"github.com/clinch-rules/clinch/interpreter/internal/core"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/rulesets"
)

// Catalog is what is shipped.
type Catalog struct {
	Shipped []inspect.Shipped `json:"shipped"`
}

func (c *call) catalog(Nothing) (Catalog, error) { return Catalog{inspect.Catalog()}, nil }

// SourceParams name a shipped file, by its name in the catalog or as a diagnostic gives it.
type SourceParams struct {
	Name string `json:"name"`
}

// Text is the whole of a file.
type Text struct {
	Text string `json:"text"`
}

func (c *call) source(p SourceParams) (Text, error) {
	path, _ := link.Shipped(p.Name)
	for _, entry := range rulesets.Catalog() {
		if dsl.Fold(entry.Name) == dsl.Fold(p.Name) {
			path = entry.Path
		}
	}
	data, err := fs.ReadFile(rulesets.FS(), path)
	if err != nil {
		return Text{}, badParams(`no shipped file is called %.60q: "catalog" lists them`, p.Name)
	}
	return Text{string(data)}, nil
}

// DescribeParams name a ruleset, or a fight for its rules.
type DescribeParams struct {
	RulesParams
	Fight string `json:"fight,omitempty"`
	State Object `json:"state,omitempty"`
}

func (c *call) describe(p DescribeParams) (*inspect.Description, error) {
	if p.Fight != "" || isGiven(p.State) {
		describe := func(t *table) (*inspect.Description, error) { return inspect.Describe(t.fight.Ruleset()), nil }
		return using(c, FightParams{p.Fight, p.State, p.Sent}, describe)
	}
	rules, err := c.ruleset(p.RulesParams)
	if err != nil {
		return nil, err
	}
	return inspect.Describe(rules), nil
}

// LookupParams name a declaration, or a part of one as "owner.part".
type LookupParams struct {
	RulesParams
	Name string `json:"name"`
}

// Found is everything that has a name.
type Found struct {
	Definitions []inspect.Definition `json:"definitions"`
}

func (c *call) lookup(p LookupParams) (Found, error) {
	rules, err := c.ruleset(p.RulesParams)
	if err != nil {
		return Found{}, err
	}
	definitions, err := inspect.Lookup(rules, p.Name)
	return Found{definitions}, err
}

// Checked is every mistake and warning in some files.
type Checked struct {
	OK          bool         `json:"ok"` // there are only warnings
	Diagnostics []Diagnostic `json:"diagnostics"`
}

func (c *call) check(p EncounterParams) (Checked, error) {
	var problems dsl.Diagnostics
	if len(p.Encounter)+len(p.Sheets) == 0 && len(p.Rules) > 0 {
		_, problems = c.loader(p.RulesParams).Check(p.Rules...)
	} else if e, err := c.encounter(p); err == nil {
		_, err = e.Start(new(table).options(0))
		problems = slices.Concat(e.Warnings(), core.Problems(err))
	} else if errorOf(err).Kind == Mistake {
		problems = core.Problems(err)
	} else {
		return Checked{}, err
	}
	return Checked{problems.Err() == nil, diagnosticsOf(problems)}, nil
}

func (c *call) format(p Text) (Text, error) {
	source, err := dsl.Decode("(text)", []byte(p.Text))
	if err != nil {
		return Text{}, err
	}
	text, err := dsl.Format(source)
	return Text{text}, err
}

// TestParams say which tests to run, and what to measure.
type TestParams struct {
	RulesParams
	ruletest.Options
}

func (c *call) test(p TestParams) (*ruletest.Report, error) {
	rules, err := c.ruleset(p.RulesParams)
	if err == nil {
		err = c.aside()
	}
	if err != nil {
		return nil, err
	}
	return ruletest.Run(c.ctx, rules, p.Options)
}

// SheetParams name a GCS or a YAML character sheet.
type SheetParams struct {
	Sent
	Sheet string `json:"sheet"`
}

func (c *call) sheet(p SheetParams) (*inspect.Sheet, error) {
	return inspect.ReadSheet(c.loader(RulesParams{Sent: p.Sent}), p.Sheet)
}

func (c *call) scene(p EncounterParams) (*inspect.Scene, error) {
	e, err := c.encounter(p)
	if err != nil {
		return nil, err
	}
	return inspect.DescribeEncounter(e)
}

// Schema is a JSON Schema.
type Schema map[string]any

func (c *call) schema(p RulesParams) (Schema, error) {
	rules, err := c.ruleset(p)
	if err != nil {
		return nil, err
	}
	return inspect.EncounterSchema(rules), nil
}

// HandoutParams say how rules are written out for players. An encounter or sheets add each fighter's chances.
type HandoutParams struct {
	EncounterParams
	handout.Options
	HTML bool `json:"html,omitempty"` // a page to print, rather than Markdown
}

func (c *call) handout(p HandoutParams) (_ Text, err error) {
	var rules *interpreter.Ruleset
	if len(p.EncounterParams.Encounter)+len(p.Sheets) == 0 {
		rules, err = c.ruleset(p.RulesParams)
	} else if p.Options.Encounter, err = c.encounter(p.EncounterParams); err == nil {
		rules = p.Options.Encounter.Ruleset()
	}
	if err != nil {
		return Text{}, err
	}
	write := handout.Markdown
	if p.HTML {
		write = handout.HTML
	}
	text, err := write(rules, p.Options)
	return Text{text}, err
}
