package pages

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/render"
)

const (
	defaultLimit = "100"
	maxLimit     = 1000
	// batchTime is how long a client may take over each part of an export.
	batchTime = time.Minute
)

func (s *Site) json(w http.ResponseWriter, r *http.Request) error {
	picked, err := selectionOf(r)
	if err != nil {
		return err
	}
	limit, err := strconv.Atoi(cmp.Or(r.FormValue("limit"), defaultLimit))
	if err != nil || limit < 1 || limit > maxLimit {
		return badRequest(fmt.Sprint("limit must be from 1 to ", maxLimit))
	}
	page, err := s.list(r, picked, limit)
	if err != nil {
		return err
	}
	type linked struct {
		store.Issue
		URL string `json:"url"`
	}
	answer := struct {
		Issues []linked `json:"issues"`
		Total  int      `json:"total"`
		Next   string   `json:"next,omitempty"`
	}{[]linked{}, page.Total, page.Next}
	for _, issue := range page.Issues {
		answer.Issues = append(answer.Issues, linked{issue, Link(s.Server, issue)})
	}
	if page.Next != "" {
		w.Header().Set("Link", "<"+page.Next+`>; rel="next"`)
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(answer)
}

// csv streams every issue that the filters pick, a batch at a time, so that it holds no connection to the database.
func (s *Site) csv(w http.ResponseWriter, r *http.Request) error {
	picked, err := selectionOf(r)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="vetdiff-issues.csv"`)
	out := csv.NewWriter(w)
	// Without the byte order mark, Excel takes the file for one in the local code page.
	_ = out.Write([]string{
		"\uFEFFrepository", "rule", "severity", "state", "path", "line", "message", "excerpt", "fingerprint", "commit",
		"request", "author", "first_seen", "changed_at", "changed_by", "reason", "url",
	})
	for {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(batchTime))
		batch, err := s.Store.Issues(r.Context(), picked.Filter, picked.before, maxLimit)
		if err != nil {
			// A broken connection is the only way left to say that the file is not whole.
			panic(http.ErrAbortHandler)
		}
		for _, issue := range batch {
			_ = out.Write(s.row(issue))
			picked.before = issue.ID
		}
		if out.Flush(); len(batch) < maxLimit || out.Error() != nil {
			return nil //nolint:nilerr // The client has gone.
		}
	}
}

func (s *Site) row(i store.Issue) []string {
	request := ""
	if i.Request != 0 {
		request = strconv.Itoa(i.Request)
	}
	return []string{
		cell(i.Repository), cell(i.Rule), i.Severity.String(), string(i.State), cell(i.Path), strconv.Itoa(i.Line),
		cell(i.Message), cell(i.Excerpt), cell(i.Fingerprint), cell(i.Commit), request, cell(i.Author),
		i.FirstSeen.Format(time.RFC3339), i.At.Format(time.RFC3339), cell(i.By), cell(i.Reason), Link(s.Server, i),
	}
}

// cell keeps a text from being taken for a formula or a number, by an apostrophe before it. Where
// the list separator is a semicolon, a spreadsheet starts a new cell after each, so those get one too.
func cell(text string) string {
	parts := strings.Split(strings.ReplaceAll(render.Printable(strings.TrimSpace(text)), "\t", " "), ";")
	for i, part := range parts {
		start := strings.TrimLeft(part, ` "`)
		isNumber := start != "" && strings.Trim(start, "0123456789.eE") == "" && i == 0
		if isNumber || strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
