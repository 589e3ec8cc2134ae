package main

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	citemplates "github.com/vetdiff/vetdiff/ci-templates"
	"github.com/vetdiff/vetdiff/review/git"
)

func init() { registerCheckup(checkup{"pipeline", 37, checkPipeline}) }

// placeholder is a word of a template's job that a user must replace.
type placeholder struct{ word, flag, meaning string }

func placeholdersIn(job []byte) (left []placeholder) {
	for _, each := range []placeholder{
		{citemplates.Source, "--source", "the repository that holds your copy of vetdiff"},
		{citemplates.Image, "--image", "your image of vetdiff"},
	} {
		if bytes.Contains(job, []byte(each.word)) {
			left = append(left, each)
		}
	}
	return left
}

func checkPipeline(ctx context.Context, repo git.Repo) (string, error) {
	root, err := repo.Root(ctx)
	if err != nil {
		return "", notInUse("not in a git repository")
	}
	var jobs []string
	for _, pattern := range []string{".gitlab-ci.yml", ".*/workflows/*.y*ml"} {
		names, _ := fs.Glob(os.DirFS(root), pattern) // The patterns are well formed.
		for _, name := range names {
			job, err := fs.ReadFile(os.DirFS(root), name)
			if err != nil {
				return "", err
			}
			if left := placeholdersIn(job); left != nil {
				return "", fmt.Errorf("the job cannot run: in %s, replace %s with %s", name, left[0].word,
					left[0].meaning)
			}
			if bytes.Contains(job, []byte("vetdiff")) {
				jobs = append(jobs, name)
			}
		}
	}
	if jobs == nil {
		return "", notInUse("no job names vetdiff; `vetdiff init` adds one")
	}
	return "named in " + strings.Join(jobs, ", "), nil
}
