package program

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// ruby finds a constant as Rails' autoloader does: Shop::OrderMailer is in some shop/order_mailer.rb.
type ruby struct{ standalone }

// fileStem spells a constant as its file is named: s3_http_client for S3HTTPClient.
func fileStem(constant string) string {
	isUpper := func(at int) bool { return ast.IsCapitalised(constant[at:]) }
	var stem strings.Builder
	for at := range len(constant) {
		endsCapitals := at+1 < len(constant) && constant[at+1] >= 'a'
		if at > 0 && isUpper(at) && constant[at-1] != '_' && (!isUpper(at-1) || endsCapitals) {
			stem.WriteByte('_')
		}
		stem.WriteByte(constant[at])
	}
	return strings.ToLower(stem.String())
}

func (l ruby) free(from *ir.Module, name string) Symbol {
	var required []string
	for _, module := range from.Imports {
		if file := modules.Beside(l.Tree, from.Path, module+".rb"); strings.HasPrefix(module, ".") && file != "" {
			required = append(required, file)
		}
	}
	if found := l.firstDefined(l.declaring(required, name, "def", "class", "module"), name); found.Exists() {
		return found
	}
	if !ast.IsCapitalised(name) {
		return Symbol{}
	}
	if found := l.constant(l.filesNamed(fileStem(name), from.Path, syntax.Ruby), name); found.Exists() {
		return found
	}
	// A folder is a module of its own accord.
	return Symbol{Scope: Scope{fileStem(name), syntax.Ruby}}
}

func (l ruby) member(folder, name string) Symbol {
	if !ast.IsCapitalised(name) {
		return Symbol{}
	}
	for _, file := range l.filesNamed(fileStem(name), "", syntax.Ruby) {
		if strings.HasSuffix(path.Dir(file), folder) {
			return l.constant([]string{file}, name)
		}
	}
	return Symbol{Scope: Scope{path.Join(folder, fileStem(name)), syntax.Ruby}}
}

// constant finds a class or a module in some files, however deeply they nest it.
func (l ruby) constant(files []string, name string) Symbol {
	for _, file := range files {
		for _, class := range l.classesOf(file) {
			if class.Name == name && class.Outer != nil {
				return Symbol{Variable: class.Outer.Fields[name]}
			} else if class.Name == name {
				return l.defined(file, name)
			}
		}
	}
	return Symbol{}
}

// Nested looks for a class within a module that is spread over files. Only Ruby has those.
func (p *Program) Nested(outer *ir.Class, name string) Symbol {
	if outer.Module.Language != syntax.Ruby {
		return Symbol{}
	}
	found := p.Member(Scope{fileStem(outer.Name), syntax.Ruby}, name)
	isFolder := func(file string) bool { return strings.Contains("/"+file, "/"+found.Scope.Location+"/") }
	if found.Variable == nil && !slices.ContainsFunc(p.Tree.Paths(), isFolder) {
		return Symbol{}
	}
	return found
}
