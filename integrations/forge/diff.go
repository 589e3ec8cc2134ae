package forge

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Diff is the part of a request on which its forge takes comments.
type Diff struct {
	// Files is keyed by new path. A file that the forge shows no lines of is absent.
	Files map[string]FileDiff
	// Base and Start are the commits by which GitLab knows this version of the diff.
	Base, Start string
}

// FileDiff is the lines that the forge shows of one file.
type FileDiff struct {
	OldPath string
	Hunks   []Hunk
}

// Hunk is a run of lines on the new side.
type Hunk struct {
	First int
	// OldLines holds each line's number on the old side, or 0 if it was added.
	OldLines []int
}

// NewDiff returns a diff of no files.
func NewDiff() *Diff { return &Diff{Files: map[string]FileDiff{}} }

// AddPatch adds a file from its hunks. A patch that is missing or cut short offers no anchors.
func (d *Diff) AddPatch(oldPath, newPath, patch string) {
	files, _, err := gitdiff.Parse(strings.NewReader("--- a\n+++ a\n" + strings.TrimSuffix(patch, "\n") + "\n"))
	if err == nil && len(files) > 0 {
		d.add(oldPath, newPath, files[0])
	}
}

// ParseDiff reads the output of git diff.
func ParseDiff(text io.Reader) (*Diff, error) {
	files, _, err := gitdiff.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("reading the forge's diff: %w", err)
	}
	diff := NewDiff()
	for _, file := range files {
		diff.add(file.OldName, file.NewName, file)
	}
	return diff, nil
}

func (d *Diff) add(oldPath, newPath string, file *gitdiff.File) {
	var hunks []Hunk
	for _, fragment := range file.TextFragments {
		hunk, old := Hunk{First: int(fragment.NewPosition)}, int(fragment.OldPosition)
		for _, line := range fragment.Lines {
			switch line.Op {
			case gitdiff.OpAdd:
				hunk.OldLines = append(hunk.OldLines, 0)
			case gitdiff.OpContext:
				hunk.OldLines = append(hunk.OldLines, old)
				old++
			case gitdiff.OpDelete:
				old++
			}
		}
		hunks = append(hunks, hunk)
	}
	d.Files[newPath] = FileDiff{OldPath: cmp.Or(oldPath, newPath), Hunks: hunks}
}

// Shows reports whether the lines first to last lie in one hunk.
func (f FileDiff) Shows(first, last int) bool {
	_, shown := f.hunkOf(first, last)
	return shown
}

// OldLine returns a shown line's number on the old side, or 0 if it was added.
func (f FileDiff) OldLine(line int) int {
	if hunk, shown := f.hunkOf(line, line); shown {
		return hunk.OldLines[line-hunk.First]
	}
	return 0
}

func (f FileDiff) hunkOf(first, last int) (Hunk, bool) {
	for _, hunk := range f.Hunks {
		if hunk.First <= first && first <= last && last-hunk.First < len(hunk.OldLines) {
			return hunk, true
		}
	}
	return Hunk{}, false
}

// firstShown returns the first of the lines first to last that is shown, or 0.
func (f FileDiff) firstShown(first, last int) int {
	for _, hunk := range f.Hunks {
		if line := max(first, hunk.First); line <= last && line-hunk.First < len(hunk.OldLines) {
			return line
		}
	}
	return 0
}
