package tabletop

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/internal/inside"
	"github.com/clinch-rules/clinch/interpreter/internal/saved"
	"github.com/clinch-rules/clinch/interpreter/internal/strict"
)

// version is that of the file format. Version 1 had no title and no history, which is why it reads as it is.
const version = 2

// A document is a table as JSON. A long file goes on with sequels: more documents, a line each,
// which replace all of the one before but the start of its log.
type document struct {
	Version int `json:"clinchTable"`
	record
	Settings
	Past   []json.RawMessage `json:"undo,omitempty"` // records, the nearest last
	Future []json.RawMessage `json:"redo,omitempty"`
}

// A record is a moment as JSON. Its log follows the first Keeps lines of another: for a sequel that of the document
// before, and for an entry that of its neighbor toward the present.
type record struct {
	Fight json.RawMessage `json:"fight"`
	Notes
	Keeps    int    `json:"keeps,omitempty"`
	Label    string `json:"label,omitempty"`
	OwnRules bool   `json:"ownRules,omitempty"` // it is under other rules than its neighbor, and its Fight holds them
}

// recordOf gives a moment's record, but for its Fight.
func recordOf(m Moment, base []explain.Line) record {
	r := record{Notes: m.Notes, Keeps: commonStart(m.Log, base)}
	r.Log = append([]explain.Line{}, m.Log[r.Keeps:]...)
	return r
}

func commonStart(a, b []explain.Line) int {
	shorter := min(len(a), len(b))
	if shorter > 0 && &a[0] == &b[0] {
		return shorter
	}
	same := 0
	for same < shorter && a[same] == b[same] {
		same++
	}
	return same
}

// notesAfter gives the record's notes with their whole log. It may write over the end of base.
func (r record) notesAfter(base []explain.Line) (Notes, error) {
	tooDeep := func(line explain.Line) bool { return line.Depth < 0 || line.Depth > limits.Nesting*limits.Nesting }
	if r.Keeps < 0 || r.Keeps > len(base) || slices.ContainsFunc(r.Log, tooDeep) {
		return Notes{}, errors.New("its log doesn't fit together")
	}
	r.Log = append(base[:r.Keeps], r.Log...)
	return r.Notes, nil
}

// Encode gives the table's file, with as much of its history as limits.SavedUndoBytes allows.
// Folder is where on the disk it will be, or empty.
func (t *Table) Encode(folder string) []byte { return t.encode(folder, nil) }

// Sequel gives a line that brings up to date a file which ends in what Encode or Sequel gave last.
// Its size doesn't grow with the log.
func (t *Table) Sequel(folder string) []byte { return t.encode(folder, t.written) }

func (t *Table) encode(folder string, base []explain.Line) []byte {
	present := document{Version: version, record: recordOf(t.Moment, base), Settings: t.Settings}
	data := marshal(present, t.frozen.save(t.Fight, interpreter.SaveOptions{Folder: folder}))
	t.written = t.Log
	return slices.Concat(data[:len(data)-1], t.encodeEntries("undo", t.past), t.encodeEntries("redo", t.future), []byte("}\n"))
}

// marshal gives the JSON of a record or a document, with a fight in place of its nil one. Most of a save is fights,
// and encoding/json would scan each again, so those and the records that hold them are spliced in.
func marshal(plainData any, fight []byte) []byte {
	data, _ := json.Marshal(plainData) // it cannot fail
	return bytes.Replace(data, []byte("null"), bytes.TrimSpace(fight), 1)
}

// encodeEntries gives a further member of a document, or nothing if no entry fits.
func (t *Table) encodeEntries(key string, entries []*entry) []byte {
	var records [][]byte
	neighbor, room := t.Moment, limits.SavedUndoBytes
	for _, e := range slices.Backward(entries) {
		if e.record == nil {
			ownRules := e.Fight.Ruleset().Fingerprint() != neighbor.Fight.Ruleset().Fingerprint()
			r := recordOf(e.Moment, neighbor.Log)
			r.Label, r.OwnRules = e.label, ownRules
			e.record = marshal(r, t.frozen.save(e.Fight, interpreter.SaveOptions{Bare: !ownRules}))
		}
		neighbor, room = e.Moment, room-len(e.record)
		if room < 0 {
			break
		}
		records = append(records, e.record)
	}
	if len(records) == 0 {
		return nil
	}
	slices.Reverse(records)
	return fmt.Appendf(nil, ",%q:[%s]", key, bytes.Join(records, []byte(",")))
}

// decodeEntry reads the record of a neighbor of the present.
func (t *Table) decodeEntry(data []byte) (*entry, error) {
	var r record
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, fmt.Errorf("that step was saved damaged: %w", err)
	}
	notes, err := r.notesAfter(slices.Clone(t.Log))
	if err != nil {
		return nil, fmt.Errorf("that step was saved damaged: %w", err)
	}
	save, err := interpreter.ReadSave("the saved step", r.Fight)
	rules := t.Fight.Ruleset()
	if err == nil && r.OwnRules {
		rules, err = t.loader.RulesOf(save)
	}
	if err != nil {
		return nil, err
	}
	fight, err := rules.Resume(save, interpreter.Options{Ask: t.ask})
	return &entry{Moment: Moment{Fight: fight, Notes: notes}, label: r.Label}, err
}

