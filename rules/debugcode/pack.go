// Package debugcode finds what was left behind from debugging.
package debugcode

import "github.com/vetdiff/vetdiff/review/rule"

// Pack returns the debug-code pack.
func Pack() rule.Pack {
	return rule.Pack{Name: "debug-code", Open: rule.Fixed(
		breakpointRule(), conflictMarkerRule(), doNotCommitRule(), dumpRule(), focusedTestRule(), printRule(),
		placeholderRule(), skippedTestRule(), brokenFileRule(), strayFileRule(), largeFileRule(),
	)}
}
