package odds

import (
	"context"
	"errors"
	"slices"

	"github.com/clinch-rules/clinch/interpreter"
)

// An answer is a result, or else why one encounter of several could not play the query.
type answer struct {
	result *Result
	err    error
}

func (a answer) why() string {
	if refusal, ok := errors.AsType[*interpreter.Refusal](a.err); ok {
		return refusal.Error() + " (" + refusal.Place + ")"
	}
	if a.err != nil {
		return a.err.Error()
	}
	return ""
}

// answerAll answers one query for several encounters, on all cores, each with a share of the usual effort.
// That some of them refuse the script, or lack a name in the query, is part of the answer; that all do is an error.
func answerAll(ctx context.Context, count int, q Query, share float64, encounter func(int) (*interpreter.Encounter, error)) ([]answer, error) {
	answers := make([]answer, count)
	progress, cores, dealt := q.Progress, q.Cores, 0
	if q = q.sharing(share); q.Exact && cores != 1 {
		cores = 2 // each may use all the memory that is allowed
	}
	q.Progress = nil
	err := inOrder(ctx, cores, job[int]{
		next: func() (int, bool) {
			dealt++
			return dealt - 1, dealt <= count
		},
		worker: func(ctx context.Context) func(int) error {
			return func(i int) error {
				e, err := encounter(i)
				if err != nil {
					return err
				}
				p, err := newPlan(FromEncounter(e), q)
				if err == nil {
					answers[i].result, err = p.answer(ctx)
					if !errors.As(err, new(*interpreter.Refusal)) && !errors.Is(err, ErrTooRare) {
						return err
					}
				}
				answers[i].err = err
				return nil
			}
		},
		finish: func(i int) bool {
			if progress != nil {
				progress(float64(i+1) / float64(count))
			}
			return true
		},
	})
	if err == nil && !slices.ContainsFunc(answers, func(a answer) bool { return a.err == nil }) {
		err = answers[0].err
	}
	return answers, err
}
