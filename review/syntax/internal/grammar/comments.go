package grammar

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// longestRun is how many "#" lines in a row the parser sees one by one.
const longestRun = 8

// joinComments makes one line of the rest of a longer run. Offsets hold, and so does the meaning inside a string.
func joinComments(text string) string {
	var joined []byte
	run, lastEnd, offset := 0, 0, 0
	for line := range strings.Lines(text) {
		switch code := strings.TrimLeft(line, " \t\n"); {
		case code == "":
		case code[0] != '#':
			run = 0
		default:
			if run++; run > longestRun {
				if joined == nil {
					joined = []byte(text)
				}
				gap := joined[lastEnd : offset+len(line)-len(code)]
				copy(gap, bytes.Repeat([]byte(" "), len(gap)))
			}
			lastEnd = offset + len(strings.TrimSuffix(line, "\n"))
		}
		offset += len(line)
	}
	if joined == nil {
		return text
	}
	return string(joined)
}

// partComments gives each line of a joined comment its own node again.
func partComments(comments []*ast.Node) []*ast.Node {
	parted := make([]*ast.Node, 0, len(comments))
	for _, comment := range comments {
		if !strings.Contains(comment.Text(), "\n") {
			parted = append(parted, comment)
			continue
		}
		offset := comment.Start
		for line := range strings.Lines(comment.Text()) {
			if start := strings.IndexByte(line, '#'); start >= 0 {
				part := *comment
				part.Span = ast.Span{Start: offset + start, End: offset + len(strings.TrimSuffix(line, "\n"))}
				parted = append(parted, &part)
			}
			offset += len(line)
		}
	}
	return parted
}
