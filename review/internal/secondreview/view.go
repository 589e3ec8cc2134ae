package secondreview

import (
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/source"
)

// modelsTree is a tree whose files hide the plain values under credentials' names too.
type modelsTree struct{ source.Tree }

func (t modelsTree) File(path string) *source.File { return document.ForModels(t.Tree.File(path)) }

func (t modelsTree) Borrow(path string, use func(*source.File)) {
	t.Tree.Borrow(path, func(file *source.File) { use(document.ForModels(file)) })
}
