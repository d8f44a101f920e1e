package vm

// SetRound changes what Round gives. Only code for Playing counts rounds, so a tool that runs other code
// may keep a count of its own there, which then travels with each state.
func (m *Machine) SetRound(round int) { m.Write(cellRound, int64(round)) }
