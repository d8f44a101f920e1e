package prompt

import "errors"

func (s *session) undo([]string) error {
	if !s.CanUndo() {
		return errors.New("there is nothing to undo")
	}
	return s.travel("Undone", s.Undo)
}

func (s *session) redo([]string) error {
	if !s.CanRedo() {
		return errors.New("there is nothing to redo")
	}
	return s.travel("Redone", s.Redo)
}

func (s *session) travel(verb string, move func() (label string, err error)) error {
	label, err := move()
	if err == nil {
		s.out.Printf("%s: %s\n", verb, label)
		s.arrive()
	}
	return err
}

// cancel drops the step that is waiting for an answer.
func (s *session) cancel() error {
	defer s.arrive()
	return s.Cancel()
}

// arrive follows a jump to another moment, whose log has been told already.
func (s *session) arrive() {
	s.markSetup()
	s.told, s.shown, s.unsaved = len(s.Log), nil, true
	s.save()
}
