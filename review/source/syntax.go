package source

import (
	"bytes"
	"context"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

type (
	syntaxKey  struct{}
	headKey    struct{}
	outlineKey struct{}
)

type parsed struct {
	file *syntax.File
	err  error
}

type parser func(context.Context, syntax.Language, []byte) (*syntax.File, error)

func (f *File) parseOnce(ctx context.Context, key any, parse parser) (*syntax.File, error) {
	result := Remember(&f.Memo, key, func() parsed {
		file, err := parse(ctx, f.Language, f.Text)
		return parsed{file, err}
	})
	return result.file, result.err
}

// Syntax returns the file's model. The file is parsed once, under the first caller's context.
func (f *File) Syntax(ctx context.Context) (*syntax.File, error) {
	return f.parseOnce(ctx, syntaxKey{}, syntax.Parse)
}

// Outline returns the file's model without the bodies of most functions, which can be parsed one by one.
func (f *File) Outline(ctx context.Context) (*syntax.File, error) {
	return f.parseOnce(ctx, outlineKey{}, syntax.ParseOutline)
}

type bodyKey struct{ body *ast.Node }

// SyntaxAt returns a model that holds all of the code around an offset, and perhaps no other function's body.
func (f *File) SyntaxAt(ctx context.Context, offset int) (*syntax.File, error) {
	outline, err := f.Outline(ctx)
	if err != nil || !outline.Omits(outline.NodeAt(offset)) {
		return outline, err
	}
	body := outline.NodeAt(offset)
	parseBody := func(ctx context.Context, _ syntax.Language, _ []byte) (*syntax.File, error) {
		return outline.ParseOmitted(ctx, body)
	}
	code, err := f.parseOnce(ctx, bodyKey{body}, parseBody)
	if err != nil || code.HasErrors {
		return f.Syntax(ctx) // how far an error reaches shows only in the whole file
	}
	return code, nil
}

// IsParsed reports whether the file holds its whole model, which takes far more memory than its text.
func (f *File) IsParsed() bool {
	_, isParsed := f.Memo.cells.Load(syntaxKey{})
	return isParsed
}

// IsOutlined reports whether the file holds its outline, and so perhaps what has been made of that.
func (f *File) IsOutlined() bool {
	_, isOutlined := f.Memo.cells.Load(outlineKey{})
	return isOutlined
}

// Head returns the model of only as much of the file as holds its top-level imports, which is much cheaper.
func (f *File) Head(ctx context.Context) (*syntax.File, error) {
	if !f.Language.HasHead() {
		return f.Outline(ctx)
	}
	return f.parseOnce(ctx, headKey{}, syntax.ParseHead)
}

// Imports returns the import statements of the file's Head.
func (f *File) Imports(ctx context.Context) ([]ast.Imported, error) {
	head, err := f.Head(ctx)
	if err != nil {
		return nil, err
	}
	return head.Imports(), nil
}

type scriptsKey struct{}

// Scripts returns a Blade, ERB or PHP file once more, as the page whose scripts it holds. Without any, it returns nil.
func (f *File) Scripts() *File {
	return Remember(&f.Memo, scriptsKey{}, func() *File {
		if !f.Language.HasScripts() || !bytes.Contains(f.Text, []byte("<script")) {
			return nil
		}
		return &File{Path: f.Path, Text: f.Text, Language: syntax.HTML}
	})
}
