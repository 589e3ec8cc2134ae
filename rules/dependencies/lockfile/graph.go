package lockfile

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
)

// links is how the packages of a file need each other. Readers only describe that, since few reviews ask.
type links struct {
	// roots, if set, lists the project's own dependencies. Otherwise its manifests do.
	roots func() []reference
	needs func(*Package) []reference
	// locate, if set, finds a reference's package, as the package manager would.
	locate func(reference) *Package
}

// reference is one package's mention of another. What detail holds is up to the format; by default, the version.
type reference struct {
	name, detail string
	dev          bool
}

// Graph says why each package of a lockfile is there.
type Graph struct {
	via     map[*Package]*Package
	onlyDev map[*Package]bool
}

// Via returns the project's own dependency that brings a package in, which may be the package itself, or nil.
func (g Graph) Via(p *Package) *Package { return g.via[p] }

// IsDev reports whether only development needs the package.
func (g Graph) IsDev(p *Package) bool { return p.Dev || g.onlyDev[p] }

// Graph follows the dependencies from the project's own, which declared lists if the file does not.
func (f *File) Graph(declared []*Package) Graph {
	resolve, g := f.resolver(), Graph{map[*Package]*Package{}, map[*Package]bool{}}
	needs, isNeeded := map[*Package][]*Package{}, map[*Package]bool{}
	for _, p := range f.Packages {
		if f.needs == nil {
			break
		}
		for _, ref := range f.needs(p) {
			for _, needed := range resolve(ref) {
				needs[p], isNeeded[needed] = append(needs[p], needed), true
			}
		}
	}
	var production, development []*Package
	for _, ref := range f.rootReferences(declared) {
		for _, p := range resolve(ref) {
			if isNeeded[p] = true; ref.dev {
				development = append(development, p)
			} else {
				production = append(production, p)
			}
		}
	}
	// Nothing says what a package that no other needs is for, so it counts as the product's.
	if f.needs != nil {
		production = append(production, slices.DeleteFunc(slices.Clone(f.Packages), func(p *Package) bool {
			return isNeeded[p] || p.Source.Kind == FromPath
		})...)
	}
	g.spread(production, needs, false)
	g.spread(development, needs, true)
	for _, p := range development {
		g.via[p] = p
	}
	return g
}

// spread goes breadth first, so that each package is credited to its nearest root.
func (g Graph) spread(roots []*Package, needs map[*Package][]*Package, dev bool) {
	var queue []*Package
	visit := func(p, root *Package) {
		if g.via[p] == nil {
			g.via[p], g.onlyDev[p], queue = root, dev, append(queue, p)
		}
	}
	for _, root := range roots {
		visit(root, root)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, needed := range needs[queue[0]] {
			visit(needed, g.via[queue[0]])
		}
	}
}

func (f *File) rootReferences(declared []*Package) (refs []reference) {
	if f.roots != nil {
		return f.roots()
	}
	for _, p := range declared {
		refs = append(refs, reference{cmp.Or(p.key, p.Name), p.Spec, p.Dev})
	}
	return refs
}

// resolver falls back on every version of a name, which errs towards calling a package the product's.
func (f *File) resolver() func(reference) []*Package {
	byName := map[string][]*Package{}
	for _, p := range f.Packages {
		name := f.Ecosystem.Canonical(p.Name)
		byName[name] = append(byName[name], p)
	}
	return func(ref reference) []*Package {
		if f.locate != nil {
			if p := f.locate(ref); p != nil {
				return []*Package{p}
			}
		}
		named := byName[f.Ecosystem.Canonical(ref.name)]
		if i := slices.IndexFunc(named, func(p *Package) bool { return p.Version == ref.detail }); i >= 0 {
			return named[i : i+1]
		}
		return named
	}
}

// byKey returns a look-up of the packages by the keys that keysOf gives each. It is built at its first use.
func (f *File) byKey(keysOf func(*Package) []string) func(key string) *Package {
	index := sync.OnceValue(func() map[string]*Package {
		index := make(map[string]*Package, len(f.Packages))
		for _, p := range f.Packages {
			for _, key := range keysOf(p) {
				index[key] = p
			}
		}
		return index
	})
	return func(key string) *Package { return index()[key] }
}

func ownKey(p *Package) []string { return []string{p.key} }

// referencesIn reads maps from names to details.
func referencesIn(entry *data.Node, dev bool, sections ...string) (refs []reference) {
	for _, section := range sections {
		for _, each := range entry.At(section).Entries() {
			refs = append(refs, reference{each.Key, cmp.Or(each.Text(), each.Text("version")), dev})
		}
	}
	return refs
}

// NamesRoots reports whether the file itself lists the project's own dependencies.
func (f *File) NamesRoots() bool { return f.roots != nil }
