package main

import (
	"github.com/vetdiff/vetdiff/integrations/plugin"
	"github.com/vetdiff/vetdiff/integrations/sarif"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom"
	"github.com/vetdiff/vetdiff/rules/debugcode"
	"github.com/vetdiff/vetdiff/rules/dependencies"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/importsort"
	"github.com/vetdiff/vetdiff/rules/infra"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/security"
)

// packOptions holds what differs in the packs from one command to another. The zero value suits a local review.
type packOptions struct {
	// ruleFolders are the operator's folders of team rules.
	ruleFolders []string
	// updatesAdvisories lets a review fetch the advisories that it needs, as the commands that speak to a forge do.
	updatesAdvisories bool
	// sarifFiles hold other linters' results for repo.
	sarifFiles []string
	repo       git.Repo
}

// builtIn is where a pack is registered. Its settings, rules and documentation follow from that.
func (o packOptions) builtIn() []rule.Pack {
	return []rule.Pack{
		debugcode.Pack(),
		importsort.Pack(),
		secretscan.Pack(),
		security.Pack(),
		dependencies.Pack(dependencies.Options{Store: advisory.FromEnvironment(), Updates: o.updatesAdvisories}),
		infra.Pack(security.Pack()),
		custom.Pack(o.ruleFolders...),
		sarif.Pack(o.repo, o.sarifFiles),
	}
}

// all returns the built-in packs, and a pack for each installed plugin.
func (o packOptions) all() []rule.Pack {
	packs := o.builtIn()
	// Without a readable store there are no plugins, and settings that need one say so.
	if store, err := pluginStore(); err == nil {
		plugins, _ := store.List()
		for _, each := range plugins {
			packs = append(packs, plugin.Host{Version: version()}.Pack(each))
		}
	}
	return packs
}

// builtInPacks serves the code that needs only the packs' names, settings or secret formats.
func builtInPacks() []rule.Pack { return packOptions{}.builtIn() }
