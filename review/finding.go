package review

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// finding is an issue that no longer needs its file.
type finding struct {
	report.Issue
	identity
	symbol string
	// function holds the first and last line of the function around it, or zeros.
	function [2]int
	// hint is what the fingerprint may tell of the code.
	hint []byte
	// origin is the index of the changed file whose check found it.
	origin int
	// dismissal is the reason that a comment gives, if one dismisses it.
	dismissal string
}

// identity is what makes issues on the two sides the same.
type identity struct {
	rule     *rule.Rule
	severity report.Severity
	code     [sha256.Size]byte
}

func (r *run) newFinding(ctx context.Context, tree *side, doc *document, by *rule.Rule, seen rule.Finding) *finding {
	documentOf := func(file *source.File) *document {
		if file == nil || file.Path == doc.Path {
			return doc
		}
		return tree.document(file.Path)
	}
	home := documentOf(seen.File)
	f := describe(home, by, seen, false)
	code := []byte(seen.Key)
	if seen.Key == "" {
		code = home.Text[seen.Start:seen.End]
	}
	digest := sha256.Sum256(withoutLayout(code))
	f.code, f.hint = digest, digest[:]
	if seen.Shape != "" {
		f.code = sha256.Sum256(withoutLayout([]byte(seen.Shape)))
	}
	if !by.TopLevel && home.Language != "" {
		// A file that cannot be parsed has failed its rules already, or has none that parse.
		if parsed, err := home.Syntax(ctx); err == nil {
			f.symbol = parsed.SymbolAt(seen.Start)
			for around := parsed.NodeAt(seen.Start).Enclosing(ast.Function); around != nil; around = around.Enclosing(ast.Function) {
				f.function = [2]int{home.LineOf(around.Start), home.LineOf(around.End)}
			}
		}
	}
	if seen.Fix != nil {
		if edits := home.lineEdits(seen.Fix.Edits); edits != nil {
			f.Fix = &report.Fix{Safe: seen.Fix.Safe, Edits: edits}
		}
	}
	for _, step := range seen.Trace {
		stop := documentOf(step.File)
		excerpt, _ := stop.excerpt(step.Start)
		f.Trace = append(f.Trace, report.Step{Location: stop.locate(step.Span), Message: step.Message, Excerpt: excerpt})
	}
	return f
}

// withoutLayout drops what formatters change: white space, the kind of quotes, trailing commas and a final semicolon.
func withoutLayout(code []byte) []byte {
	code = bytes.ReplaceAll(bytes.Join(bytes.Fields(code), nil), []byte("'"), []byte(`"`))
	for _, closing := range []string{")", "]", "}"} {
		code = bytes.ReplaceAll(code, []byte(","+closing), []byte(closing))
	}
	return bytes.TrimSuffix(code, []byte(";"))
}

func describe(doc *document, by *rule.Rule, seen rule.Finding, isSecret bool) *finding {
	f := &finding{Issue: report.Issue{
		Rule:       by.ID,
		Severity:   cmp.Or(seen.Severity, by.Severity),
		Confidence: cmp.Or(seen.Confidence, report.High),
		Location:   doc.locate(seen.Span),
		Message:    seen.Message,
		Help:       seen.Help,
		CWE:        cmp.Or(seen.CWE, by.CWE),
		Secret:     isSecret,
	}}
	f.Excerpt, f.ExcerptOffset = doc.excerpt(seen.Start)
	f.rule, f.severity = by, f.Severity
	f.dismissal, _ = doc.comments().Dismiss(by, isSecret, f.Line-doc.start.lines, f.EndLine-doc.start.lines)
	return f
}

// secretFindings returns the document's secrets whose rules are on, and among only if that is set.
func (r *run) secretFindings(doc *document, only map[*rule.Rule]bool) (found []*finding) {
	for _, secret := range doc.secrets[:min(len(doc.secrets), maxIssuesPerFile+1)] {
		by := r.rules.byID[secret.Rule]
		if by == nil || only != nil && !only[by] {
			continue
		}
		f := describe(doc, by, asFinding(secret), true)
		f.code, f.hint = secret.Digest, secretHint(secret)
		found = append(found, f)
	}
	return found
}

func asFinding(s mask.Secret) rule.Finding {
	return rule.Finding{Span: s.Span, Message: s.Message, Help: s.Help, Severity: s.Severity, Confidence: s.Confidence, CWE: report.SecretCWE}
}

func secretsReported(rules *ruleSet, doc *document, pack string) (reported []rule.Reported) {
	for _, secret := range doc.secrets {
		if by := rules.byID[secret.Rule]; by != nil && report.PackOf(by.ID) == pack {
			reported = append(reported, rule.Reported{Rule: by, Finding: asFinding(secret)})
		}
	}
	return reported
}

// secretHint keeps 16 bits of a long value's digest, and 8 of one that may be a guessable password.
func secretHint(secret mask.Secret) []byte {
	const longValue = 16
	if secret.End-secret.Start < longValue {
		return secret.Digest[:1]
	}
	return secret.Digest[:2]
}

func inReportOrder(a, b *finding) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column,
		strings.Compare(a.Rule, b.Rule), int(b.Severity)-int(a.Severity), bytes.Compare(a.code[:], b.code[:]))
}

// distinct sorts findings, drops those that several files led to, and gives each its fingerprint's stem.
func distinct(found []*finding) []*finding {
	slices.SortStableFunc(found, inReportOrder)
	found = slices.CompactFunc(found, func(a, b *finding) bool { return a.Location == b.Location && a.identity == b.identity })
	stampFingerprints(found)
	return found
}

// stampFingerprints counts old and dismissed issues in the ordinal too, so that
// an issue has the same fingerprint in a hook, a review and a scan.
func stampFingerprints(found []*finding) {
	ordinals := map[[2]string]int{}
	for _, f := range found {
		name := fmt.Sprintf("%s\x00%x\x00%s", f.Rule, f.hint, f.symbol)
		ordinals[[2]string{f.Path, name}]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", name, ordinals[[2]string{f.Path, name}]))
		f.Fingerprint = hex.EncodeToString(sum[:])[:report.StemLength]
	}
}
