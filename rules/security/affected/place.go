package affected

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// Place is a piece of a file.
type Place struct {
	Path string
	Span source.Span
}

// placeOf tells one of a module's Functions from all others. The top level has no span, since a function may fill the
// whole file.
func placeOf(function *ir.Function) Place {
	if function.Parent == nil {
		return Place{Path: function.Module.Path}
	}
	return Place{function.Module.Path, function.Span}
}

func (p Place) compare(other Place) int {
	return cmp.Or(strings.Compare(p.Path, other.Path), p.Span.Start-other.Span.Start, other.Span.End-p.Span.End)
}
