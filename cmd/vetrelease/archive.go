package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// archive builds for one target, and packs the binary with the manual and the licences.
func (r release) archive(t target) (name string, content []byte, err error) {
	binary, err := r.build(t)
	if err != nil {
		return "", nil, err
	}
	notices, err := r.notices(t)
	if err != nil {
		return "", nil, err
	}
	program := "vetdiff"
	if t.os == "windows" {
		program += ".exe"
	}
	files := map[string][]byte{program: binary, "THIRD-PARTY.txt": notices}
	for _, pattern := range []string{"README.md", "CHANGELOG.md", "LICENSE*", "docs/*.*"} {
		found, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, each := range found {
			if files[filepath.ToSlash(each)], err = os.ReadFile(each); err != nil {
				return "", nil, err
			}
		}
	}
	return r.pack(t, files, program)
}

// pack puts files into a folder named like the archive.
func (r release) pack(t target, files map[string][]byte, program string) (name string, content []byte, err error) {
	name = fmt.Sprintf("vetdiff_%s_%s_%s", r.version, t.os, t.arch)
	tree := fstest.MapFS{}
	for file, data := range files {
		file = name + "/" + file
		tree[file] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: r.stamp}
		tree[file[:strings.LastIndexByte(file, '/')]] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: r.stamp}
	}
	tree[name+"/"+program].Mode = 0o755
	var packed bytes.Buffer
	if t.os == "windows" {
		out := zip.NewWriter(&packed)
		err = errors.Join(out.AddFS(tree), out.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	out := tar.NewWriter(compressed)
	err = errors.Join(out.AddFS(tree), out.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

// notices gathers the licences of Go and of the modules that are linked in.
func (r release) notices(t target) ([]byte, error) {
	listing, err := r.output(t.environment(), "go", "list", "-deps", "-f",
		"{{if .Standard}}Go {{.Root}}{{else if not .Module.Main}}{{.Module.Path}} {{.Module.Dir}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(listing, "\n"))) {
		module, dir, _ := strings.Cut(line, " ")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := strings.ToUpper(entry.Name()); entry.IsDir() || !slices.ContainsFunc([]string{"LICEN", "COPYING", "NOTICE"}, func(start string) bool {
				return strings.HasPrefix(name, start)
			}) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s ====\n\n%s\n\n", module, entry.Name(), bytes.TrimSpace(licence))
		}
	}
	return text.Bytes(), nil
}
