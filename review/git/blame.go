package git

import (
	"context"
	"fmt"
	"strings"
)

// Authors returns who last changed each of the lines of a file at a commit. It is empty if git cannot tell.
func (r Repo) Authors(ctx context.Context, commit, path string, lines []int) map[int]string {
	// The incremental form repeats no line's text.
	args := []string{"blame", "--incremental", "--no-textconv"}
	for _, line := range lines {
		args = append(args, fmt.Sprintf("-L%d,%d", line, line))
	}
	listing, _ := r.Output(ctx, append(args, commit, "--", path)...)
	byLine, byCommit := map[int]string{}, map[string]string{}
	var id string
	var first, count int
	for line := range strings.Lines(listing) {
		switch key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); {
		case IsCommitID(key):
			id = key
			_, _ = fmt.Sscan(value, new(int), &first, &count)
		case key == "author":
			byCommit[id] = value
		case key == "filename":
			for i := range count {
				byLine[first+i] = byCommit[id]
			}
		}
	}
	return byLine
}
