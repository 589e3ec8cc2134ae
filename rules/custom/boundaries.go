package custom

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Boundary is one entry of the `boundaries` section.
type Boundary struct {
	ID       string          `json:"id,omitempty" jsonschema:"It reports as custom/<id>. Default: import-boundary."`
	Paths    []string        `json:"paths" jsonschema:"The files that it holds for, as in .gitignore."`
	Except   []string        `json:"except,omitempty" jsonschema:"Files among those that it does not hold for."`
	Forbid   []string        `json:"forbid" jsonschema:"Modules that they may not import, with all below them."`
	Message  string          `json:"message,omitempty" jsonschema:"Why, and what to do instead."`
	Severity report.Severity `json:"severity,omitempty" jsonschema:"Default: error."`
}

// boundaryRules makes one rule of the boundaries that share an id.
func boundaryRules(boundaries []Boundary) (rules []*rule.Rule, err error) {
	byID := map[string][]Boundary{}
	for i, boundary := range boundaries {
		if len(boundary.Paths) == 0 || len(boundary.Forbid) == 0 {
			return nil, fmt.Errorf("boundaries: entry %d needs \"paths\" and \"forbid\"", i+1)
		}
		for _, pattern := range slices.Concat(boundary.Paths, boundary.Except, boundary.Forbid) {
			if !glob.Valid(pattern) {
				return nil, fmt.Errorf("boundaries: entry %d: %q is not a valid pattern", i+1, pattern)
			}
		}
		id := "custom/" + cmp.Or(boundary.ID, "import-boundary")
		if byID[id] = append(byID[id], boundary); len(byID[id]) > 1 {
			continue
		}
		rules = append(rules, &rule.Rule{
			ID: id, Severity: report.Error, Languages: syntax.Families(),
			Doc: rule.Doc{
				Summary:     "An import crosses a boundary that the team has drawn",
				Explanation: "It is defined under `boundaries` in `.vetdiff.yml`.",
			},
			Paths: func(file string) bool { return len(holdingFor(file, byID[id])) > 0 },
			Check: func(pass *rule.Pass) error { return checkBoundaries(pass, holdingFor(pass.File.Path, byID[id])) },
		})
	}
	return rules, nil
}

func holdingFor(file string, boundaries []Boundary) []Boundary {
	return slices.DeleteFunc(slices.Clone(boundaries), func(b Boundary) bool {
		return !glob.Any(b.Paths, file) || glob.Any(b.Except, file)
	})
}

func checkBoundaries(pass *rule.Pass, boundaries []Boundary) error {
	code, err := pass.File.Syntax(pass.Context)
	if err != nil {
		return err
	}
	imports := slices.Clone(code.Imports())
	for call := range code.All(ast.Call) {
		if module, isLoad := code.Loaded(call); isLoad {
			imports = append(imports, ast.Imported{Node: call, Module: module})
		}
	}
	for _, imported := range imports {
		names := namesOf(pass, imported)
		for _, boundary := range boundaries {
			if at := slices.IndexFunc(boundary.Forbid, func(forbidden string) bool {
				return covers(pass.File.Language, forbidden, names)
			}); at >= 0 {
				pass.Report(rule.Finding{
					Span: source.Span(imported.Node.Span), Severity: boundary.Severity, Key: imported.Module,
					Message: fmt.Sprintf("files under %s may not import %s", strings.Join(boundary.Paths, ", "),
						boundary.Forbid[at]),
					Help: cmp.Or(boundary.Message, "move the code, or go through a module that is allowed"),
				})
				break
			}
		}
	}
	return nil
}

// slashed spells a module's name as a path.
func slashed(language syntax.Language, module string) string {
	if family := language.Family(); family == syntax.Go || family == syntax.JavaScript || family == syntax.C ||
		strings.Contains(module, "/") {
		return strings.TrimPrefix(module, "node:")
	}
	return strings.Trim(strings.NewReplacer("::", "/", ".", "/", `\`, "/").Replace(module), "/")
}

// namesOf lists what an import goes by: the module, each member taken from it, and their paths in the tree.
func namesOf(pass *rule.Pass, imported ast.Imported) []string {
	from, language := pass.File.Path, pass.File.Language
	names := []string{slashed(language, imported.Module)}
	switch language.Family() {
	case syntax.Go:
		return append(names, modules.GoPackage(pass.Tree, from, imported.Module))
	case syntax.JavaScript:
		file := modules.JavaScript(pass.Tree, from, imported.Module)
		return append(names, file, strings.TrimSuffix(file, path.Ext(file)))
	case syntax.Python:
		if dots := len(imported.Module) - len(strings.TrimLeft(imported.Module, ".")); dots > 0 {
			// Any folder above may be the root that the module is named from.
			inTree := path.Join(path.Dir(from), strings.Repeat("../", dots-1), names[0])
			leastDepth := strings.Count(imported.Module[dots:], ".") + min(1, len(imported.Module)-dots)
			for names = nil; inTree != ""; _, inTree, _ = strings.Cut(inTree, "/") {
				if len(names) == 0 || strings.Count(inTree, "/") >= leastDepth {
					names = append(names, inTree)
				}
			}
		} else if file := modules.Python(pass.Tree, from, imported.Module); file != "" {
			names = append(names, strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"))
		}
	}
	for _, module := range names {
		for _, member := range imported.Names {
			names = append(names, module+"/"+slashed(language, member.Name))
		}
	}
	return names
}

func covers(language syntax.Language, forbidden string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && glob.Match("/"+slashed(language, forbidden), name)
	})
}
