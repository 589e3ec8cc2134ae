package markdown

import (
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

func TestText(t *testing.T) {
	for given, want := range map[string]string{
		"breakpoint() halts; don't (ever) commit it!": "breakpoint() halts; don't (ever) commit it!",
		"ask @all about #1, ~label and GH-2.":         "ask `@all` about `#1`, `~label` and `GH-2`.",
		"run `vetdiff fix`: it\r\n/merge":             "run `vetdiff fix`: it `/merge`",
		"<img src=x> ``` \x1b[0m":                     "`<img` `src=x>` ```` ``` ```` `\\x1b[0m`",
	} {
		if got := Text(given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// FuzzStaysText has a real parser confirm that nothing but prose and code comes out.
func FuzzStaysText(f *testing.F) {
	for _, seed := range []string{
		"@all <b>x</b> [a](http://b) ![c](d) www.example.com a@b.org", "`` ` ```\n```\n/close", "a\\`b` `@c",
		"\u202e*a* _b_ ~~c~~ &amp; :x: $a$ | - |",
		"`a``b`@c", "`a`!`b`", "a\r/merge", "\xff`",
	} {
		f.Add(seed)
	}
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser()
	f.Fuzz(func(t *testing.T, given string) {
		page := "see " + Text(given) + " and " + Link(Code(given), "/"+Path(given)) + "\n"
		block, fenced := Block("suggestion", given+"\n")
		source, counts := []byte(page+"\n"+block+"\n\nend"), map[ast.NodeKind]int{}
		_ = ast.Walk(parser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
			if prose, ok := node.(*ast.Text); ok && node.Parent().Kind() != ast.KindCodeSpan &&
				strings.ContainsAny(string(prose.Value(source)), "@#<>&$~%\\`") {
				t.Errorf("%q is left as prose in %q", prose.Value(source), source)
			}
			if kind := node.Kind(); entering && kind != ast.KindText && kind != ast.KindCodeSpan &&
				(kind != ast.KindFencedCodeBlock || !fenced) {
				counts[kind]++
			}
			return ast.WalkContinue, nil
		})
		if len(counts) != 3 || counts[ast.KindParagraph] != 2 || counts[ast.KindLink] != 1 ||
			strings.Count(page, "\n") != 1 || strings.Contains(string(source), "\r") {
			t.Errorf("%q has the nodes %v", source, counts)
		}
	})
}

func TestOnlyAnAdvisorysPageIsALink(t *testing.T) {
	const page = "https://osv.dev/vulnerability/"
	got := Text("see " + page + "GO-1, " + page + "../x")
	if want := "see <" + page + "GO-1>, `" + page + "../x`"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
