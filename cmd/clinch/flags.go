package main

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/clinch-rules/clinch/cmd/internal/rulefiles"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
)

// jsonFlag is embedded by every command that reports.
type jsonFlag struct {
	JSON bool `name:"json" help:"Print JSON."`
}

// print prints a report as JSON if that was asked for, and otherwise calls asText.
func (f jsonFlag) print(out *term.Writer, report any, asText func()) error {
	if f.JSON {
		return out.JSON(report)
	}
	asText()
	return nil
}

// conclude ends a command that has printed its text as it went. It prints the report if JSON was asked for, and fails unless ok.
func (f jsonFlag) conclude(out *term.Writer, report any, ok bool) error {
	if err := f.print(out, report, func() {}); err != nil || ok {
		return err
	}
	return errReported
}

// An effort scales a command's budgets of work.
type effort float64

// AfterApply is called by kong once the flag has its value.
func (e effort) AfterApply() error {
	if !(e > 0) {
		return errors.New("--effort must be above 0")
	}
	return nil
}

// A count is a flag that takes 1 or more, and is 0 if it wasn't given.
type count int

// AfterApply is called by kong if the flag was given.
func (n count) AfterApply(given *kong.Path) error {
	if n < 1 {
		return fmt.Errorf("--%s must be 1 or more", given.Flag.Name)
	}
	return nil
}

// encounterArgs is embedded by a command that takes an encounter. Any argument after it must be tagged optional.
type encounterArgs struct {
	Encounter string   `arg:"" optional:"" help:"An encounter file, or a shipped one such as gurps/duel."`
	Rules     []string `sep:"none" placeholder:"FILE" help:"Stack house rules on top."`
	Set       []string `sep:"none" placeholder:"NAME=VALUE" help:"Give a threshold another value, or a combatant's stat, as in ada.ST=12."`
	Tactic    []string `sep:"none" placeholder:"WHO=NAME" help:"Give a combatant a tactic."`
	With      []string `sep:"none" placeholder:"SHEET" help:"Add a combatant from a character sheet. The encounter may then be left out."`

	// takesRules lets rules be named in place of an encounter, for a fight with nobody in it. With sheets they always may be.
	takesRules bool
}

// open loads the encounter as the flags change it, and prints any doubts about its sheets.
func (e *encounterArgs) open(console *term.Console) (*interpreter.Encounter, error) {
	each, err := e.openEach(console, nil)
	if err != nil {
		return nil, err
	}
	return each[0], nil
}

// openEach is open for the encounter's own rules, and then with each house rule stacked alone.
func (e *encounterArgs) openEach(console *term.Console, house []string) ([]*interpreter.Encounter, error) {
	if e.Encounter == "" && len(e.With) == 0 {
		return nil, usagef("name an encounter, such as gurps/duel, or give character sheets with --with")
	}
	thresholds, edits, err := e.settings()
	if err != nil {
		return nil, err
	}
	name, rules := e.Encounter, e.Rules
	if (e.takesRules || len(e.With) > 0) && rulefiles.IsRules(name) {
		name, rules = "", append([]string{name}, rules...)
	}
	each, err := interpreter.Loader{Disk: true, Set: thresholds}.OpenEach(name, rules, house, e.With...)
	if err != nil {
		return nil, err
	}
	for i := range each {
		for _, edit := range edits {
			if each[i], err = edit.apply(each[i]); err != nil {
				return nil, err
			}
		}
	}
	console.Err.Error(each[0].Warnings())
	return each, nil
}

// housesAmong returns the house rules among the arguments. With character sheets the encounter may be left out,
// and kong has then taken the first house rule for it.
func (e *encounterArgs) housesAmong(house []string) []string {
	if e.With != nil && (house == nil || strings.HasSuffix(e.Encounter, ".rules")) && e.Encounter != "" {
		e.Encounter, house = "", append([]string{e.Encounter}, house...)
	}
	return house
}

// An edit sets one key of one combatant, or a stat of a pair.
type edit struct{ who, key, value, with string }

func (e edit) apply(to *interpreter.Encounter) (*interpreter.Encounter, error) {
	if e.with != "" {
		return to.WithPair(e.key, e.who, e.with, e.value)
	}
	return to.With(e.who, e.key, e.value)
}

// pairStat matches a name such as distance(ada, bob).
const pairStat = `^\s*([^(.]+?)\s*\(\s*(.+?)\s*,\s*(.+?)\s*\)\s*$`

// settings sorts --set and --tactic into what changes the rules and what changes a combatant.
func (e *encounterArgs) settings() (thresholds []string, edits []edit, err error) {
	for _, setting := range e.Set {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, nil, usagef("--set %q needs a value, as in --set size_bonus=2 or --set ada.ST=12", setting)
		}
		if pair := regexp.MustCompile(pairStat).FindStringSubmatch(name); pair != nil {
			edits = append(edits, edit{pair[2], pair[1], value, pair[3]})
		} else if dot := strings.LastIndex(name, "."); dot >= 0 {
			edits = append(edits, edit{strings.TrimSpace(name[:dot]), strings.TrimSpace(name[dot+1:]), strings.TrimSpace(value), ""})
		} else {
			thresholds = append(thresholds, setting)
		}
	}
	for _, setting := range e.Tactic {
		who, name, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, nil, usagef("--tactic %q needs a combatant and a tactic, as in --tactic ada=pinner", setting)
		}
		edits = append(edits, edit{strings.TrimSpace(who), "tactic", strings.TrimSpace(name), ""})
	}
	return thresholds, edits, nil
}

// wholeNumber reads a flag in base 10, where kong would take 010 for 8, and words a mistake plainly.
func wholeNumber(call *kong.DecodeContext, target reflect.Value) (err error) {
	var text string
	if err := call.Scan.PopValueInto("whole number", &text); err != nil {
		return err
	}
	if target.CanUint() {
		var n uint64
		n, err = strconv.ParseUint(text, 10, 64)
		target.SetUint(n)
	} else {
		var n int64
		n, err = strconv.ParseInt(text, 10, target.Type().Bits())
		target.SetInt(n)
	}
	if errors.Is(err, strconv.ErrRange) {
		return fmt.Errorf("%s is too large", text)
	} else if err != nil {
		return fmt.Errorf("%q is not a whole number such as 12", text)
	}
	return nil
}
