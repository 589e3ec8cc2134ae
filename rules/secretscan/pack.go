// Package secretscan is the secret-scan pack.
//
// One keyword pass finds the places where a secret can stand, and a small lexer reads each.
// Encoded stretches are decoded and searched once more. Package provider knows the formats that
// services issue, and package judge tells other secrets from words and placeholders.
package secretscan

import (
	"context"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/allowlist"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

const packName = "secret-scan"

// Pack returns the pack.
func Pack() rule.Pack {
	section := secretconfig.Section()
	section.WithoutExemptions = func(stated any) any {
		return secretconfig.Settings{Formats: stated.(secretconfig.Settings).Formats}
	}
	return rule.Pack{
		Name:       packName,
		NeverFixes: true,
		Sections:   []rule.Section{section},
		Detectors: func(settings rule.Settings) ([]rule.Detector, error) {
			allowed, err := allowlist.New(rule.SettingsOf[secretconfig.Settings](settings).Allow)
			return []rule.Detector{allowed.Around(detect)}, err
		},
		Open: func(context.Context, rule.Setup) (rule.Set, error) { return rule.Set{Rules: rules()}, nil },
	}
}

func rules() []*rule.Rule {
	all := []*rule.Rule{keyStoreRule()}
	add := func(id string, doc rule.Doc) {
		all = append(all, &rule.Rule{
			ID: id, Severity: report.Error, CWE: report.SecretCWE, Doc: doc, EveryFile: true, AllowedBy: otherLinters,
		})
	}
	for _, k := range genericKinds {
		add(k.rule, k.doc)
	}
	for _, group := range provider.Groups() {
		for i := range group {
			add(ProviderRule(&group[i]), rule.Doc{
				Summary: "A credential for " + group[i].Name, Explanation: providerExplanation,
			})
		}
	}
	return all
}

// otherLinters holds the names under which bandit, ruff and gosec report hard-coded credentials.
var otherLinters = []string{"B105", "B106", "B107", "S105", "S106", "S107", "G101"}

// ProviderRule is the id under which a provider's credentials are reported.
func ProviderRule(p *provider.Provider) string { return packName + "/" + p.Slug() + "-credential" }

// IsProviderRule reports whether an id is one that ProviderRule gives.
func IsProviderRule(id string) bool {
	return strings.HasPrefix(id, packName+"/") && strings.HasSuffix(id, "-credential")
}

const providerExplanation = "Whoever can read the repository, or any copy of its history, can use the credential.\n\n" +
	"Remedy: revoke it with the provider, then read the new one from the environment or a secret store."
