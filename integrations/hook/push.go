package hook

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
)

// Pushed reads git's pre-push input, and returns what is to be reviewed for each ref that publishes something.
func Pushed(ctx context.Context, repo git.Repo, input io.Reader) ([]review.Push, error) {
	pushes, err := parsePushes(input)
	if err != nil || len(pushes) < 2 {
		return pushes, err
	}
	var ids []string
	for _, push := range pushes {
		ids = append(ids, push.Local)
	}
	tips, err := survey(ctx, repo.AsStored(), ids, "--remotes")
	return slices.DeleteFunc(pushes, func(push review.Push) bool {
		return !tips[push.Local].isTag && !tips[push.Local].bringsCommits
	}), err
}

// parsePushes leaves out deletions, and lists an object that is pushed to several refs once.
func parsePushes(input io.Reader) (pushes []review.Push, err error) {
	lines, err := io.ReadAll(input)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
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
		if !isDeletion && !listed[push.Local] {
			pushes, listed[push.Local] = append(pushes, push), true
		}
	}
	return pushes, nil
}

func isObjectID(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }
