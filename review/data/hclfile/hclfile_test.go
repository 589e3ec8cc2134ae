package hclfile

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

func read(text string) (*data.Node, error) {
	file := source.NewFile("main.tf", []byte(text))
	return NewModule(func() []*source.File { return []*source.File{file} }).Read(file, "resource")
}

func resourceWith(value string) string { return "resource \"a\" \"b\" {\n  x = " + value + "\n}\n" }

func TestWhatWouldExhaustTheParserIsRefused(t *testing.T) {
	many := func(piece string) string { return strings.Repeat(piece, maxParts+1) }
	for name, value := range map[string]string{
		"brackets": many("["), "a sum": "1" + many("+1"), "a sum of calls": "(1" + many("\n+ f(1, 2)") + ")",
		"splats": "a" + many("[*]"), "conditions": many("a == b ? 1 : ") + "2", "negations": many("!") + "a",
		"directives": `"` + many("%{if a}") + `"`, "a heredoc": "<<END\n" + many("a\n") + "END",
		"a large file": strings.Repeat(" ", maxBytes) + "1",
	} {
		if _, err := read(resourceWith(value)); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestLongListsAndManyBlocksAreRead(t *testing.T) {
	list := resourceWith("[" + strings.Repeat("\"10.0.0.1/32\",\n", maxParts+1) + "]")
	if root, err := read(list); err != nil || len(root.All("resource", "a", "b", "x")) != maxParts+1 {
		t.Errorf("a long list: %v", err)
	}
	if root, err := read(strings.Repeat(resourceWith("-1 # why"), maxParts)); err != nil ||
		len(root.Children) != maxParts {
		t.Errorf("many blocks: %v", err)
	}
}

func FuzzSpansLieInTheFile(f *testing.F) {
	const definitions = "variable \"v\" { default = [1, 2] }\nlocals {\n  l = { k = local.l, n = -1.5 }\n}\n"
	for _, value := range []string{
		`var.v[0] == 1 ? "${local.l.n}" : null`, "jsonencode({ a = concat(var.v, [true]) })", "<<-E\n  ${a.b}\n  E",
		"1\n  dynamic \"d\" {\n    for_each = var.v\n    content { y = d.value }\n  }", `"%{for a in b}c%{endfor}"`,
	} {
		f.Add(definitions + resourceWith(value))
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, _ := read(text)
		for node := range root.Walk() {
			if at := node.Entry(); at.Start < 0 || at.Start > at.End || at.End > len(text) {
				t.Fatalf("%q has the span %v", node.Key, at)
			}
		}
	})
}
