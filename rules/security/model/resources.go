package model

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// InjectedSetting returns the properties file and the key from which Spring fills a field, if it does.
func InjectedSetting(field *ir.Variable) (resource, key string) {
	key, found := strings.CutPrefix(decorator(field.Decorators, "Value").Argument(0).Constant(), "${")
	if !found {
		return "", ""
	}
	key, _, _ = strings.Cut(strings.TrimSuffix(key, "}"), ":")
	return "application.properties", key
}

// PropertiesFiles lists the properties files that a file's code names.
func PropertiesFiles(module *ir.Module) (names []string) {
	for _, function := range module.Functions {
		if !ContainsAny(module.Text(function.Span), ".properties", "getBundle") {
			continue
		}
		for node := range function.Code().Body.Walk() {
			name := node.Constant()
			if node.Is(ir.Call) && node.LastName() == "getBundle" {
				name = node.Argument(0).Constant() + ".properties"
			}
			if strings.HasSuffix(name, ".properties") && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// MapperRows returns a sink for each argument that MyBatis pastes into the statement behind a method without a body.
// The statement stands in an annotation, or in an XML file that readResource returns.
func MapperRows(method *ir.Function, readResource func(name string) string) (rows []*Row) {
	var statement string
	for node := range decorator(method.Decorators, "Select", "Insert", "Update", "Delete").Walk() {
		statement += node.Constant()
	}
	if statement == "" && words.Has(method.Class.Name, "mapper", "dao") {
		for _, folder := range []string{strings.ReplaceAll(method.Module.Package, ".", "/"), "mapper", "mappers"} {
			_, text, _ := strings.Cut(readResource(path.Join(folder, method.Class.Name+".xml")),
				` id="`+method.Name+`"`)
			text, _, _ = strings.Cut(text, ` id="`)
			statement += text
		}
	}
	for _, parameter := range method.Parameters {
		name := parameter.Name
		if annotation := decorator(parameter.Decorators, "Param"); annotation != nil {
			name = annotation.Argument(0).Constant()
		}
		if strings.Contains(statement, "${"+name+"}") {
			rows = append(rows, new(sink(SQL, strconv.Itoa(parameter.Position), "*").suspects(Trusting)))
		}
	}
	return rows
}
