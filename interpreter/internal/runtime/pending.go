package runtime

import "github.com/clinch-rules/clinch/interpreter/internal/state"

// Postpone adds a pending write of x to a cell of a plane, with a timer, and with the ends of the range that it will be kept within.
func (r *Env) Postpone(plane *state.Plane, claim state.Claim, index int, x, lasts, low, high int64) {
	address := r.State.Bases[plane.ID] + index
	w := state.Pending{Address: int32(address), Plane: plane.ID, Claim: claim, Low: low, High: high}
	switch {
	case claim != state.OnlyAdds:
		w.Value, w.Lasts = x, lasts
	case x == 0 && lasts == 0:
		return
	default:
		w.Add, w.AddLasts = x, lasts
	}
	r.State.Postpone(w)
	if r.Log.On {
		r.Log.Postponed(address)
	}
}

// Land applies the pending writes, under the heading of a phase if one is given. It reports whether any changed a value.
func (r *Env) Land(phase string) bool {
	if r.Log.On && phase != "" {
		r.Log.OpenPhase(phase)
		defer r.Log.CloseIfUsed()
	}
	defer r.Log.Landed()
	return r.State.Land()
}
