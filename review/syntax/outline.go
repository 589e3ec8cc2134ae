package syntax

import (
	"context"
	"sync"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// ParseOutline is Parse without the bodies of most functions, which are the bulk of a file. An omitted body is an
// empty block with the right span. It imports nothing, and adds nothing to what the file defines.
func ParseOutline(ctx context.Context, language Language, text []byte) (*File, error) {
	if language.row().grammar == nil {
		return Parse(ctx, language, text) // its code is embedded, and seldom long
	}
	return parse(ctx, language, text, (*grammar.Grammar).Outline)
}

// Omits reports whether a node stands for a body that was left out.
func (f *File) Omits(body *ast.Node) bool { return f.omitted[body] }

// ParseOmitted builds the model of a body that was left out. Its Root is the body, and the names in it resolve as they
// do in the whole file. The outline stays as it is.
func (f *File) ParseOmitted(ctx context.Context, body *ast.Node) (*File, error) {
	tree, err := f.grammar.ParseOmitted(ctx, body)
	if err != nil {
		return nil, err
	}
	inner := newFile(f.Language, f.grammar, tree)
	inner.scopes = sync.OnceValue(func() scopes {
		all := inner.bindNames()
		all.outer = f.scopes().own
		return all
	})
	return inner, nil
}
