// Package secretformat turns a team's own secret formats into rules and detectors of the custom pack.
package secretformat

import "github.com/vetdiff/vetdiff/review/rule"

// Rules describes each format.
func Rules(*rule.Settings) []*rule.Rule { return nil }

// Detectors finds the formats.
func Detectors(*rule.Settings) ([]rule.Detector, error) { return nil, nil }
