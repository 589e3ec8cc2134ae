package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/alerts"
	"github.com/vetdiff/vetdiff/integrations/webhook/pages"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const longestAlertWait = 15 * time.Minute

// sendAlerts sends what is due, one at a time. It stops at a failure, and never gives an alert up.
func (s *service) sendAlerts(ctx context.Context) error {
	for ctx.Err() == nil {
		alert, claimed, err := s.store.ClaimAlert(ctx, s.Timing.Lease)
		if !claimed {
			return err
		}
		if err := s.sendAlert(ctx, alert); err != nil {
			return err
		}
	}
	return nil
}

func (s *service) sendAlert(ctx context.Context, alert store.Alert) error {
	// A stop must not come between sending and noting it, and both must end within the claim.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Timing.Lease)
	defer cancel()
	issue, _, err := s.store.Issue(ctx, alert.Issue)
	if err != nil {
		return err
	}
	sending, cancel := context.WithTimeout(ctx, s.Timing.Lease*2/3)
	defer cancel()
	if err := s.Alerts.Send(sending, alerts.Of(issue, pages.Link(s.server, issue), alert.Backlog)); err != nil {
		wait := min(s.Timing.FirstRetry<<min(alert.Attempts-1, 20), longestAlertWait)
		return errors.Join(err, s.store.AlertFailed(ctx, alert, cause(err), wait))
	}
	return s.store.AlertSent(ctx, alert)
}
