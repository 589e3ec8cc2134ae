package compare

import (
	"sort"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/source"
)

// Hunks compares a file's lines when first asked. Most reviews never ask. An unchanged file has none.
func (c *Comparison) Hunks(path string) []change.Hunk {
	hunks, known := c.hunks[path]
	oldPath, changed := c.oldPaths[path]
	if known || !changed {
		return hunks
	}
	var before, after []byte
	c.Head.Borrow(path, func(file *source.File) { after = file.Text })
	if oldPath != "" {
		c.Earlier.Borrow(oldPath, func(file *source.File) { before = file.Text })
	}
	hunks, exact := change.Lines(before, after)
	if !exact {
		c.Ledger.Notice(path + " changed too much to compare line by line, so more of its lines count as added")
	}
	c.hunks[path] = hunks
	return hunks
}

// touches reports whether a finding stands on an added line.
func (c *Comparison) touches(f *finding.Finding) bool {
	hunks := c.Hunks(f.Path)
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].NewLine+hunks[i].NewCount > f.Line })
	for ; i < len(hunks) && hunks[i].NewLine <= f.EndLine; i++ {
		if hunks[i].NewCount > 0 {
			return true
		}
	}
	return false
}
