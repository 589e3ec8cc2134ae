package debugcode

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// printsInOutline finds a file's prints, and parses only the functions that spell one out. Most prints are meant,
// and this is enough to tell. It returns nil if it cannot be sure to have them all. A fix needs the whole file.
func printsInOutline(ctx context.Context, file *source.File) *analysis {
	outline, err := file.Outline(ctx)
	if err != nil || outline.HasErrors {
		return nil
	}
	names := printNames(file)
	found := analyse(file, outline)
	for node := range outline.Root.Walk() {
		// A name that is not called may be given an alias, which any function could call.
		isWord := node.First == nil || node.Is(ast.String)
		if isWord && slices.Contains(names, strings.Trim(node.Text(), "\"'`")) && !isCalled(node) {
			return nil
		}
		if !outline.Omits(node) ||
			!slices.ContainsFunc(names, func(name string) bool { return source.HasWord(node.Text(), name) }) {
			continue
		}
		body, err := outline.ParseOmitted(ctx, node)
		if err != nil || body.HasErrors {
			return nil
		}
		found.collect(body)
	}
	slices.SortStableFunc(found.leftovers, func(a, b leftover) int { return a.node.Start - b.node.Start })
	return found
}

// printNames returns the last word of each print in the file's language.
func printNames(file *source.File) (names []string) {
	for _, row := range calls {
		if row.kind == printing && row.family == file.Language.Family() {
			for _, path := range row.paths {
				words := identifiersIn(path)
				names = append(names, words[len(words)-1])
			}
		}
	}
	return names
}

// isCalled reports whether a name is a callee, or a part of one.
func isCalled(name *ast.Node) bool {
	return name.Role == ast.AsCallee || name.Parent.Is(ast.Member) && name.Parent.Role == ast.AsCallee
}
