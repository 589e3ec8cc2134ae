package plugin

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	recordFile  = "installed.json"
	filesFolder = "files"
)

// Plugin is a plugin that can be run. Its permissions were granted when it was installed.
type Plugin struct {
	Metadata `json:"metadata"`
	Source   Source  `json:"source"`
	Runtime  runtime `json:"runtime"`
	// Trusted lets it run where there is no sandbox.
	Trusted bool `json:"trusted"`
	// Broken is why its record could not be read.
	Broken error `json:"-"`

	dir string
}

// Store is the folder of a user's or an operator's plugins. No repository can add to it.
type Store struct {
	Dir string
	// Version is vetdiff's own.
	Version string
	// BuiltIn names the packs that are not plugins.
	BuiltIn []string
}

// DefaultDir is VETDIFF_PLUGIN_DIR, or a folder of the user's configuration.
func DefaultDir() (string, error) {
	if dir := os.Getenv("VETDIFF_PLUGIN_DIR"); filepath.IsAbs(dir) {
		return dir, nil
	} else if dir != "" {
		// It would lie in whichever repository is being reviewed.
		return "", errors.New("VETDIFF_PLUGIN_DIR must be an absolute path")
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("%w; set VETDIFF_PLUGIN_DIR", err)
	}
	return filepath.Join(config, "vetdiff", "plugins"), nil
}

// List returns the installed plugins in order of name.
func (s Store) List() (plugins []Plugin, err error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if p, found := s.Find(entry.Name()); found && !slices.Contains(s.BuiltIn, p.Name) {
			plugins = append(plugins, p)
		}
	}
	return plugins, err
}

// Find returns an installed plugin.
func (s Store) Find(name string) (p Plugin, found bool) {
	if !isName(name) {
		return p, false
	}
	saved, err := os.ReadFile(filepath.Join(s.Dir, name, recordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return p, false
	} else if err == nil {
		err = json.Unmarshal(saved, &p)
	}
	if err == nil && len(p.Rules) == 0 {
		err = errors.New("it lists no rules")
	}
	if err != nil {
		p = Plugin{Broken: fmt.Errorf("its record is damaged (%w); add it again", err)}
	}
	p.Name, p.dir = name, filepath.Join(s.Dir, name, filesFolder)
	return p, true
}

// Remove deletes a plugin, unless another depends on it.
func (s Store) Remove(name string) error {
	plugins, err := s.List()
	if err != nil {
		return err
	}
	if _, found := s.Find(name); !found {
		return NotInstalled(name)
	}
	if i := slices.IndexFunc(plugins, func(p Plugin) bool { return slices.Contains(p.DependsOn, name) }); i >= 0 {
		return fmt.Errorf("the plugin %s depends on %s; remove that first", plugins[i].Name, name)
	}
	return os.RemoveAll(filepath.Join(s.Dir, name))
}

// NotInstalled is the error for a name that no plugin has.
func NotInstalled(name string) error {
	return fmt.Errorf("no plugin named %q is installed; `vetdiff plugin list` lists them", name)
}
