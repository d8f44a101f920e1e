package enumerate

// Allow changes the Budget of work, counted from the start, so that a caller can bound one part of its job.
func (s *Space) Allow(work int64) { s.budget.Work = work }
