package mcp

import (
	"fmt"
	"path/filepath"

	"github.com/vetdiff/vetdiff/integrations/scaffold"
	"github.com/vetdiff/vetdiff/review/git"
)

type templateList struct {
	Templates []template `json:"templates"`
	Truncated bool       `json:"truncated"`
}

type template struct {
	ID          string              `json:"id"`
	Description string              `json:"description"`
	Variables   []scaffold.Variable `json:"variables,omitempty" jsonschema:"One without a default is required."`
}

// templateHome is the project's repository, as far as that is inside the roots.
func (c call) templateHome() string {
	if top, err := (git.Repo{Dir: c.roots[0]}).Root(c.ctx); err == nil && c.roots.contain(filepath.FromSlash(top)) {
		return top
	}
	return c.roots[0]
}

func (c call) listTemplates(struct{}) (templateList, error) {
	found, err := scaffold.List(c.templateHome())
	var all []template
	for _, each := range found {
		all = append(all, template{each.ID, each.Description, each.Variables})
	}
	listed := fitting(all, longListBytes)
	return templateList{listed, len(listed) < len(all)}, err
}

type generateInput struct {
	TemplateID string         `json:"template_id"`
	OutputDir  string         `json:"output_dir,omitempty" jsonschema:"By default, the project's folder."`
	Variables  map[string]any `json:"variables,omitempty"`
	DryRun     bool           `json:"dry_run,omitempty" jsonschema:"List the files, and write nothing."`
}

type generateOutput struct {
	scaffold.Outcome
	DryRun    bool `json:"dry_run"`
	Truncated bool `json:"truncated"`
}

func (c call) generateFromTemplate(input generateInput) (output generateOutput, err error) {
	dir, err := c.roots.resolve(c.roots[0], input.OutputDir)
	if err != nil {
		return output, err
	}
	if scaffold.InGitFolder(dir) {
		return output, fmt.Errorf("%s is in .git", input.OutputDir)
	}
	found, err := scaffold.Find(c.templateHome(), input.TemplateID)
	if err != nil {
		return output, err
	}
	files, err := found.Render(c.ctx, input.Variables)
	if err != nil {
		return output, err
	}
	outcome, err := scaffold.Write(dir, files, input.DryRun)
	output.Created, output.Skipped = fitting(outcome.Created, longListBytes/2),
		fitting(outcome.Skipped, longListBytes/2)
	output.DryRun, output.Truncated = input.DryRun, len(output.Created)+len(output.Skipped) < len(files)
	return output, err
}
