package main

import (
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom"
	"github.com/vetdiff/vetdiff/rules/debugcode"
	"github.com/vetdiff/vetdiff/rules/importsort"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/security"
)

// packs returns every pack. The service passes the operator's folders of team rules.
func packs(operatorRuleDirs ...string) []rule.Pack {
	return []rule.Pack{
		secretscan.Pack(),
		debugcode.Pack(),
		importsort.Pack(),
		security.Pack(),
		custom.Pack(operatorRuleDirs...),
	}
}
