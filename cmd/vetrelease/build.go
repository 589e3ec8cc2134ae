package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

const mainPackage = "./cmd/vetdiff"

// target is a system to build for, as Go, zig, pip and npm name it.
type target struct{ os, arch, triple, wheelTag, npmTag string }

func (t target) program() string {
	if t.os == "windows" {
		return "vetdiff.exe"
	}
	return "vetdiff"
}

func (t target) String() string { return t.os + "/" + t.arch }

// A Linux binary is static, so one wheel serves both C libraries.
var targets = []target{
	{"linux", "amd64", "x86_64-linux-musl", "manylinux_2_17_x86_64.musllinux_1_1_x86_64", "linux-x64"},
	{"linux", "arm64", "aarch64-linux-musl", "manylinux_2_17_aarch64.musllinux_1_1_aarch64", "linux-arm64"},
	{"darwin", "amd64", "x86_64-macos.12.0", "macosx_12_0_x86_64", "darwin-x64"},
	{"darwin", "arm64", "aarch64-macos.12.0", "macosx_12_0_arm64", "darwin-arm64"},
	{"windows", "amd64", "x86_64-windows-gnu", "win_amd64", "win32-x64"},
}

func choose(names []string) (chosen []target, err error) {
	if len(names) == 0 {
		return targets, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(targets, func(t target) bool { return t.String() == name })
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of %v", name, targets)
		}
		chosen = append(chosen, targets[i])
	}
	return chosen, nil
}

func (t target) environment() []string {
	return []string{"CGO_ENABLED=1", "CGO_CFLAGS=-O2 -g0", "GOOS=" + t.os, "GOARCH=" + t.arch,
		"CC=zig cc -target " + t.triple}
}

func (r release) linkerFlags() string {
	return "-s -w -X github.com/vetdiff/vetdiff/review/release.Version=" + r.version
}

// build returns a binary that needs nothing but its operating system.
func (r release) build(t target) ([]byte, error) {
	dir, err := os.MkdirTemp("", "vetrelease-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	linkerFlags := r.linkerFlags() + " -buildid= -linkmode=external"
	switch t.os {
	case "linux":
		linkerFlags += " '-extldflags=-static -s'"
	case "darwin":
		goroot, err := r.output(nil, "go", "env", "GOROOT")
		if err != nil {
			return nil, err
		}
		if err := writeAppleStubs(goroot, dir); err != nil {
			return nil, err
		}
		linkerFlags += fmt.Sprintf(` "-extldflags='-L%s' '-F%[1]s'"`, dir)
	}
	binary := filepath.Join(dir, "vetdiff")
	if _, err := r.output(t.environment(), "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", linkerFlags, "-o",
		binary, mainPackage); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
}
