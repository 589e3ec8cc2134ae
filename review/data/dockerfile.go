package data

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Dockerfile returns a List of stages, each a Map of instructions by their upper-case names.
// The instructions before the first FROM make a stage of their own.
//
// An instruction's Value is as long as its Span: comments and continuations are turned into spaces, and
// its heredocs follow it on their own lines. Docker alone judges what is valid, so nothing is an error.
func Dockerfile(file *source.File) *Node {
	r := dockerfileReader{text: file.String(), escape: `\`}
	root := &Node{Kind: List, Span: source.Span{End: len(r.text)}}
	for r.next < len(r.text) {
		start := r.next
		line := r.line()
		content := strings.TrimSpace(line)
		if directive := strings.ToLower(strings.Join(strings.Fields(content), "")); directive == "#escape=`" {
			r.escape = "`"
		}
		if content == "" || content[0] == '#' {
			continue
		}
		instruction := r.instruction(start, line)
		if instruction.Key == "FROM" || len(root.Children) == 0 {
			root.Children = append(root.Children, &Node{Kind: Map, Span: instruction.Entry()})
		}
		stage := root.Children[len(root.Children)-1]
		stage.Children, stage.Span.End = append(stage.Children, instruction), instruction.Span.End
	}
	return root
}

type dockerfileReader struct {
	text, escape string
	next         int
	// lacksEnds counts the heredocs whose end was not found.
	lacksEnds int
}

// line returns the next line with its line break.
func (r *dockerfileReader) line() string {
	line := r.text[r.next:]
	if end := strings.IndexByte(line, '\n'); end >= 0 {
		line = line[:end+1]
	}
	r.next += len(line)
	return line
}

func (r *dockerfileReader) instruction(start int, line string) *Node {
	var joined strings.Builder
	for continues := true; continues && line != ""; {
		kept := strings.TrimRight(line, " \t\n")
		if content := strings.TrimSpace(kept); content == "" || content[0] == '#' {
			kept = ""
		} else {
			kept, continues = strings.CutSuffix(kept, r.escape)
		}
		if joined.WriteString(kept + strings.Repeat(" ", len(line)-len(kept))); continues {
			line = r.line()
		}
	}
	head := joined.String()
	text := head
	if heredocs := r.heredocs(head); heredocs != "" {
		text = head[:len(head)-1] + "\n" + heredocs
	}
	named := strings.TrimLeft(text, " \t")
	name := named[:strings.IndexAny(named+" ", " \t\n")]
	value := strings.TrimLeft(named[len(name):], " \t")
	at := start + len(text) - len(value)
	value = strings.TrimRight(value, " \t\n")
	return &Node{
		Kind: Scalar, Key: strings.ToUpper(name), KeyStart: start + len(text) - len(named),
		Value: value, Span: source.Span{Start: at, End: at + len(value)},
	}
}

// heredocs reads the documents that an instruction opens. One without an end was a shift operator.
func (r *dockerfileReader) heredocs(instruction string) string {
	// Each such search reads the rest of the file.
	const mostUnended = 100
	start := r.next
	for word := range strings.FieldsSeq(instruction) {
		end, opens := strings.CutPrefix(word, "<<")
		if end = strings.Trim(end, `-"'`); r.lacksEnds > mostUnended || !opens || end == "" ||
			!source.IsNamePart(end[0]) {
			continue
		}
		for before := r.next; strings.TrimSpace(r.line()) != end; {
			if r.next == len(r.text) {
				r.next, r.lacksEnds = before, r.lacksEnds+1
				break
			}
		}
	}
	return r.text[start:r.next]
}
