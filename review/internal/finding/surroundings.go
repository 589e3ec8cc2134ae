package finding

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"unicode"

	"github.com/vetdiff/vetdiff/review/source"
)

// Surroundings are digests of the nearest lines of code above and below a finding, within its function.
type Surroundings [][8]byte

func surroundingsOf(file *source.File, at, scope source.Span) (around Surroundings) {
	const linesEachWay, furthest = 3, 200
	top, bottom := file.LineOf(scope.Start), file.LineOf(scope.End)
	take := func(from, step, available int) {
		wanted := len(around) + linesEachWay
		for distance := 1; distance <= min(available, furthest) && len(around) < wanted; distance++ {
			if code := codeOf(file, from+step*distance); code != nil {
				digest := sha256.Sum256(code)
				around = append(around, [8]byte(digest[:]))
			}
		}
	}
	first, last := file.LineOf(at.Start), file.LineOf(max(at.Start, at.End-1))
	take(first, -1, first-top)
	take(last, 1, bottom-last)
	return around
}

// codeOf returns a line without its layout and comment, or nil if only marks such as a brace are left.
func codeOf(file *source.File, number int) []byte {
	const longest = 200
	line := file.Line(number)
	code := bytes.TrimSpace(file.Text[line.Start:min(line.End, line.Start+longest)])
	if bytes.HasPrefix(code, []byte("* ")) {
		return nil
	}
	for _, comment := range []string{"#", "//", "/*"} {
		code, _, _ = bytes.Cut(code, []byte(comment))
	}
	if !bytes.ContainsFunc(code, unicode.IsLetter) || string(code) == "end" {
		return nil
	}
	return withoutLayout(code)
}

// Resemble reports whether at least half of the smaller surroundings are in the other too.
// Findings with no code around them resemble only each other.
func (s Surroundings) Resemble(other Surroundings) bool {
	shared := 0
	for _, line := range s {
		if slices.Contains(other, line) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(s), len(other)) || len(s)+len(other) == 0
}

// neighbour is a short digest of the nearest line of code in one direction that is not the same as the line itself.
func neighbour(file *source.File, line, step int) string {
	const furthest = 50
	own, last := codeOf(file, line), file.LineOf(len(file.Text))
	for other := line + step; other >= max(1, line-furthest) && other <= min(last, line+furthest); other += step {
		if code := codeOf(file, other); code != nil && !bytes.Equal(code, own) {
			return fmt.Sprintf("%.2x", sha256.Sum256(code))
		}
	}
	return ""
}
