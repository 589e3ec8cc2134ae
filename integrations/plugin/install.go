package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
)

// Install copies a plugin into the store, in place of any of the same name. Before that, approve
// sees it and may refuse it or mark it trusted. None of the plugin's code runs.
func (s Store) Install(ctx context.Context, source Source, approve func(*Plugin) error) (p Plugin, err error) {
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return p, err
	}
	scratch, err := os.MkdirTemp(s.Dir, ".adding-")
	if err != nil {
		return p, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	staged := filepath.Join(scratch, "new")
	if source, err = source.copyTo(ctx, filepath.Join(staged, filesFolder), scratch); err != nil {
		return p, err
	}
	if p, err = s.Load(ctx, filepath.Join(staged, filesFolder)); err != nil {
		return p, err
	}
	p.Source = source
	if err := approve(&p); err != nil {
		return p, err
	}
	record, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return p, err
	}
	if err := os.WriteFile(filepath.Join(staged, recordFile), record, 0o644); err != nil {
		return p, err
	}
	home, aside := filepath.Join(s.Dir, p.Name), filepath.Join(scratch, "old")
	if _, found := s.Find(p.Name); found {
		if err := os.Rename(home, aside); err != nil {
			return p, err
		}
	}
	if err := os.Rename(staged, home); err != nil {
		if undo := os.Rename(aside, home); !errors.Is(undo, fs.ErrNotExist) {
			err = errors.Join(err, undo)
		}
		return p, err
	}
	p.dir = filepath.Join(home, filesFolder)
	return p, nil
}

// Load reads the plugin in a folder, and checks that it could run beside those that are installed.
func (s Store) Load(ctx context.Context, dir string) (p Plugin, err error) {
	if p.dir, err = filepath.Abs(dir); err != nil {
		return p, err
	}
	if p.Metadata, err = readMetadata(dir); err != nil {
		return p, err
	}
	if slices.Contains(s.BuiltIn, config.Normal(p.Name)) || config.Normal(p.Name) != p.Name {
		return p, fmt.Errorf("the name %q belongs to a built-in pack", p.Name)
	}
	if err = errors.Join(p.checkCompatible(s.Version), s.checkDependencies(p.DependsOn, []string{p.Name})); err == nil {
		p.Runtime, err = findRuntime(ctx, p.Metadata)
	}
	return p, p.blame(err)
}

// checkDependencies keeps circles out of the store, where one would stop every review.
func (s Store) checkDependencies(names, above []string) error {
	for _, name := range names {
		if slices.Contains(above, name) {
			return fmt.Errorf("its depends_on leads in a circle back to %s", name)
		}
		other, found := s.Find(name)
		if !found && !slices.Contains(s.BuiltIn, name) {
			return fmt.Errorf("it depends on %s; add that first", name)
		}
		if err := s.checkDependencies(other.DependsOn, append(above, name)); err != nil {
			return err
		}
	}
	return nil
}

// blame names the plugin in an error. It keeps nil.
func (p Plugin) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("plugin %s: %w", p.Name, err)
}
