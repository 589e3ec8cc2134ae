package dependencies

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
)

// listedCall is a place where the project's Go code calls a function that an advisory lists.
type listedCall struct {
	advisory     *advisory.Advisory
	symbol, path string
	line         int
	isMethod     bool
}

func (c *listedCall) String() string {
	// Without types, a method is known only by its name and the file's imports.
	if c.isMethod {
		return fmt.Sprintf("%s:%d may call %s", c.path, c.line, c.symbol)
	}
	return fmt.Sprintf("%s:%d calls %s", c.path, c.line, c.symbol)
}

// findCall searches the module's own code. Finding nothing proves nothing, since its dependencies call too.
func findCall(pass *rule.ChangePass, goMod string, advisories []*advisory.Advisory) (found *listedCall) {
	below := strings.TrimPrefix(path.Dir(goMod)+"/", "./")
	ownCode := sync.OnceValue(func() []string {
		return slices.DeleteFunc(slices.Clone(pass.Head.Paths()), func(filePath string) bool {
			return !strings.HasSuffix(filePath, ".go") || !strings.HasPrefix(filePath, below) ||
				source.RoleOf(filePath) != source.Product || strings.Contains("/"+filePath, "/vendor/")
		})
	})
	for _, each := range advisories {
		for _, imported := range slices.Sorted(maps.Keys(each.Symbols)) {
			words := strings.FieldsFunc(imported, func(r rune) bool { return r > 0x7f || !source.IsNamePart(byte(r)) })
			if len(words) == 0 {
				continue
			}
			for _, filePath := range pass.Head.Mentioning(words[len(words)-1], ownCode()) {
				pass.Head.Borrow(filePath, func(file *source.File) {
					found = callIn(pass.Context, file, imported, each.Symbols[imported])
				})
				if found != nil {
					found.advisory = each
					return found
				}
			}
		}
	}
	return nil
}

func callIn(ctx context.Context, file *source.File, imported string, symbols []string) *listedCall {
	if !strings.Contains(file.String(), `"`+imported+`"`) {
		return nil
	}
	for _, symbol := range symbols {
		receiver, method, isMethod := strings.Cut(symbol, ".")
		name := cmp.Or(method, symbol)
		// A common method's name says little, unless the file also speaks of its type or of the constructor.
		if !strings.Contains(file.String(), "."+name+"(") ||
			isMethod && !file.HasWord(receiver) && !file.HasWord("New"+receiver) {
			continue
		}
		code, err := file.Syntax(ctx)
		if err != nil {
			return nil
		}
		for _, call := range code.Calls(name) {
			if callee := code.Resolve(call.Child(ast.AsCallee)); isMethod || callee.Path == imported+"."+symbol {
				return &listedCall{symbol: path.Base(imported) + "." + symbol, path: file.Path,
					line: file.LineOf(call.Start), isMethod: isMethod}
			}
		}
	}
	return nil
}
