package taint

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/modules"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// qualifiedClass returns the Java class that a dotted path spells out, or nil.
func (f *frame) qualifiedClass(dotted, last string) *value {
	if f.family != syntax.Java || !isCapitalised(last) || strings.ContainsAny(dotted, "~@?(") || strings.HasPrefix(dotted, "java") || isCapitalised(dotted) {
		return nil
	}
	if unread := f.unread(dotted); unread != nil {
		return unread
	}
	return f.javaClass(f.unit, dotted)
}

func (f *frame) javaClass(from *unit, name string) *value {
	if from.family != syntax.Java {
		return nil
	}
	return f.classIn(modules.JavaClass(f.Tree, from.file.Path, javaPackage(from), name), name)
}

func javaPackage(u *unit) string {
	return syntax.TypeName(u.code.Root.ChildOfType("package_declaration")).Text()
}

// javaImplementation finds the class that implements an interface, where convention puts it.
func (f *frame) javaImplementation(face *entity) *value {
	if !f.mayLoad() {
		return nil
	}
	name := face.node.Name() + "Impl"
	return cmp.Or(f.javaClass(face.unit, name), f.javaClass(face.unit, javaPackage(face.unit)+".impl."+name))
}

// mapperSinks returns the arguments that MyBatis pastes into the statement behind a method without a body.
func (f *frame) mapperSinks(method *entity) (rows []*catalog.Row) {
	statement := f.mapperStatement(method)
	if !strings.Contains(statement, "${") {
		return nil
	}
	for position, parameter := range slices.Collect(method.node.All(ast.AsParameter)) {
		name, isNamed := parameter.Child(ast.AsDecorator).Child(ast.AsValue).Argument(0).StringValue()
		if !isNamed {
			name = parameter.Name()
		}
		if strings.Contains(statement, "${"+name+"}") {
			rows = append(rows, &catalog.Row{Effect: catalog.Sink, Kinds: catalog.SQL, Arguments: strconv.Itoa(position)})
		}
	}
	return rows
}

// mapperStatement returns a method's SQL, from its annotation or from its interface's XML file.
func (f *frame) mapperStatement(method *entity) string {
	for annotation := range method.node.All(ast.AsDecorator) {
		if slices.Contains([]string{"Select", "Insert", "Update", "Delete"}, annotation.Name()) {
			return annotation.Text()
		}
	}
	name := method.node.Enclosing(ast.Class).Name() + ".xml"
	for _, folder := range []string{strings.ReplaceAll(javaPackage(method.unit), ".", "/"), "mapper", "mappers"} {
		if file := f.resource(method.unit, path.Join(folder, name)); file != nil {
			_, statement, _ := strings.Cut(string(file.Text), ` id="`+method.node.Name()+`"`)
			statement, _, _ = strings.Cut(statement, ` id="`)
			return statement
		}
	}
	return ""
}
