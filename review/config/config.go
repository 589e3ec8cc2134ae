// Package config reads .vetdiff.yml, and lays an operator's policy over it.
package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source/glob"
)

// Names are the names that the file may have at the repository's root; the first that exists counts.
var Names = []string{".vetdiff.yml", ".vetdiff.yaml"}

// DefaultMaxComments is the cap on inline comments.
const DefaultMaxComments = 25

// Config is the content of .vetdiff.yml. The zero value holds the defaults.
type Config struct {
	MinVersion string   `json:"min-version,omitempty" jsonschema:"The oldest vetdiff that may use these settings."`
	Rules      []string `json:"rules,omitempty" jsonschema:"The packs or rule ids to run. All of them by default."`

	FailOn   report.Severity `json:"fail-on,omitempty" jsonschema:"The least severity that blocks."`
	Severity Levels          `json:"severity,omitempty" jsonschema:"A severity, or off, for packs or rule ids."`

	Exclude []string `json:"exclude,omitempty" jsonschema:"Paths that only the secret scan reads, as in .gitignore."`

	Overrides []Override `json:"overrides,omitempty" jsonschema:"Severities for some paths. The last match wins."`

	AllowSuppressions *bool `json:"allow-suppressions,omitempty" jsonschema:"If false, no change may hide its issues."`

	Dismissals Dismissals `json:"dismissals,omitempty" jsonschema:"Who may dismiss an issue by a request's comment."`

	MaxComments *int `json:"max-comments,omitempty" jsonschema:"The most inline comments on a request. 25 by default."`

	LLM agent.Settings `json:"llm,omitempty" jsonschema:"The second review."`

	// Sections holds a value for each section of the Schema, in its order.
	Sections rule.Settings `json:"-"`

	// enforced is the operator's floor.
	enforced  *Config
	spellings map[string]string
	paths     *pathIndex
}

// Override gives some paths other severities.
type Override struct {
	Paths    []string `json:"paths" jsonschema:"Patterns written as in .gitignore."`
	Severity Levels   `json:"severity" jsonschema:"A severity, or off, for packs or rule ids."`
}

// Parse reads one document. Name is used in errors.
func (s Schema) Parse(name string, saved []byte) (*Config, error) {
	if err := checkVersion(name, saved); err != nil {
		return nil, err
	}
	c, err := s.decode(name, saved)
	if err != nil {
		return nil, err
	}
	patterns := slices.Clone(c.Exclude)
	for _, override := range c.Overrides {
		if len(override.Paths) == 0 {
			return nil, fmt.Errorf("%s: an entry of \"overrides\" has no \"paths\"", name)
		}
		patterns = append(patterns, override.Paths...)
	}
	for _, pattern := range patterns {
		if !glob.Valid(pattern) || strings.HasPrefix(pattern, "!") {
			return nil, fmt.Errorf("%s: %q is not a path pattern; write it as in .gitignore, without negation",
				name, pattern)
		}
	}
	if c.Comments() < 0 {
		return nil, fmt.Errorf("%s: \"max-comments\" cannot be negative", name)
	}
	c.normalise()
	c.indexPaths()
	return c, nil
}

// Normal is the one spelling of a pack or rule id.
func Normal(name string) string {
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if rest, found := strings.CutPrefix(name, "debug-check"); found {
		return "debug-code" + rest
	}
	return name
}

// Written returns a pack's or rule's name as the file spells it, or nothing if the file lacks it.
func (c *Config) Written(normal string) string { return c.spellings[normal] }

func (c *Config) normalise() {
	c.spellings = map[string]string{}
	for _, name := range slices.Concat(c.Rules, c.Mentioned()) {
		c.spellings[Normal(name)] = name
	}
	for i, name := range c.Rules {
		c.Rules[i] = Normal(name)
	}
	c.Severity = c.Severity.normalised()
	for i := range c.Overrides {
		c.Overrides[i].Severity = c.Overrides[i].Severity.normalised()
	}
}

// EnabledPlugins lists the plugins that are named, and not set to false.
func (c *Config) EnabledPlugins() []string {
	plugins := rule.SettingsOf[Plugins](c.Sections)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(plugins)), func(name string) bool {
		return plugins[name] == false
	})
}

// Comments is the cap on inline comments.
func (c *Config) Comments() int {
	if c.MaxComments == nil {
		return DefaultMaxComments
	}
	return *c.MaxComments
}

// AllowsSuppressions reports whether a change may dismiss its own issues.
func (c *Config) AllowsSuppressions() bool {
	return (c.AllowSuppressions == nil || *c.AllowSuppressions) &&
		(c.enforced == nil || c.enforced.AllowsSuppressions())
}

// Threshold is the least severity that blocks.
func (c *Config) Threshold() report.Severity {
	threshold := c.FailOn
	if threshold == 0 {
		threshold = report.Error
	}
	if c.enforced != nil && c.enforced.FailOn != 0 {
		return min(threshold, c.enforced.FailOn)
	}
	return threshold
}
