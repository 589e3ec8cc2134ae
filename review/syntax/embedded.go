package syntax

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/embedded"
	"github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
	"github.com/vetdiff/vetdiff/review/syntax/javascript"
)

// The documents: files that are mostly text or data, with code in them. Each belongs to the family of that code,
// and its tree holds only the code, at the offsets that it has in the file.
const (
	Notebook Language = "notebook"
	// HTML also stands for Jinja's, Twig's and other templates whose own tags are no general language.
	HTML  Language = "html"
	Blade Language = "blade"
	ERB   Language = "erb"
)

// IsDocument reports whether files of the language only embed their code.
func (l Language) IsDocument() bool {
	return slices.Contains([]Language{Notebook, HTML, Blade, ERB}, l)
}

// HasScripts reports whether files of the language may hold a page's scripts beside their own code.
func (l Language) HasScripts() bool { return l == Blade || l == ERB || l == PHP }

// extract returns the code that a text embeds and the grammar for it, or nil if all of the text is code.
func (l Language) extract(text []byte) (*embedded.Code, *grammar.Grammar) {
	var code *embedded.Code
	switch l {
	case Notebook:
		code = embedded.Notebook(text)
	case HTML:
		code = embedded.Page(text)
	case Vue:
		code = embedded.Vue(text)
	case Svelte:
		code = embedded.Svelte(text)
	case Blade:
		code = embedded.Blade(text)
	case ERB:
		code = embedded.ERB(text)
	default:
		return nil, l.row().grammar
	}
	switch {
	case code.Dialect == "tsx":
		return code, javascript.TSX
	case strings.HasPrefix(code.Dialect, "t"):
		return code, javascript.TypeScript
	}
	return code, l.Family().row().grammar
}
