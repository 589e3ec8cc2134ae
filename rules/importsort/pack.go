// Package importsort is the import-sort pack.
package importsort

import "github.com/vetdiff/vetdiff/review/rule"

// Pack returns the pack.
func Pack() rule.Pack { return rule.Pack{Name: "import-sort", Open: rule.Fixed()} }
