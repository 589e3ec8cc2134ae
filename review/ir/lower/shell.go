package lower

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// ReaderKeyword is the keyword argument that names the program which gets a shell command's output.
const ReaderKeyword = "reader"

func shell() *dialect { return &dialect{special: shellSpecial} }

func shellSpecial(b *builder, node *ast.Node) *ir.Node {
	if node.Kind != ast.Call {
		return nil
	}
	call := b.call(node)
	if reader := readerOf(node); reader != nil {
		call.Operands = append(call.Operands, b.pair(node, ReaderKeyword, b.text(reader, programOf(reader))))
	}
	return call
}

// readerOf returns the command that a command is piped to, or whose only operand it is substituted for.
func readerOf(command *ast.Node) *ast.Node {
	if command.Next.Text() == "|" {
		return command.Next.Next
	}
	if !strings.HasSuffix(command.Parent.Type(), "_substitution") {
		return nil
	}
	operand := command.Parent
	if operand.Parent.Is(ast.String) && len(parts(operand.Parent)) == 1 {
		operand = operand.Parent
	}
	for earlier := range operand.Parent.All(ast.AsArgument) {
		if earlier == operand {
			return operand.Parent
		}
		if !strings.HasPrefix(earlier.Text(), "-") && operand.Parent.Name() != "sudo" {
			break
		}
	}
	return nil
}

// programOf names the program that a command runs, behind sudo, env and their options.
func programOf(command *ast.Node) string {
	for word := range command.Children() {
		name := path.Base(word.Text())
		if name != "sudo" && name != "env" && !strings.HasPrefix(name, "-") && !strings.Contains(word.Text(), "=") {
			return name
		}
	}
	return ""
}
