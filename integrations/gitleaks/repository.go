package gitleaks

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// Convert converts the gitleaks files in the request's folder, which is the repository's root.
// It writes nothing, and returns nil if there are none. The request needs only its Repo and Packs.
func Convert(ctx context.Context, request review.Request) (*Conversion, error) {
	root, err := os.OpenRoot(request.Repo.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	config, configErr := root.ReadFile(ConfigFile)
	ignored, ignoredErr := root.ReadFile(IgnoreFile)
	for _, err := range []error{configErr, ignoredErr} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if configErr != nil && ignoredErr != nil {
		return nil, nil
	}
	c, err := ConvertConfig(config)
	if err != nil {
		return nil, err
	}
	// Old commits have no settings that know the converted formats.
	if request.Policy.Enforced, err = json.Marshal(map[string]any{secretconfig.Section().Key: c.Secrets}); err != nil {
		return nil, err
	}
	request.Rules = review.SecretPacks()
	c.convertIgnored(ignored, finderFor(ctx, request))
	return c, ctx.Err()
}

// finderFor reviews each commit, and the work tree, at most once.
func finderFor(ctx context.Context, request review.Request) finder {
	var reviews source.Memo
	type outcome struct {
		result *report.Report
		err    error
	}
	return func(commit, path string) ([]report.Issue, error) {
		reviewed := source.Remember(&reviews, commit, func() (o outcome) {
			request.Target = review.Files{}
			if commit != "" {
				if _, err := request.Repo.Output(ctx, "cat-file", "-e", commit+"^{commit}"); err != nil {
					return outcome{err: errors.New("this clone does not have its commit")}
				}
				request.Target = review.Branch{Head: commit, FromRoot: true}
				if parent, err := request.Repo.Output(ctx, "rev-parse", "-q", "--verify", commit+"^"); err == nil {
					request.Target = review.Branch{Head: commit, Base: parent}
				}
			}
			o.result, o.err = review.Run(ctx, request)
			return o
		})
		if reviewed.err != nil {
			return nil, reviewed.err
		}
		return slices.DeleteFunc(slices.Clone(reviewed.result.Issues), func(issue report.Issue) bool {
			return !issue.Secret || path != "" && issue.Path != path
		}), nil
	}
}
