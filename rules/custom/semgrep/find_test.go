package semgrep_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/custom/pattern/patterntest"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

const flow = "mode: taint, pattern-sources: [pattern: take()], pattern-sinks: [pattern: use(...)]"

// In each case's code, « and » stand around what must be found. The rule is the rest of a mapping in braces.
var cases = []struct{ language, file, rule, code string }{
	{"python", "a.py", `patterns: [pattern: f($X), metavariable-comparison: {comparison: $X < 0x10 and $X % 2 == 1}]`,
		"N = 3\n«f(N)»\nf(4)\nf(17)\nf(y)"},
	{"python", "a.py", `patterns: [pattern: f($X), metavariable-comparison: {comparison: 'str($X) not in ["a"]'}]`,
		"f('a')\nf(a)\n«f('b')»"},
	{"python", "a.py", `patterns: [pattern: $A.$M(), metavariable-pattern: {metavariable: $M, pattern: get}]`,
		"«a.get()»\nget.put()"},
	{"python", "a.py", `patterns: [pattern: f($X), metavariable-pattern: ` +
		`{metavariable: $X, patterns: [pattern-not: g(...)]}]`, "«f(h())»\nf(g())"},
	{"python", "a.py", `patterns: [pattern: f($X), metavariable-pattern: ` +
		`{metavariable: $X, language: generic, pattern: drop ... now}]`, "«f('drop it now')»\nf('drop nowhere')"},
	{"java", "A.java", `patterns: [pattern: f($X), metavariable-type: {metavariable: $X, type: Path}]`,
		"class A { void m(Path a, File b) { «f(a)»; f(b); } }"},
	{"python", "a.py", `pattern: a().b(), options: {symbolic_propagation: true}`, "x = a()\n«x.b()»\ny.b()"},
	{"python", "a.py", `pattern: f(1), options: {constant_propagation: false}`, "x = 1\nf(x)\n«f(1)»"},
	{"python", "a.py", `patterns: [pattern: 'f($A, $B)', focus-metavariable: [$A, $B]]`, "f(«a», «b»)"},
	{"python", "a.py", `pattern: $M.load()`, "from a.b import load\n«load()»\ndef f(load): load()"},
	{"regex", "a.txt", `pattern-regex: '(?<!no )(\w)\1'`, "é «aa» no bb"},
	{"generic", "a.erb", `pattern: <%= raw $X ... %>`, "«<%=raw a(1 %> 2)\n %>» <%= rawer a %>"},
	{"generic", "a.erb", `pattern: a ... b, options: {generic_ellipsis_max_span: 0}`, "«a x b»\na\nx\nb"},
	{"yaml", "a.yml", `pattern: "web:\n  ...\n  user: root"`,
		"«web:\n  user: root\n  port: 1»\nx:\n  web: {user: me}"},
	{"yaml", "a.yml", `pattern: "ports: [..., 22, ...]"`, "a:\n  «ports:\n  - 1\n  - 22»\nb:\n  ports: [2]"},
	{"json", "a.json", `pattern: '{"a": $X, "b": $X}'`, `[«{"b": 1, "c": 2, "a": 1}», {"a": 1, "b": 2}]`},
	{"terraform", "a.tf", `pattern: "resource \"bucket\" $N {\n  ...\n  key = kms.$K.arn\n  open = true\n}"`,
		"«resource \"bucket\" \"a\" {\n  open = true\n  key = kms.b.arn\n}»\nresource \"bucket\" \"b\" {\n  open = " +
			"true\n}"},
	{"dockerfile", "Dockerfile", `patterns: [pattern: 'FROM $IMAGE:latest', pattern-not-inside: "...\nUSER app"]`,
		"FROM a:latest\nUSER app\n«from --platform=x b/c:latest AS d»\nFROM e:1"},
	{"ruby", "a.rb", `pattern: "class $C < Base\n  ...\n  allow :$KEY\n  ...\nend"`,
		"«class A < Base\n  x\n  allow :b\nend»\nclass B < Base\nend"},
	{"php", "a.php", `pattern: 'public function $F(..., Request $R, ...) { ... }'`,
		"<?php class A { «public function a($b, Request $c) {}» public function b() {} }"},
	{"php", "a.php", `pattern: header(...)`, "<?php «Header('a')»;"},
	{"csharp", "a.cs", `pattern: $C.PrivateKey`, "class A { void M() { var k = «c.PrivateKey»; } }"},
	{"java", "A.java", `pattern: '$M(..., @Body $T $P, ...) { ... }'`,
		"class A { «int a(int b, @Body C c) { return 1; }» void b(C c) {} }"},

	{"python", "a.py", flow, "def f():\n  a = take()\n  «use(wrap(a).b)»\n  a = 1\n  use(a)"},
	{"python", "a.py", flow, "def f():\n  a = take()\n  if is_valid(a):\n    «use(escape(a))»"},
	{"python", "a.py", flow + ", pattern-sanitizers: [pattern: clean(...)]", "use(clean(take()))\nclean(use(take()))"},
	{"python", "a.py", flow + ", pattern-sanitizers: [{patterns: [pattern: check($X), focus-metavariable: $X], " +
		"by-side-effect: true}]", "def f():\n  a = take()\n  «use(a)»\n  check(a)\n  use(a)"},
	{"javascript", "a.js", flow + ", pattern-propagators: [{pattern: $TO.fill($FROM), from: $FROM, to: $TO}]",
		"function f(a, b) { a.fill(take()); «use(a)»; use(b) }"},
	{"javascript", "a.js", "mode: taint, options: {taint_unify_mvars: true}, pattern-sources: [pattern: $R.body], " +
		"pattern-sinks: [pattern: use($R. ... .$V)]",
		"function f(a) { «use(a.body.x)»; const b = a.body; use(b.x) }"},
	{"go", "a.go", "mode: taint, pattern-sinks: [{pattern: use(...), requires: JOINED}], pattern-sources: " +
		"[{pattern: take(), label: IN}, {pattern: $A + $B, label: JOINED, requires: IN}]",
		"package a\nfunc f(b string) { a := take(); use(a); «use(b + a)»; use(b + b) }"},
	{"java", "A.java", "mode: taint, pattern-sinks: [pattern: use(...)], pattern-sources: " +
		"[patterns: [pattern: 'void $M(String $P) { ... }', focus-metavariable: $P]]",
		"class A { void a(String b) { «use(b)»; } void c(Object d) { use(d); } }"},
}

