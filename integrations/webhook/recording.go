package webhook

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/report"
)

// ownWords are the parts of a request that are scanned for secrets beside its commits.
var ownWords = []string{"title", "description"}

// textName stands in the inventory where a file's path would.
func (a *attempt) textName(part string) string {
	return fmt.Sprintf("the %s of request %d", part, a.request.Number)
}

// texts returns what the review has to mask and scan beside the code.
func (a *attempt) texts() map[string]string {
	if a.conversation == nil {
		return nil
	}
	texts := a.conversation.Texts()
	texts[a.textName("title")], texts[a.textName("description")] = a.request.Title, a.request.Description
	return texts
}

func (a *attempt) honourLasting(ctx context.Context) error {
	lasting, err := a.store.LastingDismissals(ctx, a.lease.Repo)
	a.report.Dismiss(lasting)
	return err
}

// record applies the dismissals to a new report, and stores its issues. That comes before
// posting, so that a forge in trouble delays no alert.
func (a *attempt) record(ctx context.Context) (err error) {
	found := a.report
	if found == nil {
		return nil
	}
	if a.mode() == Silent {
		a.conversation.Honour(found)
	} else if a.answers, err = a.connection.Hear(ctx, a.conversation, found); err != nil {
		return err
	}
	// What other requests dismissed is stored with them.
	sightings := sightingsOf(found)
	if err := a.honourLasting(ctx); err != nil {
		return err
	}
	for _, part := range ownWords {
		secrets := found.Texts[a.textName(part)].Secrets
		for _, secret := range secrets {
			sightings = append(sightings, store.Sighting{Issue: secret})
		}
		if len(secrets) > 0 {
			found.Notices = append(found.Notices,
				fmt.Sprintf("the request's %s holds a secret; rotate it, and edit it out", part))
		}
	}
	for i, each := range sightings {
		sightings[i].Author, sightings[i].Alert = a.request.Author, a.alerting(each.Issue, store.AlertAsNew)
	}
	return a.store.Record(ctx, store.Survey{
		Repo: a.lease.Repo, Source: store.Source(a.request.Number), Sightings: sightings, Covers: coveredBy(found),
		By: a.request.Author, Reason: fmt.Sprintf("request %d no longer has it", a.request.Number),
		Unexamined: found.Unexamined,
	})
}

// recordClosing hands a merged request's issues over to the next scan.
func (a *attempt) recordClosing(ctx context.Context) error {
	if !a.request.Merged {
		return a.store.Abandon(ctx, a.lease.Ref, "")
	}
	return a.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error {
		return errors.Join(q.Merge(ctx, a.lease.Ref), a.ask(ctx, tx, q, wish{Ref: store.ScanOf(a.lease.Repo)}))
	})
}

// sightingsOf returns a report's open and dismissed issues.
func sightingsOf(found *report.Report) (sightings []store.Sighting) {
	for _, issue := range found.Issues {
		sightings = append(sightings, store.Sighting{Issue: issue})
	}
	for _, s := range found.Suppressed {
		sighting := store.Sighting{Issue: s.Issue, Ignored: cmp.Or(s.Reason, "no reason was given")}
		if s.By != "" {
			sighting.Ignored, sighting.Dismissal = "", &report.Dismissal{By: s.By, Reason: s.Reason}
		}
		sightings = append(sightings, sighting)
	}
	for _, issue := range found.Exempted {
		sightings = append(sightings, store.Sighting{Issue: issue, Ignored: "an exemption in the settings hides it"})
	}
	for i, each := range sightings {
		sightings[i].SeenAt = cmp.Or(each.Commit, found.Compared.Head)
	}
	return sightings
}

// watchedAmong returns the subjects of which a review must say whether it looked at them. Secrets are left
// to the scan of commits, which runs whatever packs the settings pick, and a model's claims to coveredBy.
func watchedAmong(earlier []store.Seen) (watched []report.Subject) {
	for _, each := range earlier {
		if !each.InHistory && report.PackOf(each.Rule) != report.ModelPack {
			watched = append(watched, each.Subject)
		}
	}
	return watched
}

// coveredBy keeps a failure, a lack of advisories or a review without the model from passing for a fix.
func coveredBy(found *report.Report) func(rule, path string) bool {
	return func(rule, path string) bool {
		if report.PackOf(rule) == report.ModelPack &&
			(found.SecondReview == nil || found.SecondReview.Incomplete != "") {
			return false
		}
		return !found.Hindered(rule, path)
	}
}

const maliciousRule = "dependencies/malicious-package"

// alerting says how an issue alerts, if it is of a kind that does. Notes are guesses, and wake nobody.
func (s *service) alerting(issue report.Issue, how store.Alerting) store.Alerting {
	switch {
	case !issue.Secret && issue.Rule != maliciousRule || issue.Severity == report.Note:
		return store.NoAlert
	case s.Alerts == nil:
		// An address that is set later must not get all the past at once.
		return store.AlertWaived
	}
	return how
}
