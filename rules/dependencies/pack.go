// Package dependencies finds packages that are malicious, vulnerable or tampered with.
//
// Its rules look at the whole change. They share one comparison of each changed lockfile or manifest with its
// earlier self, and report only the difference. Nothing is read unless such a file changed.
package dependencies

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

// Name is the pack's name.
const Name = "dependencies"

// Options say where the advisories come from.
type Options struct {
	Store advisory.Store
	// Updates lets a review update the advisories that it needs. Without it, a review never uses the network.
	Updates bool
}

// Settings is the pack's section of .vetdiff.yml.
type Settings struct {
	Hosts []string `json:"hosts,omitempty" jsonschema:"Hosts besides the public registries. * stands for any text."`
}

// Pack returns the pack.
func Pack(options Options) rule.Pack {
	return rule.Pack{
		Name: Name, NeverFixes: true,
		Sections: []rule.Section{{
			Key: Name, Doc: "Where packages may come from.", Zero: Settings{},
			WithoutExemptions: func(any) any { return Settings{} },
		}},
		Open: func(_ context.Context, setup rule.Setup) (rule.Set, error) {
			known := &indexes{options, map[ecosystem.Ecosystem]openedIndex{}}
			rules := []*rule.Rule{
				maliciousPackage(known), vulnerablePackage(known),
				changedHash(), lostHash(), newHost(rule.SettingsOf[Settings](setup.Settings).Hosts), plainHTTP(),
				foreignTarball(), installScript(), unpinnedSource(), localPath(), lookAlikeName(),
			}
			for _, each := range rules {
				// Lockfiles are generated, yet they are what is installed.
				each.Paths, each.EveryFile, each.TopLevel = isDependencyFile, true, true
			}
			return rule.Set{Rules: rules, Close: known.close}, nil
		},
	}
}

// isDependencyFile leaves out the files of packages that were copied in, and templates for other projects.
func isDependencyFile(filePath string) bool {
	if lockfile.FormatOf(filePath) == nil || strings.Contains(filePath, "{{") {
		return false
	}
	return !slices.ContainsFunc(strings.Split(path.Dir(filePath), "/"), source.IsLibraryFolder)
}

// Ecosystems returns those that some files belong to, in order of name.
func Ecosystems(paths []string) []ecosystem.Ecosystem {
	used := map[ecosystem.Ecosystem]bool{}
	for _, filePath := range paths {
		if format := lockfile.FormatOf(filePath); format != nil && isDependencyFile(filePath) {
			used[format.Ecosystem] = true
		}
	}
	return slices.DeleteFunc(ecosystem.All(), func(each ecosystem.Ecosystem) bool { return !used[each] })
}
