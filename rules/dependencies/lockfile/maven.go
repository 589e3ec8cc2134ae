package lockfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

// readPOM resolves versions by the file and its parents in the repository. Those of a remote parent or a BOM stay
// unknown.
func readPOM(f *File) error {
	root, err := data.Read(f.Text)
	project := root.At("project")
	if project == nil {
		return err
	}
	family := f.lineage(project)
	for _, scope := range append(project.All("profiles", "profile"), project) {
		scoped := append(lineage{scope}, family...)
		for _, dependency := range scope.All("dependencies", "dependency") {
			f.addMaven(dependency, scoped, project)
		}
		for _, dependency := range scope.All("dependencyManagement", "dependencies", "dependency") {
			if dependency.Text("scope") != "import" {
				f.addMaven(dependency, scoped, project)
			}
		}
		for _, address := range append(scope.All("repositories", "*", "url"),
			scope.All("pluginRepositories", "*", "url")...) {
			f.addRegistry(address)
		}
		for _, module := range scope.Texts("modules", "module") {
			f.Modules = append(f.Modules, pomPath(f.Text.Path, module))
		}
	}
	return nil
}

func pomPath(from, relative string) string {
	if !strings.HasSuffix(relative, ".xml") {
		relative += "/pom.xml"
	}
	return path.Join(path.Dir(from), relative)
}

func (f *File) addMaven(dependency *data.Node, family lineage, project *data.Node) {
	name := family.nameOf(dependency)
	version := dependency.At("version")
	if version == nil {
		version = family.managed(name).At("version")
	}
	p := f.add(Package{
		Name: name, Version: exact(family.expand(version.Text())), Dev: dependency.Text("scope") == "test",
		Span: f.firstLine(cmp.Or(dependency.At("version"), dependency.At("artifactId"), dependency)),
	})
	// The line that people change is the property's.
	if property := project.At("properties", strings.Trim(version.Text(), "${}")); property != nil {
		p.Span = property.Span
	}
	if dependency.Text("scope") == "system" {
		p.Source = pathSource(dependency.Text("systemPath"))
	} else if text := version.Text(); text == "${project.version}" || text == "${revision}" {
		p.Source.Kind = FromPath
	}
}

// lineage is a project followed by its parents.
type lineage []*data.Node

func (f *File) lineage(project *data.Node) lineage {
	const longest = 20
	family, at := lineage{project}, f.Text.Path
	for parent := project.At("parent"); parent != nil && len(family) < longest; parent = project.At("parent") {
		if at = pomPath(at, cmp.Or(parent.Text("relativePath"), "..")); strings.HasPrefix(at, "../") {
			break
		}
		root, _ := data.Read(f.tree.File(at)) // A parent that cannot be read leaves its versions unknown.
		if project = root.At("project"); project.Text("artifactId") != parent.Text("artifactId") {
			break
		}
		family = append(family, project)
	}
	return family
}

func (l lineage) nameOf(dependency *data.Node) string {
	return l.expand(dependency.Text("groupId") + ":" + dependency.Text("artifactId"))
}

func (l lineage) managed(name string) *data.Node {
	for _, project := range l {
		managed := project.All("dependencyManagement", "dependencies", "dependency")
		if i := slices.IndexFunc(managed, func(each *data.Node) bool { return l.nameOf(each) == name }); i >= 0 {
			return managed[i]
		}
	}
	return nil
}

func (l lineage) expand(text string) string {
	return expand(text, "${", "}", func(name string) string {
		for _, project := range l {
			value := project.Text("properties", name)
			if field, isField := strings.CutPrefix(name, "project."); isField && value == "" {
				value = cmp.Or(project.Text(strings.Split(field, ".")...), project.Text("parent", field))
			}
			if value != "" {
				return value
			}
		}
		return ""
	})
}

// expand replaces variables until one has no value. It gives up on those that refer to themselves.
func expand(text, opening, closing string, valueOf func(name string) string) string {
	const mostVariables, longest = 20, 1000
	for range mostVariables {
		before, rest, _ := strings.Cut(text, opening)
		name, after, found := strings.Cut(rest, closing)
		if !found || len(text) > longest || valueOf(name) == "" {
			break
		}
		text = before + valueOf(name) + after
	}
	return text
}
