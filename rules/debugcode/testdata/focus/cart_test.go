package shop

var _ = FDescribe("cart", func() {}) // want: focused-test
