package ci

import (
	"context"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/report"
)

func (r *run) readConversation(ctx context.Context) {
	if r.hasToken && r.Number != 0 {
		r.conversation, r.commentsErr = r.conversationOn(ctx, r.Number)
	}
}

func (r *run) conversationOn(ctx context.Context, number int) (conversation *forge.Conversation, _ error) {
	err := r.connection.Retry(ctx, func() (err error) {
		request := r.request
		if request.Number != number {
			// Only the forge can say who the author is.
			if request, err = r.connection.PullRequest(ctx, forge.Ref{Repo: r.Repo, Number: number}); err != nil {
				return err
			}
		}
		conversation, err = r.connection.Conversation(ctx, request)
		return err
	})
	if err != nil {
		return nil, err
	}
	return conversation, nil
}

// hear applies the dismissals by comment. If they cannot be read, the issues stand.
func (r *run) hear(ctx context.Context, found *report.Report) {
	if r.conversation != nil {
		r.answers, r.commentsErr = r.connection.Hear(ctx, r.conversation, found)
	} else if r.Number == 0 && r.hasToken && len(found.Issues) > 0 {
		if err := r.honourMerged(ctx, found); err != nil {
			r.Log(fmt.Sprint("could not read the dismissals on the merged request: ", err))
		}
	}
}

// honourMerged keeps a dismissed issue from failing the merge queue, or the push that merges its request.
func (r *run) honourMerged(ctx context.Context, found *report.Report) (err error) {
	numbers := []int{r.Queued}
	if r.Queued == 0 {
		if numbers, err = r.connection.MergedWith(ctx, r.Repo, r.Head); err != nil {
			return err
		}
	}
	for _, number := range numbers {
		conversation, err := r.conversationOn(ctx, number)
		if err != nil {
			return err
		}
		conversation.Honour(found)
	}
	return nil
}
