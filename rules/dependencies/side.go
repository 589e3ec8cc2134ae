package dependencies

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

// listing is a file of dependencies on one side of the change.
type listing struct {
	*lockfile.File
	tree   source.Tree
	byName map[string][]*lockfile.Package
	// graph says why each package of a lockfile is there.
	graph func() lockfile.Graph
}

// maxCopies bounds the entries of one name in a file, each of which is compared with all the others.
const maxCopies = 2000

var errNoText = errors.New("it is binary, or larger than the limit of 8 MB")

type listingKey string

// read returns what a file says, and reads it only once.
func read(tree source.Tree, filePath string) (*listing, error) {
	type result struct {
		*listing
		err error
	}
	read := source.Remember(tree.Memo(), listingKey(filePath), func() result {
		text := tree.File(filePath)
		if text == nil {
			return result{err: errNoText}
		}
		file, err := lockfile.Read(tree, text)
		if file == nil {
			return result{err: err}
		}
		l := &listing{File: file, tree: tree, byName: make(map[string][]*lockfile.Package, len(file.Packages))}
		for _, p := range file.Packages {
			name := file.Ecosystem.Canonical(p.Name)
			if l.byName[name] = append(l.byName[name], p); len(l.byName[name]) > maxCopies {
				reason := fmt.Sprintf("one package is listed more often than the limit of %d", maxCopies)
				return result{err: data.LimitAt(text, p.Span.Start, reason)}
			}
		}
		l.graph = sync.OnceValue(func() lockfile.Graph { return file.Graph(l.declared()) })
		return result{listing: l}
	})
	return read.listing, read.err
}

// named returns the file's packages of a name. A nil listing has none.
func (l *listing) named(name string) []*lockfile.Package {
	if l == nil {
		return nil
	}
	return l.byName[l.Ecosystem.Canonical(name)]
}

// has reports whether the file holds a package's name, in a version or under a spec like its own.
func (l *listing) has(p *lockfile.Package) bool {
	return slices.ContainsFunc(l.named(p.Name), func(other *lockfile.Package) bool {
		return other.Version == p.Version && (p.Version != "" || other.Spec == p.Spec) &&
			other.Source.Kind == p.Source.Kind
	})
}

// isOnlyForDevelopment reports whether the product needs no copy of a package's version.
func (l *listing) isOnlyForDevelopment(p *lockfile.Package) bool {
	return !slices.ContainsFunc(l.named(p.Name), func(twin *lockfile.Package) bool {
		return twin.Version == p.Version && !twin.Dev && (l.Role != lockfile.Lock || !l.graph().IsDev(twin))
	})
}

// locksOver returns the lockfiles of an ecosystem in the nearest folder that has any, at or above a file.
func locksOver(tree source.Tree, filePath string, in ecosystem.Ecosystem) (locks []string) {
	for dir := path.Dir(filePath); ; dir = path.Dir(dir) {
		for _, entry := range tree.List(dir) {
			candidate := path.Join(dir, entry.Name)
			if format := lockfile.FormatOf(candidate); format != nil && format.Role == lockfile.Lock &&
				format.Ecosystem == in {
				locks = append(locks, candidate)
			}
		}
		if len(locks) > 0 || dir == path.Dir(dir) || path.Base(dir) == ".." {
			return locks
		}
	}
}

// isLocked reports whether a lockfile settles what a manifest asks for.
func (l *listing) isLocked(asked *lockfile.Package) bool {
	return slices.ContainsFunc(locksOver(l.tree, l.Text.Path, l.Ecosystem), func(lockPath string) bool {
		lock, _ := read(l.tree, lockPath)
		// A lockfile that lacks an exact version is out of date, and the next install follows the manifest.
		return slices.ContainsFunc(lock.named(asked.Name), func(p *lockfile.Package) bool {
			return asked.Version == "" || p.Version == "" || l.Ecosystem.Compare(p.Version, asked.Version) == 0
		})
	})
}

// isManifestOf reports whether a path is that of a manifest which a lockfile serves.
func (l *listing) isManifestOf(filePath string) bool {
	format := lockfile.FormatOf(filePath)
	return format != nil && format.Ecosystem == l.Ecosystem && format.Role == lockfile.Manifest &&
		isDependencyFile(filePath) && slices.Contains(locksOver(l.tree, filePath, l.Ecosystem), l.Text.Path)
}

// declared returns what the manifests of a lockfile ask for, those of a whole workspace included.
func (l *listing) declared() (packages []*lockfile.Package) {
	if l.NamesRoots() {
		return nil
	}
	below := strings.TrimPrefix(path.Dir(l.Text.Path)+"/", "./")
	for _, filePath := range l.tree.Paths() {
		if !strings.HasPrefix(filePath, below) || source.IsFixture(filePath[len(below):]) || !l.isManifestOf(filePath) {
			continue
		}
		if manifest, _ := read(l.tree, filePath); manifest != nil {
			packages = append(packages, manifest.Packages...)
		}
	}
	return packages
}

// isPinnedByLock reports whether a lockfile holds a git or URL dependency, which it then pins.
func (l *listing) isPinnedByLock(asked *lockfile.Package) bool {
	return slices.ContainsFunc(locksOver(l.tree, l.Text.Path, l.Ecosystem), func(lockPath string) bool {
		lock, _ := read(l.tree, lockPath)
		return slices.ContainsFunc(lock.named(asked.Name), func(p *lockfile.Package) bool {
			return p.Source.Kind != lockfile.FromRegistry
		})
	})
}
