package agent

import (
	"os"
	"path/filepath"
	"testing"
)

func TestACacheThatAChangeCouldFillNeedsASecretKey(t *testing.T) {
	checkout, outside := t.TempDir(), t.TempDir()
	for _, err := range []error{
		os.Mkdir(filepath.Join(checkout, ".git"), 0o700),
		os.Mkdir(filepath.Join(checkout, "planted"), 0o700),
		os.Symlink(outside, filepath.Join(checkout, "out")),
		os.Symlink(filepath.Join(checkout, "planted"), filepath.Join(outside, "in")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for dir, want := range map[string]bool{
		checkout + "/cache/llm": false, checkout + "/out/llm": false, outside + "/in/llm": false,
		outside + "/llm": true,
	} {
		if used := (Options{CacheDir: dir}).trustedCacheDir() != ""; used != want {
			t.Errorf("without a key, %s is used: %v", dir, used)
		}
		if (Options{CacheDir: dir, SecretIdentity: true}).trustedCacheDir() != dir {
			t.Errorf("with a key, %s is not used", dir)
		}
	}
}
