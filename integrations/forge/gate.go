package forge

import (
	"context"
	"fmt"
	"slices"
)

// Verdict is what a request's review means for the status of its head.
type Verdict struct {
	Status Status
	// Unreviewed holds the numbers of requests whose review is known to have failed, perhaps without a summary.
	Unreviewed []int
}

// PublishVerdict sets the status of the request's head, and returns it. A status belongs to the commit,
// which several requests may share, so it passes only if none of the open ones is blocked.
func (c *Connection) PublishVerdict(ctx context.Context, request PullRequest, verdict Verdict) (Status, error) {
	status, err := c.shared(ctx, request, verdict)
	if err == nil {
		err = c.PublishStatus(ctx, request, status)
	}
	if err != nil || status.State != Success {
		return status, err
	}
	// Another review may have blocked just before our write. It posts its summary before its status,
	// so either we see that summary now, or its status comes after ours.
	if status, err = c.shared(ctx, request, verdict); err != nil || status.State == Success {
		return status, err
	}
	return status, c.PublishStatus(ctx, request, status)
}

// shared returns the request's own status, unless that passes and another request with the same head does not.
func (c *Connection) shared(ctx context.Context, request PullRequest, verdict Verdict) (Status, error) {
	status := verdict.Status
	if status.State != Success {
		return status, nil
	}
	err := c.Retry(ctx, func() error {
		open, err := c.OpenPullRequests(ctx, request.Repo)
		if err != nil {
			return err
		}
		for _, other := range open {
			if other.Head != request.Head || other.Number == request.Number {
				continue
			}
			state := Errored
			if !slices.Contains(verdict.Unreviewed, other.Number) {
				if state, err = c.summarisedState(ctx, other); err != nil {
					return err
				}
			}
			if state != Success {
				status = heldBy(other, state)
				break
			}
		}
		return nil
	})
	return status, err
}

// summarisedState reads a request's verdict from its summary. A request that has always been clean has none.
func (c *Connection) summarisedState(ctx context.Context, request PullRequest) (State, error) {
	comments, err := c.Comments(ctx, request.Ref)
	if all := summaries(comments); len(all) > 0 && all[0].head == request.Head {
		return all[0].state, err
	}
	return Success, err
}

func heldBy(other PullRequest, state State) Status {
	how := "is blocked"
	if state == Errored {
		how = "is not fully reviewed"
	}
	return Status{state, fmt.Sprintf("request %d has the same commit and %s; mend or close it", other.Number, how)}
}
