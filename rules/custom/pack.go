// Package custom is the pack of a team's own rules: code patterns in Semgrep's format,
// import boundaries and secret formats.
package custom

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// Folder is where a repository keeps its rules and their fixtures.
const Folder = ".vetdiff/rules"

// Pack returns the pack. It reads rule files from the reviewed repository and from the operator's folders.
func Pack(operatorDirs ...string) rule.Pack {
	return rule.Pack{
		Name: "custom",
		Sections: []rule.Section{
			secretconfig.Section(),
			{Key: "boundaries", Zero: []Boundary(nil), Doc: "Modules that some paths may not import."},
		},
		Detectors: secretformat.Detectors,
		Open: func(ctx context.Context, setup rule.Setup) (rule.Set, error) {
			rules, err := open(ctx, setup, operatorDirs)
			return rule.Set{Rules: rules}, err
		},
	}
}

func open(ctx context.Context, setup rule.Setup, operatorDirs []string) ([]*rule.Rule, error) {
	var sources []ruleFile
	for _, dir := range operatorDirs {
		found, err := sourcesOnDisk(dir)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	own, err := sourcesInTree(setup.Tree, Folder)
	if err != nil {
		return nil, err
	}
	sources = append(sources, own...)
	boundaries, boundaryErr := boundaryRules(rule.SettingsOf[[]Boundary](setup.Settings))
	if err := errors.Join(compile(ctx, sources), boundaryErr); err != nil {
		return nil, err
	}
	rules := slices.Concat(secretformat.Rules(setup.Settings), boundaries)
	origins := map[string]string{}
	for _, each := range rules {
		origins[each.ID] = ".vetdiff.yml"
	}
	set := &semgrep.Set{Skips: func(path string) bool { return strings.HasPrefix(path, Folder+"/") }}
	for _, file := range sources {
		for _, each := range file.rules {
			set.Rules = append(set.Rules, each)
			made := set.ForEngine(each)
			if earlier, taken := origins[made.ID]; taken {
				return nil, fmt.Errorf("%s: the id %q is already used at %s", each.Origin, each.ID, earlier)
			}
			rules, origins[made.ID] = append(rules, made), each.Origin
		}
	}
	return rules, nil
}
