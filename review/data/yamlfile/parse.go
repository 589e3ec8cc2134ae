// Package yamlfile reads YAML that a repository supplies, at a bounded cost and with errors that name a line.
package yamlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// The limits of one file.
const (
	MaxBytes = 1 << 20
	MaxDepth = 100
	// MaxValues counts each alias as all that it stands for.
	MaxValues = 500_000
)

// Parse returns the file's one document, or nil if it is empty. Name is used in errors.
func Parse(name string, saved []byte) (root ast.Node, err error) {
	if len(saved) > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", name, MaxBytes>>20)
	}
	tokens := lexer.Tokenize(string(textfile.Decode(saved)))
	if deep := tooDeep(tokens); deep != nil {
		return nil, fmt.Errorf("%s:%d: values are nested past the limit of %d", name, deep.Position.Line, MaxDepth)
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, located(name, saved, err)
	}
	for _, document := range file.Docs {
		if _, isDirective := document.Body.(*ast.DirectiveNode); document.Body == nil || isDirective {
			continue
		}
		if root != nil {
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here; keep to one in a file", name,
				document.Body.GetToken().Position.Line)
		}
		count := counter{anchors: map[string]int{}}
		if ast.Walk(&count, document.Body); count.values > MaxValues {
			return nil, fmt.Errorf("%s: its aliases expand past the limit of %d values", name, MaxValues)
		}
		root = document.Body
	}
	return root, nil
}

// tooDeep finds nesting that takes no indentation, which is the kind that fits in a small file.
func tooDeep(tokens token.Tokens) *token.Token {
	brackets, onLine, line := 0, 0, 0
	for _, t := range tokens {
		if t.Position.Line != line {
			onLine, line = 0, t.Position.Line
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			onLine++
		}
		if brackets+onLine > MaxDepth {
			return t
		}
	}
	return nil
}

type counter struct {
	values  int
	anchors map[string]int
}

func (c *counter) Visit(node ast.Node) ast.Visitor {
	if node == nil || c.values > MaxValues {
		return nil
	}
	c.values++
	switch node := node.(type) {
	case *ast.AnchorNode:
		before := c.values
		ast.Walk(c, node.Value)
		c.anchors[node.Name.GetToken().Value] = c.values - before
		return nil
	case *ast.AliasNode:
		c.values += c.anchors[node.Value.GetToken().Value]
	}
	return c
}

// located leaves out the library's excerpt of the file, which may hold a secret.
func located(name string, saved []byte, err error) error {
	positioned, ok := errors.AsType[yaml.Error](err)
	if !ok || positioned.GetToken() == nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	message, number := positioned.GetMessage(), positioned.GetToken().Position.Line
	line := ""
	if lines := strings.Split(string(textfile.Decode(saved)), "\n"); number > 0 && number <= len(lines) {
		line = lines[number-1]
	}
	// These mistakes are common or cannot be seen, and the library's words do not tell what to do about them.
	switch {
	case strings.ContainsRune(line, '\u00a0'):
		message += "; the line has a no-break space, so retype its spaces"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		message += "; indent with spaces, not tabs"
	case strings.Contains(message, "alias"), strings.Contains(line, "- *"), strings.Contains(line, "[*"):
		message += "; put a value that starts with * in quotes"
	}
	return fmt.Errorf("%s:%d: %s", name, number, message)
}
