package lockfile

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// archive is a tree of which readers only ask for single files.
type archive struct {
	source.Tree
	*txtar.Archive
}

func (a archive) File(name string) *source.File {
	for _, file := range a.Files {
		if file.Name == name {
			return source.NewFile(name, file.Data)
		}
	}
	return nil
}

func samples(t testing.TB) archive {
	parsed, err := txtar.ParseFile("testdata/formats.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive{Archive: parsed}
}

func TestEachFormat(t *testing.T) {
	tree, first := samples(t), 0
	for i, want := range tree.Files {
		if path.Base(want.Name) != "want" {
			continue
		}
		file, err := Read(tree, tree.File(tree.Files[first].Name))
		if first = i + 1; err != nil {
			t.Errorf("%s: %v", want.Name, err)
			continue
		}
		var declared []*Package
		if text := tree.File(path.Join(path.Dir(want.Name), file.Manifest)); text != nil {
			manifest, _ := Read(tree, text)
			declared = manifest.Packages
		}
		graph, got := file.Graph(declared), ""
		for _, p := range file.Packages {
			words := []string{p.Name, p.Version, [...]string{"", "git", "url", "path"}[p.Source.Kind]}
			for i, holds := range []bool{len(p.Hashes) > 0, p.HasInstallScript, graph.IsDev(p)} {
				if holds {
					words = append(words, [...]string{"hashed", "script", "dev"}[i])
				}
			}
			if via := graph.Via(p); via != nil && via != p {
				words = append(words, "via", via.Name)
			}
			got += strings.Join(strings.Fields(strings.Join(words, " ")), " ") + "\n"
		}
		if got != string(want.Data) {
			t.Errorf("%s: got\n%swant\n%s", want.Name, got, want.Data)
		}
	}
}

func TestAConflictIsAnErrorWithItsPlace(t *testing.T) {
	tree := samples(t)
	for _, sample := range tree.Files {
		if format := FormatOf(sample.Name); format == nil || format.Role == Manifest {
			continue
		}
		first, rest, _ := strings.Cut(string(sample.Data), "\n")
		text := fmt.Sprintf("%s\n<<<<<<< ours\n%s=======\n>>>>>>> theirs\n", first, rest)
		_, err := Read(tree, source.NewFile(sample.Name, []byte(text)))
		if located, ok := errors.AsType[*data.Error](err); !ok || located.Line < 2 {
			t.Errorf("%s: %v", sample.Name, err)
		}
	}
}

func FuzzReaders(f *testing.F) {
	tree := samples(f)
	for i, sample := range tree.Files {
		f.Add(uint(i), string(sample.Data))
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		file, _ := Read(tree, source.NewFile(tree.Files[which%uint(len(tree.Files))].Name, []byte(text)))
		if file == nil {
			return
		}
		file.Graph(file.Packages)
		for _, p := range file.Packages {
			if p.Span.Start < 0 || p.Span.Start > p.Span.End || p.Span.End > len(text) {
				t.Fatalf("%s has the span %v", p.Name, p.Span)
			}
		}
	})
}

func FuzzTheOutlineAgreesWithYAML(f *testing.F) {
	for _, name := range []string{"pnpm5/pnpm-lock.yaml", "pnpm9/pnpm-lock.yaml", "berry/yarn.lock"} {
		text := samples(f).File(name).String()
		if _, stop := outline(text, ':'); stop >= 0 {
			f.Errorf("%s is left to the slow parser at %q", name, text[stop:])
		}
		f.Add(text)
	}
	shape := func(root *data.Node) (text string) {
		for node := range root.Walk() {
			text += fmt.Sprintf("%d %q %q %d\n", node.Kind, node.Key, node.Value, len(node.Children))
		}
		return text
	}
	f.Fuzz(func(t *testing.T, text string) {
		quick, stop := outline(text, ':')
		// What the full parser refuses, no package manager installs.
		full, err := data.YAML(source.NewFile("a.yaml", []byte(text)))
		if stop < 0 && err == nil && len(full) > 0 && shape(quick) != shape(full[0]) {
			t.Fatalf("got\n%swant\n%s", shape(quick), shape(full[0]))
		}
	})
}
