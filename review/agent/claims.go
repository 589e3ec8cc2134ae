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

const claimExplanation = "The model quoted this changed code, and a second, sceptical pass upheld its claim. It may " +
	"still be wrong."

// Rules are the rules under which a model's claims are reported.
func Rules() []*rule.Rule { return []*rule.Rule{bugRule, securityRule} }

// claim is what a model says of some code.
type claim struct {
	Path  string `json:"path"`
	Quote string `json:"quote"`
	// Lead is the id of the lead that it confirms, if any.
	Lead    string `json:"lead"`
	Kind    string `json:"kind"`
	Problem string `json:"problem"`
	// Trigger is the input or the sequence of events that fails.
	Trigger     string `json:"trigger"`
	Severity    string `json:"severity"`
	Fix         string `json:"fix"`
	Replacement string `json:"replacement"`
	// Reason is why the sceptic upheld it.
	Reason string `json:"reason"`

	// file is the changed file that it belongs to.
	file *hotFile
	lead *lead
	// It stands between these lines of home, which is that file's head unless a lead ends elsewhere.
	home        *source.File
	first, last int
}

// cleaned returns the claim with its texts masked and bounded, and its choices among the valid ones.
func (c claim) cleaned(change *Change) claim {
	for _, sentence := range []*string{&c.Lead, &c.Problem, &c.Trigger, &c.Fix, &c.Reason} {
		*sentence = oneLine(change.Mask(*sentence))
	}
	c.Path, c.Quote = change.Mask(c.Path), change.Mask(c.Quote)
	if len(c.Replacement) > longestQuote || change.Mask(c.Replacement) != c.Replacement {
		c.Replacement = ""
	}
	if c.Kind = strings.ToLower(c.Kind); c.Kind != "security" {
		c.Kind = "bug"
	}
	if c.Severity = strings.ToLower(c.Severity); c.Severity != "high" && c.Severity != "low" {
		c.Severity = "medium"
	}
	return c
}

// parseAnswer reads the value under a key of the JSON object that ends an answer.
// An object that prose follows does not count: a refusal may well quote one.
func parseAnswer[T any](answer, key string) (none T, _ error) {
	const mostTries = 200
	answer = strings.TrimRight(answer, "` \t\r\n")
	for range mostTries {
		start := strings.IndexByte(answer, '{')
		if start < 0 {
			break
		}
		var object map[string]json.RawMessage
		var value *T
		if json.Unmarshal([]byte(answer[start:]), &object) == nil && json.Unmarshal(object[key], &value) == nil &&
			value != nil {
			return *value, nil
		}
		answer = answer[start+1:]
	}
	return none, fmt.Errorf("%w: it does not end in a JSON object with %s", ErrAnswer, key)
}

// grounded keeps the claims that quote changed code or confirm a lead, one for each line.
func (r *session) grounded(claims []claim, files []*hotFile) (kept []claim) {
	for _, c := range claims[:min(len(claims), 10*mostClaims)] {
		if len(c.Quote) > longestQuote {
			continue
		}
		c = c.cleaned(r.change)
		if at := fileNamed(files, c.Path); at >= 0 {
			c.file, c.home = files[at], files[at].Head
			c.first, c.last = c.file.locate(c.Quote)
		}
		if named, file := leadOf(c, files); named != nil {
			c.lead, c.Lead, c.file, c.home = named, named.Fingerprint, file, r.change.Tree.File(named.Path)
			if c.first, c.last = named.Line, named.EndLine; named.CWE != 0 {
				c.Kind = "security"
			}
		}
		isRepeat := slices.ContainsFunc(kept, func(other claim) bool {
			return other.home == c.home && other.first == c.first
		})
		if c.home != nil && c.first > 0 && c.Problem != "" && !isRepeat && !c.repeatsRule() && len(kept) < mostClaims {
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
	return c.lead == nil && c.Kind == "security" && slices.ContainsFunc(c.file.issues, func(issue report.Issue) bool {
		return issue.CWE != 0 && issue.Severity > report.Note && issue.Line <= c.last && c.first <= issue.EndLine
	})
}

// oneLine makes a text short and printable.
func oneLine(text string) string {
	return shortened(strings.Join(strings.FieldsFunc(text,
		func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }), " "))
}

func shortened(text string) string { return cut(text, longestText) }

// cut keeps a number of a text's characters, and marks that there were more.
func cut(text string, characters int) string {
	for at := range text {
		if characters--; characters < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
