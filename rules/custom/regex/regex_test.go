package regex

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustCompile(t *testing.T, expression string) *Regex {
	t.Helper()
	compiled, err := Compile(expression)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// onBothEngines adds an empty look-ahead, which changes no match and which only the backtracking engine takes.
func onBothEngines(t *testing.T, expression string) []*Regex {
	linear, backtracking := mustCompile(t, expression), mustCompile(t, "(?=)"+expression)
	if linear.linear == nil || backtracking.backtracking == nil {
		t.Fatalf("%s does not run on both engines", expression)
	}
	return []*Regex{linear, backtracking}
}

func TestBothEnginesGiveByteOffsets(t *testing.T) {
	for _, c := range []struct {
		expression, text string
		want             [][]int
	}{
		{`b+`, "ébb日b", [][]int{{2, 4}, {7, 8}}},
		{`b`, "\xffb", [][]int{{1, 2}}},
		{`^a$`, "ba\na\nab", [][]int{{3, 4}}},
		{`(a)|(b)`, "b", [][]int{{0, 1, -1, -1, 0, 1}}},
		{`x`, "abc", nil},
	} {
		for _, compiled := range onBothEngines(t, c.expression) {
			if got, err := compiled.FindAll(t.Context(), c.text); err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("%s in %q: got %v, %v", c.expression, c.text, got, err)
			}
		}
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		expression, replacement string
		count                   int
		want                    string
	}{
		{`(\w)=(\d)`, `\2=\1`, 0, "1=a 2=b"},
		{`(\w)=(\d)`, `\2=\1`, 1, "1=a b=2"},
		{`(?P<key>\w)=`, `\g<key>:`, 0, "a:1 b:2"},
		{`(x)?=`, `[\1]`, 0, "a[]1 b[]2"},
		{`(?P<key>\w)=(\d)`, `\2=\1`, 0, "1=a 2=b"},
	} {
		for _, compiled := range onBothEngines(t, c.expression) {
			if got, err := compiled.Replace("a=1 b=2", c.replacement, c.count); err != nil || got != c.want {
				t.Errorf("%s to %s: got %q, %v", c.expression, c.replacement, got, err)
			}
		}
	}
}

func TestGroupsAreNumberedAsTheyOpen(t *testing.T) {
	for expression, text := range map[string]string{
		`(?P<x>a)(b)\1\2`:                   "abab",
		`(?<x>a)(?<!c)(b)\k<x>`:             "aba",
		`[(]\(#(?:c)(?P<x>a)(b)(?P=x)`:      "((#caba",
		"(?x) # (not one\n(?P<x>a) (b) \\1": "aba",
	} {
		compiled := mustCompile(t, expression)
		if got, err := compiled.Replace(text, `\1\2\g<x>`, 0); err != nil || got != "aba" ||
			!slices.Equal(compiled.Names, []string{"0", "x", "2"}) {
			t.Errorf("%s has the groups %q, and gives %q, %v", expression, compiled.Names, got, err)
		}
	}
}

func TestWordsAreInEveryMatch(t *testing.T) {
	for expression, want := range map[string][]string{
		`eval\(.*input`: {"eval(", "input"}, `colou?r`: {"colo", "r"}, `one|two`: nil, `(?i)eval`: nil, `a(?!b)`: nil,
	} {
		if got := mustCompile(t, expression).Words; !slices.Equal(got, want) {
			t.Errorf("%s: got %q", expression, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := Compile(`(a`); err == nil {
		t.Error("an open group compiles")
	}
	letter := mustCompile(t, `a`)
	if found, err := letter.FindAll(t.Context(), strings.Repeat("a", 1000)); err != nil || len(found) != 1000 {
		t.Errorf("got %d of 1000 matches, and %v", len(found), err)
	}
	_, err := letter.FindAll(t.Context(), strings.Repeat("a", mostMatches+1))
	if err == nil || !strings.Contains(err.Error(), "the limit of") {
		t.Errorf("too many matches give %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := letter.FindAll(ended, strings.Repeat("a", 1000)); !errors.Is(err, context.Canceled) {
		t.Errorf("an ended context gives %v", err)
	}
}
