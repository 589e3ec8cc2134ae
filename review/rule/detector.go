package rule

import (
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// Detector finds secrets. It alone sees unmasked text, and it answers only with positions.
//
// The text is a whole file, a window of a large one, a commit message (the path is then
// empty) or any text about to leave the engine. Windows overlap by MaxSecretReach.
// A detector runs concurrently, and must not keep or change the text.
type Detector func(path string, text []byte) []Secret

// MaxSecretReach is the most bytes that a secret and the context that reveals it may cover.
const MaxSecretReach = 64 << 10

// Secret is where a credential stands. Where secrets overlap, the most severe is reported.
type Secret struct {
	// Span covers the value, which the engine masks and knows the secret by.
	source.Span
	// Rule is the id of a rule of the detector's pack. If empty, the span is masked but not reported.
	Rule       string
	Severity   report.Severity
	Confidence report.Confidence
	// Plain marks a value that stands under a credential's name, but is too plain to report. It has no Rule.
	// People and models do not see it, but rules do, because it may be what they look for.
	Plain bool
	// Message and Help never quote the value.
	Message string
	Help    string
}
