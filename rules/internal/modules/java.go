package modules

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// JavaClass finds the file of a class, given with its package, from a file of the package ownPackage.
func JavaClass(tree source.Tree, from, ownPackage, class string) string {
	name := strings.ReplaceAll(class, ".", "/") + ".java"
	if strings.TrimSuffix(class, "."+path.Base(strings.TrimSuffix(name, ".java"))) == ownPackage || !strings.Contains(class, ".") {
		return Beside(tree, from, path.Base(name))
	}
	root := strings.TrimSuffix(path.Dir(from), strings.ReplaceAll(ownPackage, ".", "/"))
	if found := FirstFile(tree, path.Join(root, name)); found != "" {
		return found
	}
	// The modules of one project share the start of their packages.
	if organisation, _, _ := strings.Cut(ownPackage, "."); !strings.HasPrefix(class, organisation+".") {
		return ""
	}
	for _, project := range projects(tree, "pom.xml", "build.gradle", "build.gradle.kts") {
		if found := FirstFile(tree, path.Join(project, "src/main/java", name)); found != "" {
			return found
		}
	}
	return ""
}

// JavaResource finds a file on the class path.
func JavaResource(tree source.Tree, from, name string) string {
	for dir := range Ancestors(from) {
		if found := FirstFile(tree, path.Join(dir, name), path.Join(dir, "resources", name)); found != "" {
			return found
		}
	}
	return ""
}
