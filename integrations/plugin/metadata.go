// Package plugin installs rule plugins, and runs each as a sandboxed subprocess that speaks JSON-RPC.
package plugin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

const metadataFile = "metadata.json"

// Metadata is what a plugin says of itself.
type Metadata struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	EntryPoint  string `json:"entry_point"`
	// Interpreter defaults by the entry point's extension. Without one, the entry point is a program.
	Interpreter string `json:"interpreter,omitempty"`
	// Files are patterns written as in .gitignore. None means every text file.
	Files               []string        `json:"files,omitempty"`
	Rules               []Rule          `json:"rules,omitempty"`
	RequiredPermissions []Permission    `json:"required_permissions,omitempty"`
	CompatibleVersions  string          `json:"compatible_versions"`
	ConfigSchema        json.RawMessage `json:"config_schema,omitempty"`
	DependsOn           []string        `json:"depends_on,omitempty"`
}

// Rule is one of a plugin's checks.
type Rule struct {
	ID          string          `json:"id"`
	Severity    report.Severity `json:"severity,omitempty"`
	CWE         int             `json:"cwe,omitempty"`
	Summary     string          `json:"summary,omitempty"`
	Explanation string          `json:"explanation,omitempty"`
}

func readMetadata(dir string) (m Metadata, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return m, err
	}
	defer func() { _ = root.Close() }()
	saved, err := root.ReadFile(metadataFile)
	if errors.Is(err, fs.ErrNotExist) {
		return m, errors.New("there is no " + metadataFile + ", so this is no plugin")
	} else if err != nil {
		return m, err
	}
	if m, err = parseMetadata(saved); err != nil {
		return m, fmt.Errorf("%s: %w", metadataFile, err)
	}
	if info, err := root.Stat(m.EntryPoint); err != nil || !info.Mode().IsRegular() {
		return m, fmt.Errorf("%s: the entry_point %q is no file in the plugin's folder", metadataFile, m.EntryPoint)
	}
	return m, nil
}

func parseMetadata(saved []byte) (m Metadata, err error) {
	decoder := json.NewDecoder(bytes.NewReader(textfile.Decode(saved)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&m); err != nil {
		return m, err
	}
	if len(m.Rules) == 0 {
		m.Rules = []Rule{{ID: "check"}}
	}
	for i, each := range m.Rules {
		m.Rules[i].Severity, m.Rules[i].Summary = cmp.Or(each.Severity, report.Warning),
			cmp.Or(each.Summary, m.Description)
	}
	for i, name := range m.DependsOn {
		m.DependsOn[i] = config.Normal(name)
	}
	return m, m.validate()
}

func (m Metadata) validate() error {
	var ids []string
	for _, each := range m.Rules {
		if slices.Contains(ids, each.ID) || each.Severity == report.Never {
			return fmt.Errorf("the rule %q needs an id of its own, and a severity of note, warning or error", each.ID)
		}
		ids = append(ids, each.ID)
	}
	for _, name := range slices.Concat([]string{m.Name}, ids, m.DependsOn) {
		if !isName(name) {
			return fmt.Errorf("%q is no name for a plugin or rule; use lower-case letters, digits and hyphens", name)
		}
	}
	if !semver.IsValid("v" + m.Version) {
		return fmt.Errorf("the version %q must look like 1.0.0", m.Version)
	}
	if _, err := inRange(m.CompatibleVersions, "0.0.0"); err != nil {
		return err
	}
	if strings.ContainsAny(m.Interpreter, `/\`) {
		return fmt.Errorf("the interpreter %q must be the name of a program on PATH", m.Interpreter)
	}
	if i := slices.IndexFunc(m.Files, func(p string) bool { return !glob.Valid(p) || p[0] == '!' }); i >= 0 {
		return fmt.Errorf("%q in files is not a path pattern; write it as in .gitignore, without negation", m.Files[i])
	}
	_, err := m.schema()
	return err
}

func isName(name string) bool {
	const longest = 64
	return name != "" && len(name) <= longest && name[0] != '-' &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
