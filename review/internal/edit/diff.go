package edit

import "github.com/rogpeppe/go-internal/diff"

// Diff returns a unified diff that `git apply` takes.
func Diff(path string, before, after []byte) []byte {
	return diff.Diff("a/"+path, before, "b/"+path, after)
}
