package shop

import rt "runtime"

func Total() int {
	rt.Breakpoint() // want: breakpoint
	return 1
}
