package source

import "sync"

// Memo lets rules share work. The zero value is ready for use.
type Memo struct{ cells sync.Map }

// Remember computes the value for a key once; other callers wait for it. As with context
// keys, use a type of your own for the key. A computation must never come back to its own key.
func Remember[T any](memo *Memo, key any, compute func() T) T {
	cell, found := memo.cells.Load(key)
	if !found {
		cell, _ = memo.cells.LoadOrStore(key, sync.OnceValue(compute))
	}
	return cell.(func() T)()
}
