package webhook

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/git"
)

const (
	// maxBody is the most that GitHub and GitLab send.
	maxBody = 25 << 20
	// smallBody holds any usual delivery. Only a few larger ones are read at once.
	smallBody = 128 << 10
)

// receipt is the answer to a delivery. Its outcome labels the metric.
type receipt struct {
	status        int
	outcome, text string
}

func (s *service) receive(w http.ResponseWriter, r *http.Request) {
	started := time.Now()
	ctx, cancel := context.WithTimeout(r.Context(), clientTimeout)
	defer cancel()
	result := s.take(ctx, r.Header, http.MaxBytesReader(w, r.Body, maxBody))
	answer(w, result.status, result.text)
	s.metrics.deliveries.count(result.outcome)
	s.metrics.intake.observe(time.Since(started))
	if result.status >= http.StatusBadRequest {
		s.Log.Warn("delivery refused", "reason", result.text, "from", r.RemoteAddr)
	}
}

func (s *service) take(ctx context.Context, header http.Header, stream io.Reader) receipt {
	body, err := io.ReadAll(io.LimitReader(stream, smallBody))
	if err == nil && len(body) == smallBody {
		select {
		case s.largeBodies <- struct{}{}:
			defer func() { <-s.largeBodies }()
			body, err = io.ReadAll(io.MultiReader(bytes.NewReader(body), stream))
		case <-ctx.Done():
			return receipt{http.StatusServiceUnavailable, "failed", "too many large deliveries at once"}
		}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return receipt{http.StatusRequestEntityTooLarge, "malformed", "the body is over 25 MB"}
	} else if err != nil {
		return receipt{http.StatusRequestTimeout, "malformed", "the body did not arrive"}
	}
	if !s.server.Verify(header, body, s.Secret, time.Now()) {
		return receipt{
			http.StatusUnauthorized, "unsigned", "not signed by " + s.server.Name + " with the webhook's secret",
		}
	}

	event, err := s.server.ParseEvent(header, body)
	switch {
	case err != nil:
		return receipt{http.StatusBadRequest, "malformed", "the body is not the JSON of that event"}
	case event.Repo == "":
		return receipt{http.StatusOK, "ignored", "ignored: not an event that starts a review"}
	case !s.wellFormed(event):
		return receipt{http.StatusBadRequest, "malformed", "the event names no valid repository, request or commit"}
	case !s.Policy.Allows(event.Repo):
		return receipt{http.StatusOK, "ignored", "ignored: the repository is not on the allow-list"}
	}
	if err := s.keep(ctx, event); err != nil {
		s.Log.Error("storing a delivery failed", "request", event.Ref, "error", err)
		return receipt{http.StatusServiceUnavailable, "failed", "the job could not be stored"}
	}
	return receipt{http.StatusAccepted, "stored", "stored"}
}

func (s *service) wellFormed(event forge.Event) bool {
	if group := event.Queued; group != nil && (event.Number == 0 || !git.IsCommitID(group.Head) ||
		!git.IsCommitID(group.Base) || strings.ContainsAny(group.Branch+group.Target, "\x00:*")) {
		return false
	}
	return s.server.ValidRepo(event.Repo) && event.Number >= 0 && (event.Head == "" || git.IsCommitID(event.Head)) &&
		!strings.Contains(event.Target+event.PipelineOn, "\x00")
}

// keep stores what the event calls for, in one transaction.
func (s *service) keep(ctx context.Context, event forge.Event) error {
	event.Ref = key(event.Ref)
	return s.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error {
		isNew, err := q.AddRepository(ctx, event.Repo)
		if err == nil && isNew {
			err = s.ask(ctx, tx, q, wish{Ref: store.ScanOf(event.Repo), priority: unhurried})
		}
		version := s.Policy.version(event.Repo, event.Head, event.Target)
		switch {
		case err != nil:
		case event.AskedBy != nil:
			_, err = s.queue.InsertTx(ctx, tx, commandJob{event.Ref, *event.AskedBy}, nil)
		case event.Queued != nil:
			entry := wish{
				Ref: store.InQueue(event.Ref), Version: s.Policy.version(event.Repo, event.Head, event.Queued.Target),
			}
			err = errors.Join(s.ask(ctx, tx, q, entry), q.SetMergeGroup(ctx, entry.Ref, *event.Queued))
		case event.Commanded:
			err = s.ask(ctx, tx, q, wish{Ref: event.Ref, urgency: store.AtOnce})
		case event.Number != 0:
			err = s.ask(ctx, tx, q, wish{Ref: event.Ref, Version: version})
		case event.Push != nil:
			err = s.keepPush(ctx, tx, q, event.Repo, *event.Push)
		case event.PipelineOn != "":
			concerned, err := q.WithHead(ctx, event.Repo, event.PipelineOn)
			return errors.Join(err, s.askEach(ctx, tx, q, concerned, wish{}))
		}
		return err
	})
}

// keepPush asks for a scan, and for a look at the requests whose target has moved.
func (s *service) keepPush(ctx context.Context, tx *sql.Tx, q store.Queries, repo string, push forge.Push) error {
	var concerned []store.Request
	err := s.ask(ctx, tx, q, wish{Ref: store.ScanOf(repo)})
	if err == nil && git.IsCommitID(push.Commit) {
		err = q.AddPush(ctx, repo, push.Commit)
	}
	if err == nil && push.Branch != "" {
		concerned, err = q.Targeting(ctx, repo, store.Text(push.Branch))
	}
	return errors.Join(err, s.askEach(ctx, tx, q, concerned, wish{priority: unhurried}))
}

// key spells a request in one way, because forges take a repository's name in any letter case.
func key(ref forge.Ref) forge.Ref {
	return forge.Ref{Repo: strings.ToLower(ref.Repo), Number: ref.Number}
}
