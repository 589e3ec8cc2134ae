package advisory

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/vetdiff/vetdiff/review/cachedir"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

const (
	// OSV is the address of OSV's own bucket.
	OSV = "https://storage.googleapis.com/osv-vulnerabilities"
	// MaxAge is how long after its last update an index counts as current.
	MaxAge = 14 * 24 * time.Hour
)

// Store is a folder of indexes, and the mirror that they are updated from.
type Store struct {
	// Dir is empty if the user has no cache folder.
	Dir string
	// Mirror is a URL or a folder, laid out as OSV's bucket.
	Mirror string
	// Now defaults to the system's clock.
	Now func() time.Time
}

var errNoFolder = errors.New("there is no cache folder; set VETDIFF_CACHE_DIR")

// FromEnvironment reads VETDIFF_CACHE_DIR and VETDIFF_ADVISORIES.
func FromEnvironment() Store {
	return Store{Mirror: cmp.Or(os.Getenv("VETDIFF_ADVISORIES"), OSV), Dir: cachedir.Named(os.Getenv, "advisories")}
}

// Open never uses the network. For an ecosystem that was never downloaded, the error is fs.ErrNotExist.
func (s Store) Open(in ecosystem.Ecosystem) (*Index, error) {
	if s.Dir == "" {
		return nil, fs.ErrNotExist
	}
	return openIndex(in, s.path(in))
}

// Age is the time since an index was updated.
func (s Store) Age(index *Index) time.Duration { return s.now().Sub(index.Updated) }

func (s Store) path(in ecosystem.Ecosystem) string { return filepath.Join(s.Dir, string(in)+".index") }

func (s Store) now() time.Time {
	if s.Now == nil {
		return time.Now()
	}
	return s.Now()
}
