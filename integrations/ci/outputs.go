package ci

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/forge/github"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
	"github.com/vetdiff/vetdiff/review/render"
)

const (
	// CodeQualityFile is where GitLab's templates look for the report.
	CodeQualityFile = "gl-code-quality-report.json"
	// maxJobSummary is below GitHub's limit of 1 MiB a step.
	maxJobSummary = 1_000_000
)

// WriteOutputs gives the report to the pipeline in the ways that need no token:
// a job summary and annotations on GitHub, a Code Quality report on GitLab.
func WriteOutputs(job Job, result Result, env connect.Env, annotations io.Writer) error {
	shown := *result.Report
	if result.Unposted != "" {
		shown.Notices = append([]string{result.Unposted}, shown.Notices...)
	}
	if job.Server.Kind == gitlab.Kind {
		// The request may have put a link in the file's place.
		path := filepath.Join(job.Checkout, CodeQualityFile)
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return writeFile(path, os.O_EXCL, func(w io.Writer) error {
			return render.CodeQuality(w, &shown, render.Options{})
		})
	}
	if job.Server.Kind == github.Kind && !result.Posted {
		if err := render.GitHub(annotations, &shown, render.Options{}); err != nil {
			return err
		}
	}
	if path := env.Get("GITHUB_STEP_SUMMARY"); path != "" {
		return writeFile(path, os.O_APPEND, func(w io.Writer) error {
			_, err := io.WriteString(w, render.Page{Limit: maxJobSummary, Cost: true}.Markdown(&shown))
			return err
		})
	}
	return nil
}

func writeFile(path string, flag int, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o644) // The runner reads it as another user.
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// Log keeps reviewed text in a job's log from being taken for a workflow command.
// It holds an unfinished line back until Flush.
type Log struct {
	Out     io.Writer
	pending []byte
}

func (l *Log) Write(text []byte) (int, error) {
	whole := bytes.LastIndexByte(text, '\n') + 1
	if whole > 0 {
		l.pending = append(l.pending, text[:whole]...)
		if err := l.Flush(); err != nil {
			return 0, err
		}
	}
	l.pending = append(l.pending, text[whole:]...)
	return len(text), nil
}

// Flush writes what is held back.
func (l *Log) Flush() error {
	_, err := io.WriteString(l.Out, render.Inert(string(l.pending)))
	l.pending = l.pending[:0]
	return err
}
