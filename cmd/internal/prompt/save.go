package prompt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/dsl/limits"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

const saveVersion = 1

// A saveFile is a saved fight, with what the prompt knows beside it. A long file goes on with sequels,
// a line each, which replace all of it but the first lines of the log.
type saveFile struct {
	Version  int             `json:"clinchTable"`
	Fight    json.RawMessage `json:"fight"`
	RealDice bool            `json:"realDice,omitempty"`
	Keeps    int             `json:"keeps,omitempty"` // how many lines of the log a sequel keeps
	table
}

func (s *session) encode() []byte { return s.encodeAfter(0) }

func (s *session) encodeAfter(keeps int) []byte {
	file := saveFile{saveVersion, s.fight.Save(), s.realDice, keeps, s.table}
	file.Log, s.savedLog = s.Log[keeps:], s.Log
	data, _ := json.Marshal(file) // it is plain data
	return append(data, '\n')
}

func (s *session) encodeSequel() []byte {
	same := min(len(s.Log), len(s.savedLog))
	if same > 0 && &s.Log[0] != &s.savedLog[0] {
		for same = 0; same < min(len(s.Log), len(s.savedLog)) && s.Log[same] == s.savedLog[same]; {
			same++
		}
	}
	return s.encodeAfter(same)
}

// decode reads a save and its sequels. One that a kill has cut short was a step under way, and is left out.
func decode(text string) (file saveFile, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&file); errors.Is(err, io.ErrUnexpectedEOF) || err == io.EOF {
		return file, &json.SyntaxError{Offset: int64(len(text))}
	} else if err != nil {
		return file, err
	}
	for {
		var sequel saveFile
		switch err := decoder.Decode(&sequel); {
		case err == io.EOF, errors.Is(err, io.ErrUnexpectedEOF):
			return file, nil
		case err != nil:
			return file, err
		case sequel.Keeps < 0 || sequel.Keeps > len(file.Log):
			return file, errors.New("a sequel keeps lines that the log lacks")
		}
		sequel.Log = append(file.Log[:sequel.Keeps], sequel.Log...)
		file = sequel
	}
}

// save keeps the fight, if it has changed. A failure is said once, and the fight goes on, to be saved when it can be.
func (s *session) save() {
	// A fight that was only looked at needs no file.
	if !s.unsaved || s.keeper.path == "" && s.setup != nil && len(s.past) == 0 {
		return
	}
	if s.savedLog != nil && s.keeper.failure == nil && s.keeper.extend(s.encodeSequel) {
		s.unsaved = false
		return
	}
	before := s.keeper
	moved, err := s.keeper.keep(s.encode())
	switch s.keeper.failure, s.unsaved = err, err != nil; {
	case err != nil && before.failure == nil:
		s.console.Err.Error(hinted(`make room, or put it elsewhere with "save FILE"`, "the fight is not saved: %v", err))
	case err == nil && moved:
		s.out.Wrap("", "", term.Yellow.Of(fmt.Sprintf("Something else has changed %s, so this fight is now saved as %s.", before.path, s.keeper.path)))
	case err == nil && before.failure != nil:
		s.out.Println("The fight is being saved again.")
	}
}

func (s *session) saveAs(path string) error {
	if path == s.keeper.path {
		return nil
	}
	err := s.keeper.adopt(path, s.encode(), term.CreateFile)
	s.savedLog = nil // the old file may still be the fight's, without what has just been encoded
	if errors.Is(err, fs.ErrExist) {
		return hinted(fmt.Sprintf(`give another name or, if it is a saved fight, go on with it: clinch play %q`, path), "%s exists already", path)
	} else if err == nil {
		s.unsaved, s.keeper.failure = false, nil
	}
	return err
}

// saveCommand is the command "save".
func (s *session) saveCommand(words []string) (err error) {
	if len(words) > 0 {
		err = s.saveAs(unquote(strings.Join(words, " ")))
	} else if _, err = s.keeper.keep(s.encode()); err == nil {
		s.unsaved, s.keeper.failure = false, nil
	}
	if s.savedLog = nil; err == nil {
		s.out.Printf("The fight is saved as %s after every step.\n", shortPath(s.keeper.path))
	}
	return err
}

// IsSave reports whether a file is a saved fight rather than an encounter, even if it is damaged further on.
func IsSave(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	const opening = 4096
	data, _ := readUpTo(path, opening)
	start, _ := dsl.DecodeAnySize(path, data)
	return strings.Contains(start.Text, `"clinchTable"`) || strings.Contains(start.Text, `"clinchSave"`)
}

