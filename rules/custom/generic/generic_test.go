package generic

import (
	"errors"
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/pattern/patterntest"
)

func find(t *testing.T, written string, span int, text string) []pattern.Match {
	t.Helper()
	compiled, err := Compile(written, span)
	if err != nil {
		t.Fatalf("%s: %v", written, err)
	}
	return compiled.Find(NewTarget(text), &pattern.Budget{Context: t.Context()})
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		pattern string
		span    int
		text    string
	}{
		"white space does not count":           {"a = b;", 0, "«a=b ;» «a\n=\tb;»"},
		"words are whole":                      {"cat", 0, "cats bobcat cat_s caté «cat»-s"},
		"a metavariable is one word":           {"f($X)", 0, "«f(a1)» f(a b) f(+) f()"},
		"a repeated metavariable":              {"$X == $X", 0, "«a == a», a == b"},
		"the anonymous one":                    {"$_ == $_", 0, "«a == b»"},
		"a dollar before lower case is itself": {"$ x", 0, "«$x» a x"},
		"an ellipsis may be empty":             {"a ... b", 0, "«a b»"},
		"the shortest match":                   {"a ... b", 0, "a x «a y b» b"},
		"its reach in lines":                   {"a ... b", 1, "«a\nb»\na\n\nb"},
		"two reach twice as far":               {"a ... ... b", 1, "«a\n\nb»"},
		"it takes brackets whole":              {"f(...)", 0, "«f(g(1), [2])» + h(3)"},
		"a last one stays in its brackets":     {"key ...", 5, "f(«key 1 2») 3"},
		"a last one stays in its block":        {"key ...", 5, "top\n  «key\n    more»\nnext"},
		"a repeated named ellipsis":            {"<$...A> <$...A>", 0, "«<a b> <a b>»\n-\n<a b> <a c>"},
	} {
		text, want := patterntest.Unmark(c.text)
		if got := patterntest.Pieces(text, find(t, c.pattern, c.span, text)); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestBindings(t *testing.T) {
	const text = "allow admin to read, write;"
	bound := find(t, "allow $WHO to $...WHAT;", 0, text)[0].Bindings
	for name, want := range map[string]string{"$WHO": "admin", "$...WHAT": "read, write"} {
		if got := bound.Lookup(name); got == nil || got.Text != want || text[got.Span.Start:got.Span.End] != want {
			t.Errorf("%s is %+v", name, got)
		}
	}
}

func TestCompile(t *testing.T) {
	if compiled, err := Compile("listen $PORT ... ssl;", 0); err != nil ||
		!slices.Equal(compiled.Words, []string{"listen", "ssl"}) {
		t.Errorf("got %+v, %v", compiled, err)
	}
	for _, written := range []string{"", "...", " ... ... "} {
		if _, err := Compile(written, 0); !errors.Is(err, pattern.ErrOnlyEllipses) {
			t.Errorf("%q gives %v", written, err)
		}
	}
}
