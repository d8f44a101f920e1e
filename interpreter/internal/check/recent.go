package check

import (
	"slices"
	"sync"

	"github.com/clinch-rules/clinch/dsl"
	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/value"
)

// recentActions spares checking a round's declarations anew each time that one is added. The zero value is empty.
type recentActions struct {
	mutex    sync.Mutex
	bySource map[[2]string]checkedAction // by its name and its text
}

type checkedAction struct {
	ids     []string
	action  *program.Action
	rolling []value.Rolled
}

// mostRecent is room for several declarations by each of the largest crowd, and longestRecent is the longest text that is kept.
const mostRecent, longestRecent = 2048, 256

func (r *recentActions) find(source *dsl.Source, ids []string) (checkedAction, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	known, found := r.bySource[[2]string{source.Name, source.Text}]
	return known, found && slices.Equal(known.ids, ids)
}

func (r *recentActions) add(source *dsl.Source, checked checkedAction) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bySource == nil || len(r.bySource) >= mostRecent {
		r.bySource = map[[2]string]checkedAction{}
	}
	if len(source.Text) <= longestRecent {
		r.bySource[[2]string{source.Name, source.Text}] = checked
	}
}
