package modules

import (
	"context"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// PHPClass finds the file of a class, written with dots, by the PSR-4 table of composer.json.
func PHPClass(ctx context.Context, tree source.Tree, from, class string) string {
	if !strings.Contains(class, ".") {
		return Beside(tree, from, class+".php")
	}
	composer := Nearest(tree, from, "composer.json")
	for root := range Object(ctx, composer).Keyword("autoload").Keyword("psr-4").All(ast.AsElement) {
		if rest, found := strings.CutPrefix(class, strings.ReplaceAll(root.Name(), `\`, ".")); found {
			if file := Beside(tree, composer.Path,
				path.Join(text(root.Child(ast.AsValue)), strings.ReplaceAll(rest, ".", "/")+".php")); file != "" {
				return file
			}
		}
	}
	return ""
}
