package affected

import (
	"cmp"
	"slices"
	"sort"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// layout finds the function and the definitions at an offset of a module.
type layout struct {
	module *ir.Module
	// functions holds all but the top level, in the order of the text.
	functions []*ir.Function
	// byBlock holds, for each block of the text, the pieces of definitions that reach into it.
	byBlock map[int][]piece
}

// piece is a definition's own span, or that of one of its values.
type piece struct {
	source.Span
	of *ir.Variable
}

const blockBytes = 256

func layoutOf(module *ir.Module) *layout {
	l := &layout{module: module, functions: inTextOrder(module), byBlock: map[int][]piece{}}
	for _, v := range definitionsOf(module) {
		spans := []source.Span{v.Span}
		for _, value := range v.Values {
			spans = append(spans, value.Span)
		}
		for _, span := range spans {
			for block := span.Start / blockBytes; block <= span.End/blockBytes; block++ {
				l.byBlock[block] = append(l.byBlock[block], piece{span, v})
			}
		}
	}
	return l
}

// functionAt returns the one of the module's Functions that holds an offset.
func (l *layout) functionAt(offset int) *ir.Function {
	at := sort.Search(len(l.functions), func(i int) bool { return l.functions[i].Span.Start > offset }) - 1
	if at >= 0 && offset < l.functions[at].Span.End {
		return l.functions[at]
	}
	return l.module.Main
}

// definitionsAt returns the definitions that hold an offset. One may be listed twice.
func (l *layout) definitionsAt(offset int) (definitions []*ir.Variable) {
	for _, each := range l.byBlock[offset/blockBytes] {
		if each.Start <= offset && offset < each.End && !isOthersImport(each.of, offset) {
			definitions = append(definitions, each.of)
		}
	}
	return definitions
}

func inTextOrder(module *ir.Module) []*ir.Function {
	return slices.SortedFunc(slices.Values(module.Functions[1:]), func(a, b *ir.Function) int {
		return cmp.Compare(a.Span.Start, b.Span.Start)
	})
}
