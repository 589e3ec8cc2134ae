package main

import (
	_ "embed"
	"encoding/json"
	"strings"
)

//go:embed launcher.js
var launcher []byte

// npmName puts a package into the release's scope, if it has one.
func (r release) npmName(name string) string {
	if r.npmScope == "" {
		return name
	}
	return "@" + r.npmScope + "/" + name
}

// npmSystem packs the binary for npm, which installs it only on its own system.
func (r release) npmSystem(b built) (artifact, error) {
	system, processor, _ := strings.Cut(b.npmTag, "-")
	files := map[string][]byte{"package/" + b.program(): b.binary}
	for name, text := range b.licences {
		files["package/"+name] = text
	}
	manifest := map[string]any{"os": []string{system}, "cpu": []string{processor}, "preferUnplugged": true}
	return r.npmPackage("vetdiff-"+b.npmTag, manifest, files, "package/"+b.program())
}

// npmLauncher packs the command. Without a scope it depends on nothing, because npm would
// look for the systems' packages in the public registry, where anyone can take their names.
func (r release) npmLauncher(systems []target) (artifact, error) {
	manifest := map[string]any{"bin": map[string]string{"vetdiff": "bin/vetdiff.js"}}
	if r.npmScope != "" {
		optional := map[string]string{}
		for _, t := range systems {
			optional[r.npmName("vetdiff-"+t.npmTag)] = r.version
		}
		manifest["optionalDependencies"] = optional
	}
	const script = "package/bin/vetdiff.js"
	return r.npmPackage("vetdiff", manifest, map[string][]byte{script: launcher}, script)
}

func (r release) npmPackage(name string, manifest map[string]any, files map[string][]byte, program string) (
	_ artifact, err error,
) {
	manifest["name"], manifest["version"], manifest["description"] = r.npmName(name), r.version, summary
	if files["package/package.json"], err = json.MarshalIndent(manifest, "", "  "); err != nil {
		return artifact{}, err
	}
	content, err := r.tarball(files, program)
	return artifact{name + "-" + r.version + ".tgz", content}, err
}
