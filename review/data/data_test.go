package data

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
)

var samples = []struct{ name, text, path, value, written string }{
	{"a.json", ` {"a": [{"b": "x\ny"}]}`, "a b", "x\ny", `"b": "x\ny"`},
	{"a.json", "// why\n{\"a\": {/* c */ \"b\": 1.10,},} // end", "a b", "1.10", `"b": 1.10`},
	{"a.yml", "é: 1\n---\na: {é: é, b: 1.10}\n", "a b", "1.10", "b: 1.10"},
	{"a.yml", "a:\n  b: |  # why\n    one\n\n    two\n  c: 1\n", "a b", "one\n\ntwo\n",
		"b: |  # why\n    one\n\n    two"},
	{"a.yml", "a:\n  b: 'it''s'  # why\n", "a b", "it's", "b: 'it''s'"},
	{"a.yml", "x: &x {b: old, c: 1}\na:\n  <<: *x\n  b: new\n", "a b", "new", "b: new"},
	{"a.yml", "x: &x {b: old}\na:\n  <<: [*x]\n", "a b", "old", "b: old"},
	{"a.yml", "x: &x !!str text\na:\n  b: *x\n", "a b", "text", "text"},
	{"a.yml", "# caf\xe9\na: {b: c}\n", "a b", "c", "b: c"},
	{"a.toml", "[[a]]\nc = 1\n[[a]]\n[a.d]\nb = 'x'\n", "a d b", "x", "b = 'x'"},
	{"a.toml", "a.c = [{ b = \"x\\ty\" }]\n", "a c b", "x\ty", `b = "x\ty"`},
	{"a.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><a><!-- \xe9 --><b> x &amp; y </b></a>", "a b", "x & y",
		"<b> x &amp; y </b>"},
	{"a.xml", `<a><c b="x"/></a>`, "a c b", "x", `<c b="x"/>`},
	{"setup.cfg", "[z]\nb = 1\n[a]\nB = x\n", "a b", "x", "B = x"},
}

func TestEachFormatGivesValuesWithTheirPlaces(t *testing.T) {
	for _, sample := range samples {
		file := source.NewFile(sample.name, []byte(sample.text))
		roots, err := Documents(file)
		if err != nil {
			t.Errorf("%q: %v", sample.text, err)
			continue
		}
		found := roots[len(roots)-1].All(strings.Fields(sample.path)...)
		if len(found) != 1 {
			t.Errorf("%q has %d values at %s", sample.text, len(found), sample.path)
		} else if written := file.Source(found[0].Entry()); found[0].Value != sample.value ||
			written != sample.written {
			t.Errorf("%q gives %q, written as %q", sample.text, found[0].Value, written)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 8))
	}
	for name, broken := range map[string]struct {
		text string
		line int
	}{
		"a.json":    {"{\n\"a\": 1,\n<<<<<<< ours\n}", 3},
		"deep.json": {"\n" + strings.Repeat("[", 5_000_000), 2},
		"a.yml":     {"a: 1\nb: 2\n c: 3\n", 3},
		"bomb.yml":  {bomb, 7},
		"a.toml":    {"a = 1\nb = \n", 2},
		"a.xml":     {"<a>\n<b>\n</a>", 3},
	} {
		_, err := Documents(source.NewFile(name, []byte(broken.text)))
		if located, ok := errors.AsType[*Error](err); !ok || located.Line != broken.line {
			t.Errorf("%s: %v, want an error on line %d", name, err, broken.line)
		}
	}
}

func FuzzSpansLieInTheFile(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.name, sample.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		file := source.NewFile(name, []byte(text))
		roots, _ := Documents(file)
		for _, root := range roots {
			for node := range root.Walk() {
				if at := node.Entry(); at.Start < 0 || at.Start > at.End || at.End > len(text) {
					t.Fatalf("%q has the span %v", node.Key, at)
				}
			}
		}
	})
}

// FuzzDockerfile checks the promise that an instruction's value is as long as its span.
func FuzzDockerfile(f *testing.F) {
	f.Add("# escape=`\nARG A\nfrom b AS c\nRUN a `\n # why\n  && b\n")
	f.Add("FROM a\nRUN <<-'END' cat \\\n > b\necho $((1<<2))\nEND\nCOPY [\"a\", \"b\"]")
	f.Fuzz(func(t *testing.T, text string) {
		for _, instruction := range Dockerfile(source.NewFile("Dockerfile", []byte(text))).All("*") {
			at := instruction.Span
			if instruction.KeyStart > at.Start || at.End > len(text) || at.End-at.Start != len(instruction.Value) {
				t.Fatalf("%+v is out of place", instruction)
			}
		}
	})
}

func TestADottedKeyIsBoundLikeOtherNesting(t *testing.T) {
	_, err := TOML(source.NewFile("a.toml", []byte("[a"+strings.Repeat(".a", MaxDepth+1)+"]\n")))
	if err == nil || !strings.Contains(err.Error(), "limit of 100") {
		t.Errorf("got %v", err)
	}
}

func TestALocatorFindsPartsInAnyOrder(t *testing.T) {
	file := source.NewFile("a.yml", []byte("run: |\n  one two\n\n    three\n"))
	root, _ := Read(file)
	locate := root.At("run").Locator(file)
	for _, word := range []string{"two", "three", "three", "one", "two"} {
		start := strings.Index(root.Text("run"), word)
		if got := file.Source(locate(source.Span{Start: start, End: start + len(word)})); got != word {
			t.Errorf("got %q, want %q", got, word)
		}
	}
}
