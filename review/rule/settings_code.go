package rule

// TaintSettings is the `taint` section.
type TaintSettings struct{}

// Boundary is one entry of the `boundaries` section.
type Boundary struct{}
