package ci

import (
	"context"
	"fmt"
	"os"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
)

// Options say how to do a job.
type Options struct {
	Env connect.Env
	// Request holds the packs and the user's choices. Run fills in what to review.
	Request review.Request
	// Agent, if set, makes the second reviewer, who has to know the threads of earlier runs.
	Agent func(agent.Options) (agent.Reviewer, error)
	Post  bool
	// Log tells the user what is not part of the report.
	Log func(string)
	// Patience, if set, replaces the dialer's.
	Patience *forge.Patience
}

// Result is a finished review.
type Result struct {
	Report *report.Report
	// Posted says that the request's comments show the report.
	Posted bool
	// Unposted explains a lack of comments that is no fault, such as on a fork.
	Unposted string
	// PostErr is set if there was a token, and posting failed.
	PostErr error
	// Held says that the job must fail although its report passes. Its result shows on the commit,
	// where it would also unblock another request that has the same head.
	Held bool
}

type run struct {
	Job
	Options
	connection *forge.Connection
	hasToken   bool
	// request is as the forge has it, if it was asked.
	request forge.PullRequest
	// conversation is nil outside a request, and if its comments cannot be read.
	conversation *forge.Conversation
	answers      []forge.Answer
	// commentsErr forbids posting: without the comments, dismissed issues would reopen and a model's would count as
	// fixed.
	commentsErr error
}

// Run reviews the job's change, and posts the report if it is asked to and can.
func Run(ctx context.Context, job Job, options Options) (Result, error) {
	dialer, err := forge.NewDialer(job.Server)
	if err != nil {
		return Result{}, err
	}
	if options.Patience != nil {
		dialer.Patience = *options.Patience
	}
	token := options.Env.Token(job.Server)
	r := &run{Job: job, Options: options, hasToken: token != ""}
	if r.connection, err = dialer.Dial("token", forge.FixedToken(token)); err != nil {
		return Result{}, err
	}
	if err := r.askForge(ctx); err != nil {
		return Result{}, err
	}

	r.readConversation(ctx)
	result := Result{}
	if result.Report, err = r.review(ctx); err != nil {
		return result, err
	}
	r.hear(ctx, result.Report)
	if r.Post && r.Number != 0 {
		r.post(ctx, &result)
	}
	return result, nil
}

// askForge fills in what only the forge knows.
func (r *run) askForge(ctx context.Context) error {
	if r.Head != "" && (!r.TargetGuessed || !r.hasToken) {
		return nil
	}
	request, err := r.connection.PullRequest(ctx, r.Ref)
	switch {
	case err != nil && r.Head != "":
		r.Log(fmt.Sprintf("could not read %s, so comparing with %s: %v", r.Ref, r.Target, err))
		return nil
	case forge.Denied(err) && !r.hasToken:
		return fmt.Errorf("reading %s: %w; if it is private: %w", r.Ref, err, r.Env.NoToken(r.Server))
	case err != nil:
		return fmt.Errorf("reading %s: %w", r.Ref, err)
	case r.Head != "":
		r.Target = request.Target
		return nil
	case !git.IsCommitID(request.Head):
		return fmt.Errorf("%s has no commit to review", r.Ref)
	}
	r.request = request
	r.Ref, r.Head, r.Target = request.Ref, request.Head, request.Target
	if !request.Open && git.IsCommitID(request.Base) {
		// The target of a merged request holds its commits.
		r.Target, r.Base = "", request.Base
	}
	return nil
}

func (r *run) review(ctx context.Context) (*report.Report, error) {
	dir, err := os.MkdirTemp("", "vetdiff-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	history, err := r.fetch(ctx, dir)
	if err != nil {
		return nil, err
	}

	request := r.Request
	request.Repo, request.SettingsFrom = history.Repo, history.base
	request.Target = review.Branch{Base: history.base, Head: r.Head, FromRoot: history.base == ""}
	var earlier []agent.Earlier
	if r.conversation != nil {
		request.Texts, earlier = r.conversation.Texts(), forge.Earlier(r.conversation.Ours())
	}
	if r.Agent != nil {
		if request.Agent, err = r.Agent(agent.Options{Earlier: earlier}); err != nil {
			return nil, err
		}
	}
	if request.Agent != nil {
		request.About = r.about(ctx)
	}
	found, err := review.Run(ctx, request)
	if err != nil && ctx.Err() == nil {
		// The request should show the cause, such as settings that it breaks.
		return forge.FailedReport(r.Head, err), nil
	}
	return found, err
}

// about returns what the request says of itself. A model can do without it, so a failure is only logged.
func (r *run) about(ctx context.Context) review.About {
	request := r.request
	if request.Title == "" && r.Number != 0 && r.hasToken {
		var err error
		if request, err = r.connection.PullRequest(ctx, r.Ref); err != nil {
			r.Log(fmt.Sprintf("the model gets no title, since %s could not be read: %v", r.Ref, err))
		}
	}
	return review.About{Title: request.Title, Description: request.Description}
}
