package forge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/report"
)

const (
	reviewVerb = "review"
	ignoreVerb = "ignore"
	helpVerb   = "help"
	// tooLongVerb stands for whatever a comment of over maxCommandBytes asked.
	tooLongVerb     = "too long"
	maxCommandBytes = 20_000
)

const usage = "`/vetdiff ignore FINGERPRINT reason` dismisses an issue; " +
	"in its thread, or if it is the only one, leave the fingerprint out. " +
	"`/vetdiff review` runs the review again. Both take write access."

// command is a comment that begins with /vetdiff. Ours never do.
type command struct {
	Comment
	// verb is empty if the command is malformed.
	verb string
	// fingerprint and reason are those of an ignore, and either may be missing.
	fingerprint, reason string
}

func parseCommand(body string) (c command, isCommand bool) {
	// Text that is pasted from a file or a page may start with a byte-order mark or a space of no width.
	body = strings.TrimLeftFunc(body, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	words := strings.Fields(body[:min(len(body), maxCommandBytes)])
	if len(words) == 0 || !strings.EqualFold(words[0], "/vetdiff") {
		return c, false
	}
	if len(body) > maxCommandBytes {
		return command{verb: tooLongVerb}, true
	}
	if len(words) == 1 {
		return command{verb: helpVerb}, true
	}
	firstLine, _, _ := strings.Cut(body, "\n")
	switch verb, rest := strings.ToLower(words[1]), words[2:]; {
	case verb == helpVerb, verb == reviewVerb && len(strings.Fields(firstLine)) == 2:
		c.verb = verb
	case verb == ignoreVerb:
		if len(rest) > 0 && resemblesFingerprint(rest[0]) {
			c.fingerprint, rest = strings.ToLower(strings.Trim(rest[0], aroundFingerprint)), rest[1:]
		}
		// People copy the forms of the command line and of the ignore file. A phone turns two hyphens into a dash.
		if len(rest) > 0 && slices.Contains([]string{"--reason", "--", "—reason", "—"}, rest[0]) {
			rest = rest[1:]
		}
		c.verb, c.reason = verb, strings.Join(rest, " ")
		if bare := strings.Trim(c.reason, `."'…<> `); bare == "" || strings.EqualFold(bare, "reason") {
			c.reason = ""
		}
	}
	return c, true
}

// aroundFingerprint holds the marks that people write on either side of one.
const aroundFingerprint = "`:,\"'“”<>"

// resemblesFingerprint accepts one that was cut short too, so that it is refused and not taken for a reason.
func resemblesFingerprint(word string) bool {
	stem := report.Stem(strings.ToLower(strings.Trim(word, aroundFingerprint)))
	return len(stem) >= report.StemLength/2 && strings.Trim(stem, "0123456789abcdef") == ""
}
