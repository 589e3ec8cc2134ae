package debugcode

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// skipMark is how a line starts that switches a test off.
type skipMark struct {
	family syntax.Language
	marks  []string
	// takesTitle marks a call whose first string is the test's title. In any other mark, a string is the reason.
	takesTitle bool
}

var skipMarks = []skipMark{
	{syntax.JavaScript, []string{
		"it.skip", "test.skip", "describe.skip", "context.skip", "suite.skip", "test.describe.skip", "xit", "xtest",
		"xdescribe", "xcontext",
	}, true},
	{syntax.JavaScript, []string{"this.skip", "test.skip"}, false},
	{syntax.Python, []string{"@pytest.mark.skip", "@mark.skip", "@unittest.skip", "@skip", "pytest.skip",
		"self.skipTest"}, false},
	{syntax.Go, []string{"t.Skip", "t.SkipNow"}, false},
	{syntax.Go, []string{"XIt", "XDescribe", "XContext", "PIt", "PDescribe", "PContext"}, true},
	{syntax.Java, []string{"@Disabled", "@Ignore"}, false},
	{syntax.Kotlin, []string{"@Disabled", "@Ignore"}, false},
	{syntax.Rust, []string{"#[ignore]"}, false},
	{syntax.CSharp, []string{"[Ignore]", "[Ignore", "[Fact(Skip", "[Theory(Skip"}, false},
	{syntax.PHP, []string{"$this->markTestSkipped", "self::markTestSkipped"}, false},
	{syntax.Ruby, []string{"xit", "xdescribe", "xcontext", "xspecify", "xscenario"}, true},
	{syntax.Ruby, []string{"skip"}, false},
}

func skippedTestRule() *rule.Rule {
	var families []syntax.Language
	for _, row := range skipMarks {
		families = append(families, row.family)
	}
	return &rule.Rule{
		ID:       "debug-code/skipped-test",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A test that is skipped with no reason",
			Explanation: "```\n@pytest.mark.skip\ndef test_refund(): ...\n```\n\n" +
				"Skipping a failing test makes the suite pass. Others are `it.skip`, `t.Skip()` and `@Disabled`.\n\n" +
				"A skip under a condition is not reported. Nor is Rust's `#[ignore]` on a new test, which is how " +
				"slow tests are marked there.\n\n" +
				"Remedy: switch the test on again, or say why it is off, in the skip's argument or in a comment " +
				"beside it.",
		},
		Languages: syntax.Families(families...),
		Paths:     func(path string) bool { return !source.IsFixture(path) },
		Triggers: []string{
			"skip", "xit", "xtest", "xdescribe", "xcontext", "xspecify", "xscenario", "pit(", "pdescribe", "pcontext",
			"@disabled", "@ignore", "[ignore",
		},
		AllowedBy: []string{
			"no-disabled-tests", "no-skipped-test", "no-skipped-tests", "noSkippedTests", "RSpec/Pending", "S1607",
		},
		Check: checkSkips,
	}
}

func checkSkips(pass *rule.Pass) error {
	file := pass.File
	if source.RoleOf(file.Path) != source.Test && file.Language != syntax.Rust {
		return nil
	}
	for _, row := range skipMarks {
		for _, mark := range row.marks {
			if row.family != file.Language.Family() {
				break
			}
			for at := range source.Words(file.String(), mark) {
				number := file.LineOf(at)
				if pass.Context.Err() != nil {
					return context.Cause(pass.Context)
				} else if !row.lacksReason(file, at, mark) || hasCommentNear(file, number) {
					continue
				}
				code, err := file.SyntaxAt(pass.Context, at)
				if err != nil {
					return err
				}
				key := mark + testAt(file, number, row.takesTitle)
				if isUnconditional(file, code.NodeAt(at)) &&
					(file.Language != syntax.Rust || wasRunning(pass, number)) {
					pass.Report(rule.Finding{
						Span: source.Span{Start: at, End: at + len(mark)}, Key: key,
						Message: "this test is skipped, and nothing says why",
						Help:    "switch it on again, or give the reason",
					})
				}
			}
		}
	}
	return nil
}

// lacksReason reports whether the mark opens its line, and is followed by a title or by no words, as its row asks.
func (m skipMark) lacksReason(file *source.File, at int, mark string) bool {
	line := file.Line(file.LineOf(at))
	rest := file.Text[at+len(mark) : line.End]
	if len(bytes.TrimLeft(file.Text[line.Start:at], " \t")) > 0 {
		return false
	}
	if m.takesTitle {
		title := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(".each")), "( ")
		return len(title) < len(rest) && len(title) > 0 && bytes.ContainsAny(title[:1], "\"'`[")
	}
	// An open bracket at the end of the line leaves the reason to the next.
	isWhole := bytes.Count(rest, []byte("(")) <= bytes.Count(rest, []byte(")"))
	return isWhole && len(bytes.Trim(bytes.Replace(rest, []byte("reason"), nil, 1), "()[]=\"'; ")) == 0
}

func hasCommentNear(file *source.File, number int) bool {
	own := file.Source(file.Line(number))
	if strings.Contains(own, " // ") || strings.Contains(own, " # ") || strings.Contains(own, "/* ") {
		return true
	}
	// The comment may stand above the test's other decorators, or open its body.
	for _, step := range []int{-1, 1} {
		other := number + step
		for step < 0 && isAttribute(trimmedLine(file, other)) {
			other--
		}
		line := trimmedLine(file, other)
		if !isAttribute(line) && (isComment([]byte(line)) || strings.HasSuffix(line, "*/")) {
			return true
		}
	}
	return false
}

func trimmedLine(file *source.File, number int) string {
	return strings.TrimSpace(file.Source(file.Line(number)))
}

func isAttribute(line string) bool {
	return slices.ContainsFunc([]string{"@", "#[", "["}, func(opener string) bool {
		return strings.HasPrefix(line, opener)
	})
}

// testAt returns the line that names a skipped test, so that skipping another test is another issue.
func testAt(file *source.File, number int, takesTitle bool) string {
	if !takesTitle && !isAttribute(trimmedLine(file, number)) {
		return trimmedLine(file, number-1)
	}
	for isAttribute(trimmedLine(file, number)) {
		number++
	}
	line, _, _ := strings.Cut(trimmedLine(file, number), "{")
	return line
}

// wasRunning reports whether the base has the Rust test that is ignored on a line.
func wasRunning(pass *rule.Pass, number int) bool {
	before := pass.Before()
	if before == nil {
		return false
	}
	at := bytes.Index(before.Text, []byte(testAt(pass.File, number, false)))
	for above := before.LineOf(at) - 1; at >= 0 && isAttribute(trimmedLine(before, above)); above-- {
		if strings.HasPrefix(trimmedLine(before, above), "#[ignore") {
			return false
		}
	}
	return at >= 0
}

// isUnconditional reports whether a skip is code, and is reached whenever its test runs.
func isUnconditional(file *source.File, node *ast.Node) bool {
	if node.Is(ast.String, ast.Text, ast.Module, ast.Block) ||
		node.Enclosing(ast.If, ast.Conditional, ast.Switch, ast.Catch, ast.Try) != nil {
		return false
	}
	// An earlier return may be all that the test does where it can run.
	if node.Enclosing(ast.Function) == nil || isAttribute(node.Source.Text[node.Start:]) {
		return true
	}
	for earlier := previous(file, node.Statement()); earlier != nil; earlier = previous(file, earlier) {
		if earlier.Is(ast.If) && strings.Contains(earlier.Text(), "return") {
			return false
		}
	}
	return true
}
