package taint_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
	"github.com/vetdiff/vetdiff/rules/security/taint"
)

// loneFile is a tree with nothing to import.
type loneFile struct {
	source.Tree // The analysis calls only the methods below.
	memo        source.Memo
}

func (*loneFile) File(string) *source.File   { return nil }
func (*loneFile) List(string) []source.Entry { return nil }
func (l *loneFile) Memo() *source.Memo       { return &l.memo }

var tables catalog.Tables

func analyse(t *testing.T, file *source.File) ([]taint.Finding, error) {
	t.Helper()
	return taint.Analyse(t.Context(), taint.Project{Tree: &loneFile{}, Changed: func(string) bool { return true }, Table: tables.For}, file)
}

func TestCostlyShapesStayWithinTheBudget(t *testing.T) {
	const head = "import os\nfrom flask import request\na = request.args['a']\n"
	var fanOut, definitions strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&definitions, "d%d = d%d\n", i, i+1)
	}
	for _, name := range []string{"f", "ff", "fff", "ffff", "fffff", "ffffff", "fffffff"} {
		fanOut.WriteString("def " + name + "(a):\n" + strings.Repeat("    "+name+"f(a)\n", 30))
	}
	for name, body := range map[string]string{
		"shared parts": strings.Repeat("a = ["+strings.Repeat("a, ", 30)+"]\n", 200),
		"calls":        fanOut.String() + "f(a)\n",
		"definitions":  definitions.String() + "def g():\n    return d0\ng()\n",
		"nesting":      "a = " + strings.Repeat("[", 3000) + "a" + strings.Repeat("]", 3000) + "\n",
	} {
		findings, err := analyse(t, source.NewFile("a.py", []byte(head+body+"os.system(a)\n")))
		if err != nil || len(findings) != 1 || findings[0].Certainty != taint.Proven {
			t.Errorf("%s: got %+v, %v; want the one flow", name, findings, err)
		}
	}
}

// FuzzAnalyse checks that any code can be analysed, and that what is found lies in it.
func FuzzAnalyse(f *testing.F) {
	archives, _ := filepath.Glob("../testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, file.Data)
		}
	}
	f.Fuzz(func(t *testing.T, path string, text []byte) {
		file := source.NewFile(path, text)
		if file.Language == "" {
			return
		}
		findings, _ := analyse(t, file)
		for _, found := range findings {
			if found.Node.Start > found.Node.End || found.Node.End > len(text) {
				t.Errorf("a finding lies outside the text: %+v", found)
			}
		}
	})
}
