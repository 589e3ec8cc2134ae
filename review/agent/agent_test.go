package agent

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
)

func prepared(t testing.TB, base, head string, hunks ...Hunk) *hotFile {
	file := &hotFile{ChangedFile: ChangedFile{Base: source.NewFile("a.txt", []byte(base)),
		Head: source.NewFile("a.txt", []byte(head)), Hunks: hunks}}
	file.prepare(&Change{Mask: func(text string) string { return text }})
	file.show(t.Context(), near)
	return file
}

func sample(t testing.TB) *hotFile {
	return prepared(t, "use(x)\nlock()\n\nkept()\nold()\n", "use(x)\n\nkept()\nuse(x)\n-next(y)\n", Hunk{2, 1, 2, 0},
		Hunk{5, 1, 4, 2})
}

func TestLocate(t *testing.T) {
	for quote, want := range map[string][2]int{
		"use( x )":                   {4, 4},
		"kept()\nuse(x)":             {4, 4},
		"-old()\n+use(x)\n+-next(y)": {4, 5},
		"-next(y)":                   {5, 5},
		"-lock()":                    {3, 3},
		"kept()":                     {},
		"absent()":                   {},
		"(":                          {},
	} {
		if first, last := sample(t).locate(quote); [2]int{first, last} != want {
			t.Errorf("%q is at %d-%d, want %v", quote, first, last, want)
		}
	}
}

func TestFileNamed(t *testing.T) {
	var files []*hotFile
	for _, path := range []string{"shop/a.py", "a.py", "shop/cart.py"} {
		files = append(files, &hotFile{ChangedFile: ChangedFile{Head: source.NewFile(path, nil)}})
	}
	for path, want := range map[string]int{"a.py": 1, "./shop/a.py": 0, "b/shop/cart.py": 2, "cart.py": 2, "art.py": -1,
		"": -1} {
		if got := fileNamed(files, path); got != want {
			t.Errorf("%q is file %d, want %d", path, got, want)
		}
	}
}

func TestExcerptHoldsEveryChangeOnceAndAtItsLine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var base, head, changes, shown []string
		var hunks []Hunk
		for range 1 + random.IntN(5) {
			for range random.IntN(12) {
				line := fmt.Sprintf("same %d\n", len(head))
				base, head = append(base, line), append(head, line)
			}
			hunk := Hunk{len(base) + 1, random.IntN(3), len(head) + 1, random.IntN(3)}
			for range hunk.OldCount {
				base = append(base, fmt.Sprintf("old %d\n", len(base)))
				changes = append(changes, "-"+base[len(base)-1])
			}
			for range hunk.NewCount {
				head = append(head, fmt.Sprintf("new %d\n", len(head)))
				changes = append(changes, "+"+head[len(head)-1])
			}
			hunks = append(hunks, hunk)
		}
		excerpt, number := prepared(t, strings.Join(base, ""), strings.Join(head, ""), hunks...).excerpt, 0
		for line := range strings.Lines(excerpt) {
			if line[0] == '+' || line[0] == '-' {
				shown = append(shown, line)
			}
			if _, err := fmt.Sscanf(line, "@@ line %d", &number); err != nil && (line[0] == '+' || line[0] == ' ') {
				if number++; head[number-2] != line[1:] {
					t.Fatalf("%q is out of place in:\n%s", line, excerpt)
				}
			}
		}
		if !slices.Equal(shown, changes) {
			t.Fatalf("want %q in:\n%s", changes, excerpt)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`<think>{</think> {"claims": [{"path": "a.txt", "quote": "+use(x)", "problem": "p"}]}`)
	f.Fuzz(func(t *testing.T, answer string) {
		claims, _ := parseAnswer[[]claim](answer, "claims")
		file := sample(t)
		for _, c := range append(claims, claim{Quote: answer}) {
			if first, last := file.locate(c.Quote); first < 0 || last < first || last > len(file.head) {
				t.Fatalf("%q is at %d-%d", c.Quote, first, last)
			}
		}
		if a, ok := parseAnchor(answer); ok && a.copiesIn(file.Head) > len(file.head) {
			t.Fatalf("%q has too many copies", answer)
		}
	})
}
