package agent

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

const (
	mostResultBytes = 6000
	mostLinesRead   = 200
	longestPattern  = 300
)

func toolDescriptions() []Tool {
	object := func(required, properties string) json.RawMessage {
		return []byte(`{"type":"object","required":["` + required + `"],"properties":{"` + required +
			`":{"type":"string"}` + properties + `}}`)
	}
	return []Tool{
		{"read_file", "Read a file from a line, or list a folder. With base, as it was before the change.",
			object("path", `,"line":{"type":"integer"},"base":{"type":"boolean"}`)},
		{"search", "Find lines by a regular expression, below an optional path.",
			object("pattern", `,"path":{"type":"string"}`)},
		{"find_definition", "Show where a function, class or variable is defined.", object("name", "")},
		{"run_rules", "Run the static rules on a whole file.", object("path", "")},
	}
}

// toolbox answers the model's calls from the masked tree. It can reach nothing else.
type toolbox struct {
	ctx       context.Context
	change    *Change
	consulted []consultation
	// shown holds each call with the result that the model got.
	shown []string
}

// consultation is a call with a digest of its result, by which the cache tells whether an answer still holds.
type consultation struct {
	Tool      string    `json:"tool"`
	Arguments arguments `json:"arguments"`
	Digest    string    `json:"digest"`
}

type arguments struct {
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Base    bool   `json:"base,omitempty"`
	Pattern string `json:"pattern,omitempty"`
	Name    string `json:"name,omitempty"`
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// use answers a call, with as many lines of its result as fit a number of tokens.
func (t *toolbox) use(call Call, tokens int) string {
	var given arguments
	if err := json.Unmarshal(call.Arguments, &given); err != nil || len(call.Arguments) > 4*longestPattern {
		return "The arguments are not a short JSON object of this tool's parameters."
	}
	mask := t.change.Mask
	given.Path, given.Pattern, given.Name = mask(given.Path), mask(given.Pattern), mask(given.Name)
	tool, result := oneLine(mask(call.Name)), t.run(call.Name, given)
	t.consulted = append(t.consulted, consultation{tool, given, digest(result)})
	for kept := result; estimate(asData(result)) > tokens; result = kept + "\n(the rest does not fit the budget)" {
		end := strings.LastIndexByte(kept, '\n')
		if end < 0 {
			return "The result does not fit the budget."
		}
		kept = kept[:end]
	}
	asked, _ := json.Marshal(given) // It holds only plain values.
	t.shown = append(t.shown, fmt.Sprintf("The reviewer called %s %s, and got:\n%s\n", tool, asked, result))
	return asData(result)
}

func (t *toolbox) run(tool string, given arguments) string {
	given.Path = path.Clean(given.Path)
	switch {
	case !fs.ValidPath(given.Path) || strings.Contains(given.Path, `\`):
		return "That path is outside the repository. Give it from the repository's root."
	case t.change.Settings.withholds(given.Path):
		return "That path is kept from you."
	}
	var out page
	switch tool {
	case "read_file":
		side := t.change.Tree
		if given.Base {
			side = t.change.Base
		}
		if side != nil {
			t.read(&out, side, given.Path, max(1, given.Line))
		}
	case "search":
		t.search(&out, given.Pattern, given.Path)
	case "find_definition":
		t.define(&out, given.Name)
	case "run_rules":
		for _, issue := range t.change.Check(given.Path) {
			out.add("line %d: %s [%s]", issue.Line, issue.Message, issue.Rule)
		}
	default:
		return "There is no such tool."
	}
	return t.change.Mask(out.String())
}

// page is a result of bounded size that says when it has been cut.
type page struct {
	text strings.Builder
	full bool
}

func (p *page) add(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if p.full = p.full || p.text.Len()+len(line) > mostResultBytes; !p.full {
		p.text.WriteString(line + "\n")
	}
}

func (p *page) String() string {
	switch {
	case p.full:
		return p.text.String() + "(there is more)"
	case p.text.Len() == 0:
		return "(nothing found)"
	}
	return p.text.String()
}

func (t *toolbox) read(out *page, side source.Tree, filePath string, first int) {
	for _, entry := range t.entries(side, filePath) {
		if entry.IsDir {
			entry.Name += "/"
		}
		out.add("%s", entry.Name)
	}
	lines := linesOf(t.change, side.File(filePath))
	for number := first; number <= len(lines) && !out.full; number++ {
		out.add("%d %s", number, shortened(lines[number-1]))
		out.full = out.full || number-first+1 == mostLinesRead && number < len(lines)
	}
}

func (t *toolbox) search(out *page, pattern, below string) {
	expression, err := regexp.Compile("(?m)" + pattern)
	if err != nil || len(pattern) > longestPattern {
		expression = regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	}
	t.walk(out, below, func(file *source.File) {
		if !expression.Match(file.Text) {
			return
		}
		for i, line := range linesOf(t.change, file) {
			if !out.full && expression.MatchString(line) {
				out.add("%s:%d %s", file.Path, i+1, shortened(strings.TrimSpace(line)))
			}
		}
	})
}

func (t *toolbox) define(out *page, name string) {
	name = name[strings.LastIndexAny(name, ".:")+1:]
	t.walk(out, ".", func(file *source.File) {
		if name == "" || !bytes.Contains(file.Text, []byte(name)) {
			return
		}
		for node := range definitions(t.ctx, file, ast.Function, ast.Class, ast.Define, ast.Assign) {
			isLocal := node.Is(ast.Define, ast.Assign) && node.Enclosing(ast.Function) != nil
			if out.full || isLocal || node.Name() != name && node.Child(ast.AsTarget).Name() != name {
				continue
			}
			first, lines := file.LineOf(node.Start), linesOf(t.change, file)
			out.add("%s:", file.Path)
			for number := first; number <= min(file.LineOf(node.End-1), first+functionContext, len(lines)); number++ {
				out.add("%d %s", number, shortened(lines[number-1]))
			}
		}
	})
}
