// Package custom is the pack of a team's own rules.
package custom

import (
	"context"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
)

// Pack returns the pack. It reads rule files from the reviewed repository and from the operator's folders.
func Pack(operatorDirs ...string) rule.Pack {
	return rule.Pack{
		Name:      "custom",
		Detectors: secretformat.Detectors,
		Open: func(_ context.Context, setup rule.Setup) (rule.Set, error) {
			return rule.Set{Rules: secretformat.Rules(setup.Settings)}, nil
		},
	}
}
