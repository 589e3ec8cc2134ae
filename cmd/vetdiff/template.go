package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/scaffold"
	"github.com/vetdiff/vetdiff/review/git"
)

func init() {
	register(func() *cobra.Command {
		return &cobra.Command{Use: "template", Short: "List templates, or generate files from one"}
	})
	registerUnder("template", newTemplateListCommand)
	registerUnder("template", newTemplateGenerateCommand)
}

// templateHome is the folder that may hold a team's templates.
func templateHome(ctx context.Context) string {
	root, _ := git.Repo{}.Root(ctx)
	return cmp.Or(root, ".")
}

func newTemplateListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the built-in templates and those in " + scaffold.Folder,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			templates, err := scaffold.List(templateHome(cmd.Context()))
			if err != nil {
				return err
			}
			var rows [][]string
			for _, each := range templates {
				if each.IsTeams {
					each.Description = strings.TrimSpace(each.Description + " (the team's)")
				}
				rows = append(rows, []string{each.ID, each.Description})
				for _, variable := range each.Variables {
					rows = append(rows, []string{"", "  " + describeVariable(variable)})
				}
			}
			return printTable(cmd, rows)
		},
	}
}

func describeVariable(v scaffold.Variable) string {
	switch preset := fmt.Sprint(v.Default); {
	case v.Default == nil:
		return fmt.Sprintf("%s (required): %s", v.Name, v.Description)
	case strings.Contains(preset, "{{"):
		return fmt.Sprintf("%s (derived): %s", v.Name, v.Description)
	default:
		return fmt.Sprintf("%s=%s: %s", v.Name, preset, v.Description)
	}
}

func newTemplateGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate ID",
		Short:   "Write a template's files, skipping those that exist",
		Example: "  vetdiff template generate react_component --out src --set name=OrderCard",
		Args:    cobra.ExactArgs(1),
	}
	out := cmd.Flags().String("out", ".", "the `folder` to write to")
	pairs := cmd.Flags().StringArray("set", nil, "a variable, as `NAME=VALUE`; may be repeated")
	object := cmd.Flags().String("variables", "{}", "variables as a `JSON` object")
	dryRun := cmd.Flags().Bool("dry-run", false, "list the files, and write nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var variables map[string]any
		if err := json.Unmarshal([]byte(*object), &variables); err != nil || variables == nil {
			return fmt.Errorf(`--variables must be a JSON object, such as {"name": "orders"}, and is %s`, *object)
		}
		for _, pair := range *pairs {
			name, value, found := strings.Cut(pair, "=")
			if !found {
				return fmt.Errorf("--set %s: write NAME=VALUE", pair)
			}
			variables[name] = value
		}
		if scaffold.InGitFolder(*out) {
			return fmt.Errorf("--out %s is in .git", *out)
		}
		files, err := renderTemplate(cmd.Context(), templateHome(cmd.Context()), args[0], variables)
		if err == nil {
			_, err = writeFiles(cmd, cmp.Or(*out, "."), files, *dryRun)
		}
		return err
	}
	return cmd
}

func renderTemplate(ctx context.Context, home, id string, variables map[string]any) ([]scaffold.File, error) {
	template, err := scaffold.Find(home, id)
	if err != nil {
		return nil, err
	}
	return template.Render(ctx, variables)
}

func writeFiles(cmd *cobra.Command, dir string, files []scaffold.File, dryRun bool) (scaffold.Outcome, error) {
	outcome, err := scaffold.Write(dir, files, dryRun)
	verb := "created"
	if dryRun {
		verb = "would create"
	}
	var rows [][]string
	for _, path := range outcome.Created {
		rows = append(rows, []string{verb + " " + filepath.Join(dir, path)})
	}
	for _, path := range outcome.Skipped {
		rows = append(rows, []string{"skipped " + filepath.Join(dir, path) + ", which exists"})
	}
	return outcome, cmp.Or(err, printTable(cmd, rows))
}
