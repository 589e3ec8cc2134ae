// Package ecosystem knows how each package registry spells names and orders versions.
package ecosystem

import (
	"strings"

	"github.com/git-pkgs/vers"
)

// Ecosystem is a family of packages, under the name that OSV gives it.
type Ecosystem string

// The ecosystems whose files vetdiff reads.
const (
	Cargo     Ecosystem = "crates.io"
	Go        Ecosystem = "Go"
	Maven     Ecosystem = "Maven"
	NPM       Ecosystem = "npm"
	NuGet     Ecosystem = "NuGet"
	Packagist Ecosystem = "Packagist"
	PyPI      Ecosystem = "PyPI"
	RubyGems  Ecosystem = "RubyGems"
)

// All lists them in order of name.
func All() []Ecosystem { return []Ecosystem{Cargo, Go, Maven, NPM, NuGet, Packagist, PyPI, RubyGems} }

// Canonical returns the one spelling of all the names that the registry takes for the same.
func (e Ecosystem) Canonical(name string) string {
	switch e {
	case PyPI:
		isSeparator := func(r rune) bool { return r == '-' || r == '_' || r == '.' }
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), isSeparator), "-")
	case NuGet, Packagist:
		return strings.ToLower(name)
	}
	return name
}

// Compare orders two versions by the ecosystem's own rules.
func (e Ecosystem) Compare(a, b string) int {
	scheme := "semver"
	switch e {
	case Maven:
		scheme = "maven"
	case NuGet:
		scheme = "nuget"
	case Packagist:
		scheme = "composer"
	case PyPI:
		scheme = "pypi"
	case RubyGems:
		scheme = "gem"
	}
	return vers.CompareWithScheme(strings.TrimPrefix(a, "v"), strings.TrimPrefix(b, "v"), scheme)
}
