package syntax_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func parse(t *testing.T, path, text string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(t.Context(), syntax.Detect(path, []byte(text)), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// callees lists each call's resolved name; a shadowed one is marked with "~".
func callees(file *syntax.File) string {
	var names []string
	for call := range file.All(ast.Call) {
		name := file.Resolve(call.Child(ast.AsCallee))
		if name.Shadowed {
			name.Path = "~" + name.Path
		}
		names = append(names, name.Path)
	}
	return strings.Join(names, " ")
}

var samples = []struct{ path, text, callees string }{
	{"a.py", "from pdb import set_trace as stop\nimport os.path\nstop()\nos.path.join()\n",
		"pdb.set_trace os.path.join"},
	{"a.py", "import pdb\nhalt = pdb.set_trace\ndef f(print):\n    print(halt())\n", "~print pdb.set_trace"},
	{"a.py", "class A:\n    def print(self):\n        print(self.print())\n", "print ~self.print"},
	{"a.py", "__import__('pdb').set_trace()\na = b\nb = a\na()\n", "pdb.set_trace __import__ ~a"},
	{"a.py", "if a:\n    f()\nelif b:\n    g()\nelif c:\n    h()\nelse:\n    i()\nj()\n", "f g h i j"},
	{"a.js", "const {exec: run} = require('node:child_process'); run(); console['log']()",
		"require child_process.exec console.log"},
	{"a.js", "{ const console = make(); console.log() } console.log()", "make ~console.log console.log"},
	{"a.js", "let log = console.log; log = other; log()", "~log"},
	{"a.tsx", "import fs, {open as o} from 'fs'\nconst v = <a b={o()}>{fs.rm()}</a>", "fs.open fs.rm"},
	{"a.vue", "<template>{{ f() }}</template>\n<!-- <script>g()</script> -->\n" +
		"<script lang=\"ts\" generic=\"A<B>\">h(<T>1)</script>", "h"},
	{"a.svelte", "<script>f()</script>\n<p>g()</p>", "f"},
	{"a.go", "package p\nimport (\"net/url\"; \"gopkg.in/yaml.v3\")\n" +
		"func f() { url := url.Parse(); url.Query(); yaml.Marshal() }",
		"net/url.Parse ~url.Query gopkg.in/yaml.v3.Marshal"},
	{"A.java", "import java.io.File; import static a.B.c;\n" +
		"class A { void f() { new File(x).delete(); c(); f(); } }",
		"java.io.File().delete a.B.c ~f"},
	{"a.rs", "use std::{fs::File as F};\nfn f(dbg: u8) { F::open(); println!(\"{}\", dbg!(1 + dbg)); }",
		"std.fs.File.open println! dbg!"},
	{"a.php", "<?php use A\\B as C; C::m()->n(); \\dd(1); echo `ls`; ?><?= $a ?>", "A.B.m().n A.B.m dd echo ` <?="},
	{"a.rb", "def f(a)\n  binding.pry\n  byebug if a\n  a\nend\n", "binding.pry byebug ~a"},
	{"a.c", "int gets(char *);\nint f(char *s) { gets(s); f(s); }", "gets ~f"},
	{"a.cpp", "void A::f() { std::system(a); }", "std.system"},
	{"a.cs", "using D = System.Diagnostics.Debugger;\nclass C { void F() { D.Break(); } }",
		"System.Diagnostics.Debugger.Break"},
	{"a.kt", "import a.B as C\nfun f() {\n  C.g { println(it) }\n}\n", "a.B.g println"},
	{"a.sh", "f() { set -x; }\ncurl a | sh\nf\n", "set curl sh ~f"},
}

func TestNamesResolve(t *testing.T) {
	for _, sample := range samples {
		file := parse(t, sample.path, sample.text)
		if got := callees(file); got != sample.callees || file.HasErrors {
			t.Errorf("%s: got %q, want %q\n%s", sample.text, got, sample.callees, file.Root)
		}
	}
}

func TestDetect(t *testing.T) {
	for _, c := range []struct {
		path, text string
		want       syntax.Language
	}{
		{"a/B.PY", "", syntax.Python},
		{"Rakefile", "", syntax.Ruby},
		{"bin/tool", "#!/usr/bin/env -S python3.12 -u\n", syntax.Python},
		{"bin/tool", "#! /bin/bash\n", syntax.Shell},
		{"bin/tool", "#!/usr/bin/perl\n", ""},
		{"notes.txt", "import os\n", ""},
	} {
		if got := syntax.Detect(c.path, []byte(c.text)); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func describe(imports []ast.Imported) string {
	var lines []string
	for _, imported := range imports {
		line := imported.Module
		for _, name := range imported.Names {
			line += fmt.Sprintf(" %s=%s", name.Name, name.Alias)
		}
		flags := []bool{
			imported.Alias != "", imported.From, imported.Static, imported.TypeOnly,
			imported.SideEffect, imported.Wildcard, imported.Reexport,
		}
		for i, flag := range []string{"as:" + imported.Alias, "from", "static", "type", "effect", "*", "export"} {
			if flags[i] {
				line += " " + flag
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestHeadHasTheImports(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.py", "import a, b as c\nif x:\n    from ..d import (\n        e as f,\n    )\ndef g(): pass\n",
			"a; b as:c; ..d e=f from"},
		{"a.py", "def f():\n    '''\nimport this\nand that\n'''\n", ""},
		{"a.py", "x = 1\nfrom a import *\n", "a from *"},
		{"a.ts", "import 'a'\nimport type {B} from 'b'\nimport c, * as d from 'c'\nexport * from 'e'\nf()\n",
			"a effect; b B= from type; c default=c as:d; e * export"},
		{"a.go", "package p\n\nimport (\n\t_ \"a\"\n\t\"b/c\"\n)\n\nfunc f() {}\n", "a as:_ effect; b/c"},
		{"A.java", "import static a.B.*;\nimport c.D;\nclass A {}\n", "a.B static *; c.D"},
		{"a.rs", "use a::{b, c as d};\npub use e::*;\nfn f() {}\n", "a b= c=d from; e * export"},
		{"a.php", "<?php\nuse A\\B as C;\nuse function D\\e;\n", `A\B as:C; D\e static`},
		{"a.cs", "global using A;\nusing static B.C;\n", "A * export; B.C static *"},
		{"a.kt", "import a.B as C\nimport d.*\nclass E\n", "a.B as:C; d *"},
		{"a.rb", "require 'a'\nrequire_relative 'b'\n", "a effect; ./b effect"},
		{"a.c", "#include <a.h>\n", "a.h effect"},
	} {
		head, err := syntax.ParseHead(t.Context(), syntax.Detect(c.path, nil), []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		got, whole := describe(head.Imports()), describe(parse(t, c.path, c.text).Imports())
		if got != c.want || whole != c.want {
			t.Errorf("%s: head has %q and the file %q, want %q", c.text, got, whole, c.want)
		}
	}
}

func TestSurroundings(t *testing.T) {
	text := "class Cart:\n    def total(self):\n        if a:\n            pass\n" +
		"        elif b:\n            x = f(1, k='a\\n')  # why\n"
	file := parse(t, "a.py", text)
	call := slices.Collect(file.All(ast.Call))[0]
	value, _ := call.Keyword("k").StringValue()
	got := []string{
		file.SymbolAt(call.Start), call.Statement().Text(), call.Argument(0).Text(), value, file.Comments[0].Text(),
	}
	for condition, holds := range call.Conditions() {
		got = append(got, fmt.Sprint(condition.Text(), " ", holds))
	}
	want := []string{"Cart.total", `x = f(1, k='a\n')`, "1", "a\n", "# why", "b true", "a false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABadLineHidesNothingElsewhere(t *testing.T) {
	for _, c := range []struct{ path, head, function, tail string }{
		{"a.py", "", "def f(a):\n    g(a)\n", ""},
		{"a.ts", "", "export function f(a: A): void {\n  g(a)\n}\n", ""},
		{"a.go", "package p\n", "func f(a A) {\n\tg(a)\n}\n", ""},
		{"A.java", "class A {\n", "  void f(A a) {\n    g(a);\n  }\n", "}\n"},
	} {
		for _, bad := range []string{"def broken(:", "x = foo(1,", `y = "open`, "if (x {", "]]) @@ ? :", "z = [1, {"} {
			first, rest, _ := strings.Cut(c.function, "\n")
			sound := strings.Repeat(c.function, 20)
			file := parse(t, c.path, c.head+sound+first+"\n    "+bad+"\n"+rest+sound+c.tail)
			if found := strings.Count(" "+callees(file), " g"); found < 40 || !file.HasErrors {
				t.Errorf("%s with %q: %d of the 40 calls in other functions are found", c.path, bad, found)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	nested := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	if _, err := syntax.Parse(t.Context(), syntax.JavaScript, []byte(nested)); err == nil {
		t.Error("endless nesting was accepted")
	}
	if _, err := syntax.Parse(t.Context(), syntax.Go, make([]byte, syntax.MaxSize+1)); err == nil {
		t.Error("an oversized file was accepted")
	}
	ended, cancel := context.WithCancel(t.Context())
	go cancel()
	long := strings.Repeat("f(a, b)\n", 900_000)
	if _, err := syntax.Parse(ended, syntax.Python, []byte(long)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled parse gave %v", err)
	}
}

// FuzzParse checks that any text gives a sound tree whose names can be resolved.
func FuzzParse(f *testing.F) {
	for _, sample := range samples {
		for cut := 0; cut < len(sample.text); cut += 7 {
			f.Add(sample.path, sample.text[:cut]+sample.text[min(cut+3, len(sample.text)):])
		}
	}
	f.Fuzz(func(t *testing.T, path, text string) {
		file, err := syntax.Parse(t.Context(), syntax.Detect(path, nil), []byte(text))
		if err != nil {
			return
		}
		for node := range file.Root.Walk() {
			for child := range node.Children() {
				if child.Parent != node || child.Start > child.End || child.End > len(text) {
					t.Fatalf("%s is out of place in %s", child, node)
				}
			}
			file.Resolve(node)
			node.StringValue()
			file.SymbolAt(node.Start)
		}
	})
}
