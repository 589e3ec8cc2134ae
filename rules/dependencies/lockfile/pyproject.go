package lockfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

func readPyproject(f *File) error {
	root, err := data.TOML(f.Text)
	tool := root.At("tool")
	f.addRequirements(root.All("project", "dependencies"), false)
	for _, extra := range root.At("project", "optional-dependencies").Entries() {
		f.addRequirements(extra.Items(), isDevGroup(extra.Key))
	}
	f.addRequirements(slices.Concat(root.All("dependency-groups", "*"), tool.All("uv", "dev-dependencies"),
		tool.All("pdm", "dev-dependencies", "*")), true)
	for _, from := range tool.At("uv", "sources").Entries() {
		for _, p := range f.Packages {
			if f.Ecosystem.Canonical(p.Name) == f.Ecosystem.Canonical(from.Key) &&
				tableSource(from).Kind != FromRegistry {
				p.Source, p.Span, p.Spec = tableSource(from), f.firstLine(from), f.Text.Source(from.Span)
			}
		}
	}
	f.addPythonTable(tool.At("poetry", "dependencies"), false)
	f.addPythonTable(tool.At("poetry", "dev-dependencies"), true)
	for _, group := range tool.At("poetry", "group").Entries() {
		f.addPythonTable(group.At("dependencies"), group.Key != "main")
	}
	for _, address := range slices.Concat(tool.All("uv", "index", "url"), tool.All("*", "source", "url")) {
		f.addRegistry(address)
	}
	return err
}

func readPipfile(f *File) error {
	root, err := data.TOML(f.Text)
	f.addPythonTable(root.At("packages"), false)
	f.addPythonTable(root.At("dev-packages"), true)
	for _, address := range root.All("source", "url") {
		f.addRegistry(address)
	}
	return err
}

func (f *File) addRequirements(list []*data.Node, dev bool) {
	for _, item := range list {
		if p, ok := parseRequirement(strings.TrimPrefix(item.Text(), "-e ")); ok {
			p.Span, p.Dev = item.Span, dev
			f.add(p)
		}
	}
}

// addPythonTable reads Poetry's and Pipenv's form: a name with a constraint, or with a table.
func (f *File) addPythonTable(table *data.Node, dev bool) {
	for _, entry := range table.Entries() {
		if entry.Key != "python" {
			f.add(Package{
				Name: entry.Key, Version: exact(strings.TrimPrefix(cmp.Or(entry.Text(), entry.Text("version")), "==")),
				Spec: f.Text.Source(entry.Span), Source: tableSource(entry), Dev: dev, Span: f.firstLine(entry),
			})
		}
	}
}
