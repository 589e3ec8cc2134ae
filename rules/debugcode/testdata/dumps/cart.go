package shop

import "github.com/davecgh/go-spew/spew"

func Total(items []int) int {
	first := items[0]
	spew.Dump(first) // want: dump
	spew.Dump(items) // want: dump
	return len(items)
}
