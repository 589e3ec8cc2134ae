package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// built is the binary for one system, with the licences that must go along.
type built struct {
	target
	binary   []byte
	licences map[string][]byte
}

// artifacts builds for one system, and packs the binary in every form.
func (r release) artifacts(t target) (all []artifact, err error) {
	b := built{target: t}
	if b.binary, err = r.build(t); err != nil {
		return nil, err
	}
	if b.licences, err = readFiles("LICENSE*"); err != nil {
		return nil, err
	}
	if b.licences["THIRD-PARTY.txt"], err = r.notices(t); err != nil {
		return nil, err
	}
	for _, pack := range []func(built) (artifact, error){r.archive, r.wheel, r.npmSystem} {
		made, err := pack(b)
		if err != nil {
			return nil, err
		}
		all = append(all, made)
	}
	return all, nil
}

func readFiles(patterns ...string) (_ map[string][]byte, err error) {
	files := map[string][]byte{}
	for _, pattern := range patterns {
		found, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, each := range found {
			if files[filepath.ToSlash(each)], err = os.ReadFile(each); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// archive packs the binary with the manual and the licences, in a folder named like the archive.
func (r release) archive(b built) (artifact, error) {
	files, err := readFiles("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "docs/*.*", "docs/images/*")
	if err != nil {
		return artifact{}, err
	}
	files[b.program()] = b.binary
	maps.Copy(files, b.licences)
	name, inFolder := fmt.Sprintf("vetdiff_%s_%s_%s", r.version, b.os, b.arch), map[string][]byte{}
	for file, content := range files {
		inFolder[name+"/"+file] = content
	}
	pack, extension := r.tarball, ".tar.gz"
	if b.os == "windows" {
		pack, extension = r.zip, ".zip"
	}
	content, err := pack(inFolder, name+"/"+b.program())
	return artifact{name + extension, content}, err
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
			if name := strings.ToUpper(entry.Name()); entry.IsDir() ||
				!slices.ContainsFunc([]string{"LICEN", "COPYING", "NOTICE"}, func(start string) bool {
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
