package prompt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// save keeps the fight, if it has changed. A failure is said once, and the fight goes on, to be saved when it can be.
func (s *session) save() {
	// A fight that was only looked at needs no file.
	if !s.unsaved || s.keeper.Path == "" && s.Setup != nil && !s.CanUndo() {
		return
	}
	wasFailing := s.failing
	if err := s.keep(); err != nil && !wasFailing {
		s.console.Err.Error(hinted(`make room, or put it elsewhere with "save FILE"`, "the fight is not saved: %v", err))
	} else if err == nil && wasFailing {
		s.out.Println("The fight is being saved again.")
	}
}

func (s *session) keep() error {
	before := s.keeper.Path
	err := s.keeper.Keep(s.Table)
	s.failing, s.unsaved = err != nil, err != nil
	if before != "" && s.keeper.Path != before {
		s.warn("Something else has changed %s, so this fight is now saved as %s.", before, s.keeper.Path)
	}
	return err
}

func (ui *display) warn(format string, args ...any) {
	ui.out.Wrap("", "", term.Yellow.Of(fmt.Sprintf(format, args...)))
}

func (s *session) saveAs(path string) error {
	if path == s.keeper.Path {
		return nil
	}
	err := s.keeper.KeepAs(s.Table, path)
	if errors.Is(err, fs.ErrExist) {
		return hinted(fmt.Sprintf(`give another name or, if it is a saved fight, go on with it: clinch play %q`, path), "%s exists already", path)
	} else if err == nil {
		s.unsaved, s.failing = false, false
	}
	return err
}

// saveCommand is the command "save".
func (s *session) saveCommand(words []string) (err error) {
	if len(words) > 0 {
		err = s.saveAs(unquote(strings.Join(words, " ")))
	} else {
		err = s.keep()
	}
	if err == nil {
		s.out.Printf("The fight is saved as %s after every step.\n", shortPath(s.keeper.Path))
	}
	return err
}

// shortPath spells the home folder as ~.
func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil {
		if inner, ok := strings.CutPrefix(path, home+"/"); ok {
			return "~/" + inner
		}
	}
	return path
}

// A Resumption says which saved fight to go on with, and how its rules are to differ.
type Resumption struct {
	Path     string // if empty, the last fight is offered
	Rules    []string
	Without  []string
	Settings []string
}

// ErrNoSave is for a Resumption without a Path, when no fight has been saved.
var ErrNoSave = errors.New("there is no saved fight to go on with")

// Resume goes on with a saved fight.
func Resume(ctx context.Context, console *term.Console, from Resumption, options Options) error {
	s := newSession(ctx, console)
	defer s.input.close()
	if from.Path == "" {
		path, saved, ok := saves.Latest()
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
	file, keeper, err := saves.Open(from.Path)
	if err != nil {
		return err
	}
	save, err := file.Save()
	if err != nil {
		return err
	}
	openWith := func(loader interpreter.Loader) (*tabletop.Table, error) {
		rules, err := loader.RulesOf(save, from.Rules...)
		if err == nil {
			rules, err = s.leaveOut(rules, from.Without)
		}
		if err != nil {
			return nil, err
		}
		return file.Open(save, rules, loader)
	}
	s.Table, err = openWith(interpreter.Loader{Disk: true, Set: from.Settings})
	if err != nil { // a mistake that has crept into the rules must not hold the fight up
		asSaved, stillFails := openWith(interpreter.Loader{Disk: true, Set: from.Settings, AsSaved: true})
		if stillFails != nil {
			return err
		}
		s.Table = asSaved
		s.console.Err.Error(err)
		s.warn(`The fight goes on under the rules as they were when it was saved. Once they are mended, type "reload".`)
	}
	s.keeper, s.told = keeper, len(file.Log)
	s.markSetup()
	s.keeper.MarkLatest()
	return nil
}

// leaveOut takes some house rules off rules that have just been read, and tells of any other files that were not found.
func (s *session) leaveOut(rules *interpreter.Ruleset, names []string) (_ *interpreter.Ruleset, err error) {
	if missing := rules.Missing(); len(missing) > 0 && len(names) == 0 {
		s.warn("Cannot find %s, so the fight goes on with its own copy.", strings.Join(missing, ", "))
	}
	for _, name := range names {
		if rules, err = rules.Without(name); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// reload is the command "reload". The fight keeps its old rules if it cannot go on under the new ones.
func (s *session) reload(words []string) error {
	var more, without []string
	list := &more
	for _, word := range words {
		if strings.EqualFold(word, "without") {
			list = &without
		} else {
			*list = append(*list, unquote(word))
		}
	}
	rules, err := interpreter.Loader{Disk: true}.Reread(s.Fight.Ruleset(), more...)
	if err == nil {
		rules, err = s.leaveOut(rules, without)
	}
	if old := s.Fight.Ruleset(); err == nil && rules.Fingerprint() == old.Fingerprint() && len(rules.Missing()) >= len(old.Missing()) {
		s.out.Println("The rules have not changed.")
		return nil
	}
	if err == nil {
		err = s.commit(func() error {
			_, err := s.Reload(rules)
			return err
		})
	}
	if err != nil {
		s.console.Err.Error(err)
		return errors.New("the fight goes on under the old rules")
	}
	return s.proceed()
}
