package pattern_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/pattern/patterntest"
)

// In each case's code, « and » stand around what must match.
var cases = []struct {
	language      syntax.Language
	pattern, code string
}{
	{syntax.Python, "g($X)", "«g(1)»\ng(1, 2)\ng(k=1)\nx = «g(a.b)»"},
	{syntax.Python, "g(..., k=$V, ...)", "«g(k=1, j=2)»\n«g(1, k=2)»\ng(1)"},
	{syntax.Python, "$X == $X", "«a.b == a . b»\na == b"},
	{syntax.Python, `requests.$M("...")`,
		"import requests as r\nfrom requests import get\nU = 'x'\n«r.post('a' + 'b')»\n«get(U)»\n" +
			"get(u)\ndef f(get): " +
			"get('a')"},
	{syntax.Python, `g(f"...{$X}...")`, "«g(f'a{b}c')»\ng('a')"},
	{syntax.Python, `g("=~/^a.c$/i")`, "«g('ABC')»\ng('abcd')"},
	{syntax.Python, "$X = g(...)\n...\nh($X)", "«x = g()\nif c:\n    y = h(x)»\nh(z)"},
	{syntax.Python, "if <... g(...) ...>:\n  ...", "«if a and not g(1):\n    pass»\nif a:\n    g()"},
	{syntax.Python, "@app.route(...)\ndef $F(...):\n  ...",
		"«@a\n@app.route('/')\nasync def f(a): pass»\ndef g(): pass"},
	{syntax.Python, `{..., "a": $V, ...}`, `x = «{"b": 1, "a": 2}», {"b": 1}`},
	{syntax.Python, "a. ... .d(...)", "«a.b().c.d(1)»\nb.d(1)"},
	{syntax.Python, "import os", "«import os.path»\n«from os import system»\nimport osx"},
	{syntax.JavaScript, "child_process.exec($C, {shell: true})",
		"const {exec} = require('child_process');\n«exec(c, {cwd, shell: true})»; exec(c, {})"},
	{syntax.JavaScript, "$X = g(...)", "const «a = g()»; «b = g(1)»; c += g()"},
	{syntax.JavaScript, "f(...$A)", "«f(...xs)»; f(xs)"},
	{syntax.JavaScript, `<a target="_blank" ...>...</a>`, `x = «<a href={h} target="_blank">hi</a>»; y = <a>hi</a>`},
	{syntax.TypeScript, "$X as any", "f(«a as any», b as B)"},
	{syntax.Go, "ioutil.ReadAll($R)", "package p\nimport u \"io/ioutil\"\nvar a = «u.ReadAll(r)»"},
	{syntax.Go, "func ($T *$TYPE) M() error",
		"package p\n«func (a *A) M() error { return nil }»\nfunc (a A) M() error { return nil }"},
	{
		syntax.Go, "($R : *http.Request).Context()",
		"package p\nfunc f(r *http.Request, s S) { «r.Context()»; s.Context() }",
	},
	{
		syntax.Go, "if err != nil {\n return err\n}\nreturn nil",
		"package p\nfunc f() { «if err != nil { return err }\nreturn nil» }\n" +
			"func g() { if err := h(); err != nil { return err }\nreturn nil }",
	},
	{syntax.Java, "(java.util.Random $R).$M(...)",
		"import java.util.*;\nclass A { void f(Random r, B b) { «r.nextInt()»; b.nextInt(); } }"},
	{syntax.Java, "@Get(...)\n$R $M(...)", "class A { «@Get public int f(int a) { return 1; }» void g() {} }"},
	{syntax.Java, "class $C extends B {\n  ...\n  void run() { ... }\n}",
		"«class A extends B { void run() {} int a; }» class C extends B {}"},
	{syntax.Java, "byte[] $K = { ... };", "class A { «byte[] k = {1, 2};» byte[] j = f(); }"},
	{syntax.Python, `g(f"...{...}...")`, "«g(f'a{b}')»\ng(f'a')"},
	{syntax.Python, `g(f"...{$R.get(...)}...")`, "«g(f'a{b.get(1)}')»\ng(f'a{b}')"},
	{syntax.Python, "$X = {...}", "«a = {}»\n«b = {1}»\nc = []"},
	{syntax.Python, `{..., "a": ...}`, `x = «{"b": 1, "a": 2}», {"b": 1}`},
	{syntax.Python, "import a.b", "«from a import b»\nfrom a import c"},
	{syntax.Python, "for $E in $L:\n  ...\n  $L.pop()", "«for e in l:\n    l.pop()\n    f()»\nfor e in l: m.pop()"},
	{syntax.Python, "$X = g()\n...\nh($X)", "x = g()\ndef f(x): h(x)"},
	{syntax.Python, `g("ab")`, "x = 'a'\nx += 'b'\nif c:\n    «g(x)»\nfor _ in y:\n    g(x)\n    x += 'b'"},
	{syntax.Python, `g(True, 8)`, "x, y = False, 0\nx = True\ny = 2 * 4\n«g(x, y)»\ny = z\ng(x, y)"},
	{syntax.JavaScript, `g("a")`, "function f(y) { x = 'a'; «g(x)»; x = y; g(x) }"},
	{syntax.Go, `g("a")`, "package p\nvar x = \"a\"\nfunc set(y string) { x = y }\nfunc f() { g(x); «g(\"a\")» }"},
	{syntax.Python, `g("a")`, "x = 'a'\ntry:\n    x = 'b'\n    h()\n    x = 'a'\nexcept E:\n    g(x)\n«g('a')»"},
	{syntax.Python, `g("ab")`, "def f(y=«g('a' + 'b')»):\n    return\n    «g('' + 'ab')»"},
	{syntax.Java, `g("ab")`, "class A { static final String P = \"a\", Q = P + \"b\"; void f() { «g(Q)»; } }"},
	{syntax.Python, `g("a")`, "x = 'b'\nx = 'a'\n«g(x)»\nif c: x = 'b'\ng(x)"},
	{syntax.JavaScript, "function ($A) { ... }", "«function f(a) {}» function g() {}"},
	{syntax.JavaScript, "mode: $M", "x = {«mode: 1», other: 2}"},
	{syntax.JavaScript, "for (...) { ... }", "«for (const a of b) { f() }» while (a) {}"},
	{syntax.TypeScript, "@Get()\nclass $C {}", "«@Get() export class A {}»\nexport class B {}"},
	{syntax.Go, "import \"a/b\"\n...\nf()", "package p\nimport (\n\"c\"\n«\"a/b\"\n)\nfunc g() { f()» }"},
	{syntax.Python, "$F = open(...)", "«f = open(a)»\nwith open(a) as f: pass"},
	{syntax.JavaScript, "<b>$TEXT</b>", "x = «<b id={a}>hi</b>»; y = <b>{a}</b>"},
	{
		syntax.Go, "$U = T{..., A: $F, ...}\n...\n$U.f()",
		"package p\n«var u = T{\nA: func() bool { return true },\nB: 1,\n}\nfunc g() { u.f()» }",
	},
	{syntax.Python, "wait_for(...)", "«wait_for(a)»"},
	{syntax.Go, "Skip: true", "package p\nvar a = T{«Skip: true», B: true}"},
	{syntax.PHP, "eval($X);", "<?php «eval($a)»; f($a);"},
	{syntax.Ruby, "$X.send(...)", "«a.send(:b, 1)»\nsend(1)"},
	{syntax.Rust, "$X.unwrap()", "fn f() { «a.b().unwrap()»; }"},
	{syntax.C, "strcpy($A, ...)", "void f() { «strcpy(a, b)»; }"},
	{syntax.CSharp, "Thread.Sleep(...)", "class A { void F() { «Thread.Sleep(1)»; } }"},
	{syntax.Kotlin, "$X.run(1)", "fun f() {\n  «a.run(1)»\n  a.run(2)\n}"},
}

