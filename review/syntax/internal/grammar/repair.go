package grammar

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/treesitter"
)

// largestRepair is the size of the largest text that is parsed again.
const largestRepair = 256 << 10

// Parse builds the tree of a text.
func (g *Grammar) Parse(ctx context.Context, text string) (Tree, error) {
	return g.parse(ctx, excerpt{text: text}, text)
}

// Repair is Parse for a text that may have errors. The parser's own recovery from an error can garble much of what
// follows, so the text is then parsed again without each line that may be at fault, and the best tree is kept.
func (g *Grammar) Repair(ctx context.Context, text string) (Tree, error) {
	return g.repair(ctx, excerpt{text: text}, text)
}

func (g *Grammar) repair(ctx context.Context, parsed excerpt, source string) (Tree, error) {
	text := parsed.text
	best, err := g.parse(ctx, parsed, source)
	if err != nil || !best.HasErrors || g.HasMacros || len(text) > largestRepair || !isGarbled(best.Root) {
		return best, err
	}
	lines, row := strings.SplitAfter(text, "\n"), treesitter.FirstErrorRow(g.Language(), text)
	for _, suspect := range []int{row, row + 1, row - 1, slices.IndexFunc(lines, leavesStringOpen), row + 2, row - 2} {
		if row < 0 || suspect < 0 || suspect >= len(lines) || strings.TrimSpace(lines[suspect]) == "" {
			continue
		}
		blank := strings.Repeat(" ", len(lines[suspect])-1) + "\n"
		parsed.text = strings.Join(lines[:suspect], "") + blank + strings.Join(lines[suspect+1:], "")
		repaired, err := g.parse(ctx, parsed, source)
		if err != nil {
			return best, ctx.Err()
		}
		isSound := !repaired.HasErrors
		if repaired.HasErrors = true; substance(repaired.Root) > substance(best.Root) {
			best = repaired
		}
		if isSound {
			break
		}
	}
	return best, nil
}

// leavesStringOpen finds a fault that the parser may meet only many lines later.
func leavesStringOpen(line string) bool {
	if !strings.Contains(line, `"`) {
		return false
	}
	code := strings.NewReplacer(`\\`, "", `\"`, "", `'"'`, "", `"""`, "").Replace(strings.TrimSpace(line))
	return strings.Count(code, `"`)%2 == 1 && !strings.ContainsAny(code[:1], "/*#")
}

// isGarbled reports whether errors reach over several lines.
func isGarbled(root *ast.Node) bool {
	if root.Type() == "" {
		return true // the root itself is an error node
	}
	first := -1
	for node := range root.Walk() {
		if node.Kind != ast.Error {
			continue
		}
		if first < 0 {
			first = node.Start
		}
		if strings.Contains(node.Source.Text[min(first, node.End):node.End], "\n") {
			return true
		}
	}
	// With no error node, the parser made up what was missing.
	return first < 0
}

// substance counts what rules look for.
func substance(root *ast.Node) (count int) {
	for node := range root.Walk() {
		if node.Is(ast.Call, ast.New, ast.Function, ast.Import, ast.Debugger) {
			count++
		}
	}
	return count
}
