package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

const (
	mostClaims    = 12
	longestText   = 400
	shortestQuote = 4
	longestQuote  = 2000
)

var bugRule = &rule.Rule{ID: report.ModelPack + "/bug", Severity: report.Warning, Doc: rule.Doc{
	Summary: "A defect that a language model claims", Explanation: claimExplanation,
}}

var securityRule = &rule.Rule{ID: report.ModelPack + "/security", Severity: report.Warning, Doc: rule.Doc{
	Summary: "A security flaw that a language model claims", Explanation: claimExplanation,
}}

const claimExplanation = "The model quoted this changed code, and a second, sceptical pass upheld its claim. It may still be wrong."

// Rules are the rules under which a model's claims are reported.
func Rules() []*rule.Rule { return []*rule.Rule{bugRule, securityRule} }

// claim is what a model says of some code.
type claim struct {
	Path    string `json:"path"`
	Quote   string `json:"quote"`
	Kind    string `json:"kind"`
	Problem string `json:"problem"`
	Fix     string `json:"fix"`

	// The quote was found between these lines of the file's head.
	file        *hotFile
	first, last int
}

// parseAnswer reads the list under a key of the JSON object that ends an answer.
// An object that prose follows does not count: a refusal may well quote one.
func parseAnswer[T any](answer, key string) ([]T, error) {
	const mostTries = 200
	answer = strings.TrimRight(answer, "` \t\r\n")
	for range mostTries {
		start := strings.IndexByte(answer, '{')
		if start < 0 {
			break
		}
		var object map[string]json.RawMessage
		var list []T
		if json.Unmarshal([]byte(answer[start:]), &object) == nil && json.Unmarshal(object[key], &list) == nil && list != nil {
			return list, nil
		}
		answer = answer[start+1:]
	}
	return nil, fmt.Errorf("%w: it does not end in a JSON object with a list of %s", ErrAnswer, key)
}

// grounded keeps the claims whose quote is in the changed code, one for each line.
func (r *session) grounded(claims []claim, files []*hotFile) (kept []claim) {
	for _, c := range claims[:min(len(claims), 10*mostClaims)] {
		at := fileNamed(files, c.Path)
		if at < 0 || len(c.Quote) > longestQuote {
			continue
		}
		c.file, c.Problem, c.Fix = files[at], oneLine(r.change.Mask(c.Problem)), oneLine(r.change.Mask(c.Fix))
		if c.Kind = strings.ToLower(c.Kind); c.Kind != "security" {
			c.Kind = "bug"
		}
		c.first, c.last = c.file.locate(c.Quote)
		isRepeat := slices.ContainsFunc(kept, func(other claim) bool { return other.file == c.file && other.first == c.first })
		if c.first > 0 && c.Problem != "" && !isRepeat && !c.repeatsRule() && len(kept) < mostClaims {
			kept = append(kept, c)
		}
	}
	return kept
}

// fileNamed also takes a path that lacks its folders, or has more, as in git's "b/". It returns -1 if there is none.
func fileNamed(files []*hotFile, path string) int {
	if at := slices.IndexFunc(files, func(f *hotFile) bool { return f.Head.Path == path }); at >= 0 {
		return at
	}
	return slices.IndexFunc(files, func(f *hotFile) bool {
		return strings.HasSuffix(f.Head.Path, "/"+path) || strings.HasSuffix(path, "/"+f.Head.Path)
	})
}

func (c *claim) repeatsRule() bool {
	return c.Kind == "security" && slices.ContainsFunc(c.file.issues, func(issue report.Issue) bool {
		return issue.CWE != 0 && issue.Line <= c.last && c.first <= issue.EndLine
	})
}

func (r *session) raise(c claim) {
	head := c.file.Head
	place := anchorAt(head, c.first, c.last)
	// The same code keeps its kind, and with it its fingerprint and its thread.
	place.kind = c.Kind
	for _, earlier := range r.options.Earlier {
		if old, ok := parseAnchor(earlier.Anchor); ok && earlier.Path == head.Path && old.firstLine == place.firstLine {
			place.kind = old.kind
		}
	}
	by := bugRule
	if place.kind == "security" {
		by = securityRule
	}
	line := head.Line(c.first)
	indent := len(c.file.head[c.first-1]) - len(strings.TrimLeft(c.file.head[c.first-1], " \t"))
	r.account.Anchors[report.Place{Path: head.Path, Line: c.first}] = place.String()
	r.findings = append(r.findings, rule.Reported{Rule: by, Finding: rule.Finding{
		Span: source.Span{Start: line.Start + indent, End: head.Line(c.last).End}, File: head, Key: head.Source(line),
		Message: "a model says: " + c.Problem, Help: c.Fix, Confidence: report.Low,
	}})
}

// oneLine makes a text short and printable.
func oneLine(text string) string {
	return shortened(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " "))
}

func shortened(text string) string {
	characters := 0
	for at := range text {
		if characters++; characters > longestText {
			return text[:at] + "…"
		}
	}
	return text
}
