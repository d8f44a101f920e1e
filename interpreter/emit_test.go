package interpreter_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clinch-rules/clinch/interpreter"
	"github.com/clinch-rules/clinch/interpreter/explain"
)

func TestAnEmittedEventIsNeverDropped(t *testing.T) {
	const rules = `play in turns
event bell(who)
effect chatter(who, rings: bool) {
  for a in everyone {
    for b in everyone {
      for c in everyone {
        say "la"
        if rings {
          emit bell(c)
        }
      }
    }
  }
  emit bell(who)
}`
	var crowd []interpreter.Combatant
	for i := range 60 {
		crowd = append(crowd, interpreter.Combatant{ID: fmt.Sprint("c", i)})
	}
	e := must(must(interpreter.Loader{Texts: map[string]string{"x.rules": rules}}.Load("x.rules")).Encounter(crowd...))
	for _, quiet := range []bool{false, true} {
		f := must(e.Start(interpreter.Options{Quiet: quiet}))
		assert.Len(t, explain.Find(must(f.Do("chatter c0 false")).Events, explain.Emit), 1, "after the account is full")
		_, err := f.Do("chatter c0 true")
		assert.ErrorContains(t, err, "emits too many events")
	}
}
