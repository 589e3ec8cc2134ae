package forgetest

import (
	"fmt"
	"strings"
)

// fakeDiff reads patches on its own, so that a fault in forge.Diff cannot hide itself.
type fakeDiff struct {
	base, start string
	files       []fakeFile
}

type fakeFile struct {
	oldPath, newPath, patch string
}

// shownLine is a line of a patch's new side.
type shownLine struct{ hunk, old int }

func (f *Fake) diff(p *pull) *fakeDiff {
	if p.diff != nil {
		return p.diff
	}
	dir := f.GitDir(p.Repo)
	listing, _ := runGit(dir, "diff", "-M", "-z", "--raw", "--patch", p.target+"..."+p.head)
	raw, patches, _ := strings.Cut(listing, "\x00\x00")
	fields := strings.Split(raw, "\x00")
	p.diff = &fakeDiff{}
	for text := range strings.SplitSeq(patches, "\ndiff --git ") {
		if len(fields) < 2 {
			break
		}
		file := fakeFile{oldPath: fields[1], newPath: fields[1]}
		if strings.Contains(fields[0], " R") {
			file.newPath, fields = fields[2], fields[1:]
		}
		fields = fields[2:]
		if at := strings.Index(text, "\n@@ "); at >= 0 && file.newPath != f.options.HiddenPath {
			file.patch = strings.TrimSuffix(text[at+1:], "\n")
		}
		p.diff.files = append(p.diff.files, file)
	}
	return p.diff
}

// commits fills in the commits by which GitLab knows a diff.
func (f *Fake) commits(p *pull) *fakeDiff {
	diff := f.diff(p)
	if diff.base == "" {
		base, _ := runGit(f.GitDir(p.Repo), "merge-base", p.target, p.head)
		start, _ := runGit(f.GitDir(p.Repo), "rev-parse", p.target)
		diff.base, diff.start = strings.TrimSpace(base), strings.TrimSpace(start)
	}
	return diff
}

// shown finds a line among the first maxFiles files.
func (d *fakeDiff) shown(path string, wanted, maxFiles int) (fakeFile, shownLine, bool) {
	for _, file := range d.files[:min(len(d.files), maxFiles)] {
		if file.newPath != path {
			continue
		}
		var hunk, old, current int
		for line := range strings.Lines(file.patch) {
			switch line[0] {
			case '@':
				hunk++
				ranges := strings.Fields(line)
				_, _ = fmt.Sscanf(ranges[1], "-%d", &old)
				_, _ = fmt.Sscanf(ranges[2], "+%d", &current)
			case '-':
				old++
			case '+':
				if current == wanted {
					return file, shownLine{hunk, 0}, true
				}
				current++
			case ' ':
				if current == wanted {
					return file, shownLine{hunk, old}, true
				}
				old, current = old+1, current+1
			}
		}
	}
	return fakeFile{}, shownLine{}, false
}
