// Package security is the security pack.
package security

import "github.com/vetdiff/vetdiff/review/rule"

// Pack returns the pack.
func Pack() rule.Pack { return rule.Pack{Name: "security", Open: rule.Fixed()} }
