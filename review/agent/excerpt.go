package agent

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// depth is how much is shown beside a file's changed lines. Each step includes the one before.
type depth int

const (
	bare    depth = iota // the name of the function that holds them
	near                 // a few lines on each side
	related              // the callers and callees of the changed functions
	whole                // the rest of those functions
)

const (
	plainContext = 3
	// Of a long function, only so many lines are shown on each side of a change.
	functionContext = 60
)

// row is a line of a diff. A removed one has the number of the head's line that follows it.
type row struct {
	mark   byte
	number int
	text   string
}

// linesOf returns a file's lines, with the secrets of other files masked too.
func linesOf(change *Change, file *source.File) []string {
	if file == nil || len(file.Text) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(change.Mask(string(file.Text)), "\n"), "\n")
}

// prepare makes a diff of the whole file, from which excerpts are cut.
func (f *hotFile) prepare(change *Change) {
	f.name, f.head, f.base = change.Mask(f.Head.Path), linesOf(change, f.Head), linesOf(change, f.Base)
	next := 1
	addHead := func(mark byte, end int) {
		for ; next < min(end, len(f.head)+1); next++ {
			f.rows = append(f.rows, row{mark, next, f.head[next-1]})
		}
	}
	for _, hunk := range f.Hunks {
		addHead(' ', hunk.NewLine)
		for line := hunk.OldLine; line < min(hunk.OldLine+hunk.OldCount, len(f.base)+1); line++ {
			f.rows = append(f.rows, row{'-', hunk.NewLine, f.base[line-1]})
		}
		addHead('+', hunk.NewLine+hunk.NewCount)
	}
	addHead(' ', len(f.head)+1)
}

// show writes the file's excerpt: its diff, and what the rules found in it.
func (f *hotFile) show(ctx context.Context, shown depth) {
	wanted := make([]bool, len(f.head)+2)
	for _, hunk := range f.Hunks {
		first, last := f.surroundings(ctx, hunk, shown)
		for line := max(1, first); line <= min(last, len(f.head)); line++ {
			wanted[line] = true
		}
	}
	var text strings.Builder
	text.WriteString(f.diff(ctx, func(r row) bool { return r.mark != ' ' || wanted[r.number] }))
	for _, issue := range f.issues {
		if issue.Severity > report.Note {
			fmt.Fprintf(&text, "Already reported at line %d: %s\n", issue.Line, issue.Message)
		}
	}
	for _, each := range f.leads {
		text.WriteString(each.text)
	}
	if shown >= related {
		text.WriteString(f.relatives)
	}
	f.excerpt = text.String()
	f.tokens = estimate(f.excerpt)
}

// diff writes the rows that keep accepts, and heads each run of them with its line and its function.
func (f *hotFile) diff(ctx context.Context, keep func(row) bool) string {
	var text strings.Builder
	text.WriteString("File: " + f.name + "\n")
	functions := f.functions(ctx)
	inRun, lastName := false, ""
	for _, r := range f.rows {
		if !keep(r) {
			inRun = false
			continue
		}
		if !inRun {
			fmt.Fprintf(&text, "@@ line %d", r.number)
			at := slices.IndexFunc(functions, func(e extent) bool { return e.first <= r.number && r.number <= e.last })
			if at >= 0 && functions[at].name != "" && functions[at].name != lastName {
				lastName = functions[at].name
				text.WriteString(" in " + lastName)
			}
			text.WriteByte('\n')
		}
		inRun = true
		text.WriteString(string(r.mark) + r.text + "\n")
	}
	return text.String()
}

// surroundings returns the first and last line of the head to show for a hunk.
func (f *hotFile) surroundings(ctx context.Context, hunk Hunk, shown depth) (first, last int) {
	start, end := hunk.NewLine, hunk.NewLine+hunk.NewCount-1
	if shown == bare {
		return start, end
	}
	first, last = start-plainContext, end+plainContext
	if shown < whole {
		return first, last
	}
	for _, function := range f.functions(ctx) {
		if function.first <= max(start, end) && function.last >= min(start, end) {
			first = min(first, max(function.first, start-functionContext))
			last = max(last, min(function.last, end+functionContext))
		}
	}
	return first, last
}

// extent is the lines of a function.
type extent struct {
	name        string
	first, last int
}

type extentsKey struct{}

// functions lists those of the head, outer ones first.
func (f *hotFile) functions(ctx context.Context) []extent {
	if f.Base == nil {
		return nil
	}
	return source.Remember(&f.Head.Memo, extentsKey{}, func() (found []extent) {
		for function := range definitions(ctx, f.Head, ast.Function) {
			first, last := f.Head.LineOf(function.Start), f.Head.LineOf(function.End-1)
			// The lines have been masked once more than the text that was parsed.
			name := function.Name()
			isShown := func(line string) bool { return strings.Contains(line, name) }
			if !slices.ContainsFunc(f.head[first-1:min(last, len(f.head))], isShown) {
				name = ""
			}
			found = append(found, extent{oneLine(name), first, last})
		}
		return found
	})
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
