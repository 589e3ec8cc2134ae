package forge

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// A marker is a hidden line that ends each of our comments. It is all the state that we keep.
const (
	markerStart = "<!-- vetdiff "
	markerEnd   = " -->"
)

func writeMarker(fields url.Values) string { return markerStart + fields.Encode() + markerEnd }

// readMarker finds the last marker, which is the real one even if quoted code imitates another.
// What stands after it was added by a person.
func readMarker(body string) (before string, fields url.Values, after string) {
	start := strings.LastIndex(body, "\n"+markerStart) + 1
	query, after, closed := strings.Cut(strings.TrimPrefix(body[start:], markerStart), markerEnd)
	fields, err := url.ParseQuery(query)
	if start == 0 || !closed || err != nil {
		return body, nil, ""
	}
	return body[:start], fields, after
}

// Marked reports whether a text of our own account was written by vetdiff.
func Marked(body string) bool {
	_, fields, _ := readMarker(body)
	return fields != nil
}

// standing is what has become of a thread's issue.
type standing string

const (
	open      standing = "open"
	fixed     standing = "fixed"
	dismissed standing = "dismissed"
	removed   standing = "removed"
	// duplicate is the later of two threads that jobs opened at the same moment.
	duplicate standing = "duplicate"
)

func (s standing) closed() bool { return s == fixed || s == dismissed || s == duplicate }

// banner is the line that a thread begins with.
func (s standing) banner() string {
	switch s {
	case fixed:
		return "Fixed: the request no longer has this issue."
	case dismissed:
		return "Dismissed: the summary says by whom and why."
	case removed:
		return "Secret removed; still rotate it, because it was pushed."
	case duplicate:
		return "Duplicate: an earlier thread has this issue."
	default:
		return ""
	}
}

// Thread is one of our inline comments, with what its marker says.
type Thread struct {
	Comment
	// Stem is that of the fingerprint. It is groupStem for a thread that lists many issues of its rule.
	Stem, Rule, Path string

	secret   bool
	standing standing
	// anchor recognises the code that a model quoted.
	anchor string
	twin   report.Twin
	// fingerprint is the present issue's, which the marker does not hold.
	fingerprint string
}

func (t Thread) marker() string {
	fields := url.Values{"issue": {t.Stem}, "rule": {t.Rule}, "path": {t.Path}, "is": {string(t.standing)}}
	if t.secret {
		fields.Set("secret", "1")
	}
	if t.anchor != "" {
		fields.Set("anchor", t.anchor)
	}
	if t.twin.Family != "" {
		fields.Set("twin", t.twin.Family+"."+t.twin.Above+"."+t.twin.Below)
	}
	return writeMarker(fields)
}

// A closed thread's text stands between these.
const (
	foldStart = "<details><summary>What was reported</summary>\n\n"
	foldEnd   = "</details>\n\n"
)

// restated returns the comment with the banner and marker of next. The rest may hold a person's edits, and stays.
func (t Thread) restated(next Thread) string {
	text, _, after := readMarker(t.Body)
	if t.standing != open {
		text = withoutBanner(text, t.standing)
	}
	if next.fingerprint != "" {
		text = t.printedFingerprint().ReplaceAllLiteralString(text, "ignore "+next.fingerprint+" ")
	}
	if next.standing.closed() {
		text = foldStart + text + foldEnd
	}
	if next.standing != open {
		text = next.standing.banner() + "\n\n" + text
	}
	return text + next.marker() + after
}

// printedFingerprint matches the fingerprint in the commands that the thread offers.
func (t Thread) printedFingerprint() *regexp.Regexp {
	return regexp.MustCompile(`ignore ` + regexp.QuoteMeta(strings.ToValidUTF8(t.Stem, "")) + `(-\d+)? `)
}

// misleads reports whether the thread offers a command that would now miss its issue, or hit another.
func (t Thread) misleads(next Thread) bool {
	printed := t.printedFingerprint().FindString(t.Body)
	return next.fingerprint != "" && printed != "" && printed != "ignore "+next.fingerprint+" "
}

// withoutBanner undoes restated. It goes by a banner's first word, since releases word the rest differently.
func withoutBanner(text string, was standing) string {
	// A browser saves an edited comment with CRLF.
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if word, _, _ := strings.Cut(was.banner(), " "); word != "" && strings.HasPrefix(text, word) {
		_, text, _ = strings.Cut(text, "\n\n")
	}
	if inner, folded := strings.CutPrefix(text, foldStart); folded {
		if end := strings.LastIndex(inner, foldEnd); end >= 0 {
			return inner[:end] + inner[end+len(foldEnd):]
		}
	}
	return text
}

// Threads picks the threads out of our account's comments, but for those that were folded as duplicates.
func Threads(comments []Comment) []Thread {
	var threads []Thread
	for _, comment := range comments {
		_, fields, _ := readMarker(comment.Body)
		if comment.Thread == "" || !fields.Has("issue") || standing(fields.Get("is")) == duplicate {
			continue
		}
		thread := Thread{
			Comment: comment, Stem: fields.Get("issue"), Rule: fields.Get("rule"), Path: fields.Get("path"),
			secret: fields.Has("secret"), standing: standing(fields.Get("is")), anchor: fields.Get("anchor"),
		}
		if parts := strings.Split(fields.Get("twin"), "."); len(parts) == 3 {
			thread.twin = report.Twin{Family: parts[0], Above: parts[1], Below: parts[2]}
		}
		threads = append(threads, thread)
	}
	return threads
}
