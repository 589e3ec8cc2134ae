package finding

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
)

// Users have stored fingerprints, so nothing that goes into one may change.

// withoutLayout drops what formatters change: white space, the kind of quotes, trailing commas and a final semicolon.
func withoutLayout(code []byte) []byte {
	code = bytes.ReplaceAll(bytes.Join(bytes.Fields(code), nil), []byte("'"), []byte(`"`))
	for _, closing := range []string{")", "]", "}"} {
		code = bytes.ReplaceAll(code, []byte(","+closing), []byte(closing))
	}
	return bytes.TrimSuffix(code, []byte(";"))
}

// secretHint keeps 16 bits of a long value's digest, and 8 of one that may be a guessable password.
func secretHint(secret mask.Secret) []byte {
	const longValue = 16
	if secret.End-secret.Start < longValue {
		return secret.Digest[:1]
	}
	return secret.Digest[:2]
}

// InReportOrder sorts by place, and at one place by rule, the most severe first.
func InReportOrder(a, b *Finding) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column,
		strings.Compare(a.Rule, b.Rule), int(b.Severity)-int(a.Severity), bytes.Compare(a.Code[:], b.Code[:]))
}

// Distinct sorts all findings of a side, drops those that several files led to, and gives each its fingerprint's stem.
// The ordinal counts old and dismissed issues too, so that it is the same in a hook, a review and a scan.
func Distinct(found []*Finding) []*Finding {
	slices.SortStableFunc(found, InReportOrder)
	found = slices.CompactFunc(found, func(a, b *Finding) bool {
		return a.Location == b.Location && a.Identity == b.Identity && a.Severity == b.Severity
	})
	ordinals := map[[2]string]int{}
	for _, f := range found {
		name := fmt.Sprintf("%s\x00%x\x00%s", f.Rule, f.hint, f.Symbol)
		ordinals[[2]string{f.Path, name}]++
		sum := sha256.Sum256(fmt.Appendf(nil, "%s\x00%d", name, ordinals[[2]string{f.Path, name}]))
		f.Fingerprint = hex.EncodeToString(sum[:])[:report.StemLength]
		f.Twin.Family = fmt.Sprintf("%.4x", sha256.Sum256([]byte(name)))
	}
	return found
}
