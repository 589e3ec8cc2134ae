package semgrep

import (
	"context"
	"path"
	"sync"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// alone is a tree of one file.
type alone struct {
	file *source.File
	memo source.Memo
}

func (a *alone) File(path string) *source.File {
	if path != a.file.Path {
		return nil
	}
	return a.file
}

func (a *alone) Borrow(path string, use func(*source.File)) {
	if path == a.file.Path {
		use(a.file)
	}
}

func (a *alone) List(dir string) []source.Entry {
	if dir != "." {
		return nil
	}
	return []source.Entry{{Name: a.file.Path}}
}

func (a *alone) Paths() []string                      { return []string{a.file.Path} }
func (a *alone) Mentioning(string, []string) []string { return a.Paths() }
func (a *alone) Memo() *source.Memo                   { return &a.memo }

// followAlone returns a taint rule's findings in one file, whatever its path.
func (r *Rule) followAlone(ctx context.Context, file *source.File) (findings []rule.Finding, err error) {
	tree := &alone{file: &source.File{Path: "main" + path.Ext(file.Path), Text: file.Text, Language: file.Language}}
	var mu sync.Mutex
	(&Set{Rules: []*Rule{r}}).follow(r, &rule.ChangePass{
		Context: ctx, Head: tree, Files: []rule.Changed{{Path: tree.file.Path}},
		Applies: func(*source.File) bool { return true }, IsSpared: func(*source.File) bool { return false },
		Report: func(found rule.Finding) { findings = append(findings, found) }, Notice: func(string) {},
		Fail: func(_ string, failure error) {
			mu.Lock()
			defer mu.Unlock()
			err = failure
		},
	})
	return findings, err
}
