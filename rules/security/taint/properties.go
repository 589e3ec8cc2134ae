package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/modules"
)

// property returns the value of a Java call that reads a properties file which the code names, or nil.
func (f *frame) property(c *call) *value {
	if f.family != syntax.Java || c.method != "getProperty" && c.method != "getString" || c.at(0).constant != aText || strings.HasPrefix(c.path, "System.") {
		return nil
	}
	for _, resource := range f.resources() {
		if found := f.readProperty(resource, c.at(0).text); found != nil {
			return found
		}
	}
	return nil
}

type resourcesKey struct{}

// resources lists the properties files that the code names.
func (u *unit) resources() []string {
	return source.Remember(&u.file.Memo, resourcesKey{}, func() (names []string) {
		for literal := range u.code.All(ast.String) {
			name, _ := literal.StringValue()
			if literal.Parent.Is(ast.Call) && literal.Parent.Name() == "getBundle" {
				name += ".properties"
			}
			if strings.HasSuffix(name, ".properties") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return names
	})
}

// injected returns the value of a field that Spring fills from application.properties, or nil.
func (f *frame) injected(declaration *ast.Node) *value {
	for decorator := range declaration.All(ast.AsDecorator) {
		written, _ := decorator.Child(ast.AsValue).Argument(0).StringValue()
		if key, found := strings.CutPrefix(written, "${"); found && decorator.Name() == "Value" {
			key, _, _ = strings.Cut(strings.TrimSuffix(key, "}"), ":")
			return f.readProperty("application.properties", key)
		}
	}
	return nil
}

// resource returns a file on the class path, or nil.
func (f *frame) resource(from *unit, name string) *source.File {
	if found := modules.JavaResource(f.Tree, from.file.Path, name); found != "" {
		return f.Tree.File(found)
	}
	return nil
}

func (f *frame) readProperty(resource, key string) *value {
	file := f.resource(f.unit, resource)
	if file == nil {
		return nil
	}
	for line := range strings.Lines(string(file.Text)) {
		if at := strings.IndexAny(line, "=:"); at > 0 && strings.TrimSpace(line[:at]) == key {
			return textValue(strings.TrimSpace(line[at+1:])).softened()
		}
	}
	return nil
}
