// Package ignorefile reads and writes .vetdiffignore, whose lines are `FINGERPRINT PATH -- reason`.
package ignorefile

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Name is the file's name at the repository's root.
const Name = ".vetdiffignore"

// Entry dismisses one issue. Path is empty for a secret in a commit message.
type Entry struct{ Fingerprint, Path, Reason string }

// For returns the entry that dismisses an issue.
func For(issue report.Issue, reason string) Entry {
	return Entry{report.Stem(issue.Fingerprint), issue.Path, reason}
}

// String is the entry's line, without a line break. A path that is not one plain word is quoted.
func (e Entry) String() string {
	path := strconv.Quote(e.Path)
	if e.Path != "" && path[1:len(path)-1] == e.Path && !strings.Contains(e.Path, " ") {
		path = e.Path
	}
	return fmt.Sprintf("%s %s -- %s", e.Fingerprint, path, strings.Join(strings.Fields(e.Reason), " "))
}

// Parse reads decoded text. Blank lines and lines that start with # are passed over.
func Parse(text []byte) ([]Entry, error) {
	var entries []Entry
	for index, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		entry, ok := parseLine(line)
		if !ok {
			return nil, fmt.Errorf("%s:%d: expected `FINGERPRINT PATH -- reason`; `vetdiff ignore` writes such lines",
				Name, index+1)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func parseLine(line string) (entry Entry, ok bool) {
	fingerprint := strings.Fields(line)[0]
	rest := strings.TrimSpace(line[len(fingerprint):])
	entry.Fingerprint = report.Stem(strings.ToLower(fingerprint))
	if quoted, err := strconv.QuotedPrefix(rest); err == nil && rest[0] == '"' {
		entry.Path, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it.
		rest = rest[len(quoted):]
	} else if words := strings.Fields(rest); len(words) > 0 {
		entry.Path, rest = words[0], rest[len(words[0]):]
	}
	reason, ok := strings.CutPrefix(strings.TrimSpace(rest), "--")
	entry.Reason = strings.TrimSpace(reason)
	return entry, ok && len(entry.Fingerprint) == report.StemLength &&
		strings.Trim(entry.Fingerprint, "0123456789abcdef") == ""
}
