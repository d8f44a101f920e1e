// Package parallel shares tasks among cores, in such a way that no result depends on how many there are.
package parallel

import (
	"context"
	"runtime"
	"sync"
)

// A Job is tasks that may be worked on at once. Only one call of Next or Finish runs at a time.
type Job[T any] struct {
	Next   func() (task T, ok bool)
	Worker func(context.Context) func(T) error // is called once for each goroutine
	Finish func(T) (goOn bool)
}

// InOrder works on a job's tasks on some cores, or with 0 on all, and finishes them in the order in which they were given.
// So what is finished, and which error is met first, doesn't depend on the number of cores.
func InOrder[T any](parent context.Context, cores int, j Job[T]) (err error) {
	ctx, stop := context.WithCancel(parent)
	defer stop()
	type worked struct {
		task T
		err  error
	}
	var (
		mutex           sync.Mutex
		given, finished int
		waiting         = map[int]worked{}
		group           sync.WaitGroup
	)
	if cores <= 0 {
		cores = runtime.GOMAXPROCS(0)
	}
	for range cores {
		group.Go(func() {
			work := j.Worker(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			for ctx.Err() == nil {
				task, ok := j.Next()
				if !ok {
					return
				}
				number := given
				given++
				mutex.Unlock()
				result := worked{task, work(task)}
				mutex.Lock()
				waiting[number] = result
				for first, ok := waiting[finished]; ok && ctx.Err() == nil; first, ok = waiting[finished] {
					delete(waiting, finished)
					finished++
					if err = first.err; err != nil || !j.Finish(first.task) {
						stop()
					}
				}
			}
		})
	}
	group.Wait()
	if err != nil {
		return err
	}
	return parent.Err()
}

// Each is InOrder for the tasks from 0 to count-1. If finished is set, it is told how many are done, by one goroutine at a time.
func Each(ctx context.Context, cores, count int, work func(ctx context.Context, task int) error, finished func(tasks int)) error {
	given := 0
	return InOrder(ctx, cores, Job[int]{
		Next: func() (int, bool) {
			given++
			return given - 1, given <= count
		},
		Worker: func(ctx context.Context) func(int) error { return func(task int) error { return work(ctx, task) } },
		Finish: func(task int) bool {
			if finished != nil {
				finished(task + 1)
			}
			return true
		},
	})
}
