package main

import (
	"cmp"
	"os"

	"github.com/vetdiff/vetdiff/integrations/webhook"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/config"
)

const policyVariable = "VETDIFF_POLICY"

// loadPolicy reads the operator's file that a flag names, or else the variable. Without one it gives the defaults.
func loadPolicy(file string) (webhook.Policy, error) {
	return webhook.LoadPolicy(cmp.Or(file, os.Getenv(policyVariable)), config.SchemaOf(builtInPacks()))
}

// underPolicy returns a request with all packs, and with what of the policy bears on a review.
func underPolicy(file string, packs packOptions) (review.Request, error) {
	if file == "" && os.Getenv(policyVariable) == "" {
		return review.Request{Repo: packs.repo, Packs: packs.all()}, nil
	}
	policy, err := loadPolicy(file)
	packs.ruleFolders = policy.RuleFolders
	return review.Request{Repo: packs.repo, Packs: packs.all(), Policy: policy.Settings()}, err
}
