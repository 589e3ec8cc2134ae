package security

import (
	"context"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// withoutVariables is a sink's code with its variables blanked, so that renaming one does not make an old flow new.
func withoutVariables(ctx context.Context, sink rule.Step) string {
	code, err := sink.File.Syntax(ctx)
	if err != nil {
		return sink.File.Source(sink.Span)
	}
	span, around := ast.Span(sink.Span), code.Root
	for child := around.First; child != nil; {
		if child.Contains(span) {
			around, child = child, child.First
		} else {
			child = child.Next
		}
	}
	var blanked strings.Builder
	at := span.Start
	for node := range around.Walk() {
		if !node.Is(ast.Identifier) || node.Start < at || node.End > span.End {
			continue
		}
		if binding := code.Lookup(node); binding != nil && binding.Target != nil && binding.Import == "" {
			blanked.WriteString(sink.File.Source(source.Span{Start: at, End: node.Start}) + "_")
			at = node.End
		}
	}
	return blanked.String() + sink.File.Source(source.Span{Start: at, End: span.End})
}
