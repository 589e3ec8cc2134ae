package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type packageKey string

// settingsIn returns nil for a file that is missing or unreadable: its imports then stay unresolved.
func settingsIn(file *source.File) *data.Node {
	root, _ := data.Read(file)
	return root
}

// JavaScript finds a module by a relative path, an alias in tsconfig.json or package.json, or the name of a
// workspace package.
func JavaScript(tree source.Tree, from, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return script(tree, path.Join(path.Dir(from), specifier))
	}
	if strings.HasPrefix(specifier, "#") {
		if manifest := Nearest(tree, from, "package.json"); manifest != nil {
			aliases := settingsIn(manifest).At("imports")
			if found := mapped(tree, aliases, path.Dir(manifest.Path), specifier); found != "" {
				return found
			}
		}
	}
	var read []string
	config := Nearest(tree, from, "tsconfig.json", "jsconfig.json")
	for config != nil && !slices.Contains(read, config.Path) {
		read = append(read, config.Path)
		if found := aliased(tree, config, specifier); found != "" {
			return found
		}
		base := settingsIn(config).Text("extends")
		if base = Beside(tree, config.Path, strings.TrimSuffix(base, ".json")+".json"); base == "" {
			break
		}
		config = tree.File(base)
	}
	return inWorkspace(tree, specifier)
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

func aliased(tree source.Tree, config *source.File, specifier string) string {
	options := settingsIn(config).At("compilerOptions")
	root := path.Join(path.Dir(config.Path), options.Text("baseUrl"))
	if found := mapped(tree, options.At("paths"), root, specifier); found != "" || options.At("baseUrl") == nil {
		return found
	}
	return script(tree, path.Join(root, specifier))
}

// mapped looks a module up in a table of aliases such as {"@/*": "src/*"}, whose paths start at a folder.
func mapped(tree source.Tree, aliases *data.Node, root, specifier string) string {
	for _, alias := range aliases.Entries() {
		prefix, suffix, open := strings.Cut(alias.Key, "*")
		rest, found := strings.CutPrefix(specifier, prefix)
		if !found || !open && rest != "" {
			continue
		}
		for _, target := range alias.Texts() {
			target = strings.Replace(target, "*", strings.TrimSuffix(rest, suffix), 1)
			if file := script(tree, path.Join(root, target)); file != "" {
				return file
			}
		}
	}
	return ""
}

// packageNamed returns the manifest of one of the tree's own packages, or nil. Only those that spell the name are read.
func packageNamed(tree source.Tree, name string) *source.File {
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !source.IsNamePart(byte(r)) })
	manifests := projectFiles(tree, "package.json")
	for _, word := range words {
		manifests = tree.Mentioning(word, manifests)
	}
	for _, manifest := range manifests {
		if file := tree.File(manifest); settingsIn(file).Text("name") == name {
			return file
		}
	}
	return nil
}

func inWorkspace(tree source.Tree, specifier string) string {
	if strings.HasPrefix(specifier, "node:") {
		return ""
	}
	for name := specifier; name != "." && name != "/"; name = path.Dir(name) {
		manifest := source.Remember(tree.Memo(), packageKey(name), func() *source.File {
			return packageNamed(tree, name)
		})
		if manifest == nil {
			continue
		}
		rest, dir := specifier[len(name):], path.Dir(manifest.Path)
		for _, base := range []string{path.Join(dir, "src", rest), path.Join(dir, rest),
			path.Join(dir, settingsIn(manifest).Text("main"), rest)} {
			if found := script(tree, base); found != "" {
				return found
			}
		}
	}
	return ""
}
