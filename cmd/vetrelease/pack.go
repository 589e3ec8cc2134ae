package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"maps"
	"slices"
)

// artifact is a file of the release.
type artifact struct {
	name    string
	content []byte
}

func modeOf(name, program string) fs.FileMode {
	if name == program {
		return 0o755
	}
	return 0o644
}

// zip packs files, of which one is a program. The same files always give the same bytes.
func (r release) zip(files map[string][]byte, program string) ([]byte, error) {
	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: r.stamp}
		header.SetMode(modeOf(name, program))
		entry, err := out.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := out.Close()
	return packed.Bytes(), err
}

// tarball does the same as a compressed tar file.
func (r release) tarball(files map[string][]byte, program string) ([]byte, error) {
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	out := tar.NewWriter(compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		size, mode := int64(len(files[name])), int64(modeOf(name, program))
		if err := out.WriteHeader(&tar.Header{Name: name, Size: size, Mode: mode, ModTime: r.stamp}); err != nil {
			return nil, err
		}
		if _, err := out.Write(files[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(out.Close(), compressed.Close())
	return packed.Bytes(), err
}
