package gitleaks

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// finder returns the secrets that a commit added to a file.
// An empty commit stands for the work tree, and an empty path for every file.
type finder func(commit, path string) ([]report.Issue, error)

// convertIgnored converts the content of a .gitleaksignore, and the commits that the configuration allows.
// The entries name places and not values, so each is looked up.
func (c *Conversion) convertIgnored(savedIgnoreFile []byte, find finder) {
	seen := map[ignorefile.Entry]bool{}
	dismiss := func(issue report.Issue, reason string) {
		if key := ignorefile.For(issue, ""); !seen[key] {
			seen[key] = true
			c.Ignored = append(c.Ignored, ignorefile.For(issue, reason))
		}
	}
	for index, line := range strings.Split(string(textfile.Decode(savedIgnoreFile)), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		at, understood := parseEntry(line)
		if !understood {
			c.leaveOut("%s, line %d: it is not of the form [commit:]path:rule:line", IgnoreFile, index+1)
			continue
		}
		issues, err := find(at.commit, at.path)
		issues = slices.DeleteFunc(issues, func(issue report.Issue) bool {
			return at.line < issue.Line || at.line > issue.EndLine
		})
		switch {
		case err != nil:
			c.leaveOut("%s, line %d: %v", IgnoreFile, index+1, err)
		case len(issues) == 0:
			c.leaveOut("%s, line %d: vetdiff reports nothing at %s:%d", IgnoreFile, index+1, at.path, at.line)
		}
		for _, issue := range issues {
			dismiss(issue, "ignored in "+IgnoreFile)
		}
	}
	for _, commit := range c.allowedCommits {
		if !isCommit(commit) {
			c.leaveOut("allowed commit %q: it is no commit id", commit)
			continue
		}
		issues, err := find(commit, "")
		if err != nil {
			c.leaveOut("allowed commit %s: %v", commit, err)
		}
		for _, issue := range issues {
			dismiss(issue, "its commit is allowed in "+ConfigFile)
		}
	}
}

type place struct {
	commit, path string
	line         int
}

func parseEntry(entry string) (at place, understood bool) {
	entry, _, _ = strings.Cut(entry, " #")
	fields := strings.Split(strings.TrimSpace(entry), ":")
	if len(fields) > 3 && isCommit(fields[0]) {
		at.commit, fields = fields[0], fields[1:]
	}
	if len(fields) < 3 {
		return at, false
	}
	line, err := strconv.Atoi(fields[len(fields)-1])
	at.path, at.line = path.Clean(strings.ReplaceAll(strings.Join(fields[:len(fields)-2], ":"), `\`, "/")), line
	return at, err == nil && at.path != "."
}

func isCommit(id string) bool {
	return len(id) >= 7 && strings.Trim(strings.ToLower(id), "0123456789abcdef") == ""
}
