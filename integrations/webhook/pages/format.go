package pages

import (
	"fmt"
	"html/template"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// Link is where the forge shows an issue: its line, or else its request or commit.
func Link(server forge.Server, issue store.Issue) string {
	switch {
	case issue.SeenAt == "":
		return server.RequestURL(forge.Ref{Repo: issue.Repository, Number: issue.Request})
	case issue.Path == "":
		return server.CommitURL(issue.Repository, issue.SeenAt)
	}
	return server.LineURL(issue.Repository, issue.SeenAt, issue.Path, issue.Line)
}

func (s *Site) functions() template.FuncMap {
	return template.FuncMap{
		"forge": func() string { return s.Server.URL },
		"mode":  s.Mode,
		"link":  func(issue store.Issue) string { return Link(s.Server, issue) },
		"request": func(repo string, number int) string {
			return s.Server.RequestURL(forge.Ref{Repo: repo, Number: number})
		},
		"work":     s.work,
		"weakness": render.WeaknessURL,
		"visible":  render.Printable,
		"trim":     strings.TrimSpace,
		"counted": func(count int, noun string) string {
			return grouped(count) + strings.TrimLeft(report.Counted(count, noun), "0123456789")
		},
		"number":  grouped,
		"list":    func(items ...any) []any { return items },
		"reasons": operatorReasons,
		"ago":     ago,
		"took":    func(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) },
	}
}

// anchor is a link with its text.
type anchor struct{ Address, Text string }

// work names a row of the queue, which may be a request, its entry in a merge queue, or a scan.
func (s *Site) work(key forge.Ref) anchor {
	switch request := store.InQueue(key); {
	case store.IsScan(key):
		return anchor{s.Server.URL + "/" + key.Repo, "scan of " + key.Repo}
	case store.IsQueueEntry(key):
		return anchor{s.Server.RequestURL(request), request.String() + " in the merge queue"}
	}
	return anchor{s.Server.RequestURL(key), key.String()}
}

// grouped writes a count with commas between its thousands.
func grouped(count int) string {
	if count < 1000 {
		return strconv.Itoa(count)
	}
	return fmt.Sprintf("%s,%03d", grouped(count/1000), count%1000)
}

func ago(then time.Time) string {
	const day = 24 * time.Hour
	switch since := time.Since(then); {
	case then.Unix() <= 0:
		return "never"
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return report.Counted(int(since/time.Minute), "minute") + " ago"
	case since < 2*day:
		return report.Counted(int(since/time.Hour), "hour") + " ago"
	case since < 30*day:
		return report.Counted(int(since/day), "day") + " ago"
	}
	return then.UTC().Format(time.DateOnly)
}
