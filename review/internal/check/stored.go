package check

import (
	"errors"

	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// runStoredRules judges a file as a whole, from what loading it gave: a document, or the reason why it has no text.
func (c fileCheck) runStoredRules(doc *document.Document, loadErr error) (found []*finding.Finding) {
	stored, file := rule.Stored{Path: c.Path, Tree: c.side.Tree}, &source.File{Path: c.Path}
	if textless, isTextless := errors.AsType[*document.Textless](loadErr); isTextless {
		stored.Size, stored.Binary = textless.Size, textless.Binary
	} else if loadErr == nil {
		stored.Size, file = int64(len(doc.Text)), doc.File
	}
	for _, pack := range c.Settings.Rules.Packs {
		for _, each := range pack.Rules {
			if each.CheckStored == nil || c.Only != nil && !c.Only[each] {
				continue
			}
			// Few files have a finding, so the costlier question comes second.
			if f := finding.OfStored(each, stored); f != nil {
				if applies, _ := c.applies(each, file, func() string { return c.OriginOf(c.side, file) }); applies {
					found = append(found, f)
				}
			}
		}
	}
	return found
}
