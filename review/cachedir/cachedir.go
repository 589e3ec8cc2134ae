// Package cachedir says where vetdiff keeps what it can download or work out again.
package cachedir

import (
	"os"
	"path/filepath"
	"slices"
)

// Named returns a folder below VETDIFF_CACHE_DIR, or else below the user's cache folder. Without either it returns "".
func Named(getenv func(string) string, name string) string {
	if dir := getenv("VETDIFF_CACHE_DIR"); dir != "" {
		return filepath.Join(dir, name)
	} else if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "vetdiff", name)
	}
	return ""
}

// Trusted returns a folder as it is, or "" if it lies in a git checkout, where a change could bring its own entries.
func Trusted(dir string) string {
	absolute, err := filepath.Abs(dir)
	if dir == "" || err != nil {
		return ""
	}
	// A link that a change commits may lead out of the checkout, and one that the operator made may lead into it.
	for _, above := range ancestors(absolute) {
		resolved, _ := filepath.EvalSymlinks(above)
		if resolved != "" && slices.ContainsFunc(ancestors(resolved), isCheckout) {
			return ""
		}
	}
	return dir
}

// ancestors lists a folder and those above it.
func ancestors(dir string) []string {
	if parent := filepath.Dir(dir); parent != dir {
		return append(ancestors(parent), dir)
	}
	return []string{dir}
}

func isCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
