package importsort

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/importsort/convention"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func check(pass *rule.Pass, finder convention.Finder) error {
	before := pass.Before()
	if source.IsFixture(pass.File.Path) || before != nil && importLines(before) == importLines(pass.File) {
		return nil
	}
	policy := finder.Policy(pass.Context, pass.Tree, pass.File)
	if len(policy.Conventions) == 0 {
		return nil
	}
	disorders, isSound, err := findDisorders(pass, pass.File, policy)
	if err != nil || len(disorders) == 0 {
		return err
	}
	if before != nil && before.Language == pass.File.Language {
		old, _, err := findDisorders(pass, before, policy)
		if err != nil {
			return err
		}
		if disorders = withoutOld(disorders, old); len(disorders) == 0 {
			return nil
		}
	}
	// Where importing runs code, only the project's own sorter can vouch for another order.
	runsCode := slices.Contains([]syntax.Language{syntax.Python, syntax.JavaScript}, pass.File.Language.Family())
	fix := &rule.Fix{Safe: isSound && (!runsCode || policy.Source != "" && !policy.Unenforced)}
	for _, d := range disorders {
		fix.Edits = append(fix.Edits, rewrite(pass.File, d))
		fix.Safe = fix.Safe && keepsMeaning(pass.File, d.unit) && (!runsCode || d.isCertain())
	}
	first := disorders[0]
	help := "sort them as " + first.Name + " does"
	if policy.Source != "" {
		help += " under " + policy.Source
	}
	// gofmt and rustfmt come with their languages.
	hasSorter := policy.Source != "" && !policy.Unenforced || pass.File.Language == syntax.Go ||
		pass.File.Language == syntax.Rust
	severity := report.Warning
	if !hasSorter && !othersKeepOrder(pass, finder) {
		severity = report.Note
	}
	pass.Report(rule.Finding{
		Severity: severity,
		Span:     source.Span(first.first.at.Node.Span), Message: "imports are out of order: " + first.first.message,
		Help: help, Key: first.first.message, Fix: fix,
	})
	return nil
}

// findDisorders also reports whether the text that was read has no syntax error.
func findDisorders(pass *rule.Pass, file *source.File, policy convention.Policy) (disorders []disorder, isSound bool,
	err error) {
	var code *syntax.File
	switch {
	case !policy.Nested || !hasNestedImports(file):
		code, err = file.Head(pass.Context)
	// An outline keeps the functions that import, but not those with only a sorter's switch or an import in no
	// usual form.
	case substring.AnyIn(file.String(), "isort:", "spotless:", "formatter:", "import(", "import\t", "import\\"):
		code, err = file.Syntax(pass.Context)
	default:
		code, err = file.Outline(pass.Context)
	}
	if err != nil {
		return nil, false, err
	}
	all := slices.DeleteFunc(units(file, code, policy), func(u unit) bool { return isExempt(file, u) })
	return judge(all, policy), !code.HasErrors, nil
}

// isExempt reports whether a noqa comment covers a unit. ruff reports a whole block at its first line.
func isExempt(file *source.File, u unit) bool {
	line := strings.ToLower(file.Source(file.Line(file.LineOf(u[0].Node.Start))))
	_, codes, found := strings.Cut(line, "noqa")
	return found && file.Language == syntax.Python &&
		(!strings.HasPrefix(codes, ":") || strings.Contains(codes, "i001"))
}

// withoutOld drops each unit that shares a module with one that was already out of order.
func withoutOld(disorders, old []disorder) []disorder {
	wasMisplaced := map[string]bool{}
	for _, d := range old {
		for _, e := range d.unit {
			wasMisplaced[e.Module] = true
		}
	}
	return slices.DeleteFunc(disorders, func(d disorder) bool {
		return slices.ContainsFunc(d.unit, func(e entry) bool { return wasMisplaced[e.Module] })
	})
}

func startsImport(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	for _, word := range []string{
		"import", "from ", "use ", "using ", "global using ", "pub use ", "pub(crate) use ", "pub(super) use ",
	} {
		if len(line) >= len(word) && string(line[:len(word)]) == word {
			return true
		}
	}
	return false
}

// importLines returns the lines that may be imports, and a little around them. If a change leaves
// them as they were, nothing needs to be parsed.
func importLines(file *source.File) string {
	var text strings.Builder
	depth, reach := 0, 0
	for line := range bytes.Lines(file.Text) {
		if depth > 0 || startsImport(line) {
			const linesAfter = 3
			reach = linesAfter
			count := func(bracket string) int { return bytes.Count(line, []byte(bracket)) }
			depth = max(depth+count("(")+count("{")-count(")")-count("}"), 0)
		}
		if reach > 0 {
			text.Write(line)
			reach--
		}
	}
	return text.String()
}

// hasNestedImports reports whether two indented imports may stand together, or one may list several names.
func hasNestedImports(file *source.File) bool {
	afterImport := false
	for line := range bytes.Lines(file.Text) {
		trimmed := bytes.TrimSpace(line)
		if len(trimmed) == 0 || trimmed[0] == '#' || trimmed[0] == '/' {
			continue
		}
		isImport := (line[0] == ' ' || line[0] == '\t') && startsImport(line)
		if isImport && (afterImport || bytes.ContainsAny(line, ",(") && file.Language == syntax.Python ||
			bytes.HasSuffix(trimmed, []byte("{"))) {
			return true
		}
		afterImport = isImport
	}
	return false
}