func find(t *testing.T, compiled *pattern.Pattern, language syntax.Language, code string) (texts []string, err error) {
	t.Helper()
	parsed, err := syntax.Parse(t.Context(), language, []byte(code))
	if err != nil {
		return nil, err
	}
	budget := &pattern.Budget{Context: t.Context()}
	file := &source.File{Path: "code", Text: []byte(code), Language: language}
	matches := compiled.Find(pattern.NewTarget(file, parsed), budget)
	slices.SortStableFunc(matches, func(a, b pattern.Match) int { return a.Start - b.Start })
	for _, match := range matches {
		texts = append(texts, code[match.Start:match.End])
	}
	return slices.Compact(texts), budget.Err
}

func TestPatterns(t *testing.T) {
	for _, c := range cases {
		compiled, err := pattern.Compile(t.Context(), c.language, c.pattern)
		if err != nil {
			t.Errorf("%s: %v", c.pattern, err)
			continue
		}
		code, want := patterntest.Unmark(c.code)
		if got, err := find(t, compiled, c.language, code); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", c.pattern, got, err, want)
		}
		for _, word := range compiled.Words {
			if !strings.Contains(code, word) {
				t.Errorf("%s: a file without %q would be skipped, yet this one matches", c.pattern, word)
			}
		}
	}
}

func TestACostlyPatternStops(t *testing.T) {
	compiled, err := pattern.Compile(t.Context(), syntax.Python,
		"f(..., $A, ..., $B, ..., $C, ..., $D, ..., $E, ..., 0)")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := find(t, compiled, syntax.Python, "f("+strings.Repeat("1, ", 500)+"1)"); err == nil {
		t.Error("the budget was not enforced")
	}
}

// FuzzPatterns checks that any pattern is either refused or can be matched.
func FuzzPatterns(f *testing.F) {
	for _, c := range cases {
		f.Add(string(c.language), c.pattern, c.code)
	}
	f.Fuzz(func(t *testing.T, language, text, code string) {
		if compiled, err := pattern.Compile(t.Context(), syntax.Language(language), text); err == nil {
			_, _ = find(t, compiled, syntax.Language(language), code)
		}
	})
}
