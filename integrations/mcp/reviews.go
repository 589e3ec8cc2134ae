package mcp

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
)

type reviewInput struct {
	RepoPath     string   `json:"repo_path,omitempty" jsonschema:"The repository. By default, the project's folder."`
	TargetBranch string   `json:"target_branch,omitempty" jsonschema:"The base branch, or HEAD for uncommitted work."`
	Rules        []string `json:"rules,omitempty" jsonschema:"Only these packs or rule ids."`
	Paths        []string `json:"paths,omitempty" jsonschema:"Only these files and folders, relative to repo_path."`
}

func (c call) reviewCode(input reviewInput) (findings, error) {
	dir, err := c.roots.resolve(c.roots[0], input.RepoPath)
	if err != nil {
		return findings{}, err
	}
	request := review.Request{
		Repo: git.Repo{Dir: dir}, Target: review.Branch{Base: input.TargetBranch}, Packs: c.Packs(), Rules: input.Rules,
	}
	for _, given := range input.Paths {
		path, err := c.roots.resolve(dir, given)
		if err == nil {
			path, err = filepath.Rel(dir, path)
		}
		if err != nil {
			return findings{}, err
		}
		request.Paths = append(request.Paths, path)
	}
	top, err := request.Repo.Root(c.ctx)
	if err != nil {
		return findings{}, err
	}
	isWhole := c.roots.contain(filepath.FromSlash(top))
	if !isWhole && len(request.Paths) == 0 {
		request.Paths = []string{"."}
	}
	result, err := review.Run(c.ctx, request)
	if err != nil {
		return findings{}, err
	}
	for i := range result.Issues {
		if !isWhole {
			// A flow may begin in a part of the repository that lies outside the roots.
			result.Issues[i].Trace = nil
		}
	}
	found, _ := capped(result)
	return found, nil
}

type scanInput struct {
	Path         string `json:"path,omitempty" jsonschema:"A file or folder. By default, the project's folder."`
	OutputFormat string `json:"output_format,omitempty" jsonschema:"text, markdown or sarif adds such a report."`
}

type scanOutput struct {
	findings
	Report string `json:"report,omitempty" jsonschema:"The listed issues in output_format."`
}

func (c call) scanSensitiveInfo(input scanInput) (output scanOutput, err error) {
	formatName := strings.ToLower(cmp.Or(input.OutputFormat, "json"))
	format, err := render.Lookup(formatName)
	if err != nil {
		return output, err
	}
	path, err := c.roots.resolve(c.roots[0], input.Path)
	if err != nil {
		return output, err
	}
	result, err := review.Run(c.ctx, review.Request{
		Repo: git.Repo{Dir: c.roots[0]}, Target: review.Files{}, Paths: []string{path}, Packs: c.Packs(),
		Rules: []string{"secret-scan"},
	})
	if err != nil {
		return output, err
	}
	if output.findings, result = capped(result); formatName != "json" {
		var text strings.Builder
		err = format(&text, result, render.Options{Version: c.Version})
		output.Report = text.String()
	}
	return output, err
}

type explainInput struct {
	ID string `json:"id" jsonschema:"A rule id such as debug-code/breakpoint, or a pack."`
}

type explainOutput struct {
	Rules     []explanation `json:"rules"`
	Truncated bool          `json:"truncated" jsonschema:"True if more rules exist. Ask for those by id."`
}

type explanation struct {
	ID          string `json:"id"`
	Severity    string `json:"severity"`
	CWE         int    `json:"cwe,omitempty"`
	Summary     string `json:"summary"`
	Explanation string `json:"explanation"`
}

func (c call) explainRule(input explainInput) (output explainOutput, err error) {
	rules, err := review.Rules(c.ctx, review.Request{
		Repo: git.Repo{Dir: c.roots[0]}, Packs: c.Packs(), Rules: []string{input.ID},
	})
	all := []explanation{}
	for _, each := range rules {
		all = append(all, explanation{each.ID, each.Severity.String(), each.CWE, each.Summary, each.Explanation})
	}
	output.Rules = fitting(all, longListBytes)
	output.Truncated = len(output.Rules) < len(all)
	return output, err
}
