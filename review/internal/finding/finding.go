// Package finding turns what a rule saw into an issue that no longer needs its file,
// with the identity that matches it to the base and the fingerprint that names it to people.
package finding

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// MaxPerFile is the most issues that one file may have.
const MaxPerFile = 10_000

// ErrTooMany is the failure of a file that has more.
var ErrTooMany = fmt.Errorf("the file has more issues than the limit of %d", MaxPerFile)

// Finding is an issue with what the engine alone knows of it. Its severity is the rule's, before any setting.
// Its texts are copies, because a piece of a file's text would keep the whole file in memory.
type Finding struct {
	report.Issue
	Identity
	// Symbol names the function or class around it.
	Symbol string
	// Surroundings tell whether it moved with the code around it.
	Surroundings Surroundings
	// Origin is the changed file whose check found it. It is empty if a rule for the whole change did.
	Origin string
	// Elsewhere is another path under which an ignore entry may name it.
	Elsewhere string
	// Dismissal is the reason that a comment gives, if one dismisses it.
	Dismissal string

	// hint is what the fingerprint may tell of the code.
	hint []byte
}

// Identity is what makes issues on two sides the same.
type Identity struct {
	By *rule.Rule
	// Code is a digest of the code without its layout, or of a secret's value.
	Code [sha256.Size]byte
}

// New describes what a rule saw. The finding's File must be set.
func New(ctx context.Context, by *rule.Rule, seen rule.Finding) *Finding {
	home := document.Of(seen.File)
	f := describe(home, by, seen, false)
	code := []byte(seen.Key)
	if seen.Key == "" {
		code = home.Text[seen.Start:seen.End]
	}
	digest := sha256.Sum256(withoutLayout(code))
	f.Code, f.hint = digest, digest[:]
	if seen.Shape != "" {
		f.Code = sha256.Sum256(withoutLayout([]byte(seen.Shape)))
	}
	scope := source.Span{End: len(home.Text)}
	// Fingerprints name no symbol in a document.
	if !by.TopLevel && home.Language != "" && !home.Language.IsDocument() {
		// A file that cannot be parsed has failed its rules already, or has none that parse.
		if parsed, err := syntaxAt(ctx, by, home.File, seen.Start); err == nil {
			f.Symbol = strings.Clone(parsed.SymbolAt(seen.Start))
			if function := parsed.NodeAt(seen.Start).Enclosing(ast.Function); function != nil {
				scope = source.Span(function.Span)
			}
		}
	}
	f.Surroundings = surroundingsOf(home.File, seen.Span, scope)
	if f.Elsewhere, f.Advisories = seen.Elsewhere, seen.Advisories; seen.Package != nil {
		p := *seen.Package
		p.Name, p.Version, p.Via = strings.Clone(p.Name), strings.Clone(p.Version), strings.Clone(p.Via)
		f.Package = &p
	}
	if seen.Fix != nil {
		if edits := home.LineEdits(seen.Fix.Edits); edits != nil {
			f.Fix = &report.Fix{Safe: seen.Fix.Safe, Edits: edits}
		}
	}
	for _, step := range seen.Trace {
		stop := document.Of(cmp.Or(step.File, seen.File))
		excerpt, _ := stop.Excerpt(step.Start)
		at := stop.Locate(step.Span)
		f.Trace = append(f.Trace, report.Step{Location: at, Message: step.Message, Excerpt: excerpt})
	}
	return f
}

// syntaxAt returns the model of the code around an offset. A rule for one file has mostly parsed all of it already.
func syntaxAt(ctx context.Context, by *rule.Rule, file *source.File, offset int) (*syntax.File, error) {
	if by.CheckChange == nil {
		return file.Syntax(ctx)
	}
	return file.SyntaxAt(ctx, offset)
}

// OfStored runs a rule that judges a file as a whole, and returns nil if it finds nothing.
func OfStored(by *rule.Rule, stored rule.Stored) *Finding {
	seen := by.CheckStored(stored)
	if seen == nil {
		return nil
	}
	f := describe(document.Of(&source.File{Path: stored.Path}), by, *seen, by.CWE == report.SecretCWE)
	f.Code = sha256.Sum256([]byte(seen.Key))
	f.hint = f.Code[:]
	return f
}

// Secrets describes a document's secrets. It leaves out those for whose id ruleOf returns nil.
func Secrets(doc *document.Document, ruleOf func(id string) *rule.Rule) (found []*Finding) {
	for _, secret := range doc.Secrets[:min(len(doc.Secrets), MaxPerFile+1)] {
		if by := ruleOf(secret.Rule); by != nil {
			f := describe(doc, by, OfSecret(secret), true)
			f.Code, f.hint = secret.Digest, secretHint(secret)
			found = append(found, f)
		}
	}
	return found
}

// OfSecret is a secret as a rule would have reported it.
func OfSecret(s mask.Secret) rule.Finding {
	return rule.Finding{
		Span: s.Span, Message: s.Message, Help: s.Help,
		Severity: s.Severity, Confidence: s.Confidence, CWE: report.SecretCWE,
	}
}

func describe(doc *document.Document, by *rule.Rule, seen rule.Finding, isSecret bool) *Finding {
	f := &Finding{Identity: Identity{By: by}, Issue: report.Issue{
		Rule:       by.ID,
		Severity:   cmp.Or(seen.Severity, by.Severity),
		Confidence: cmp.Or(seen.Confidence, report.High),
		Location:   doc.Locate(seen.Span),
		Message:    strings.Clone(seen.Message),
		Help:       strings.Clone(seen.Help),
		CWE:        cmp.Or(seen.CWE, by.CWE),
		Secret:     isSecret,
	}}
	f.Excerpt, f.ExcerptOffset = doc.Excerpt(seen.Start)
	f.Twin.Above = neighbour(doc.File, doc.LineOf(seen.Start), -1)
	f.Twin.Below = neighbour(doc.File, doc.LineOf(max(seen.Start, seen.End-1)), 1)
	f.Dismissal = cmp.Or(doc.Dismissal(by, isSecret, f.Location), strings.Clone(seen.Dismissal))
	return f
}
