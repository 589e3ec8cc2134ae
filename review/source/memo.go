package source

import "sync"

// Memo lets rules share work. The zero value is ready for use.
type Memo struct{ cells sync.Map }

// Remember computes the value for a key once; other callers wait for it. As with context
// keys, use a type of your own for the key. A computation must never come back to its own key.
func Remember[T any](memo *Memo, key any, compute func() T) T {
	stored, found := memo.cells.Load(key)
	if !found {
		stored, _ = memo.cells.LoadOrStore(key, &cell[T]{})
	}
	return stored.(*cell[T]).get(compute)
}

// cell is sync.OnceValue without its hold on the function, which would cost every look-up an allocation.
type cell[T any] struct {
	once  sync.Once
	value T
	// panicked is raised again for each caller, so that none takes the zero value for the result.
	panicked any
}

func (c *cell[T]) get(compute func() T) T {
	c.once.Do(func() {
		defer func() {
			if c.panicked = recover(); c.panicked != nil {
				panic(c.panicked)
			}
		}()
		c.value = compute()
	})
	if c.panicked != nil {
		panic(c.panicked)
	}
	return c.value
}
