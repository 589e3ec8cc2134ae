package report

import "strings"

// StemLength is the number of hexadecimal digits that a fingerprint starts with.
const StemLength = 16

// Stem is the part of a fingerprint that does not depend on the rest of the report. It is
// unique within a file. Where files hold the same issue, all but the first get "-2", "-3" and so on.
func Stem(fingerprint string) string {
	stem, _, _ := strings.Cut(fingerprint, "-")
	return stem
}
