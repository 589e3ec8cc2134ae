// Package report holds the result of a review. Its JSON form is a public contract.
package report

import "slices"

// FormatVersion is the version of the JSON form.
const FormatVersion = 1

// The exit codes of every reviewing command.
const (
	ExitClean      = 0
	ExitBlocked    = 1
	ExitIncomplete = 2
)

// Report is all that a review found. Its lists are never nil, and their order is stable.
type Report struct {
	Version  int        `json:"version"`
	Summary  string     `json:"summary"`
	Compared Comparison `json:"compared"`
	// FailOn is the least severity that blocks.
	FailOn Severity `json:"fail_on"`
	// Issues are ordered by path, then position.
	Issues  []Issue   `json:"issues"`
	Skipped []Skipped `json:"skipped"`
	// Suppressed lists the issues that the change both introduced and dismissed.
	Suppressed []Suppression `json:"suppressed"`
	// Failures make the review incomplete, whatever else it found.
	Failures []Failure `json:"failures"`
	// Gaps say what could not be checked, though the verdict stands. Each has its Detail in Notices too.
	Gaps []Gap `json:"gaps,omitempty"`
	// Notices are facts about the run that its reader must see.
	Notices      []string      `json:"notices,omitempty"`
	SecondReview *SecondReview `json:"llm,omitempty"`
	// Loosened says in words how the change weakens the reviews that follow its merge.
	Loosened []string `json:"loosened,omitempty"`

	// Unused lists the dismissals that hide nothing. Only a scan of files with all its rules has them.
	Unused []Unused `json:"unused,omitempty"`

	// Files are the files of the change, deleted ones included.
	Files []File `json:"-"`
	// Commits counts those that were scanned for secrets.
	Commits int `json:"-"`
	// Rules are the rules that were switched on, ordered by id.
	Rules []Rule `json:"-"`
	// MaxComments is the team's cap on inline comments.
	MaxComments int `json:"-"`
	// ForbidsSuppressions says that the change cannot dismiss its own issues, so advice must not suggest it.
	ForbidsSuppressions bool `json:"-"`
	// Dismissers says who may dismiss an issue by a command.
	Dismissers Dismissers `json:"-"`
	// Texts holds what became of the request's texts, under their names.
	Texts map[string]Text `json:"-"`
	// Unexamined says why the review did not look at some of the subjects that its request watches.
	Unexamined map[Subject]string `json:"-"`
	// Exempted holds the watched subjects' issues that are still there, but that a pack's section exempts.
	Exempted []Issue `json:"-"`
}

// Subject is one rule on one file.
type Subject struct{ Rule, Path string }

// Comparison says what was reviewed.
type Comparison struct {
	// Description reads as a noun phrase, such as "the staged changes".
	Description string `json:"description"`
	// Base is the merge base's commit id, if there is one.
	Base string `json:"base,omitempty"`
	// Head is the reviewed commit's id, if there is one.
	Head string `json:"head,omitempty"`
	// Staged is true if the index was reviewed.
	Staged bool `json:"-"`
	// Scan is true if nothing was compared, so that all issues are reported.
	Scan bool `json:"-"`
}

// File is one file of the change.
type File struct {
	Path string
	// OldPath is the path at the merge base. It is empty for a new file.
	OldPath string
	Deleted bool
}

// Rule describes a rule for the formats that list them.
type Rule struct {
	ID          string
	Severity    Severity
	CWE         int
	Summary     string
	Explanation string
}

// Skipped is a file that some or all rules passed over on purpose.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Source says that the file is code in a language that the rules know.
	Source bool `json:"source,omitempty"`
}

// Suppression is an issue that a comment or an ignore entry dismissed.
type Suppression struct {
	Rule        string `json:"rule"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Fingerprint string `json:"fingerprint"`
	Reason      string `json:"reason"`
	// OnTarget says that the entry is on the target branch, so the change did not add it.
	OnTarget bool `json:"on_target,omitempty"`
	// By is the account that dismissed the issue by a command. It is empty for what the repository itself says.
	By string `json:"by,omitempty"`
	// Issue is what was dismissed.
	Issue Issue `json:"-"`
}

// Unused is an ignore entry, which has a Fingerprint, or else a comment, which has a Line.
type Unused struct {
	Path        string `json:"path"`
	Line        int    `json:"line,omitempty"`
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Failure is work that could not be done. An empty Path stands for every file,
// and an empty Rule for every rule. Rule may name a whole pack.
type Failure struct {
	Path    string `json:"path,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Message string `json:"message"`
}

// Gap is something that a rule could not check, such as packages for which there are no advisories at hand.
type Gap struct {
	// Path is the file that it concerns, or the first of them.
	Path string `json:"path"`
	// Summary is short enough for a commit status. Detail adds the cause and the remedy.
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
	// Rules holds the rules or packs whose silence, because of it, does not mean that an issue was fixed.
	// A rule is hindered in every file, and a pack only at Path.
	Rules []string `json:"rules,omitempty"`
}

// Blocks reports whether the issue reaches the review's threshold.
func (r *Report) Blocks(issue Issue) bool { return issue.Severity >= r.FailOn }

// ExitCode is the verdict. Front doors present it and never work out their own.
func (r *Report) ExitCode() int {
	switch {
	case len(r.Failures) > 0:
		return ExitIncomplete
	case slices.ContainsFunc(r.Issues, r.Blocks):
		return ExitBlocked
	}
	return ExitClean
}

// Finished reports whether the rule had its say on the file, so that a missing issue is a fixed one.
func (r *Report) Finished(ruleID, path string) bool {
	return slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.ID == ruleID }) &&
		!slices.ContainsFunc(r.Skipped, func(s Skipped) bool { return s.Path == path }) && !r.Hindered(ruleID, path)
}

// Hindered reports whether a gap or a failure may have kept the rule from finding an issue in the file.
func (r *Report) Hindered(ruleID, path string) bool {
	return slices.ContainsFunc(r.Gaps, func(g Gap) bool {
		return slices.Contains(g.Rules, ruleID) || g.Path == path && slices.Contains(g.Rules, PackOf(ruleID))
	}) || slices.ContainsFunc(r.Failures, func(f Failure) bool {
		return (f.Path == "" || f.Path == path) && (f.Rule == "" || f.Rule == ruleID || f.Rule == PackOf(ruleID))
	})
}
