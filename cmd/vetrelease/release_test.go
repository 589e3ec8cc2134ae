package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestArchivesUnpackAndRepeat(t *testing.T) {
	r := release{version: "1.2.3", stamp: time.Unix(1_800_000_000, 0).UTC()}
	b := built{targets[0], []byte("binary"), map[string][]byte{"LICENSE": []byte("terms")}}
	made, err := r.archive(b)
	packed := made.content
	if again, _ := r.archive(b); made.name != "vetdiff_1.2.3_linux_amd64.tar.gz" ||
		!bytes.Equal(packed, again.content) {
		t.Fatalf("got %s, %v", made.name, err)
	}
	tar := exec.Command("tar", "-xzf", "-")
	tar.Dir, tar.Stdin = t.TempDir(), bytes.NewReader(packed)
	if out, err := tar.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if info, err := os.Stat(filepath.Join(tar.Dir, "vetdiff_1.2.3_linux_amd64", "vetdiff")); err != nil ||
		info.Mode()&0o100 == 0 {
		t.Errorf("the program cannot be run: %v", err)
	}

	b.target = target{os: "windows", arch: "amd64"}
	made, _ = r.archive(b)
	packed = made.content
	zipped, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if manual, err := fs.ReadFile(zipped, "vetdiff_1.2.3_windows_amd64/LICENSE"); string(manual) != "terms" {
		t.Errorf("got %q, %v", manual, err)
	}
}

// This fails when a new Go moves its calls into macOS, long before a release would.
func TestAppleStubsFollowThisGo(t *testing.T) {
	goroot, err := release{ctx: t.Context()}.output(nil, "go", "env", "GOROOT")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := writeAppleStubs(goroot, dir); err != nil {
		t.Fatal(err)
	}
	stub, _ := os.ReadFile(filepath.Join(dir, "libresolv.tbd"))
	if text := string(stub); !strings.Contains(text, "'/usr/lib/libresolv.9.dylib'") ||
		!strings.Contains(text, "_res_9_nsearch") || strings.Contains(text, "getaddrinfo") {
		t.Errorf("got %s", stub)
	}
}
