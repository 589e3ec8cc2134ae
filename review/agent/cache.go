package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/cachedir"
	"github.com/vetdiff/vetdiff/review/report"
)

const (
	cacheSuffix  = ".llm.json"
	cacheLife    = 30 * 24 * time.Hour
	largestEntry = 1 << 20
)

// cacheEntry is one file's confirmed claims, with what the model looked up to reach them, or a description.
// The cache only saves tokens, so an entry that cannot be read or written is passed over.
type cacheEntry struct {
	// Name ties the content to its file's name, and marks it as complete.
	Name        string         `json:"name"`
	Claims      []claim        `json:"claims"`
	Consulted   []consultation `json:"consulted"`
	Description string         `json:"description,omitempty"`
}

// entryName covers the account's key through the model's identity,
// so that a change cannot bring along an entry that declares it clean.
func (r *session) entryName(shown string) string {
	return digest(fmt.Sprintf("%q %t %q %q %q %q", r.model.Identity(), r.options.WithoutTools, toolDescriptions(),
		r.system(findingPrompt), r.system(confirmingPrompt), shown)) + cacheSuffix
}

// trustedCacheDir returns the cache's folder, or "" if a change could bring its own entries: where the folder lies in
// a checkout, and no secret key goes into the entries' names.
func (o Options) trustedCacheDir() string {
	if o.SecretIdentity {
		return o.CacheDir
	}
	return cachedir.Trusted(o.CacheDir)
}

// reuse raises a file's cached claims, and reports whether the cache had its result.
func (r *session) reuse(file *hotFile) bool {
	file.entry = r.entryName(file.excerpt)
	entry, found := r.load(file.entry)
	tools := toolbox{ctx: r.ctx, change: r.change}
	isStale := func(c consultation) bool { return digest(tools.run(c.Tool, c.Arguments)) != c.Digest }
	if !found || slices.ContainsFunc(entry.Consulted, isStale) {
		return false
	}
	for _, c := range r.grounded(entry.Claims, []*hotFile{file}) {
		r.raise(c)
	}
	r.account.Files = append(r.account.Files, report.HotFile{Path: file.Head.Path, Reason: file.reason, Cached: true})
	return true
}

func (r *session) load(name string) (entry cacheEntry, found bool) {
	if r.options.CacheDir == "" {
		return entry, false
	}
	location := filepath.Join(r.options.CacheDir, name)
	if info, err := os.Lstat(location); err != nil || !info.Mode().IsRegular() || info.Size() > largestEntry {
		return entry, false
	}
	saved, err := os.ReadFile(location)
	found = err == nil && json.Unmarshal(saved, &entry) == nil && entry.Name == name
	return entry, found
}

func (r *session) save(entry cacheEntry) {
	dir := r.options.CacheDir
	saved, err := json.Marshal(entry)
	if dir == "" || err != nil || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	// Reviews run side by side, so an entry appears whole or not at all.
	_ = atomicfile.Write(filepath.Join(dir, entry.Name), saved, 0o600)
}

func pruneCache(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), cacheSuffix) &&
			time.Since(info.ModTime()) > cacheLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
