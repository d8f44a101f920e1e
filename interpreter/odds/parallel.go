package odds

import (
	"context"
	"runtime"
	"sync"
)

// A job is tasks that may be worked on at once. Only one call of next or finish runs at a time.
type job[T any] struct {
	next   func() (task T, ok bool)
	worker func(context.Context) func(T) error // is called once for each goroutine
	finish func(T) (goOn bool)
}

// inOrder works on a job's tasks on several cores, and finishes them in the order in which they were given.
// So what is finished, and which error is met first, doesn't depend on the number of cores.
func inOrder[T any](parent context.Context, cores int, j job[T]) (err error) {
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
			work := j.worker(ctx)
			mutex.Lock()
			defer mutex.Unlock()
			for ctx.Err() == nil {
				task, ok := j.next()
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
					if err = first.err; err != nil || !j.finish(first.task) {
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
