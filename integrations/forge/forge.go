// Package forge keeps one thread for each issue on a pull or merge request.
//
// Reconcile is a pure function from a report and the request's comments to a plan, and Publish
// carries the plan out. The folders beside this file only speak their forge's API, through Transport.
package forge

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/vetdiff/vetdiff/review/report"
)

// Ref names a pull or merge request.
type Ref struct {
	// Repo is the full path, such as group/subgroup/project.
	Repo   string
	Number int
}

func (r Ref) String() string { return fmt.Sprintf("%s#%d", r.Repo, r.Number) }

// LogValue keeps a request one searchable text in structured logs.
func (r Ref) LogValue() slog.Value { return slog.StringValue(r.String()) }

// PullRequest is a pull or merge request as its forge has it now.
type PullRequest struct {
	Ref
	Head string
	// Target is the branch that the request would be merged into.
	Target string
	// Base is a commit of Target from before any merge of the request.
	Base                      string
	Author                    string
	Title, Description        string
	Open, Merged, Draft, Fork bool
}

// Comment is a published comment: in a thread, or on the request as a whole.
type Comment struct {
	ID int64
	// Thread is the forge's id of the comment's thread. It is empty outside threads.
	Thread string
	// RepliesTo holds the id of the thread's first comment, unless this is it. Gitea shows all
	// comments on one line as one thread, so there it holds each of ours that came before.
	RepliesTo []int64
	Author    User
	// Ours says that the token's account wrote it. Edited says that someone else may have changed it since.
	Ours, Edited bool
	Body         string
	URL          string
	// ResolvedByOthers implies Resolved.
	Resolved, ResolvedByOthers bool
}

// Review is new threads that are posted together, for one notification.
type Review struct {
	Body    string
	Threads []NewThread
	// Diff is the one that the anchors were checked against.
	Diff *Diff
}

// NewThread is a comment on the lines StartLine to Line of a file's new side.
type NewThread struct {
	Fingerprint     string
	Severity        report.Severity `json:",omitempty"`
	Path            string
	StartLine, Line int
	Body            string
}

// State is the verdict of a commit status.
type State string

// The states, as GitHub and Gitea spell them.
const (
	Success State = "success"
	Failure State = "failure"
	Errored State = "error"
	Pending State = "pending"
)

// StatusName is the name of our commit status.
const StatusName = "vetdiff"

// Status is our commit status.
type Status struct {
	State       State
	Description string
}

// Client is what a review needs of a forge.
type Client interface {
	PullRequest(context.Context, Ref) (PullRequest, error)
	OpenPullRequests(ctx context.Context, repo string) ([]PullRequest, error)
	// Diff returns the forge's own diff, which decides where a comment can stand.
	Diff(context.Context, PullRequest) (*Diff, error)
	// MergedWith returns the numbers of the merged requests that brought the commit in.
	MergedWith(ctx context.Context, repo, commit string) ([]int, error)
	// AllComments returns everyone's published comments, oldest first within a thread and on the request itself.
	AllComments(context.Context, Ref) ([]Comment, error)
	PostReview(context.Context, PullRequest, Review) error
	PostComment(ctx context.Context, ref Ref, body string) error
	// Reply answers a comment in its thread, or on the request if it has none or the forge cannot.
	Reply(ctx context.Context, ref Ref, to Comment, body string) error
	EditComment(ctx context.Context, ref Ref, comment Comment, body string) error
	SetResolved(ctx context.Context, ref Ref, comment Comment, resolved bool) error
	// SetStatus writes the status of the request's head, unless it is so already.
	SetStatus(context.Context, PullRequest, Status) error
	CanWrite(ctx context.Context, repo string, user User) (bool, error)
}

// Admin is what setting vetdiff up needs of a forge. No review uses it.
type Admin interface {
	// Access says who we are, and what the token is known to lack for reviewing the repository.
	Access(ctx context.Context, repo string) (Access, error)
	// Repositories lists those of a group or organisation that are not archived.
	Repositories(ctx context.Context, group string) ([]string, error)
	// SetWebhook adds the webhook, or updates the one that has its address.
	SetWebhook(ctx context.Context, repo string, hook Webhook) (added bool, err error)
	// SetGroupWebhook does the same for a group or organisation, which covers its later repositories too.
	SetGroupWebhook(ctx context.Context, group string, hook Webhook) (added bool, err error)
	// RemoveWebhook deletes the repository's webhook that has the address, if there is one.
	RemoveWebhook(ctx context.Context, repo, url string) (removed bool, err error)
	// RemoveGroupWebhook does the same for a group or organisation.
	RemoveGroupWebhook(ctx context.Context, group, url string) (removed bool, err error)
}

// API is all that a forge's folder implements.
type API interface {
	Client
	Admin
}

// Access is what a token may do.
type Access struct {
	Account string
	// Missing names each permission that the token lacks, as the forge's settings do.
	Missing []string
}

// User is an account on a forge.
type User struct {
	ID   int64
	Name string
}

// Webhook is where a forge sends its events.
type Webhook struct{ URL, Secret string }
