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

// packs returns every pack. The service passes the operator's folders of team rules.
func packs(operatorRuleDirs ...string) []rule.Pack {
	all := builtInPacks(operatorRuleDirs...)
	// Without a readable store there are no plugins, and settings that need one say so.
	if store, err := pluginStore(); err == nil {
		plugins, _ := store.List()
		for _, each := range plugins {
			all = append(all, plugin.Host{Version: version()}.Pack(each))
		}
	}
	return all
}

// builtInPacks is where a pack is registered. Its settings, rules and documentation follow from that.
func builtInPacks(operatorRuleDirs ...string) []rule.Pack {
	return []rule.Pack{
		debugcode.Pack(),
		importsort.Pack(),
		secretscan.Pack(),
		security.Pack(),
		dependencies.Pack(dependencies.Options{Store: advisory.FromEnvironment()}),
		infra.Pack(security.Pack()),
		custom.Pack(operatorRuleDirs...),
		sarif.Pack(git.Repo{}, nil),
	}
}
