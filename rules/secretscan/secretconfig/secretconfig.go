// Package secretconfig is the `secrets` section of the settings, which the packs secret-scan and custom share.
package secretconfig

import (
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Section declares the section.
func Section() rule.Section {
	return rule.Section{
		Key: "secrets", Zero: Settings{}, Doc: "The team's own secret formats, and values that are no secrets.",
	}
}

// Settings is the `secrets` section.
type Settings struct {
	Formats []Format    `json:"formats,omitempty" jsonschema:"The team's own formats. Each reports as custom/<id>."`
	Allow   []Allowance `json:"allow,omitempty" jsonschema:"What is not to be reported. It is still masked."`
}

// Format is a secret that a team knows by a regular expression.
type Format struct {
	ID      string `json:"id" jsonschema:"Lower-case letters, digits and hyphens."`
	Pattern string `json:"pattern" jsonschema:"A regular expression in RE2 syntax."`
	Group   int    `json:"group,omitempty" jsonschema:"The secret's group. Default: the first to match, or else all."`

	Keywords []string `json:"keywords,omitempty" jsonschema:"A file must have one of these words, in any letter case."`

	PathPattern string  `json:"path-pattern,omitempty" jsonschema:"A regular expression that the path must match."`
	Entropy     float64 `json:"entropy,omitempty" jsonschema:"The Shannon entropy to exceed, in bits per character."`

	Severity report.Severity `json:"severity,omitempty" jsonschema:"Default: error."`
	Message  string          `json:"message,omitempty" jsonschema:"What was found."`
	Help     string          `json:"help,omitempty" jsonschema:"How to revoke or rotate it."`
}

// Allowance allows the secrets that meet all of its conditions. A list is met by any of its items.
type Allowance struct {
	Rules        []string `json:"rules,omitempty" jsonschema:"Rule ids or packs. Default: all."`
	Paths        []string `json:"paths,omitempty" jsonschema:"Path patterns, as in .gitignore."`
	PathPatterns []string `json:"path-patterns,omitempty" jsonschema:"Regular expressions for the path."`
	Values       []string `json:"values,omitempty" jsonschema:"Regular expressions for the secret."`
	Words        []string `json:"words,omitempty" jsonschema:"Words within the secret, in any letter case."`
	Lines        []string `json:"lines,omitempty" jsonschema:"Regular expressions for the secret's line."`
	Reason       string   `json:"reason,omitempty" jsonschema:"Why, for the next reader."`
}
