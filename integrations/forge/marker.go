package forge

import (
	"net/url"
	"slices"
	"strings"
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
)

func (s standing) closed() bool { return s == fixed || s == dismissed }

// banner is the line that a thread begins with.
func (s standing) banner() string {
	switch s {
	case fixed:
		return "Fixed: the request no longer has this issue."
	case dismissed:
		return "Dismissed: the request suppresses this issue."
	case removed:
		return "Secret removed; still rotate it, because it was pushed."
	default:
		return ""
	}
}

// Thread is one of our inline comments, with what its marker says.
type Thread struct {
	Comment
	// Stem is that of the fingerprint.
	Stem, Rule, Path string

	secret   bool
	standing standing
	// anchor recognises the code that a model quoted.
	anchor string
}

func (t Thread) marker() string {
	fields := url.Values{"issue": {t.Stem}, "rule": {t.Rule}, "path": {t.Path}, "is": {string(t.standing)}}
	if t.secret {
		fields.Set("secret", "1")
	}
	if t.anchor != "" {
		fields.Set("anchor", t.anchor)
	}
	return writeMarker(fields)
}

// restated returns the comment with another banner and marker. The rest may hold a person's edits, and stays.
func (t Thread) restated(now standing, path string) string {
	text, _, after := readMarker(t.Body)
	text = strings.TrimLeft(strings.TrimPrefix(text, t.standing.banner()), "\r\n")
	if now != open {
		text = now.banner() + "\n\n" + text
	}
	t.standing, t.Path = now, path
	return text + t.marker() + after
}

// Threads picks the threads out of our account's comments.
func Threads(comments []Comment) []Thread {
	var threads []Thread
	for _, comment := range comments {
		if _, fields, _ := readMarker(comment.Body); comment.Thread != "" && fields.Has("issue") {
			threads = append(threads, Thread{
				Comment: comment, Stem: fields.Get("issue"), Rule: fields.Get("rule"), Path: fields.Get("path"),
				secret: fields.Has("secret"), standing: standing(fields.Get("is")), anchor: fields.Get("anchor"),
			})
		}
	}
	return threads
}

// summary is our comment on the request as a whole.
type summary struct {
	Comment
	head string
	// refused holds the issues whose threads the forge would not take at that head.
	refused []string
	// addition is what a person wrote below it.
	addition string
}

func (s summary) marker() string {
	return writeMarker(url.Values{"summary": {s.head}, "refused": slices.Compact(slices.Sorted(slices.Values(s.refused)))})
}

func findSummary(comments []Comment) (summary, bool) {
	for _, comment := range comments {
		if _, fields, after := readMarker(comment.Body); fields.Has("summary") {
			return summary{comment, fields.Get("summary"), fields["refused"], after}, true
		}
	}
	return summary{}, false
}
