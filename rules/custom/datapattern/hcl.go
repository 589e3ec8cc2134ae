package datapattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/data/hclfile"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/custom/generic"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// variableMark is how a metavariable's "$" is spelled for HCL's parser.
const variableMark = "__one_"

type hclKey struct{}

// readHCL returns all of a file's blocks, with the locals and the variables that the file itself defines resolved.
func readHCL(file *source.File) *data.Node {
	return source.Remember(&file.Memo, hclKey{}, func() *data.Node {
		module := hclfile.NewModule(func() []*source.File { return []*source.File{file} })
		root, _ := module.Read(file, strings.Fields(
			"resource data module provider variable output locals terraform import moved removed check ephemeral")...)
		return root
	})
}

// parseHCL reads a pattern as the body of a block. An expression that is no constant is matched as it is written.
func (p *Pattern) parseHCL(text string) (err error) {
	var file *source.File
	parse := func(body string) *data.Node {
		file = source.NewFile("pattern.tf", []byte("locals {\n"+spellHCL(body)+"}\n"))
		return readHCL(file).At("locals")
	}
	if p.root = parse(text); p.root == nil {
		p.root, p.isValue = parse("value = "+text).At("value"), true
	}
	if p.root == nil {
		return errors.New("the pattern is not HCL that can be parsed")
	}
	if p.root.Key = ""; p.isValue && hclsyntax.ValidIdentifier(strings.TrimSpace(text)) {
		p.name = strings.TrimSpace(text)
	}
	restore := strings.NewReplacer(variableMark, "$", dots, "...")
	for node := range p.root.Walk() {
		node.Key = strings.ReplaceAll(node.Key, variableMark, "$")
		switch written := restore.Replace(file.Source(node.Span)); {
		case !node.Is(data.Unknown):
		case written == "...":
			node.Value = dots
		case pattern.IsMetavariable(written):
			node.Value = written
		default:
			if p.expressions[node], err = generic.Compile(written, generic.DefaultSpan); err != nil {
				return err
			}
		}
	}
	return nil
}

// hclPiece finds strings and comments, which stay as they are, and ellipses, metavariables and brackets.
var hclPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|#.*|\{ *\.\.\. *\}|= *\.\.\.|\.\.\.,?\n?|\$[A-Z_]|[][(){}]`)
})

// spellHCL writes metavariables and ellipses as names that the parser accepts. An ellipsis in a body becomes an entry.
func spellHCL(text string) string {
	var open []string
	count := 0
	return hclPiece().ReplaceAllStringFunc(text, func(piece string) string {
		count++
		entry := fmt.Sprintf("\n%s%d = 1\n", dots, count)
		switch {
		case piece[0] == '"' || piece[0] == '#':
		case piece[0] == '$':
			return variableMark + piece[1:]
		case piece[0] == '{' && len(piece) > 1:
			return "{" + entry + "}"
		case strings.Contains("[({", piece):
			open = append(open, piece)
		case strings.Contains("])}", piece):
			open = open[:max(0, len(open)-1)]
		case piece[0] == '.' && (len(open) == 0 || open[len(open)-1] == "{"):
			return entry
		default:
			return strings.Replace(piece, "...", dots, 1)
		}
		return piece
	})
}
