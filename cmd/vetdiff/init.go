package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	citemplates "github.com/vetdiff/vetdiff/ci-templates"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/hook"
	"github.com/vetdiff/vetdiff/integrations/scaffold"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set a repository up: settings, the hook and the pipeline job",
		Long: "Set a repository up: settings, the hook and the pipeline job. It replaces no file, and may be run " +
			"again.",
		Args: cobra.NoArgs,
	}
	dir := cmd.Flags().String("repo", "", repoUsage)
	forgeName := cmd.Flags().String("forge", "", "the forge's `name`: github, gitlab or gitea (default: by the remote)")
	cmd.Flags().String("source", citemplates.Source,
		"the name or `address` of the repository that holds your copy of vetdiff, on GitHub and GitLab")
	cmd.Flags().String("image", citemplates.Image, "the `image` that you built from vetdiff, on GitLab and Gitea")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		repo := git.Repo{Dir: *dir}
		root, err := repo.Root(cmd.Context())
		if err != nil {
			return err
		}
		if here, err := os.Getwd(); err == nil && filepath.Clean(root) == here {
			root = "."
		}
		remote, _ := repo.Output(cmd.Context(), "ls-remote", "--get-url")
		kind, err := connect.Env(os.Getenv).KindOf(remote, *forgeName)
		if err != nil {
			return err
		}
		// Everything that a flag could spoil comes before the first write.
		var pipeline []scaffold.File
		if kind != nil {
			if pipeline, err = renderPipeline(cmd, kind.Name); err != nil {
				return err
			}
		}
		if err := writeSettings(cmd, root); err != nil {
			return err
		}
		return errors.Join(installHooks(cmd, hook.Options{Repo: repo}, hook.PreCommit),
			writePipeline(cmd, root, pipeline))
	}
	return cmd
}

func writeSettings(cmd *cobra.Command, root string) error {
	files, err := renderTemplate(cmd.Context(), "", "config", nil)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(config.Names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	}); i >= 0 {
		files[0].Path = config.Names[i]
	} else if secrets, err := importGitleaks(cmd, root); err != nil {
		return err
	} else if secrets != nil {
		files[0].Content = slices.Concat(files[0].Content, []byte("\n"), secrets)
	}
	_, err = writeFiles(cmd, root, files, false)
	return err
}

func renderPipeline(cmd *cobra.Command, forgeName string) ([]scaffold.File, error) {
	template, err := scaffold.Find("", scaffold.PipelineID(forgeName))
	if err != nil {
		return nil, err
	}
	variables := map[string]any{}
	for _, each := range template.Variables {
		given := cmd.Flag(each.Name).Value.String()
		if each.Name == "source" {
			given = repositoryOf(given)
		}
		variables[each.Name] = strings.TrimPrefix(given, "docker://")
	}
	return template.Render(cmd.Context(), variables)
}

// repositoryOf returns "owner/name" for a repository's address, in any form that git takes.
func repositoryOf(address string) string {
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		_, address, _ = strings.Cut(rest, "/")
	} else if _, path, isSSH := strings.Cut(address, ":"); isSSH {
		address = path
	}
	return strings.TrimSuffix(strings.Trim(address, "/"), ".git")
}

func writePipeline(cmd *cobra.Command, root string, files []scaffold.File) error {
	if len(files) == 0 {
		cmd.PrintErrln(
			"no pipeline job was added, because the remote names no known forge; run this again with --forge")
		return nil
	}
	job := files[0]
	existing, _ := os.ReadFile(filepath.Join(root, job.Path))
	hasJob := bytes.Contains(existing, []byte("vetdiff"))
	if missing := placeholdersIn(job.Content); missing != nil && !hasJob {
		var flags []string
		for _, each := range missing {
			flags = append(flags, each.flag+" ("+each.meaning+")")
		}
		cmd.PrintErrf("no pipeline job was added; run this again with %s\n", strings.Join(flags, " and "))
		return nil
	}
	outcome, err := writeFiles(cmd, root, files, false)
	if err != nil {
		return err
	}
	if len(outcome.Skipped) > 0 && !hasJob {
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "add these lines to %s:\n\n%s\n", job.Path,
			job.Content); err != nil {
			return err
		}
		if bytes.Contains(append([]byte("\n"), existing...), []byte("\ninclude:")) {
			cmd.PrintErrf("%s has an include: key already; add the entry to its list, because a second key would "+
				"replace it\n", job.Path)
		}
	}
	return nil
}
