package shop

import "fmt"

func Total(n int) {
	fmt.Println(n) // want: print
	fmt.Println(n) //nolint:forbidigo
}
