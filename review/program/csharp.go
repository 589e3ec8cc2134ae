package program

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// csharp finds a class by its file's name, since a namespace says nothing certain of folders.
type csharp struct{ standalone }

func (l csharp) free(from *ir.Module, name string) Symbol {
	if !ast.IsCapitalised(name) {
		return Symbol{}
	}
	files := l.filesNamed(name, from.Path, syntax.CSharp)
	// An interface often shares the file of its one implementation.
	if name[0] == 'I' && ast.IsCapitalised(name[1:]) {
		files = append(files, l.filesNamed(name[1:], from.Path, syntax.CSharp)...)
	}
	return l.firstDefined(files, name)
}

// extensions lists the other parts of a partial class.
func (l csharp) extensions(class *ir.Class, _ string) []string {
	return l.declaring(l.filesNamed(class.Name, class.Module.Path, syntax.CSharp), class.Name, "partial class")
}
