package service

import (
	"io/fs"
	"slices"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/format"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/editor"
	"github.com/clinch-rules/clinch/interpreter/handout"
	"github.com/clinch-rules/clinch/interpreter/inspect"
	"github.com/clinch-rules/clinch/interpreter/internal/link"
	"github.com/clinch-rules/clinch/interpreter/ruletest"
	"github.com/clinch-rules/clinch/rulesets"
)

// catalog is what is shipped.
type catalog struct {
	Shipped []inspect.Shipped `json:"shipped"`
}

func listShipped(nothing) catalog { return catalog{inspect.Catalog()} }

// sourceParams name a shipped file, by its name in the catalog or as a diagnostic gives it.
type sourceParams struct {
	Name string `json:"name"`
}

// text is the whole of a file.
type text struct {
	Text string `json:"text"`
}

func source(p sourceParams) (text, error) {
	path, _ := link.Shipped(p.Name)
	for _, entry := range rulesets.Catalog() {
		if dsl.Fold(entry.Name) == dsl.Fold(p.Name) {
			path = entry.Path
		}
	}
	data, err := fs.ReadFile(rulesets.FS(), path)
	if err != nil {
		return text{}, badParams(`no shipped file is called %.60q: "catalog" lists them`, p.Name)
	}
	return text{string(data)}, nil
}

// describeParams name a ruleset, or a fight for its rules.
type describeParams struct {
	rulesParams
	Fight string `json:"fight,omitempty"`
	State object `json:"state,omitempty"`
}

func (c *call) describe(p describeParams) (_ *inspect.Description, err error) {
	var rules *interpreter.Ruleset
	if p.Fight != "" || isGiven(p.State) {
		err = c.withFight(fightParams{Fight: p.Fight, State: p.State, sent: p.sent}, func(held fightCall) { rules = held.Fight.Ruleset() })
	} else {
		rules, err = c.ruleset(p.rulesParams)
	}
	if err != nil {
		return nil, err
	}
	return inspect.Describe(rules), nil
}

// lookupParams name a declaration, or a part of one as "owner.part".
type lookupParams struct {
	rulesParams
	Name string `json:"name"`
}

// found is everything that has a name.
type found struct {
	Definitions []inspect.Definition `json:"definitions"`
}

func lookup(rules *interpreter.Ruleset, p lookupParams) (found, error) {
	definitions, err := inspect.Lookup(rules, p.Name)
	return found{definitions}, err
}

// checked is every mistake and warning in some files.
type checked struct {
	OK          bool                `json:"ok"` // there are only warnings
	Diagnostics []editor.Diagnostic `json:"diagnostics"`
}

func (c *call) check(p encounterParams) (checked, error) {
	var problems dsl.Diagnostics
	if len(p.Encounter)+len(p.Sheets) == 0 && len(p.Rules) > 0 {
		_, problems = c.loader(p.rulesParams).Check(p.Rules...)
	} else if e, err := c.encounter(p); err == nil {
		_, err = e.Start(interpreter.Options{})
		problems = slices.Concat(e.Warnings(), dsl.Problems(err))
	} else if errorOf(err).Kind == Mistake {
		problems = dsl.Problems(err)
	} else {
		return checked{}, err
	}
	return checked{problems.Err() == nil, editor.Describe(problems)}, nil
}

func formatRules(p text) (text, error) {
	decoded, err := dsl.Decode("(text)", []byte(p.Text))
	if err != nil {
		return text{}, err
	}
	formatted, err := format.Source(decoded)
	return text{formatted}, err
}

// testParams say which tests to run, and what to measure.
type testParams struct {
	rulesParams
	ruletest.Options
}

func (c *call) test(p testParams) (*ruletest.Report, error) {
	rules, err := c.ruleset(p.rulesParams)
	if err == nil {
		err = c.detach()
	}
	if err != nil {
		return nil, err
	}
	return ruletest.Run(c.ctx, rules, p.Options)
}

// sheetParams name a GCS or a YAML character sheet.
type sheetParams struct {
	sent
	Sheet string `json:"sheet"`
}

func (c *call) sheet(p sheetParams) (*inspect.Sheet, error) {
	return inspect.ReadSheet(c.loader(rulesParams{sent: p.sent}), p.Sheet)
}

func scene(e *interpreter.Encounter, _ encounterParams) (*inspect.Scene, error) {
	return inspect.DescribeEncounter(e)
}

// schema is a JSON Schema.
type schema map[string]any

func schemaOf(rules *interpreter.Ruleset, _ rulesParams) schema {
	return inspect.EncounterSchema(rules)
}

// handoutParams say how rules are written out for players. An encounter or sheets add each fighter's chances.
type handoutParams struct {
	encounterParams
	handout.Options
	HTML bool `json:"html,omitempty"` // a page to print, rather than Markdown
}

func (c *call) handout(p handoutParams) (_ text, err error) {
	var rules *interpreter.Ruleset
	if len(p.encounterParams.Encounter)+len(p.Sheets) == 0 {
		rules, err = c.ruleset(p.rulesParams)
	} else if p.Options.Encounter, err = c.encounter(p.encounterParams); err == nil {
		rules = p.Options.Encounter.Ruleset()
	}
	if err != nil {
		return text{}, err
	}
	write := handout.Markdown
	if p.HTML {
		write = handout.HTML
	}
	written, err := write(rules, p.Options)
	return text{written}, err
}