func readRule(t *testing.T, language, rest string) *semgrep.Rule {
	t.Helper()
	text := "rules: [{id: a, severity: ERROR, message: m, languages: [" + language + "], " + rest + "}]"
	rules, err := semgrep.Read(t.Context(), "r.yml", []byte(text))
	if err != nil {
		t.Fatalf("%s: %v", rest, err)
	}
	return rules[0]
}

func TestFind(t *testing.T) {
	for _, c := range cases {
		var got []string
		code, want := patterntest.Unmark(c.code)
		file := source.NewFile(c.file, []byte(code+"\n"))
		findings, err := readRule(t, c.language, c.rule).Find(t.Context(), file)
		for _, found := range findings {
			got = append(got, strings.TrimSpace(file.Source(found.Span)))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\nfinds %q, %v in\n%s", c.rule, got, err, c.code)
		}
	}
}

func TestFixRegex(t *testing.T) {
	made := readRule(t, "python", `pattern: f(...), fix-regex: {regex: '(\d)', replacement: '-\1', count: 2}`)
	findings, _ := made.Find(t.Context(), source.NewFile("a.py", []byte("f(1, 2, 3)\n")))
	if fix := findings[0].Fix; fix.Safe || fix.Edits[0].Text != "f(-1, -2, 3)" {
		t.Errorf("got %+v", fix)
	}
}
