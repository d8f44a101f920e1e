// Package prompt runs a fight at the table: it reads what the GM types, asks for real dice, and keeps the fight saved.
//
// It is in four layers, each embedded in the next. A board says who is to act. A reader turns typed words, which may be cut short,
// into names and actions. A display prints the fight and answers questions about it. The session reads lines, changes the fight,
// and saves it.
package prompt

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/clinch-rules/clinch/cmd/internal/saves"
	"github.com/clinch-rules/clinch/cmd/internal/term"
	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
	"github.com/clinch-rules/clinch/interpreter/tabletop"
)

// Options are the flags of a session.
type Options struct {
	Seed      uint64
	Effort    float64 // for finding best play
	RealDice  bool
	Automatic []string // who plays himself
	Save      string   // where to save, if not in the usual folder
}

// ErrMistakes ends a script of which some line failed, or a session whose fight isn't saved. Each has been reported.
var ErrMistakes = errors.New("something went wrong")

// A session is one run of the prompt.
type session struct {
	display
	input *input
	line  string // what was typed last, which names a change for undo

	keeper  *saves.Keeper
	unsaved bool
	failing bool // the last save failed

	told  int            // how much of the log has been printed
	shown []explain.Line // what has been printed of a paused step's account
}

func newSession(ctx context.Context, console *term.Console) *session {
	return &session{display: display{ctx: ctx, console: console, out: console.Out}, input: newInput(ctx, console), keeper: &saves.Keeper{}}
}

// Start plays an encounter from its beginning. Its save takes after the title.
func Start(ctx context.Context, console *term.Console, title string, encounter *interpreter.Encounter, options Options) error {
	s := newSession(ctx, console)
	defer s.input.close()
	if err := s.begin(title, encounter, options.Seed); err != nil {
		return err
	}
	return s.run(options)
}

func (s *session) begin(title string, encounter *interpreter.Encounter, seed uint64) (err error) {
	if s.Table, err = tabletop.Start(encounter, seed, tabletop.Settings{Title: title}); err == nil {
		s.markSetup()
	}
	return err
}

func (s *session) run(options Options) error {
	if err := s.apply(options); err != nil {
		return err
	}
	s.SetTraining(s.ctx, interpreter.Training{Effort: options.Effort, Progress: s.console.Err.Learning()})
	s.out.Printf("%s. Type \"help\" for the commands. Tab completes.\n", term.Bold.Of(s.Fight.Ruleset().Title()))
	if s.Fight.Question() != nil { // no menu comes before the question, to show how things stand
		if err := s.status(nil); err != nil {
			return err
		}
	}
	mistakes := false
	for err := s.carryOn(); ; err = s.readAndObey() {
		switch {
		case errors.Is(err, io.EOF):
			return s.leave(mistakes)
		case errors.As(err, new(fatal)), s.ctx.Err() != nil:
			s.leave(mistakes)
			return cmp.Or(s.ctx.Err(), err)
		case errors.Is(err, errCanceled):
			s.out.Println(term.Dim.Of(`Canceled. To leave, type "quit".`))
		case err != nil:
			s.complain(err)
			mistakes = !term.IsTerminal(s.console.In)
		}
	}
}

func (s *session) apply(options Options) error {
	s.RealDice = s.RealDice || options.RealDice
	for _, word := range options.Automatic {
		who, err := s.combatant(word)
		if err != nil {
			return err
		}
		if !slices.Contains(s.Automatic, who) {
			s.Automatic = append(s.Automatic, who)
		}
	}
	if options.Save == "" {
		return nil
	}
	return s.saveAs(options.Save)
}

func (s *session) readAndObey() error {
	s.view, s.earlierView = nil, s.view
	if q := s.Fight.Question(); q != nil {
		if err := s.ask(q); err != nil {
			return err
		}
		return s.show()
	}
	line, err := s.input.read(s.waitingFor()+"> ", s.complete)
	if err != nil || strings.HasPrefix(line, "#") {
		return err
	}
	s.input.keep(line)
	if line == "" {
		return s.carryOn()
	}
	if changed, err := s.obey(line); err != nil || !changed {
		return err
	}
	return s.show()
}

// obey carries out a line that isn't empty, and reports whether the fight should be shown again.
func (s *session) obey(line string) (changes bool, err error) {
	s.line = line
	words := split(line)
	// A word that is spelled whole wins, and then a command comes before a name in the rules.
	names := s.vocabulary()
	first, err := choose(words[0], "a command, a combatant or a maneuver",
		slices.Concat(commandNames(), s.Fight.IDs(), names.maneuvers, names.effects))
	if problem, ok := errors.AsType[*dsl.Diagnostic](err); ok && problem.Hint == "" {
		problem.WithHint(`"help" lists the commands, and "moves" the maneuvers`)
	}
	if err != nil {
		return false, err
	}
	if c, ok := commandNamed(first); ok && words[0][0] != '"' {
		return c.changes, c.run(s, words[1:])
	}
	return true, s.act(words)
}

// carryOn is what an empty line does.
func (s *session) carryOn() error {
	if err := s.proceed(); err != nil {
		return err
	}
	return s.show()
}

// complain prints an error. One in what was just typed needs no place, since it is on the line above.
func (ui *display) complain(err error) {
	if problem, ok := errors.AsType[*dsl.Diagnostic](err); ok && problem.Span.Source != nil && path.Ext(problem.Span.Source.Name) == "" {
		err = &dsl.Diagnostic{Message: problem.Message, Hint: problem.Hint}
	}
	ui.console.Err.Error(err)
}

func (s *session) leave(mistakes bool) error {
	s.failing = false // so that it is said again
	s.save()
	switch {
	case s.failing:
		return ErrMistakes
	case s.keeper.Path != "":
		s.out.Printf("Saved as %s. To go on: clinch play\n", shortPath(s.keeper.Path))
	}
	if mistakes {
		return ErrMistakes
	}
	return nil
}
