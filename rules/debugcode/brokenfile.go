package debugcode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// dataFormat finds the first fault of a file. The line is 0 if there is none.
type dataFormat struct {
	name  string
	fault func(*source.File) (line int)
}

func formatOf(filePath string) *dataFormat {
	switch name := strings.ToLower(path.Base(filePath)); {
	case slices.Contains([]string{".json", ".jsonc", ".ipynb", ".webmanifest", ".arb"}, path.Ext(name)),
		name == "composer.lock", name == "pipfile.lock", name == "flake.lock":
		return &dataFormat{"JSON", jsonFault}
	case path.Ext(name) == ".yml", path.Ext(name) == ".yaml":
		return &dataFormat{"YAML", yamlFault}
	case path.Ext(name) == ".toml", name == "pipfile":
		return &dataFormat{"TOML", tomlFault}
	}
	return nil
}

func brokenFileRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/broken-file",
		Severity: report.Error,
		Doc: rule.Doc{
			Summary: "A JSON, YAML or TOML file that no longer parses",
			Explanation: "```\n{\"name\": \"shop\" \"version\": \"1.2.0\"}\n```\n\n" +
				"The file was valid before the change, so whatever reads it will now fail.\n\n" +
				"JSON may have comments and trailing commas, except in files such as `package.json` that are known " +
				"to forbid them. New files, templates and tests' input are not checked. A scan does not report this, " +
				"because it has no earlier version to compare with.\n\n" +
				"Remedy: mend the syntax.",
		},
		Paths: func(path string) bool {
			return formatOf(path) != nil && source.RoleOf(path) != source.Test && !source.IsFixture(path)
		},
		TopLevel: true,
		Check: func(pass *rule.Pass) error {
			before, format := pass.Before(), formatOf(pass.File.Path)
			if before == nil || path.Ext(before.Path) != path.Ext(pass.File.Path) ||
				len(bytes.TrimSpace(pass.File.Text)) == 0 {
				return nil
			}
			number := format.fault(pass.File)
			if number == 0 || format.fault(before) != 0 || isExcused(pass.File, number) {
				return nil
			}
			pass.Report(rule.Finding{
				Span: pass.File.Line(min(number, pass.File.LineOf(len(pass.File.Text)-1))), Key: pass.File.Path,
				Message: "this file is no longer valid " + format.name,
				Help:    "mend the syntax on this line or above it",
			})
			return nil
		},
	}
}

// isExcused reports whether a fault comes from a template's tags or a masked value, or is reported as a merge conflict.
func isExcused(file *source.File, number int) bool {
	isTemplate := substring.AnyIn(strings.ReplaceAll(file.String(), "${{", ""), "{{ ", "{{-", "{{.", "{% ", "<%")
	isMasked := strings.Contains(strings.ReplaceAll(file.Source(file.Line(number)), " ", ""), ":XXXX")
	return isTemplate || isMasked || len(conflicts(file)) > 0
}

var strictJSON = []string{
	"package.json", "package-lock.json", "composer.json", "composer.lock", "pipfile.lock", "flake.lock",
}

func jsonFault(file *source.File) int {
	if json.Valid(file.Text) {
		return 0
	}
	name := strings.ToLower(path.Base(file.Path))
	fault, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(file.Text, new(json.RawMessage)))
	// Nesting past the library's limit is no fault of syntax.
	if fault == nil || strings.Contains(fault.Error(), "max depth") {
		return 0
	}
	if slices.Contains(strictJSON, name) || path.Ext(name) == ".ipynb" {
		return file.LineOf(max(0, int(fault.Offset)-1))
	}
	_, err := hujson.Parse(append(slices.Clip(file.Text), '\n'))
	return lineOfError(err, "hujson: line %d")
}

func yamlFault(file *source.File) int {
	// A package manager writes these, and they are too large to parse in a hook.
	if strings.Contains(path.Base(file.Path), "lock.") {
		return 0
	}
	decoder := yaml.NewDecoder(bytes.NewReader(file.Text))
	for {
		if err := decoder.Decode(new(yaml.Node)); errors.Is(err, io.EOF) {
			return 0
		} else if err != nil {
			return lineOfError(err, "yaml: line %d")
		}
	}
}

func tomlFault(file *source.File) int {
	err := toml.Unmarshal(file.Text, new(any))
	if fault, isLocated := errors.AsType[*toml.DecodeError](err); isLocated {
		line, _ := fault.Position()
		return line
	}
	return lineOfError(err, "")
}

// lineOfError reads the line from a parser's message, or else gives the first.
func lineOfError(err error, format string) int {
	if err == nil {
		return 0
	}
	line := 1
	_, _ = fmt.Sscanf(err.Error(), format, &line)
	return line
}
