package review

import (
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/report"
)

// unexamined says of each watched subject why its rule did not look at its file, if it did not.
// A file that is gone needs no look, unless the review is of commits, which keep their files.
func (s *session) unexamined(request Request, result *report.Report) map[report.Subject]string {
	present, skipped := map[string]bool{}, map[string]string{}
	for _, file := range result.Files {
		present[file.Path] = !file.Deleted
	}
	for _, file := range result.Skipped {
		skipped[file.Path] = file.Reason
	}
	_, ofCommits := request.Target.(Commits)
	reasons := map[report.Subject]string{}
	for _, watched := range request.Watched {
		if !present[watched.Path] && !ofCommits {
			continue
		}
		by := s.settings.Rules.Rule(watched.Rule)
		if by == nil {
			reasons[watched] = "its rule is switched off"
			continue
		}
		subject := config.Subject{Rule: by.ID, Path: watched.Path, Secret: by.CWE == report.SecretCWE}
		switch {
		case s.settings.Config.SeverityOf(subject, by.Severity) == 0:
			reasons[watched] = "the settings switch its rule off for this file"
		case skipped[watched.Path] != "" && !by.EveryFile && !subject.Secret:
			reasons[watched] = "its file is skipped: " + skipped[watched.Path]
		}
	}
	return reasons
}
