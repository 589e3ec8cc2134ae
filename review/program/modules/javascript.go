package modules

import (
	"context"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

type (
	jsonKey     struct{}
	packagesKey struct{}
)

// Object reads a JSON file as JavaScript, because tsconfig.json may have comments and trailing commas.
// It returns nil for a file that is missing or unreadable: its imports then stay unresolved.
func Object(ctx context.Context, file *source.File) *ast.Node {
	if file == nil {
		return nil
	}
	return source.Remember(&file.Memo, jsonKey{}, func() *ast.Node {
		code, err := syntax.Parse(ctx, syntax.JavaScript, append([]byte("settings ="), file.Text...))
		if err != nil {
			return nil
		}
		return code.Root.First.Child(ast.AsValue).Child(ast.AsValue)
	})
}

func text(node *ast.Node) string {
	value, _ := node.StringValue()
	return value
}

// JavaScript finds a module by a relative path, a tsconfig alias or the name of a workspace package.
func JavaScript(ctx context.Context, tree source.Tree, from, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return script(tree, path.Join(path.Dir(from), specifier))
	}
	const longestExtendsChain = 5
	config := Nearest(tree, from, "tsconfig.json", "jsconfig.json")
	for range longestExtendsChain {
		if config == nil {
			break
		}
		if found := aliased(ctx, tree, config, specifier); found != "" {
			return found
		}
		base := text(Object(ctx, config).Keyword("extends"))
		if base = Beside(tree, config.Path, strings.TrimSuffix(base, ".json")+".json"); base == "" {
			break
		}
		config = tree.File(base)
	}
	return inWorkspace(ctx, tree, specifier)
}

func script(tree source.Tree, base string) string {
	// TypeScript is imported by the name that it is compiled to.
	stem := strings.TrimSuffix(base, ".js")
	for _, start := range []string{stem, base + "/index"} {
		if found := FirstFile(tree, start+".ts", start+".tsx", start+".js", start+".jsx", start+".mjs",
			start+".cjs"); found != "" {
			return path.Clean(found)
		}
	}
	if syntax.Detect(base, nil).Family() != syntax.JavaScript {
		return ""
	}
	return FirstFile(tree, base)
}

func aliased(ctx context.Context, tree source.Tree, config *source.File, specifier string) string {
	options := Object(ctx, config).Keyword("compilerOptions")
	root := path.Join(path.Dir(config.Path), text(options.Keyword("baseUrl")))
	for alias := range options.Keyword("paths").All(ast.AsElement) {
		prefix, _, open := strings.Cut(alias.Name(), "*")
		rest, found := strings.CutPrefix(specifier, prefix)
		if !found || !open && rest != "" {
			continue
		}
		for target := range alias.Child(ast.AsValue).All(ast.AsElement) {
			if file := script(tree, path.Join(root, strings.Replace(text(target), "*", rest, 1))); file != "" {
				return file
			}
		}
	}
	if options.Keyword("baseUrl") == nil {
		return ""
	}
	return script(tree, path.Join(root, specifier))
}

func inWorkspace(ctx context.Context, tree source.Tree, specifier string) string {
	packages := source.Remember(tree.Memo(), packagesKey{}, func() map[string]*source.File {
		byName := map[string]*source.File{}
		for _, dir := range projects(tree, "package.json") {
			manifest := tree.File(path.Join(dir, "package.json"))
			if name := text(Object(ctx, manifest).Keyword("name")); name != "" && byName[name] == nil {
				byName[name] = manifest
			}
		}
		return byName
	})
	for name := specifier; name != "." && name != "/"; name = path.Dir(name) {
		manifest := packages[name]
		if manifest == nil {
			continue
		}
		rest, dir := specifier[len(name):], path.Dir(manifest.Path)
		for _, base := range []string{path.Join(dir, "src", rest), path.Join(dir, rest),
			path.Join(dir, text(Object(ctx, manifest).Keyword("main")), rest)} {
			if found := script(tree, base); found != "" {
				return found
			}
		}
	}
	return ""
}
