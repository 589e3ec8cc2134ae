package agent

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

const (
	plainContext = 3
	// Of a long function, only so many lines are shown on each side of a change.
	functionContext = 60
)

// linesOf returns a file's lines, with the secrets of other files masked too.
func linesOf(change *Change, file *source.File) []string {
	if file == nil || len(file.Text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(change.Mask(string(file.Text)), "\n"), "\n")
}

// prepare writes the file's diff, with the functions around it and the rules' issues.
func (f *hotFile) prepare(ctx context.Context, change *Change) {
	f.head, f.base = linesOf(change, f.Head), linesOf(change, f.Base)
	var text strings.Builder
	write := func(mark string, lines []string, first, count int) {
		for line := first; line < min(first+count, len(lines)+1); line++ {
			text.WriteString(mark + lines[line-1] + "\n")
		}
	}
	text.WriteString("File: " + change.Mask(f.Head.Path) + "\n")
	// next is the first line of the head that has not been written, and until the last that is wanted.
	next, until := 0, 0
	for _, hunk := range f.Hunks {
		first, last := f.surroundings(ctx, hunk)
		if first > until+1 || next == 0 {
			if next > 0 {
				write(" ", f.head, next, until-next+1)
			}
			next = max(next, first)
			fmt.Fprintf(&text, "@@ line %d\n", next)
		}
		write(" ", f.head, next, hunk.NewLine-next)
		write("-", f.base, hunk.OldLine, hunk.OldCount)
		write("+", f.head, hunk.NewLine, hunk.NewCount)
		next, until = hunk.NewLine+hunk.NewCount, max(until, last)
	}
	write(" ", f.head, next, until-next+1)
	for _, issue := range f.issues {
		fmt.Fprintf(&text, "Already reported at line %d: %s\n", issue.Line, issue.Message)
	}
	f.excerpt = text.String()
	f.tokens = estimate(f.excerpt)
}

// surroundings returns the first and last line of the head to show for a hunk.
func (f *hotFile) surroundings(ctx context.Context, hunk Hunk) (first, last int) {
	start, end := hunk.NewLine, hunk.NewLine+hunk.NewCount-1
	first, last = start-plainContext, end+plainContext
	if f.Base == nil {
		return 1, last
	}
	for function := range definitions(ctx, f.Head, ast.Function) {
		if from, to := f.Head.LineOf(function.Start), f.Head.LineOf(function.End-1); from <= max(start, end) && to >= min(start, end) {
			first, last = min(first, max(from, start-functionContext)), max(last, min(to, end+functionContext))
		}
	}
	return max(1, first), last
}

// definitions yields a file's nodes of some kinds. A file that cannot be parsed has none.
func definitions(ctx context.Context, file *source.File, kinds ...ast.Kind) iter.Seq[*ast.Node] {
	if file.Language != "" {
		if parsed, err := file.Syntax(ctx); err == nil {
			return parsed.All(kinds...)
		}
	}
	return func(func(*ast.Node) bool) {}
}
