package pages

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/config"
)

// selection is the query that the list, the API and the export share.
type selection struct {
	store.Filter
	// before is the id past which the list goes on, or 0.
	before int64
	query  url.Values
}

func selectionOf(r *http.Request) (s selection, err error) {
	s.query = r.URL.Query()
	get := func(name string) string { return strings.TrimSpace(s.query.Get(name)) }
	s.Filter = store.Filter{
		Repo: strings.ToLower(get("repository")), Rule: config.Normal(get("rule")), Author: get("author"),
		State: store.State(strings.ToLower(get("state"))),
	}
	// A misspelt filter must not pass for one that picks everything.
	names := []string{"repository", "rule", "severity", "state", "author", "before", "limit"}
	for name := range s.query {
		if !slices.Contains(names, name) {
			return s, badRequest(fmt.Sprintf("%q is not one of %s", name, strings.Join(names, ", ")))
		}
	}
	if !slices.Contains([]store.State{"", store.Open, store.Fixed, store.Dismissed}, s.State) {
		return s, badRequest("state must be one of open, fixed, dismissed")
	}
	if get("severity") != "" && s.Severity.UnmarshalText([]byte(get("severity"))) != nil {
		return s, badRequest("severity must be one of error, warning, note")
	}
	if get("before") != "" {
		if s.before, err = strconv.ParseInt(get("before"), 10, 64); err != nil {
			return s, badRequest("before must be an issue's id")
		}
	}
	return s, nil
}

// address is that of a path with the same filters, which goes on past an issue unless before is 0.
func (s selection) address(path string, before int64) string {
	query := maps.Clone(s.query)
	if query.Del("before"); before != 0 {
		query.Set("before", strconv.FormatInt(before, 10))
	}
	return path + "?" + query.Encode()
}

// listing is one page of issues.
type listing struct {
	Issues []store.Issue
	Total  int
	// Next is the relative address of the next page, if there is one.
	Next string
}

func (s *Site) list(r *http.Request, picked selection, limit int) (page listing, err error) {
	if page.Issues, err = s.Store.Issues(r.Context(), picked.Filter, picked.before, limit+1); err != nil {
		return page, err
	}
	if len(page.Issues) > limit {
		page.Issues, page.Next = page.Issues[:limit], picked.address("issues", page.Issues[limit-1].ID)
	}
	page.Total, err = s.Store.Count(r.Context(), picked.Filter)
	return page, err
}

func (s *Site) issues(r *http.Request) (any, error) {
	picked, err := selectionOf(r)
	if err != nil {
		return nil, err
	}
	page, err := s.list(r, picked, pageRows)
	return struct {
		listing
		Filter store.Filter
		Export string
	}{page, picked.Filter, picked.address("issues.csv", 0)}, err
}

func (s *Site) dismissals(r *http.Request) (any, error) {
	before := time.Now().Add(time.Hour)
	if nanoseconds, err := strconv.ParseInt(r.FormValue("before"), 10, 64); err == nil {
		before = time.Unix(0, nanoseconds)
	}
	var page listing
	var errs [2]error
	page.Total, errs[0] = s.Store.Count(r.Context(), store.Filter{State: store.Dismissed})
	if page.Issues, errs[1] = s.Store.Dismissals(r.Context(), before, pageRows+1); len(page.Issues) > pageRows {
		page.Issues = page.Issues[:pageRows]
		page.Next = fmt.Sprint("dismissals?before=", page.Issues[pageRows-1].At.UnixNano())
	}
	return page, errors.Join(errs[:]...)
}

func (s *Site) named(r *http.Request) (store.Issue, error) {
	id, _ := strconv.ParseInt(r.FormValue("id"), 10, 64)
	issue, exists, err := s.Store.Issue(r.Context(), id)
	if err == nil && !exists {
		err = refusal{http.StatusNotFound, "there is no issue with that id"}
	}
	return issue, err
}

func (s *Site) issue(r *http.Request) (any, error) {
	issue, err := s.named(r)
	if err != nil {
		return nil, err
	}
	history, historyErr := s.Store.History(r.Context(), issue.ID)
	sources, sourcesErr := s.Store.SourcesOf(r.Context(), issue.ID)
	var places []anchor
	for _, seen := range sources {
		switch seen.Source {
		case store.DefaultBranch:
			places = append(places, anchor{Link(s.Server, issue), "the default branch"})
		case store.Commits:
			places = append(places, anchor{
				s.Server.CommitURL(issue.Repository, seen.Commit), fmt.Sprintf("commit %.10s", seen.Commit),
			})
		default:
			request := forge.Ref{Repo: issue.Repository, Number: int(seen.Source)}
			places = append(places, anchor{s.Server.RequestURL(request), fmt.Sprint("request ", request.Number)})
		}
	}
	page := struct {
		Issue      store.Issue
		History    []store.Change
		Places     []anchor
		ByOperator bool
	}{issue, history, places, issue.State == store.Dismissed && issue.By == store.Operator}
	return page, errors.Join(historyErr, sourcesErr)
}

// operatorReasons are fixed, because free text would reach comments without passing the engine's mask.
func operatorReasons() []string {
	return []string{"the secret was rotated", "it is a false alarm", "it is test data", "the risk is accepted"}
}

// dismiss closes what no request can, such as a rotated secret in history. Without a reason it takes that back.
func (s *Site) dismiss(w http.ResponseWriter, r *http.Request) error {
	issue, err := s.named(r)
	if err != nil {
		return err
	}
	reason := r.PostFormValue("reason")
	if reason != "" && !slices.Contains(operatorReasons(), reason) {
		return badRequest("reason must be one of: " + strings.Join(operatorReasons(), "; "))
	}
	if err := s.Store.DismissAsOperator(r.Context(), issue, reason); err != nil {
		return err
	}
	sources, err := s.Store.SourcesOf(r.Context(), issue.ID)
	for _, seen := range sources {
		if seen.Source > 0 {
			err = errors.Join(err, s.Review(r.Context(), forge.Ref{Repo: issue.Repository, Number: int(seen.Source)}))
		}
	}
	if err == nil {
		seeOther(w, fmt.Sprint("issue?id=", issue.ID))
	}
	return err
}
