// Package rule says what a rule is. Built-in packs, team rules and plugins all use it.
//
// A rule reports what it sees in one file. The engine decides the rest: whether the
// finding is new, whether it is suppressed, and whether it blocks.
package rule

import (
	"context"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Rule is one check with its documentation.
type Rule struct {
	// ID has the form pack/name.
	ID string
	// Severity and CWE serve the findings that state none.
	Severity report.Severity
	CWE      int
	Doc      Doc

	// Languages limits the rule to those languages. Nil means every text file.
	Languages []syntax.Language
	// Paths, if set, limits the rule to the paths that it accepts.
	Paths func(path string) bool
	// Triggers are words of three bytes or more, matched in any letter case. The rule
	// runs only on a file that holds one of them. Nil means that it always runs.
	Triggers []string
	// EveryFile makes the rule run on generated, vendored and minified files too.
	EveryFile bool
	// TopLevel says that findings stand in no function, so the engine need not parse the file to name one.
	TopLevel bool
	// HeadOnly marks a rule that cannot run on the base. Its findings are new if they touch added lines.
	HeadOnly bool
	// AllowedBy holds other linters' names for this check, such as "T201" or "no-console".
	// Their allow comments (noqa, eslint-disable, nolint and the like) then dismiss it too.
	AllowedBy []string

	// Check runs concurrently on many files. It is nil for a rule that a Detector reports.
	// An error or a panic makes the review incomplete.
	Check func(*Pass) error
	// CheckChange is set in place of Check by a rule that looks at the whole change. It runs once, beside the others.
	CheckChange func(*ChangePass) error
	// CheckStored is set in place of Check by a rule that judges a file as a whole, a binary one too. It returns nil or
	// a finding with a Key and no Span. If the rule's CWE is that of secrets, the branch's earlier
	// commits are judged as well.
	CheckStored func(Stored) *Finding
}

// Doc is the source of `vetdiff rules` and of the rule reference.
type Doc struct {
	// Summary is one line that says what the rule finds.
	Summary string
	// Explanation is Markdown: why it hurts, an example, and the remedy.
	Explanation string
}

// Pack is a named family of rules.
type Pack struct {
	Name string
	When When
	// After names the packs that run first on each file. Their findings are in Pass.Earlier.
	After []string
	// Sections are the keys of .vetdiff.yml that the pack reads.
	Sections []Section
	// NeverFixes spares `vetdiff fix` the pack's work.
	NeverFixes bool
	// Detectors, if set, is called even when the pack is off, because secrets are always masked.
	Detectors func(Settings) ([]Detector, error)
	// Open is called once in each review that has the pack on. It must be cheap.
	Open func(context.Context, Setup) (Set, error)
}

// When says in which reviews a pack is on.
type When uint8

const (
	// ByDefault packs are on unless a list of rules leaves them out.
	ByDefault When = iota
	// OnRequest packs are on if a list of rules or the "plugins" setting names them. So are those that they run after.
	OnRequest
	// Always packs are on whatever the list of rules.
	Always
)

// Setup is what a pack is built from.
type Setup struct {
	Settings Settings
	// Tree is where the settings came from: the target branch in a pipeline, else the reviewed tree.
	Tree source.Tree
	// Mask hides the secrets in a text that is not a File's, before it leaves the process.
	Mask func(string) string
}

// Set is an opened pack.
type Set struct {
	Rules []*Rule
	// Varies says that other reviews have other rules, which the settings may name.
	Varies bool
	// Close, if set, is called when the review is over.
	Close func() error
}

// Fixed makes the Open function of a pack whose rules need no settings.
func Fixed(rules ...*Rule) func(context.Context, Setup) (Set, error) {
	return func(context.Context, Setup) (Set, error) { return Set{Rules: rules}, nil }
}
