// Package gitleaks carries a team's gitleaks rules and triage over to vetdiff.
package gitleaks

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// The files that gitleaks reads from a repository's root.
const (
	ConfigFile = ".gitleaks.toml"
	IgnoreFile = ".gitleaksignore"
)

// Conversion is what a gitleaks configuration means to vetdiff.
type Conversion struct {
	Secrets secretconfig.Settings
	Ignored []ignorefile.Entry
	// LeftOut has a sentence for each thing that could not be carried over.
	LeftOut []string
	// allowedCommits become ignore entries, once they have been reviewed.
	allowedCommits []string
}

type config struct {
	Extend struct {
		Path, URL     string
		DisabledRules []string
	}
	Rules []configRule
	allowlists
}

type configRule struct {
	ID, Description, Regex, Path string
	SecretGroup                  int
	Entropy                      float64
	Keywords                     []string
	SkipReport                   bool
	Required                     []any
	allowlists
}

// ConvertConfig converts the content of a .gitleaks.toml.
func ConvertConfig(saved []byte) (*Conversion, error) {
	var parsed config
	if err := toml.Unmarshal(textfile.Decode(saved), &parsed); err != nil {
		return nil, fmt.Errorf("%s: %w", ConfigFile, withLine(err))
	}
	c := &Conversion{}
	if base := cmp.Or(parsed.Extend.Path, parsed.Extend.URL); base != "" {
		c.leaveOut("the configuration that it extends, %q, was not read", base)
	}
	for _, r := range parsed.Rules {
		if r.Regex != "" {
			c.addFormat(r)
		}
	}
	for _, r := range parsed.Rules {
		c.addRuleSettings(r)
	}
	for _, id := range parsed.Extend.DisabledRules {
		c.addAllowlist(allowlistEntry{
			Description: "disabled in gitleaks", Paths: []string{".*"}, TargetRules: []string{id},
		})
	}
	for _, list := range parsed.all() {
		c.addAllowlist(list)
	}
	return c, nil
}

func withLine(err error) error {
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

func (c *Conversion) leaveOut(format string, args ...any) {
	c.LeftOut = append(c.LeftOut, fmt.Sprintf(format, args...))
}

func (c *Conversion) addFormat(r configRule) {
	format := secretconfig.Format{
		ID: formatID(r.ID), Pattern: r.Regex, Group: r.SecretGroup, Keywords: r.Keywords,
		PathPattern: r.Path, Entropy: r.Entropy, Message: strings.Join(strings.Fields(r.Description), " "),
	}
	switch err := secretformat.Check(format); {
	case err != nil:
		c.leaveOut("rule %q: %v", r.ID, err)
		return
	case c.hasFormat(format.ID):
		c.leaveOut("rule %q: an earlier rule has the same id", r.ID)
		return
	case r.SkipReport:
		c.leaveOut("rule %q: it only serves other rules (skipReport)", r.ID)
		return
	case len(r.Required) > 0:
		format.Severity = report.Warning
		c.leaveOut("rule %q: the rules that it requires nearby are not checked, so it only warns", r.ID)
	}
	c.Secrets.Formats = append(c.Secrets.Formats, format)
}

func (c *Conversion) hasFormat(id string) bool {
	return slices.ContainsFunc(c.Secrets.Formats, func(f secretconfig.Format) bool { return f.ID == id })
}

func (c *Conversion) addRuleSettings(r configRule) {
	switch {
	case r.Regex == "" && r.Path != "":
		c.leaveOut("rule %q: it has a path but no regex", r.ID)
	case r.Regex == "" && (r.Entropy != 0 || len(r.Keywords) > 0):
		c.leaveOut("rule %q: its entropy and keywords tune a rule of gitleaks itself", r.ID)
	}
	for _, list := range r.all() {
		list.TargetRules = []string{r.ID}
		c.addAllowlist(list)
	}
}

func formatID(gitleaksID string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(gitleaksID), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
}
