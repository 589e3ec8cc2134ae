// Package scaffold generates files from the built-in templates and from a team's own.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data/yamlfile"
)

const (
	// Folder is where a repository keeps its own templates.
	Folder       = ".vetdiff/templates"
	manifestFile = "template.yml"
)

//go:embed all:templates
var builtIn embed.FS

// Template is a folder of files with a manifest.
type Template struct {
	ID string
	Manifest
	// IsTeams is false for a built-in template.
	IsTeams bool
	// Broken is the fault in its manifest. Such a template is listed, and cannot be rendered.
	Broken error

	// sources reads the template's files, by their paths.
	sources func() (map[string]source, error)
}

// Manifest is the content of template.yml.
type Manifest struct {
	Description string     `json:"description"`
	Variables   []Variable `json:"variables"`
	// Verbatim and Partials hold patterns of the files that are copied as they are, and of those that are only
	// included.
	Verbatim []string `json:"verbatim"`
	Partials []string `json:"partials"`
}

// Variable is one input of a template. Without a default it is required.
type Variable struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Default may use the variables before it, if it is text.
	Default any `json:"default,omitempty"`
	// Pattern is a regular expression that the whole value must match.
	Pattern string `json:"pattern,omitempty"`
}

// List returns the templates in order of id. Those of the repository at root, if that is set, replace built-in ones.
func List(root string) ([]Template, error) {
	templates := pipelineTemplates()
	if err := addTemplates(templates, builtIn, "templates", false); err != nil {
		return nil, err
	}
	if root != "" {
		if err := addTemplates(templates, confined(root), Folder, true); err != nil {
			return nil, err
		}
	}
	var sorted []Template
	for _, id := range slices.Sorted(maps.Keys(templates)) {
		sorted = append(sorted, templates[id])
	}
	return sorted, nil
}

// Find returns one of List's templates.
func Find(root, id string) (Template, error) {
	templates, err := List(root)
	if err != nil {
		return Template{}, err
	}
	var ids []string
	for _, each := range templates {
		if each.ID == id {
			return each, nil
		}
		ids = append(ids, each.ID)
	}
	return Template{}, fmt.Errorf("unknown template %q; use one of %s", id, strings.Join(ids, ", "))
}

func addTemplates(templates map[string]Template, files fs.FS, folder string, isTeams bool) error {
	entries, err := fs.ReadDir(files, folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		dir := path.Join(folder, entry.Name())
		t := Template{ID: entry.Name(), IsTeams: isTeams}
		t.sources = func() (map[string]source, error) { return readSources(files, dir) }
		saved, err := fs.ReadFile(files, path.Join(dir, manifestFile))
		if err == nil {
			err = yamlfile.Decode(path.Join(dir, manifestFile), saved, &t.Manifest)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Manifest, t.Broken = Manifest{Description: "broken: " + err.Error()}, err
		}
		templates[t.ID] = t
	}
	return err
}

// confined is a folder that no link leads out of.
type confined string

func (c confined) Open(name string) (fs.File, error) {
	file, err := os.OpenInRoot(string(c), name)
	if err != nil {
		return nil, err
	}
	return file, nil
}
