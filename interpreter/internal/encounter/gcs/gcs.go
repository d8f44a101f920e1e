// Package gcs reads the character sheets of GCS (GURPS Character Sheet), format versions 2 to 5.
//
// Read makes a Sheet without knowing any rules: the figures that need working out, named as the gurps ruleset names them,
// the melee attacks, and an index of every trait, skill and attribute. Fit then gives what one ruleset takes of these, and
// what it leaves. An odd value is left out with a warning, since its user cannot easily mend the file.
package gcs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/clinch-rules/clinch/dsl/limits"
)

// Ruleset is the shipped ruleset whose names a Sheet uses.
const Ruleset = "gurps"

const oldestVersion, newestVersion = 2, 5

// A Sheet is what was read from a character.
type Sheet struct {
	Version int
	Name    string // empty when the character has neither a name nor a title

	values            []Value
	warnings          []Warning
	traits            []trait
	levels            map[string]number // of traits, skills and attributes, by key
	attacks, unusable []attack
}

// A Value is one stat or state.
type Value struct {
	Name   string
	Member string // for DR, the location
	Text   string
	Note   string // where it comes from, if that isn't plain
}

// present is the Text of a value that is true.
const present = "yes"

// A Warning says why one of the values deserves a second look.
type Warning struct {
	About   string // the value's name, or empty for the whole sheet
	Message string
}

// A Fault is why a sheet cannot be read.
type Fault struct {
	Offset  int // in the text, or 0 when it concerns the whole file
	Message string
	Hint    string
}

const saveAgain = "open the character in GCS and save it again"

// Read reads the text of a .gcs file.
func Read(text string) (*Sheet, *Fault) {
	version, fault := versionOf(text)
	if fault != nil {
		return nil, fault
	}
	var c character
	err := json.Unmarshal([]byte(text), &c)
	misshapen, onlyMisshapen := errors.AsType[*json.UnmarshalTypeError](err) // the rest is still read
	if err != nil && !onlyMisshapen {
		return nil, damaged(err)
	}
	sheet := &Sheet{Version: version, Name: cmp.Or(strings.TrimSpace(c.Profile.Name), strings.TrimSpace(c.Profile.Title))}
	if onlyMisshapen {
		sheet.warn("", "%.80s is not what GCS writes there, and is left out", strings.ToLower(misshapen.Field))
	}
	if err := sheet.fill(&c); err != nil {
		return nil, damaged(err)
	}
	return sheet, nil
}

// versionOf looks only at what every version shares, since the old ones give the other keys other shapes.
func versionOf(text string) (int, *Fault) {
	const convert = "convert it by saving it in an older release of GCS, since current ones cannot open it either"
	if strings.HasPrefix(strings.TrimSpace(text), "<") {
		return 0, &Fault{Message: fmt.Sprintf("this sheet is in the XML format that GCS used until 2020; Clinch reads versions %d to %d",
			oldestVersion, newestVersion), Hint: convert}
	}
	if strings.Count(text, ",") > limits.SheetEntries {
		return 0, &Fault{Message: fmt.Sprintf("this sheet has too many entries: the limit is %d", limits.SheetEntries)}
	}
	var head struct {
		Type                string
		Version             int
		Profile, Attributes json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return 0, damaged(err)
	}
	unreadable := fmt.Sprintf("this sheet has GCS format version %d; Clinch reads versions %d to %d",
		head.Version, oldestVersion, newestVersion)
	switch {
	case head.Version > newestVersion:
		return 0, &Fault{Message: unreadable, Hint: "write the character's stats in the encounter instead"}
	case head.Version > 0 && head.Version < oldestVersion:
		return 0, &Fault{Message: unreadable, Hint: convert}
	case head.Version <= 0 || head.Profile == nil || head.Attributes == nil || cmp.Or(head.Type, "character") != "character":
		return 0, &Fault{Message: "this is not a GCS character: one has a version, a profile and attributes",
			Hint: "templates and lists are not characters; in GCS, make a character and save that"}
	}
	return head.Version, nil
}

// damaged words a failure without the Go type names that encoding/json uses.
func damaged(err error) *Fault {
	fault := &Fault{Message: err.Error(), Hint: saveAgain}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		fault.Offset, fault.Message = int(syntax.Offset)-1, "it is cut short, or is not JSON"
	} else if shape, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		fault.Offset = int(shape.Offset) - 1
		fault.Message = fmt.Sprintf("%.80s is not what GCS writes there", cmp.Or(strings.ToLower(shape.Field), "the start"))
	}
	fault.Offset, fault.Message = max(fault.Offset, 0), "cannot read this GCS sheet: "+fault.Message
	return fault
}
