package semgrep

import (
	"context"
	"path"
	"sync"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// followAlone returns a taint rule's findings in one file, whatever its path.
func (r *Rule) followAlone(ctx context.Context, file *source.File) (findings []rule.Finding, err error) {
	moved := &source.File{Path: "main" + path.Ext(file.Path), Text: file.Text, Language: file.Language}
	var mu sync.Mutex
	(&Set{Rules: []*Rule{r}}).follow(r, &rule.ChangePass{
		Context: ctx, Head: source.Alone(moved), Files: []rule.Changed{{Path: moved.Path}},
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
