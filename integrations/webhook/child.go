package webhook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
)

// errCrashed is a review's process that ended without a report, as after an abort in a parser's C code.
var errCrashed = errors.New("the review crashed")

// Order is one review, for a process of its own.
type Order struct {
	Dir string
	// One of Branch, Commits and Tree is set.
	Branch  *review.Branch
	Commits *review.Commits
	Tree    *review.Tree

	Rules        []string
	SettingsFrom string
	Policy       review.Policy
	RuleFolders  []string
	Texts        map[string]string
	About        review.About
	Watched      []report.Subject
	// Background lowers the process's priority below that of reviews.
	Background bool
	// ModelTokens is the budget of the second review, or 0 for none.
	ModelTokens int
	Earlier     []agent.Earlier
}

func (o Order) target() review.Target {
	switch {
	case o.Commits != nil:
		return *o.Commits
	case o.Tree != nil:
		return *o.Tree
	}
	return *o.Branch
}

// Deliveries are answered before reviews run, and reviews before scans.
const reviewNiceness, scanNiceness = 10, 19

// withheld names the variables that a review has no use for.
var withheld = []string{
	"VETDIFF_TOKEN", "GITHUB_TOKEN", "GITLAB_TOKEN", "GITEA_TOKEN", "VETDIFF_WEBHOOK_SECRET", "VETDIFF_ADMIN_TOKEN",
	"VETDIFF_GITHUB_APP_KEY", "VETDIFF_DATABASE", "PGPASSWORD", "VETDIFF_ALERT_URL",
}

// reviewInChild runs the command, which must call RunOrder. Its stderr is dropped, because a crash could print reviewed
// code.
func reviewInChild(ctx context.Context, command []string, order Order) (*report.Report, error) {
	child := exec.CommandContext(ctx, command[0], command[1:]...)
	child.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(withheld, name)
	})
	var answer bytes.Buffer
	child.Stdout, child.WaitDelay = &answer, time.Second
	git.Isolate(child)
	// The pipe stays open until the child ends, so that the child sees it if the service is killed.
	stdin, err := child.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := child.Start(); err != nil {
		return nil, fmt.Errorf("starting the review: %w", err)
	}
	niceness := reviewNiceness
	if order.Background {
		niceness = scanNiceness
	}
	lowerPriority(child.Process, niceness)
	sendErr := gob.NewEncoder(stdin).Encode(order)
	if err := child.Wait(); ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("%w (%w)", errCrashed, err)
	}
	found := &report.Report{}
	return found, errors.Join(sendErr, gob.NewDecoder(&answer).Decode(found))
}

// RunOrder is the child's side. equip returns a request with the packs and the second reviewer.
func RunOrder(ctx context.Context, stdin io.Reader, stdout io.Writer, equip func(Order) (review.Request, error)) error {
	var order Order
	if err := gob.NewDecoder(stdin).Decode(&order); err != nil {
		return fmt.Errorf("reading the order: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		cancel()
	}()

	var found *report.Report
	request, err := equip(order)
	if err == nil {
		request.Repo, request.Target = git.OpenBare(order.Dir), order.target()
		request.Rules, request.Texts, request.About = order.Rules, order.Texts, order.About
		request.SettingsFrom, request.Policy, request.Watched = order.SettingsFrom, order.Policy, order.Watched
		found, err = review.Run(ctx, request)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		found = forge.FailedReport(cmp.Or(order.Branch, &review.Branch{}).Head, err)
	}
	return gob.NewEncoder(stdout).Encode(found)
}