func readUpTo(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// A Resumption says which saved fight to go on with, and how its rules are to differ.
type Resumption struct {
	Path     string // if empty, the last fight is offered
	Rules    []string
	Settings []string
}

// ErrNoSave is for a Resumption without a Path, when no fight has been saved.
var ErrNoSave = errors.New("there is no saved fight to go on with")

// Resume goes on with a saved fight.
func Resume(ctx context.Context, console *term.Console, from Resumption, options Options) error {
	s := newSession(ctx, console)
	defer s.input.close()
	if from.Path == "" {
		path, saved, ok := latest()
		if !ok {
			return ErrNoSave
		}
		s.out.Wrap("", "", fmt.Sprintf("The last fight is %s, saved on %s.", shortPath(path), saved.Format("January 2 at 15:04")))
		answer, err := s.input.read("Go on with it? (Enter for yes)> ", func(string) []string { return []string{"yes", "no"} })
		if err != nil || len(matching(answer, []string{"yes"})) == 0 {
			s.out.Println("To start another, name an encounter or a ruleset: clinch play gurps")
			return ctx.Err()
		}
		from.Path = path
	}
	if err := s.open(from); err != nil {
		return err
	}
	return s.run(options)
}

func (s *session) open(from Resumption) error {
	data, err := readUpTo(from.Path, limits.SaveBytes+1)
	if err != nil {
		return term.FileError("read", from.Path, err)
	}
	if len(data) > limits.SaveBytes {
		return fmt.Errorf("%s is too large: the limit is %d MiB", from.Path, limits.SaveBytes>>20)
	}
	source, problem := dsl.DecodeAnySize(from.Path, data)
	if problem != nil {
		return problem
	}
	file, err := decode(source.Text)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		at := int(max(syntax.Offset-1, 0))
		return dsl.Errorf(source.Span(at, at+1), "%s is damaged, and cannot be read as a saved fight", from.Path).WithHint("it is cut short here, or is not JSON")
	case err != nil, slices.ContainsFunc(file.Log, func(line explain.Line) bool { return line.Depth < 0 || line.Depth > limits.Nesting*limits.Nesting }):
		return fmt.Errorf("%s is damaged, and cannot be read as a saved fight", from.Path)
	case file.Version > saveVersion:
		return fmt.Errorf("%s was saved by a later version of Clinch", from.Path)
	case file.Version == 0: // a program saved it, and will want to read it again, so the prompt's saves go elsewhere
		file.Fight, s.keeper.title = data, "fight"
	default:
		s.keeper.path, s.keeper.written = from.Path, data
	}
	save, err := interpreter.ReadSave(from.Path, file.Fight)
	if err != nil {
		return err
	}
	loader := interpreter.Loader{Disk: true, Set: from.Settings}
	if s.fight, err = loader.Resume(save, interpreter.Options{Ask: s.intercept}, from.Rules...); err != nil {
		return err
	}
	s.fight.Cancel()
	if s.table, s.realDice = file.table, file.RealDice; s.fight.Round() == 0 {
		s.setup = s.fight.Clone()
	}
	if save.Fingerprint() != s.fight.Ruleset().Fingerprint() {
		s.note("The rules have changed since this fight was saved.")
	}
	s.dropStaleDeclarations()
	s.keeper.markLatest()
	return nil
}

// reload is the command "reload". The fight keeps its old rules if the new ones have errors, or no place for its state.
func (s *session) reload(words []string) error {
	for i := range words {
		words[i] = unquote(words[i])
	}
	old := s.fight.Ruleset()
	rules, err := old.Stack(words...)
	if err == nil && rules.Fingerprint() == old.Fingerprint() {
		s.out.Println("The rules have not changed.")
		return nil
	}
	var fight, setup *interpreter.Fight
	if err == nil {
		fight, err = s.moveTo(rules, s.fight)
	}
	if err == nil && s.setup != nil {
		setup, err = s.moveTo(rules, s.setup)
	}
	if err != nil {
		s.console.Err.Error(err)
		return errors.New("the fight goes on under the old rules")
	}
	return s.transact(func() error {
		s.fight, s.setup = fight, setup
		s.note("The rules were reloaded.")
		s.dropStaleDeclarations()
		return nil
	})
}

func (s *session) moveTo(rules *interpreter.Ruleset, fight *interpreter.Fight) (*interpreter.Fight, error) {
	save, err := interpreter.ReadSave("the fight", fight.Save())
	if err != nil {
		return nil, err
	}
	return rules.Resume(save, interpreter.Options{Ask: s.intercept})
}
