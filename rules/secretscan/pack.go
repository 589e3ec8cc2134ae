// Package secretscan is the secret-scan pack.
package secretscan

import "github.com/vetdiff/vetdiff/review/rule"

// Pack returns the pack.
func Pack() rule.Pack { return rule.Pack{Name: "secret-scan", Open: rule.Fixed()} }
