package scaffold

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	citemplates "github.com/vetdiff/vetdiff/ci-templates"
)

// maxBytes is the most that a template may hold, and the most that it may make.
const maxBytes = 32 << 20

var errTooLarge = fmt.Errorf("the files are larger than the limit of %d MB", maxBytes>>20)

type source struct {
	Content    []byte
	Executable bool
}

func readSources(files fs.FS, dir string) (map[string]source, error) {
	sources, total := map[string]source{}, int64(0)
	return sources, fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || name == dir+"/"+manifestFile {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is a link or a special file, which a template cannot hold", name)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if total += info.Size(); total > maxBytes {
			return errTooLarge
		}
		content, err := fs.ReadFile(files, name)
		sources[strings.TrimPrefix(name, dir+"/")] = source{content, info.Mode()&0o100 != 0}
		return err
	})
}

// PipelineID is the id of a forge's pipeline template.
func PipelineID(forge string) string { return forge + "_ci" }

// pipelineTemplates are the files of ci-templates, with variables for their placeholders.
func pipelineTemplates() map[string]Template {
	repository := Variable{
		Name: "source", Description: "The repository that holds your copy of vetdiff.", Default: citemplates.Source,
		Pattern: `[\w.-]+(/[\w.-]+)+`,
	}
	image := Variable{
		Name: "image", Description: "The image that you built from vetdiff's Dockerfile.", Default: citemplates.Image,
		Pattern: `[\w$][\w.:/@$-]*\w`,
	}
	templates := map[string]Template{}
	add := func(forge, description, path string, variables ...Variable) {
		templates[PipelineID(forge)] = Template{
			ID: PipelineID(forge), Manifest: Manifest{Description: description, Variables: variables},
			sources: func() (map[string]source, error) {
				text, err := citemplates.Files.ReadFile(forge + "/workflow.yml")
				// The first line says where to copy the file, and Actions' own ${{ }} is not Jinja's.
				_, text, _ = bytes.Cut(text, []byte("\n"))
				jinja := strings.NewReplacer("{{", `{{ "{{" }}`, citemplates.Source, "{{ source }}", citemplates.Image,
					"{{ image }}").Replace(string(text))
				return map[string]source{path: {Content: []byte(jinja)}}, err
			},
		}
	}
	add("github", "A GitHub Actions workflow that reviews each pull request.", ".github/workflows/vetdiff.yml",
		repository)
	add("gitlab", "A GitLab pipeline that reviews each merge request.", ".gitlab-ci.yml", repository, image)
	add("gitea", "A Gitea Actions workflow that reviews each pull request.", ".gitea/workflows/vetdiff.yml", image)
	return templates
}