// A File is a table's file, or a bare saved fight, that has been read.
type File struct {
	name string
	document
}

// Read reads a file's bytes, under a name that its mistakes cite and from which its rules are looked for.
// A last sequel that is cut short was a step under way when the program was killed, and is left out.
func Read(name string, data []byte) (*File, error) {
	source, problem := dsl.DecodeAnySize(name, data)
	if problem != nil {
		return nil, problem
	}
	f, err := readDocuments(source)
	if strict.IsOddNumber(err) {
		f, err = readDocuments(&dsl.Source{Name: name, Text: strict.WholeNumbers(source.Text)})
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil, fmt.Errorf("%s is damaged, and cannot be read as a saved fight: %q cannot be this %.40s",
			name, wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], wrong.Value)
	}
	return f, err
}

func readDocuments(source *dsl.Source) (*File, error) {
	name := source.Name
	f, decoder := &File{name: name}, json.NewDecoder(strings.NewReader(source.Text))
	for first := true; ; first = false {
		var next document
		err := decoder.Decode(&next)
		ended := err == io.EOF || errors.Is(err, io.ErrUnexpectedEOF)
		if err == nil {
			next.Notes, err = next.notesAfter(f.Log)
		}
		syntax, malformed := errors.AsType[*json.SyntaxError](err)
		switch {
		case ended && !first:
			return f, nil
		case ended, malformed:
			at := len(source.Text)
			if malformed {
				at = int(syntax.Offset)
			}
			return nil, dsl.Errorf(source.Span(at-1, at), "%s is damaged, and cannot be read as a saved fight", name).
				WithHint("it is cut short here, or is not JSON")
		case next.Version > version:
			return nil, fmt.Errorf("%s was saved by a later version of Clinch", name)
		case errors.As(err, new(*json.UnmarshalTypeError)):
			return nil, err
		case err != nil, next.Version < 1 && !first:
			return nil, fmt.Errorf("%s is damaged, and cannot be read as a saved fight", name)
		case next.Version < 1:
			f.Fight = []byte(source.Text)
			return f, nil
		}
		next.Keeps = 0
		f.document = next
	}
}

// IsBare reports whether the file is what Fight.Save gives, rather than a table's.
func (f *File) IsBare() bool { return f.Version == 0 }

// Bytes is the file as one JSON object, with its sequels worked in.
func (f *File) Bytes() []byte {
	if f.IsBare() {
		return f.Fight
	}
	data, _ := json.Marshal(f.document) // it was read from JSON
	return append(data, '\n')
}

// Save reads the file's fight.
func (f *File) Save() (*interpreter.Save, error) { return interpreter.ReadSave(f.name, f.Fight) }

// Open goes on with the table, given its Save, under some rules. If those have changed, the log says so, and what was dropped.
// The loader is for undoing a reload.
func (f *File) Open(save *interpreter.Save, rules *interpreter.Ruleset, loader interpreter.Loader) (*Table, error) {
	loader.AsSaved, loader.Set = true, nil
	t := &Table{Settings: f.Settings, loader: loader, past: entriesOf(f.Past), future: entriesOf(f.Future)}
	fight, err := rules.Resume(save, interpreter.Options{Ask: t.ask})
	if err != nil {
		return nil, err
	}
	inside.Of(fight).Unhost() // a table keeps time by the rules
	t.Moment = Moment{Fight: fight, Notes: f.Notes}
	if save.Fingerprint() != rules.Fingerprint() {
		t.Note("The rules have changed since this fight was saved.")
		t.noteDropped(fight.Dropped())
	}
	return t, nil
}

func entriesOf(records []json.RawMessage) (entries []*entry) {
	for _, data := range records {
		var head struct{ Steps int }
		json.Unmarshal(data, &head) // a damaged record is reported if it is used
		entries = append(entries, &entry{Moment: Moment{Notes: Notes{Steps: head.Steps}}, record: data})
	}
	return entries
}

// A Summary is enough of a file to tell it from others in a list.
type Summary struct {
	Title      string   `json:"title"`
	Round      int      `json:"round"`
	Over       bool     `json:"over"`
	Combatants []string `json:"combatants"` // their names
}

// Summary describes the fight without loading its rules.
func (f *File) Summary() (Summary, error) {
	fight, problem := saved.Read(f.name, f.Fight)
	if problem != nil {
		return Summary{}, problem
	}
	summary := Summary{f.Title, fight.Round.Number, fight.Over, []string{}}
	for _, c := range fight.Combatants {
		summary.Combatants = append(summary.Combatants, c.Name)
	}
	return summary, nil
}
