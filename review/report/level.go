package report

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says how much an issue matters. The zero value means "not stated".
type Severity uint8

// The severities, in rising order. Never is only a threshold: no issue reaches it.
const (
	Note Severity = iota + 1
	Warning
	Error
	Never
)

var severityNames = []string{"", "note", "warning", "error", "never"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText writes the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name in any letter case.
func (s *Severity) UnmarshalText(text []byte) error { return parseLevel(s, severityNames, text) }

// Confidence says how sure a rule is. The zero value means "not stated".
type Confidence uint8

// The confidences, in rising order.
const (
	Low Confidence = iota + 1
	Medium
	High
)

var confidenceNames = []string{"", "low", "medium", "high"}

func (c Confidence) String() string { return confidenceNames[c] }

// MarshalText writes the confidence's name.
func (c Confidence) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads a confidence's name in any letter case.
func (c *Confidence) UnmarshalText(text []byte) error { return parseLevel(c, confidenceNames, text) }

func parseLevel[L ~uint8](level *L, names []string, text []byte) error {
	index := slices.Index(names, strings.ToLower(string(text)))
	if index < 1 {
		return fmt.Errorf("%q is not one of %s", text, strings.Join(names[1:], ", "))
	}
	*level = L(index)
	return nil
}
