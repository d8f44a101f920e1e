package enumerate

import (
	"github.com/clinch-rules/clinch/interpreter/internal/fault"
	"github.com/clinch-rules/clinch/interpreter/internal/vm"
)

// classesOf gives one pool, or total, from each class that the rules can tell apart. Sorting them into classes runs some of
// the rules, so it is remembered as a call is: by its arguments, and the cells that it read.
func (e *enumerator) classesOf(stop vm.Stop) *Results {
	return e.memoized(e.treeOf(&stop.Site.Classifier.Key), stop.Call.Args, func() *Results {
		classes, listed := stop.Site.Classifier.List(&e.fight.Machine, stop.Call.Args, e.spend)
		if !listed {
			fault.Abort(ErrTooLarge)
		}
		outcomes := make([]Outcome, len(classes))
		for i, class := range classes {
			outcomes[i] = Outcome{P: class.P, result: class.Value}
		}
		return &Results{Outcomes: outcomes}
	})
}

// totalsOfRoll spells a roll's result for a witness: a total, a pool's faces, or nothing if there were no dice.
func (e *enumerator) totalsOfRoll(stop vm.Stop, result int64) []int64 {
	switch {
	case stop.Site != nil && stop.Site.Each:
		return e.fight.Pool(result).Faces()
	case stop.Dice.Count() == 0:
		return nil
	}
	return []int64{result}
}
