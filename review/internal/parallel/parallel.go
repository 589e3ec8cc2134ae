// Package parallel spreads a review's work over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"
)

// Progress is called concurrently as items are finished.
type Progress func(done, total int)

// ForEach works through items on all cores, and stops early if the context ends. Progress may be nil.
func ForEach[T any](ctx context.Context, items []T, progress Progress, work func(index int, item T)) {
	var next, done atomic.Int64
	// One worker more than cores covers the time that each waits for git or the disk.
	workers := make([]struct{}, min(runtime.GOMAXPROCS(0)+1, len(items)))
	iter.Iterator[struct{}]{MaxGoroutines: len(workers)}.ForEach(workers, func(*struct{}) {
		for i := int(next.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			work(i, items[i])
			if progress != nil {
				progress(int(done.Add(1)), len(items))
			}
		}
	})
}
