// Package parallel runs work on every core and keeps the results in order.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map yields work(input) for each input, in order, holding only a few results at a
// time. It ends early when ctx does, even if inputs is blocked in a read.
func Map[In, Out any](ctx context.Context, inputs iter.Seq[In], work func(In) Out) iter.Seq[Out] {
	type job struct {
		input  In
		result chan Out
	}
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		workers := runtime.GOMAXPROCS(0)
		jobs, results := make(chan job, 8*workers), make(chan chan Out, 8*workers)
		for range workers {
			go func() {
				for j, ok := receive(ctx, jobs); ok; j, ok = receive(ctx, jobs) {
					j.result <- work(j.input)
				}
			}()
		}
		go func() {
			defer close(results)
			for input := range inputs {
				j := job{input, make(chan Out, 1)}
				if !send(ctx, results, j.result) || !send(ctx, jobs, j) {
					return
				}
			}
		}()
		for result, ok := receive(ctx, results); ok; result, ok = receive(ctx, results) {
			if out, ok := receive(ctx, result); !ok || !yield(out) {
				return
			}
		}
	}
}

// Batches groups quick jobs, for which handing each to another core would cost a tenth
// of their time. The first few go alone, so that a few slow ones still spread.
func Batches[T any](inputs iter.Seq[T]) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var batch []T
		seen := 0
		for input := range inputs {
			batch, seen = append(batch, input), seen+1
			if len(batch) > min(seen/32, 15) {
				if !yield(batch) {
					return
				}
				batch = nil
			}
		}
		if batch != nil {
			yield(batch)
		}
	}
}

// For calls work for 0 to n-1, and returns when all calls have.
func For(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	// A few items are done sooner than a goroutine is started.
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, n/8) {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func receive[T any](ctx context.Context, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	case <-ctx.Done():
	}
	return value, ok
}
