package hclfile

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

const (
	// maxBytes is lower than for other files, because the parser can take several hundred times a file's size.
	maxBytes = 2 << 20
	// maxParts bounds the brackets, operators and heredoc lines that one value is made of. The parser recurses into
	// the first two, and takes time by the square of the last. The items of a list or a map count each by itself.
	maxParts = 20_000
)

// CheckLimits refuses a file that the parser could not read within its stack, or in reasonable time.
func CheckLimits(file *source.File) error {
	text := data.AsUTF8(file.Text)
	if len(text) > maxBytes {
		return data.LimitAt(file, 0, fmt.Sprintf("the file is larger than the limit of %d MB", maxBytes>>20))
	}
	// Each part takes one of these characters, so counting them spares most files a second pass of the lexer.
	marks := 0
	for _, mark := range []byte("([{\"$.+-*/%<>=!?&|\n") {
		marks += bytes.Count(text, []byte{mark})
	}
	if marks <= maxParts {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig(text, file.Path, hcl.InitialPos) // The parser reports the same faults.
	if at := firstPastLimit(tokens); at != nil {
		return data.LimitAt(file, at.Range.Start.Byte,
			fmt.Sprintf("a value has more brackets, operators or lines than the limit of %d", maxParts))
	}
	return nil
}

func firstPastLimit(tokens hclsyntax.Tokens) *hclsyntax.Token {
	// A level is an open bracket or string, with the number of parts that led up to it.
	type level struct {
		opener hclsyntax.TokenType
		parts  int
	}
	open, parts := []level{{opener: hclsyntax.TokenOBrace}}, 0
	for i, token := range tokens {
		switch innermost := open[len(open)-1]; token.Type {
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenOQuote,
			hclsyntax.TokenOHeredoc, hclsyntax.TokenTemplateInterp, hclsyntax.TokenTemplateControl:
			parts++
			open = append(open, level{token.Type, parts})
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCQuote,
			hclsyntax.TokenCHeredoc, hclsyntax.TokenTemplateSeqEnd:
			open, parts = open[:max(len(open)-1, 1)], innermost.parts
		case hclsyntax.TokenComma:
			parts = innermost.parts
		case hclsyntax.TokenNewline, hclsyntax.TokenComment:
			// Only between braces does the end of a line end a value.
			if innermost.opener == hclsyntax.TokenOBrace && bytes.HasSuffix(token.Bytes, []byte("\n")) {
				parts = innermost.parts
			}
		case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit:
		default:
			parts++
		}
		if parts > maxParts {
			return &tokens[i]
		}
	}
	return nil
}
