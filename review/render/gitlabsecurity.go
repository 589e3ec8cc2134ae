package render

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
)

const (
	gitLabSchemaVersion = "15.2.1"
	gitLabTime          = "2006-01-02T15:04:05"
	// uncommitted is what GitLab's own analyser gives as the commit of a file on disk.
	uncommitted = "0000000"
)

// SAST writes GitLab's SAST report, of the weaknesses that are not secrets.
func SAST(w io.Writer, r *report.Report, options Options) error {
	return gitLabSecurity(w, r, options, "sast", func(issue report.Issue) bool {
		return issue.CWE != 0 && !issue.Secret && issue.Package == nil
	})
}

// SecretDetection writes GitLab's Secret Detection report.
func SecretDetection(w io.Writer, r *report.Report, options Options) error {
	return gitLabSecurity(w, r, options, "secret_detection", func(issue report.Issue) bool { return issue.Secret })
}

// DependencyScanning writes GitLab's Dependency Scanning report, of the malicious and vulnerable packages.
func DependencyScanning(w io.Writer, r *report.Report, options Options) error {
	return gitLabSecurity(w, r, options, "dependency_scanning", func(issue report.Issue) bool {
		return issue.Package != nil
	})
}

func gitLabSecurity(w io.Writer, r *report.Report, options Options, scanType string,
	belongs func(report.Issue) bool) error {
	vulnerabilities := []object{}
	for _, issue := range Shown(r, options) {
		if belongs(issue) {
			vulnerabilities = append(vulnerabilities, vulnerability(r, issue))
		}
	}
	status := "success"
	if r.ExitCode() == report.ExitIncomplete {
		status = "failure"
	}
	tool := object{"id": "vetdiff", "name": "vetdiff", "version": cmp.Or(options.Version, "unknown"),
		"vendor": object{"name": "vetdiff"}}
	messages := []object{}
	for _, gap := range r.Gaps {
		messages = append(messages, object{"level": "warn", "value": gap.Detail})
	}
	now := time.Now().UTC().Format(gitLabTime)
	return writeJSON(w, object{
		"version": gitLabSchemaVersion,
		"scan": object{"analyzer": tool, "scanner": tool, "type": scanType, "status": status,
			"start_time": now, "end_time": now, "messages": messages},
		"vulnerabilities": vulnerabilities,
	})
}

func vulnerability(r *report.Report, issue report.Issue) object {
	severity := [...]string{report.Note: "Info", report.Warning: "Medium", report.Error: "High"}[issue.Severity]
	location := object{"file": requiredPath(issue.Path), "start_line": issue.Line, "end_line": issue.EndLine}
	if p := issue.Package; p != nil {
		dependency := object{"package": object{"name": p.Name}, "version": cmp.Or(p.Version, "any"),
			"direct": p.Via == ""}
		location = object{"file": issue.Path, "dependency": dependency}
	}
	if issue.Secret {
		location["commit"] = object{"sha": cmp.Or(issue.Commit, r.Compared.Head, uncommitted)}
		if issue.Severity == report.Error {
			severity = "Critical"
		}
	}
	return object{
		"id":          issue.Fingerprint,
		"name":        fmt.Sprintf("%.255s", issue.Message),
		"description": problem(issue),
		"solution":    fmt.Sprintf("%.7000s", issue.Help),
		"severity":    severity,
		"location":    location,
		"identifiers": identifiers(issue),
	}
}

// identifiers has the advisories first, because GitLab tracks a finding by its first.
func identifiers(issue report.Issue) (all []object) {
	// GitLab refuses more than 20.
	const mostAdvisories = 18
	for _, id := range issue.Advisories[:min(len(issue.Advisories), mostAdvisories)] {
		database, _, _ := strings.Cut(strings.ToLower(id), "-")
		all = append(all, object{
			"type": database, "name": id, "value": id, "url": "https://osv.dev/vulnerability/" + url.PathEscape(id),
		})
	}
	return append(all, object{"type": "vetdiff_rule", "name": issue.Rule, "value": issue.Rule}, object{
		"type": "cwe", "name": fmt.Sprintf("CWE-%d", issue.CWE), "value": strconv.Itoa(issue.CWE),
		"url": WeaknessURL(issue.CWE),
	})
}
