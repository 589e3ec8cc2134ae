package affected

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// layout finds the definitions at an offset of a module. It holds, for each block of the text, the pieces of
// definitions that reach into that block.
type layout map[int][]piece

// piece is a definition's own span, or that of one of its values.
type piece struct {
	source.Span
	of *ir.Variable
}

const blockBytes = 256

func layoutOf(module *ir.Module) layout {
	l := layout{}
	for _, v := range definitionsOf(module) {
		spans := []source.Span{v.Span}
		for _, value := range v.Values {
			spans = append(spans, value.Span)
		}
		for _, span := range spans {
			for block := span.Start / blockBytes; block <= span.End/blockBytes; block++ {
				l[block] = append(l[block], piece{span, v})
			}
		}
	}
	return l
}

// definitionsAt returns the definitions that hold an offset. One may be listed twice.
func (l layout) definitionsAt(offset int) (definitions []*ir.Variable) {
	for _, each := range l[offset/blockBytes] {
		if each.Start <= offset && offset < each.End && !isOthersImport(each.of, offset) {
			definitions = append(definitions, each.of)
		}
	}
	return definitions
}
