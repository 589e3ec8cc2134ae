package hook

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review"
)

// Pushed reads git's pre-push input, and returns what is to be reviewed for each pushed ref.
func Pushed(input io.Reader) (pushes []review.Push, err error) {
	lines, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(lines)) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		// The local ref comes as it was typed, and may hold spaces: HEAD@{1 day ago}.
		fields = fields[max(0, len(fields)-4):]
		if len(fields) != 4 || !isObjectID(fields[1]) || !isObjectID(fields[3]) {
			return nil, fmt.Errorf(
				"expected git's pre-push input, `LOCAL-REF LOCAL-ID REMOTE-REF REMOTE-ID`, not %q", line)
		}
		push := review.Push{Local: fields[1], Remote: fields[3]}
		isDeletion := strings.Trim(push.Local, "0") == ""
		isSame := func(other review.Push) bool { return other.Local == push.Local }
		if !isDeletion && !slices.ContainsFunc(pushes, isSame) {
			pushes = append(pushes, push)
		}
	}
	return pushes, nil
}

func isObjectID(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }
