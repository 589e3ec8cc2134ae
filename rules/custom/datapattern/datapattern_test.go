package datapattern

import (
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/pattern/patterntest"
)

type finder interface {
	Find(*source.File, *pattern.Budget) []pattern.Match
}

const dockerfile Format = "dockerfile"

func compile(written string, format Format) (finder, error) {
	if format == dockerfile {
		return CompileInstructions(written)
	}
	return Compile(written, format)
}

func find(t *testing.T, format Format, written, text string) []pattern.Match {
	t.Helper()
	compiled, err := compile(written, format)
	if err != nil {
		t.Fatalf("%s: %v", written, err)
	}
	return compiled.Find(source.NewFile("a."+string(format), []byte(text+"\n")), &pattern.Budget{Context: t.Context()})
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		format        Format
		pattern, text string
	}{
		"an entry at any depth":        {YAML, "user: root", "«user: root»\na:\n  - «user: 'root'»\n  - user: me"},
		"in each document":             {YAML, "a: 1", "«a: 1»\n---\n«a: 1»"},
		"a map is closed":              {YAML, "m: {a: 1}", "- «m: {a: 1}»\n- m: {a: 1, b: 2}"},
		"an ellipsis opens it":         {YAML, "m:\n  a: 1\n  ...", "«m:\n  b: 2\n  a: 1»"},
		"items keep their order":       {YAML, "l: [a, ..., b]", "- «l:\n  - a\n  - x\n  - b»\n- l: [b, a]"},
		"brackets belong to the match": {YAML, "l: ...", "- «l: [[], {a: [b]}, # c\n ]»\n- «l: {}»\n- [«l: 1»]"},
		"an ellipsis among items":      {YAML, "l:\n  ...\n  - b", "«l:\n- a\n- b»"},
		"a metavariable as a key":      {YAML, "$K: $K", "«a: a»\nb: c"},
		"a regular expression":         {YAML, "image: =~/:LATEST$/i", "- «image: a:latest»\n- image: a:1"},
		"a file that is a template":    {YAML, "a: 1", "a: 1\n{{ end }} b: ["},

		"an object is open":      {JSON, `{"a": 1}`, `[«{"b": 2, "a": 1}», {"a": 2}]`},
		"a lone entry":           {JSON, `"a": [..., "x"],`, `{«"a": [1, "x"]», "b": {"a": ["x", 1]}}`},
		"dots in a longer value": {JSON, `{"a": "wait...]"}`, `[«{"a": "wait...]"}», {"a": "x"}]`},

		"a block": {
			HCL, "resource \"db\" $N {\n  ...\n  open = true\n}",
			"«resource \"db\" \"a\" {\n  x = 1\n  open = true\n}»\nresource \"db\" \"b\" { open = false }",
		},
		"through a local":       {HCL, "open = true", "locals { on = true }\ndata \"a\" \"b\" { «open = local.on» }"},
		"any string":            {HCL, `key = "..."`, "locals { «key = \"a\"» }\nlocals { key = [] }"},
		"an expression as text": {HCL, "key = kms.$K.arn", "locals { «key = kms.a.arn» }\nlocals { key = kms.a.id }"},

		"options and a stage's name": {dockerfile, "FROM $I:latest", "«FROM --platform=x a:latest AS b»\nFROM a:1"},
		"an ellipsis of words":       {dockerfile, "RUN apt ... install ...", "«RUN apt -y install b»\nRUN apt up"},
		"instructions in a row":      {dockerfile, "USER $U\nCMD ...", "FROM a\nUSER b\nRUN c\n«USER d\nCMD e»"},
		"an ellipsis of them": {
			dockerfile, "USER $U\n...\nUSER $U", "FROM a\nUSER c\n«USER b\nRUN x\nUSER b»",
		},
	} {
		text, want := patterntest.Unmark(c.text)
		if got := patterntest.Pieces(text, find(t, c.format, c.pattern, text)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAMetavariableIsBoundToItsPlace(t *testing.T) {
	for format, c := range map[Format]struct{ pattern, text string }{
		YAML:       {"port: $X", "a: 1\nport: 22"},
		JSON:       {`{"port": $X}`, `{"a": 1, "port": 22}`},
		HCL:        {"port = $X", "locals {\n  a = 1\n  port = 22\n}"},
		dockerfile: {"EXPOSE $X", "FROM a\nEXPOSE 22"},
	} {
		got := find(t, format, c.pattern, c.text)[0].Bindings.Lookup("$X")
		if got == nil || got.Text != "22" || c.text[got.Span.Start:got.Span.End] != "22" {
			t.Errorf("%s: got %+v", format, got)
		}
	}
}

func TestWordsAreTheLiteralKeys(t *testing.T) {
	compiled, err := Compile("spec:\n  ...\n  $KEY:\n    privileged: true", YAML)
	if err != nil || !slices.Equal(compiled.Words, []string{"spec", "privileged"}) {
		t.Errorf("got %+v, %v", compiled, err)
	}
}

func TestPatternsThatAreRefused(t *testing.T) {
	for format, patterns := range map[Format][]string{
		YAML:       {"a: [", "...", "a: 1\n---\nb: 2", "a: =~/(/"},
		HCL:        {"resource {{", "...\n..."},
		dockerfile: {"...", "apt install"},
	} {
		for _, written := range patterns {
			if _, err := compile(written, format); err == nil {
				t.Errorf("the %s pattern %q compiles", format, written)
			}
		}
	}
}
