package report

import "strings"

// SecretCWE is the weakness that every secret carries: use of hard-coded credentials.
const SecretCWE = 798

// Location is a stretch of a file. Lines and columns start at 1, columns count
// characters, and the end column is the first one past the stretch.
type Location struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

// Issue is one problem that the change introduced. Secrets in its texts are masked,
// but the texts come from reviewed code: escape them wherever they are shown.
type Issue struct {
	Rule       string     `json:"rule"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
	Location
	Message string `json:"message"`
	Help    string `json:"help"`
	// Excerpt is the issue's first line, or a window of it if the line is very long.
	Excerpt string `json:"excerpt"`
	// ExcerptOffset is how many characters of the line come before Excerpt.
	ExcerptOffset int    `json:"excerpt_offset,omitempty"`
	Fingerprint   string `json:"fingerprint"`
	CWE           int    `json:"cwe,omitempty"`
	// Secret marks a leaked credential, which stays leaked when its line is removed.
	Secret bool `json:"secret,omitempty"`
	// Commit is set for a secret that is only in history. Path is empty if it is in the message.
	Commit string `json:"commit,omitempty"`
	Fix    *Fix   `json:"fix,omitempty"`
	Trace  []Step `json:"trace,omitempty"`
	// Package and Advisories, which holds every id and alias, are set for a malicious or vulnerable package.
	Package    *Package `json:"package,omitempty"`
	Advisories []string `json:"advisories,omitempty"`
	// Twin tells the issue from identical ones near it, whose fingerprints shift when one is deleted.
	Twin Twin `json:"-"`
}

// Package is one version of a dependency. Ecosystem is spelled as OSV does.
type Package struct {
	Ecosystem string `json:"ecosystem"`
	Name      string `json:"name"`
	Version   string `json:"version"`
	// Fixed is the least version without the flaws that have a fix.
	Fixed string `json:"fixed,omitempty"`
	// Via is the direct dependency that brings the package in, if it is not one itself.
	Via string `json:"via,omitempty"`
}

// Twin holds short digests of masked text. It is empty where the engine could not tell.
type Twin struct {
	// Family is shared by the issues whose fingerprints differ only by their ordinal.
	Family string
	// Above and Below stand for the nearest lines that are neither blank nor the same as the issue's.
	Above, Below string
}

// Pack is the part of the rule's id before the slash.
func (i Issue) Pack() string { return PackOf(i.Rule) }

// PackOf is the part of a rule's id before the slash.
func PackOf(ruleID string) string {
	pack, _, _ := strings.Cut(ruleID, "/")
	return pack
}

// Fix is a remedy that a program can apply to the issue's file.
type Fix struct {
	// Safe says that it may be applied unread.
	Safe bool `json:"safe"`
	// Edits are in file order and do not overlap.
	Edits []Edit `json:"edits"`
}

// Suggestion returns the fix to offer beside the issue, or nil: one that is safe, or a model's, which a person judges.
func (i Issue) Suggestion() *Fix {
	if i.Fix != nil && (i.Fix.Safe || i.Pack() == ModelPack) {
		return i.Fix
	}
	return nil
}

// Edit replaces the whole lines Line to EndLine.
type Edit struct {
	Line    int `json:"line"`
	EndLine int `json:"end_line"`
	// Text holds the new lines, each ending in "\n". It is empty for a deletion.
	Text string `json:"text"`
}

// Step is one stop on a flow from source to sink.
type Step struct {
	Location
	Message string `json:"message"`
	Excerpt string `json:"excerpt"`
}
