package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/vetdiff/vetdiff/integrations/retry"
	"github.com/vetdiff/vetdiff/review/report"
)

// Outcome counts what Publish wrote.
type Outcome struct {
	Opened, Updated int
	Summarised      bool
}

func (o Outcome) String() string {
	if o == (Outcome{}) {
		return "the comments were up to date"
	}
	text := fmt.Sprintf("threads: %d opened, %d updated", o.Opened, o.Updated)
	if o.Summarised {
		text += "; summary written"
	}
	return text
}

// Publish brings the request's comments in line with the report of its head. It goes in passes,
// each of which reads the comments afresh, so a write whose answer was lost is never repeated.
func (c *Connection) Publish(ctx context.Context, findings Findings) (Outcome, error) {
	p := publication{forge: c, Situation: Situation{Server: c.Server, Findings: findings}}
	err := c.Retry(ctx, func() error {
		for {
			if done, err := p.pass(ctx); done || err != nil {
				return err
			}
		}
	})
	return p.outcome, err
}

// Retry runs a step that reads before it writes, until it succeeds or trying again cannot help.
func (c *Connection) Retry(ctx context.Context, step func() error) error {
	backoff := retry.Backoff{First: c.firstRetry, Retries: maxTries - 1}
	for {
		if err := step(); !Transient(err) {
			return err
		} else if !backoff.Again(ctx, 0) {
			return cmp.Or(ctx.Err(), err)
		}
	}
}

type publication struct {
	forge *Connection
	Situation
	// before is how many threads the first pass found.
	before  *int
	outcome Outcome
}

func (p *publication) pass(ctx context.Context) (done bool, err error) {
	plan, planErr := p.plan(ctx)
	// The head is checked last, to cover the diff too; and first among errors, since it may be their cause.
	if err := p.checkCurrent(ctx); err != nil {
		return false, err
	}
	if planErr != nil {
		return false, planErr
	}
	if len(plan.Threads) > 0 {
		// A page lists comments by age, so a new summary goes first. It gets its links in the last pass.
		if plan.Summary != nil && plan.Summary.Comment.ID == 0 {
			if err := p.summarise(ctx, *plan.Summary); err != nil {
				return false, err
			}
		}
		return false, p.openThreads(ctx, plan.Threads)
	}
	for _, update := range plan.Updates {
		if err := p.update(ctx, update); err != nil {
			return false, err
		}
		p.outcome.Updated++
	}
	if plan.Summary == nil {
		return true, nil
	}
	return true, p.summarise(ctx, *plan.Summary)
}

func (p *publication) summarise(ctx context.Context, summary Update) error {
	p.outcome.Summarised = true
	if summary.Comment.ID == 0 {
		return p.forge.PostComment(ctx, p.Request.Ref, summary.Body)
	}
	return p.forge.EditComment(ctx, p.Request.Ref, summary.Comment, summary.Body)
}

func (p *publication) plan(ctx context.Context) (plan Plan, err error) {
	if p.Comments, err = p.forge.Comments(ctx, p.Request.Ref); err != nil {
		return plan, err
	}
	threads := Threads(p.Comments)
	if p.before == nil {
		p.before = new(len(threads))
	}
	p.outcome.Opened = len(threads) - *p.before
	if plan = Reconcile(p.Situation); !plan.NeedsDiff {
		return plan, nil
	}
	diff, err := p.forge.diffOrNone(ctx, p.Request)
	if err != nil {
		return plan, err
	}
	p.Diff = diff
	return Reconcile(p.Situation), nil
}

func (p *publication) checkCurrent(ctx context.Context) error {
	now, err := p.forge.PullRequest(ctx, p.Request.Ref)
	if err == nil && (!now.Open || now.Head != p.Request.Head ||
		p.Request.Target != "" && now.Target != p.Request.Target) {
		return ErrStale
	}
	return err
}

// openThreads posts a review for each severity, worst first, because forges order a review's threads by file.
func (p *publication) openThreads(ctx context.Context, threads []NewThread) error {
	for _, severity := range []report.Severity{report.Error, report.Warning, report.Note} {
		alike := slices.DeleteFunc(slices.Clone(threads), func(thread NewThread) bool {
			return thread.Severity != severity
		})
		if len(alike) == 0 {
			continue
		}
		body := fmt.Sprintf("New %ss from vetdiff:", severity)
		err := p.forge.PostReview(ctx, p.Request, Review{Body: body, Threads: alike, Diff: p.Diff})
		if err != nil && !Rejected(err) {
			return err
		}
		for _, thread := range alike {
			p.Sent = append(p.Sent, thread.Fingerprint)
		}
	}
	return nil
}

// update resolves before it edits, so that the marker never claims what is still to be done.
func (p *publication) update(ctx context.Context, u Update) error {
	if u.Resolved != u.Comment.Resolved {
		err := p.forge.SetResolved(ctx, p.Request.Ref, u.Comment, u.Resolved)
		if err != nil && !Denied(err) && !Rejected(err) && !HasStatus(err, http.StatusMethodNotAllowed) {
			return err
		}
	}
	return p.forge.EditComment(ctx, p.Request.Ref, u.Comment, u.Body)
}

// Rejected reports whether the forge found fault with what it was sent, such as an anchor.
func Rejected(err error) bool {
	return HasStatus(err, http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity)
}

func tooLarge(err error) bool { return Rejected(err) || HasStatus(err, http.StatusNotAcceptable) }

// Preview returns the comments that Publish would write on a request that has none, the summary first. It only reads.
func (c *Connection) Preview(ctx context.Context, findings Findings) (comments []NewThread, err error) {
	s := Situation{Server: c.Server, Findings: findings}
	if Reconcile(s).NeedsDiff {
		if s.Diff, err = c.diffOrNone(ctx, s.Request); err != nil {
			return nil, err
		}
	}
	plan := Reconcile(s)
	if plan.Summary != nil {
		comments = append(comments, NewThread{Body: plan.Summary.Body})
	}
	comments = append(comments, plan.Threads...)
	for i := range comments {
		comments[i].Body, _, _ = readMarker(comments[i].Body)
	}
	return comments, nil
}

// diffOrNone returns a diff without lines if the real one is too large to be shown.
func (c *Connection) diffOrNone(ctx context.Context, request PullRequest) (*Diff, error) {
	diff, err := c.Diff(ctx, request)
	if tooLarge(err) {
		return NewDiff(), nil
	}
	return diff, err
}
