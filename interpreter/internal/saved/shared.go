package saved

import (
	"fmt"

	"github.com/clinch-rules/clinch/interpreter/internal/program"
	"github.com/clinch-rules/clinch/interpreter/internal/state"
)

// This file writes and reads what no one combatant owns: the shared state, and the stats of pairs.

func (w writer) shared() *Shared {
	shared := &Shared{State: Values{}}
	w.State.Shared(func(c state.Cell) {
		shared.State[c.Name()] = w.value(c.Plane.Type, w.State.Get(c))
		if !w.isUsual(c) {
			shared.Unusual = append(shared.Unusual, c.Name())
		}
	})
	if len(shared.State) == 0 {
		return nil
	}
	return shared
}

func (w writer) pairs() (pairs []Pair) {
	w.State.Pairs(func(c state.Cell) {
		if !w.State.FollowsDefault(c) {
			pairs = append(pairs, Pair{c.Name(), w.id(c.Who[0]), w.id(c.Who[1]), w.value(c.Plane.Type, w.State.Get(c))})
		}
	})
	return pairs
}

func (r *restorer) shared() []program.Setting {
	if r.Shared == nil {
		return nil
	}
	return r.settings(owner{path: "/shared/state", shape: state.Global, unusual: r.Shared.Unusual}, r.Shared.State)
}

func (r *restorer) pairs() (pairs []program.PairSetting) {
	for i, pair := range r.Pairs {
		path := fmt.Sprint("/pairs/", i)
		who := [2]int{r.who(path+"/who", pair.Who), r.who(path+"/with", pair.With)}
		of := owner{path: path, label: pair.Who + " to " + pair.With + ": ", shape: state.Pair, unusual: []string{pair.Name}}
		for _, setting := range r.settings(of, Values{pair.Name: pair.Value}) {
			pairs = append(pairs, program.PairSetting{Setting: setting, Who: who})
		}
	}
	return pairs
}
