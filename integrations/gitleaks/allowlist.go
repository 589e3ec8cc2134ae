package gitleaks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/secretscan/allowlist"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// allowlists holds the older and the newer spelling.
type allowlists struct {
	Allowlist  *allowlistEntry
	Allowlists []allowlistEntry
}

type allowlistEntry struct {
	Description, Condition, RegexTarget             string
	Commits, Paths, Regexes, StopWords, TargetRules []string
}

func (a allowlists) all() []allowlistEntry {
	if a.Allowlist == nil {
		return a.Allowlists
	}
	return append([]allowlistEntry{*a.Allowlist}, a.Allowlists...)
}

func (c *Conversion) addAllowlist(list allowlistEntry) {
	name := cmp.Or(list.Description, strings.Join(list.TargetRules, ", "), "global")
	whole := secretconfig.Allowance{
		PathPatterns: list.Paths, Words: list.StopWords, Values: list.Regexes, Reason: list.Description,
	}
	// A match is a part of its line, which is the nearest thing that vetdiff can test.
	if target := strings.ToLower(list.RegexTarget); target == "line" || target == "match" {
		whole.Values, whole.Lines = nil, list.Regexes
		if target == "match" && strings.ContainsAny(strings.Join(list.Regexes, ""), "^$") {
			c.leaveOut("allowlist %q: its regexes now apply to the whole line, so check their anchors", name)
		}
	}
	for _, id := range list.TargetRules {
		ours := c.counterparts(id)
		if whole.Rules = append(whole.Rules, ours...); ours == nil {
			c.leaveOut("allowlist %q: vetdiff has no counterpart of the rule %q", name, id)
		}
	}
	if len(list.TargetRules) > 0 && whole.Rules == nil {
		return
	}
	needsAll := strings.EqualFold(list.Condition, "and") || list.Condition == "&&"
	switch {
	case len(list.Commits) > 0 && needsAll:
		c.leaveOut("allowlist %q: it ties commits to other conditions", name)
		return
	case len(list.Commits) > 0 && whole.Rules != nil:
		c.leaveOut("allowlist %q: its commits are allowed for some rules only", name)
	default:
		c.allowedCommits = append(c.allowedCommits, list.Commits...)
	}
	allowances := []secretconfig.Allowance{whole}
	if !needsAll {
		allowances = []secretconfig.Allowance{
			{PathPatterns: whole.PathPatterns}, {Words: whole.Words}, {Values: whole.Values, Lines: whole.Lines},
		}
	}
	for _, a := range allowances {
		a.Rules, a.Reason = whole.Rules, whole.Reason
		if len(a.PathPatterns)+len(a.Words)+len(a.Values)+len(a.Lines) == 0 {
			continue
		}
		if err := allowlist.Check(a); err != nil {
			c.leaveOut("allowlist %q: %v", name, err)
			continue
		}
		c.Secrets.Allow = append(c.Secrets.Allow, a)
	}
}

// counterparts returns the rules that report what a gitleaks rule did.
func (c *Conversion) counterparts(gitleaksID string) (ours []string) {
	id := formatID(gitleaksID)
	if c.hasFormat(id) {
		ours = append(ours, secretformat.RuleID(id))
	}
	switch id {
	case "generic-api-key":
		return append(ours, "secret-scan/generic-secret", "secret-scan/password")
	case "hashicorp-tf-password", "curl-auth-user", "nuget-config-password":
		return append(ours, "secret-scan/password")
	case "curl-auth-header":
		return append(ours, "secret-scan/authorization")
	case "private-key":
		return append(ours, "secret-scan/private-key")
	case "jwt", "jwt-base64":
		return append(ours, "secret-scan/jwt")
	}
	if ours != nil {
		return ours
	}
	vendor, _, _ := strings.Cut(id, "-")
	vendor = cmp.Or(map[string]string{
		"gcp": "google", "hashicorp": "hcp", "sendinblue": "brevo", "twitter": "x", "flyio": "fly",
		"sonar": "sonarqube",
	}[vendor], vendor)
	for _, p := range slices.Concat(provider.Groups()...) {
		if strings.HasPrefix(p.Slug()+"-", vendor+"-") || strings.ReplaceAll(p.Slug(), "-", "") == vendor {
			ours = append(ours, secretscan.ProviderRule(&p))
		}
	}
	return ours
}
