package pages

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

func (s *Site) status(r *http.Request) (any, error) {
	var page struct {
		Owed, Alerts    int
		AlertFailure    string
		Queue, Failures []store.Request
		Gaps            []store.Scanned
		Reviews         []store.Review
	}
	var errs [6]error
	var scans int
	ctx := r.Context()
	page.Owed, scans, errs[0] = s.Store.Owed(ctx)
	page.Owed += scans
	page.Queue, errs[1] = s.Store.Queue(ctx, pageRows)
	page.Failures, errs[2] = s.Store.Failures(ctx, pageRows)
	page.Reviews, errs[3] = s.Store.RecentReviews(ctx, pageRows)
	page.Alerts, page.AlertFailure, errs[4] = s.Store.OwedAlerts(ctx)
	page.Gaps, errs[5] = s.Store.ScanTimes(ctx)
	page.Gaps = slices.DeleteFunc(page.Gaps, func(scan store.Scanned) bool { return scan.Gap == "" })
	return page, errors.Join(errs[:]...)
}

func (s *Site) requestNamed(r *http.Request) (forge.Ref, error) {
	number, err := strconv.Atoi(r.FormValue("number"))
	if err != nil || !s.Server.ValidRepo(r.FormValue("repo")) {
		return forge.Ref{}, badRequest("the form names no request")
	}
	return forge.Ref{Repo: r.FormValue("repo"), Number: number}, nil
}

func (s *Site) retry(w http.ResponseWriter, r *http.Request) error {
	request, err := s.requestNamed(r)
	if err == nil {
		err = s.Review(r.Context(), request)
	}
	if err == nil {
		seeOther(w, "status")
	}
	return err
}

func (s *Site) preview(r *http.Request) (any, error) {
	request, err := s.requestNamed(r)
	if err != nil {
		return nil, err
	}
	preview, exists, err := s.Store.Preview(r.Context(), request)
	if err == nil && !exists {
		err = refusal{http.StatusNotFound, "that request has had no review in silent mode"}
	}
	return struct {
		Ref forge.Ref
		store.Preview
	}{request, preview}, err
}
