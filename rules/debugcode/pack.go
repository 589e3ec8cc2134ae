// Package debugcode is the debug-code pack.
package debugcode

import "github.com/vetdiff/vetdiff/review/rule"

// Pack returns the pack.
func Pack() rule.Pack { return rule.Pack{Name: "debug-code", Open: rule.Fixed()} }
