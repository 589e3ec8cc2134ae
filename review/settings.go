package review

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/rule"
)

// teamFolder holds a team's own rules.
const teamFolder = ".vetdiff/"

// settings is all that a repository says about its review.
type settings struct {
	config  *config.Config
	rules   *ruleSet
	origins classify.Origins
	// ignored maps entries, without their reasons, to those reasons.
	ignored map[ignorefile.Entry]string
}

func (r *run) loadSettings() (err error) {
	defer func() {
		if err != nil {
			err = r.maskedError(err)
		}
	}()
	governing := r.change.Head
	if r.request.SettingsFrom == "" {
		r.settings, err = r.readSettings(governing, r.masker)
	} else if governing, err = r.change.At(r.request.SettingsFrom); err == nil {
		r.settings, err = r.readTargetSettings(governing)
	}
	if err != nil {
		return err
	}
	if r.config.AllowsSuppressions() {
		governing = r.change.Head
	} else if r.request.SettingsFrom == "" && r.change.Base != nil {
		governing = r.change.Base
	}
	if r.ignored, err = readIgnored(governing); err != nil {
		r.closePacks(r.rules)
	}
	return err
}

// readTargetSettings keeps a change from setting its own rules, from breaking
// the settings for those that follow, and from being unable to repair them.
func (r *run) readTargetSettings(target change.Side) (*settings, error) {
	edited := slices.ContainsFunc(r.change.Files, func(f change.File) bool { return isSettingsFile(f.Path) || isSettingsFile(f.OldPath) })
	if edited {
		proposed, err := r.readSettings(r.change.Head, &mask.Masker{})
		if err != nil {
			return nil, fmt.Errorf("this change breaks the settings: %w", err)
		}
		r.closePacks(proposed.rules)
	}
	governing, err := r.readSettings(target, r.masker)
	if err != nil && edited {
		r.notice("reviewed under the default settings, because the target branch's are broken: %v", err)
		return r.readSettings(change.Empty(), r.masker)
	}
	return governing, err
}

func isSettingsFile(path string) bool {
	return slices.Contains(config.Names, path) || strings.HasPrefix(path, teamFolder)
}

func (r *run) readSettings(source change.Side, masker *mask.Masker) (*settings, error) {
	stated, err := r.readConfig(source)
	if err != nil {
		return nil, err
	}
	s := &settings{}
	if s.config, err = config.SchemaOf(r.request.Packs).Under(stated, r.request.Policy.Defaults, r.request.Policy.Enforced); err != nil {
		return nil, err
	}
	attributes, err := readSmall(source, ".gitattributes")
	if err != nil {
		return nil, err
	}
	s.origins = classify.ParseAttributes(attributes)
	if masker.Detectors, err = r.detectors(s.config.Sections); err != nil {
		return nil, err
	}
	s.rules, err = r.openPacks(s.config, rule.Setup{Settings: s.config.Sections, Tree: r.newSide(source, nil, nil), Mask: masker.String})
	return s, err
}

func (r *run) detectors(settings rule.Settings) (all []rule.Detector, err error) {
	for _, pack := range r.request.Packs {
		if pack.Detectors != nil {
			detectors, err := pack.Detectors(settings)
			if err != nil {
				return nil, err
			}
			all = append(all, detectors...)
		}
	}
	return all, nil
}

// maskedError hides what an error quotes of the settings, even if they were too broken to yield detectors.
func (r *run) maskedError(err error) error {
	if r.masker.Detectors == nil {
		r.masker.Detectors, _ = r.detectors(nil) // Empty settings hold no mistake.
	}
	return errors.New(r.masker.String(err.Error()))
}

func (r *run) readConfig(source change.Side) (*config.Config, error) {
	if name := r.request.ConfigFile; name != "" {
		saved, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("--config: %w", err)
		}
		return config.SchemaOf(r.request.Packs).Parse(name, saved)
	}
	for _, name := range config.Names {
		if text, err := readSmall(source, name); err != nil {
			return nil, err
		} else if text != nil {
			return config.SchemaOf(r.request.Packs).Parse(name, text)
		}
	}
	return config.SchemaOf(r.request.Packs).Defaults(), nil
}

func readIgnored(source change.Side) (map[ignorefile.Entry]string, error) {
	text, err := readSmall(source, ignorefile.Name)
	if err != nil {
		return nil, err
	}
	entries, err := ignorefile.Parse(text)
	reasons := map[ignorefile.Entry]string{}
	for _, entry := range entries {
		reasons[ignorefile.Entry{Fingerprint: entry.Fingerprint, Path: entry.Path}] = entry.Reason
	}
	return reasons, err
}

// readSmall returns a file's unmasked text, or nil if there is no such file.
func readSmall(source change.Side, path string) ([]byte, error) {
	text, err := readText(func(consume change.Consumer) error { return source.Read(path, consume) }, nil)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}
