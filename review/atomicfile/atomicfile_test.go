package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceRefusesAFileThatChangedMeanwhile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	if err := Write(path, []byte("theirs"), 0o600); err != nil {
		t.Fatal(err)
	}
	if Replace(path, []byte("reviewed"), []byte("fixed")) == nil {
		t.Error("it was replaced")
	}
	if err := Replace(path, []byte("theirs"), []byte("fixed")); err != nil {
		t.Error(err)
	}
	content, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(dir); string(content) != "fixed" || len(entries) != 1 {
		t.Errorf("got %q among %v", content, entries)
	}
}
