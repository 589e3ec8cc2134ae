package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Level is a severity, or zero for a rule that is off.
type Level report.Severity

// UnmarshalText reads off, note, warning or error.
func (l *Level) UnmarshalText(text []byte) error {
	var severity report.Severity
	if !strings.EqualFold(string(text), "off") && (severity.UnmarshalText(text) != nil || severity == report.Never) {
		return fmt.Errorf("%q is not one of off, note, warning, error", text)
	}
	*l = Level(severity)
	return nil
}

// Levels holds a level for packs and rule ids.
type Levels map[string]Level

func (l Levels) normalised() Levels {
	normal := make(Levels, len(l))
	for name, level := range l {
		normal[Normal(name)] = level
	}
	return normal
}

// apply prefers a rule's own entry to its pack's.
func (l Levels) apply(ruleID string, severity report.Severity) report.Severity {
	if len(l) == 0 {
		return severity
	}
	for _, name := range []string{ruleID, report.PackOf(ruleID)} {
		if level, found := l[Normal(name)]; found {
			return report.Severity(level)
		}
	}
	return severity
}

// Subject is what a severity is asked for.
type Subject struct {
	Rule, Path string
	// Secret is true for a detector's rule, which no exclusion stops.
	Secret bool
}

// SeverityOf returns what becomes of a finding's own severity, or zero if the rule is off at that path.
func (c *Config) SeverityOf(subject Subject, found report.Severity) report.Severity {
	severity := c.Severity.apply(subject.Rule, found)
	entries := c.paths.entriesFor(subject.Path)
	for _, i := range entries.overrides {
		severity = c.Overrides[i].Severity.apply(subject.Rule, severity)
	}
	if !subject.Secret && entries.isExcluded {
		severity = 0
	}
	if c.enforced != nil && Picks(c.Required(), subject.Rule) {
		return max(severity, c.enforced.SeverityOf(subject, found))
	}
	return severity
}

// Excludes reports whether the path is under "exclude".
func (c *Config) Excludes(path string) bool { return c.paths.entriesFor(path).isExcluded }

// Picks reports whether a list of normal names holds the rule or its pack.
func Picks(names []string, ruleID string) bool {
	ruleID = Normal(ruleID)
	return slices.Contains(names, ruleID) || slices.Contains(names, report.PackOf(ruleID))
}

// Mentioned lists every pack and rule id that has a level.
func (c *Config) Mentioned() []string {
	names := slices.Sorted(maps.Keys(c.Severity))
	for _, override := range c.Overrides {
		names = append(names, slices.Sorted(maps.Keys(override.Severity))...)
	}
	return names
}
