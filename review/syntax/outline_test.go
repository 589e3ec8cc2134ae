package syntax_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// layout says how to write a file of functions. Its statements try to mislead a search for the bodies.
type layout struct {
	path, start, function, end string
	statements                 []string
}

var layouts = []layout{
	{"a.py", "import os\nclass A:\n", "    def f%d(\n        self,\n    ):\n%s\n", "", []string{
		"        os.run(self.a)", "        if a:\n            b = (\n1)", "# def g():",
		"        a = '''\ndef g():\n    h()\n'''",
		`        a = "("`, "        import sys", "        def g():\n            return os.h  # note",
		"        a = \\\n2",
	}},
	{"a.go", "package a\nimport \"os\"\n", "func (a A) f%d() (int, error) {\n%s}\n", "", []string{
		"\tos.Run(a.b)", "\tif a {\n\t\tos := 1\n\t\tos.b()\n\t}", "\ta := `\n}\nfunc g() {\n`",
		"\t// }", `	a = "{"`,
		"end:\n\tg()", "\ta := `{\n}`", "\tdefer func() {\n\t\tg()\n\t}()",
	}},
	{"a.tsx", "import fs from 'fs'\n", "export const f%d = async ({\n  a,\n}: {\n  a: A\n}): B => {\n%s}\n",
		"", []string{
			"  await fs.open(a)", "  a = /}/", "  a = <b>it's {a}</b>", "  a = `\n}\n${fs.b()}`", "  var fs = 1",
			"  a = require('b').c()", "  /*\n}\n*/", "  if (a) {\n    return { b: 1 }\n  }",
		}},
	{"A.java", "import a.B;\nclass A {\n", "  @C(1)\n  A f%d(int a)\n      throws D {\n%s  }\n", "}\n", []string{
		"    B.run(a);", "    a = '}';", "    a = \"\"\"\n  }\n  \"\"\";",
		"    new B() {\n      void g() { h(); }\n    };", "    f0(1);",
	}},
	{"a.php", "<?php\nuse A\\B;\n", "function f%d($a)\n{\n%s}\n", "", []string{
		"    B::run($a);", "    global $b;", "    ?>\n}\n<?php", "    $a = <<<T\n}\nT;",
		"    if ($a) {\n        g(\"{$a}\");\n    }",
	}},
	{"a.rs", "use a::b;\n", "pub fn f%d<'a>(a: &'a A) -> B {\n%s}\n", "", []string{
		"    b::run(a);", "    use c::d;", "    let a = '{';", "    println!(\"{}\", a);",
	}},
	{"a.cs", "using A;\nclass B\n{\n", "    async Task F%d(int a)\n    {\n%s    }\n", "}\n", []string{
		"        await C.Run(a);", "        a = @\"\n    }\n\";", "        a = $\"{a}\";",
	}},
	{"a.kt", "import a.B\n", "fun f%d(a: Int): B {\n%s}\n", "", []string{
		"    B.run(a)", "    a.let {\n        g(it)\n    }", "    val b = \"\"\"\n}\n\"\"\"",
	}},
}

func (l layout) write(random *rand.Rand) string {
	text := l.start
	for i := range 4 {
		body := strings.Repeat(l.statements[0]+"\n", 6)
		for range random.IntN(3) {
			body += l.statements[random.IntN(len(l.statements))] + "\n"
		}
		text += fmt.Sprintf(l.function, i, body+l.statements[0]+"\n")
	}
	return text + l.end
}

// spellOut lists each call below a node with its place and meaning, and parses the omitted bodies on the way.
func spellOut(t *testing.T, file *syntax.File) (calls []string, omitted int) {
	for node := range file.Root.Walk() {
		if node.Is(ast.Call) {
			callee := file.Resolve(node.Child(ast.AsCallee))
			calls = append(calls, fmt.Sprint(node.Span, file.SymbolAt(node.Start), callee, node))
		} else if file.Omits(node) {
			body, err := file.ParseOmitted(t.Context(), node)
			if err != nil {
				t.Fatal(err)
			}
			inner, _ := spellOut(t, body)
			calls, omitted = append(calls, inner...), omitted+1
		}
	}
	return calls, omitted
}

func TestAnOutlineAndItsBodiesAreTheWholeFile(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, each := range layouts {
		omittedInAll := 0
		for range 60 {
			text := each.write(random)
			outline, err := syntax.ParseOutline(t.Context(), syntax.Detect(each.path, nil), []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			whole := parse(t, each.path, text)
			got, omitted := spellOut(t, outline)
			want, _ := spellOut(t, whole)
			if strings.Join(got, "\n") != strings.Join(want, "\n") ||
				describe(outline.Imports()) != describe(whole.Imports()) {
				t.Fatalf("%s\ngot:\n%s\nwant:\n%s", text, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			omittedInAll += omitted
		}
		if omittedInAll < 30 {
			t.Errorf("%s: only %d of 240 bodies were left out", each.path, omittedInAll)
		}
	}
}

// FuzzOutline checks that every node of an outline, and of its bodies, lies in the text.
func FuzzOutline(f *testing.F) {
	for _, each := range layouts {
		f.Add(each.path, each.write(rand.New(rand.NewPCG(1, 2))))
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		if outline, err := syntax.ParseOutline(t.Context(), syntax.Detect(path, nil), []byte(text)); err == nil {
			if _, omitted := spellOut(t, outline); omitted > strings.Count(text, "\n") {
				t.Errorf("%d bodies were left out of %q", omitted, text)
			}
		}
	})
}

// A body is parsed without a deadline, so the limit on memory must end a runaway parse of a short text soon.
func TestASmallTextGetsASmallLimitOfMemory(t *testing.T) {
	calls := func(count int) string { return strings.Repeat("    B.run(a)\n", count) }
	text := "    a.let {\n" + calls(2) + "   \x81B.run(a)\nfun f2\x80\xff\xff\xffInt): B {\n" + calls(6) +
		"    a.let {\n        g(it)\n" + calls(1) + "}\nfun f3(a:-Int): B {\n" + calls(12) + "}\n"
	_, err := syntax.Parse(t.Context(), syntax.Kotlin, []byte(text))
	if err == nil || !strings.Contains(err.Error(), "limit of 128 MB") {
		t.Errorf("got %v, want the limit of 128 MB", err)
	}
}
