// Package settings reads all that a repository says about its review, from the side that may say it.
package settings

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/classify"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/internal/ruleset"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/rule"
)

// teamFolder holds a team's own rules.
const teamFolder = ".vetdiff/"

// Source says where the settings are, and what overrides them. The fields are those of review.Request.
type Source struct {
	Packs              []rule.Pack
	Rules              []string
	From, ConfigFile   string
	Defaults, Enforced []byte
	DropsExemptions    bool
}

// Settings govern one review. Their rules must be closed.
type Settings struct {
	Config *config.Config
	Rules  *ruleset.Set
	// Masker has the detectors of every pack, whether it is on or not.
	Masker *mask.Masker
	// Origins tell which files nobody on the team wrote. BaseOrigins are those from before the change.
	Origins     classify.Origins
	BaseOrigins func() classify.Origins

	// These map entries, without their reasons, to those reasons. The head's are there only if they count.
	ignored, ignoredOnTarget map[ignorefile.Entry]string
	isScan                   bool
	loosening                loosening
}

type loader struct {
	Source
	ctx    context.Context
	change *change.Change
	ledger *ledger.Ledger
}

// Load reads the settings and opens the packs. What an error quotes of them is masked.
func Load(ctx context.Context, from Source, changed *change.Change, account *ledger.Ledger) (*Settings, error) {
	l, masker := loader{from, ctx, changed, account}, &mask.Masker{}
	s, err := l.load(masker)
	if err != nil {
		if masker.Detectors == nil {
			masker = DefaultMasker(from.Packs)
		}
		return nil, errors.New(masker.String(err.Error()))
	}
	return s, nil
}

func (l loader) load(masker *mask.Masker) (s *Settings, err error) {
	governing := l.change.Head
	if l.From == "" {
		s, err = l.read(governing, masker)
	} else if governing, err = l.change.At(l.From); err == nil {
		s, err = l.readTarget(governing, masker)
	}
	if err != nil {
		return nil, err
	}
	// A push to a server has no parent either, but it has a target to answer to.
	s.isScan = len(l.change.Parents) == 0 && l.From == ""
	if l.From == "" && !s.isScan {
		governing = l.change.Parents[0].Side
		s.BaseOrigins = l.originsOf(governing)
	}
	if err = l.readIgnoreFiles(s, governing); err != nil {
		s.Rules.Close(l.ledger)
	} else if l.From != "" && len(l.change.Parents) > 0 {
		s.loosening = l.findLoosening(s)
	}
	return s, err
}

// readIgnoreFiles lets the target's entries count under every policy, since others have accepted them.
func (l loader) readIgnoreFiles(s *Settings, target change.Side) (err error) {
	if s.MaySuppress() || l.edits(func(path string) bool { return path == ignorefile.Name }) {
		if s.ignored, err = readIgnored(l.change.Head); err != nil {
			return err
		}
	}
	if !s.MaySuppress() {
		s.ignored = nil
	}
	if l.From != "" || !s.MaySuppress() {
		if s.ignoredOnTarget, err = readIgnored(target); err != nil {
			l.ledger.Notice("the target branch's ignore file is broken, so none of its entries count: " + err.Error())
		}
	}
	return nil
}

// edits reports whether the change touches a file that matches.
func (l loader) edits(matches func(path string) bool) bool {
	return slices.ContainsFunc(l.change.Files, func(f change.File) bool {
		return matches(f.Path) || matches(f.OldPath)
	})
}

func (l loader) originsOf(side change.Side) func() classify.Origins {
	return sync.OnceValue(func() classify.Origins {
		origins, err := readOrigins(side)
		if err != nil {
			l.ledger.Fail("", "", err)
		}
		return origins
	})
}

// readTarget keeps a change from setting its own rules, from breaking
// the settings for those that follow, and from being unable to repair them.
func (l loader) readTarget(target change.Side, masker *mask.Masker) (*Settings, error) {
	edited := l.edits(isSettingsFile)
	if edited {
		proposed, err := l.read(l.change.Head, &mask.Masker{})
		if err != nil {
			return nil, fmt.Errorf("this change breaks the settings: %w", err)
		}
		proposed.Rules.Close(l.ledger)
	}
	governing, err := l.read(target, masker)
	if err != nil && edited {
		l.ledger.Notice("reviewed under the default settings, because the target branch's are broken: " + err.Error())
		return l.read(l.change.Empty(), masker)
	}
	return governing, err
}

func isSettingsFile(path string) bool {
	return slices.Contains(config.Names, path) || strings.HasPrefix(path, teamFolder)
}

func (l loader) read(side change.Side, masker *mask.Masker) (*Settings, error) {
	schema := config.SchemaOf(l.Packs)
	stated, err := readConfig(schema, l.ConfigFile, side)
	if err != nil {
		return nil, err
	}
	s := &Settings{Masker: masker}
	s.BaseOrigins = func() classify.Origins { return s.Origins }
	if s.Config, err = schema.Under(stated, l.Defaults, l.Enforced); err != nil {
		return nil, err
	}
	if l.DropsExemptions {
		schema.DropExemptions(s.Config)
	}
	if s.Origins, err = readOrigins(side); err != nil {
		return nil, err
	}
	if masker.Detectors, err = detectors(l.Packs, s.Config.Sections); err != nil {
		return nil, err
	}
	files := tree.NewReader(l.ctx, masker, l.ledger).Open(side)
	setup := rule.Setup{Settings: s.Config.Sections, Tree: files, Mask: masker.String}
	if s.Rules, err = ruleset.Open(l.ctx, l.Packs, l.Rules, s.Config, setup); err != nil {
		s.Rules.Close(l.ledger)
		return nil, err
	}
	return s, nil
}

// DefaultMasker knows the packs' own formats, and none of a team's.
func DefaultMasker(packs []rule.Pack) *mask.Masker {
	all, _ := detectors(packs, nil) // Empty settings hold no mistake.
	return &mask.Masker{Detectors: all}
}

func detectors(packs []rule.Pack, sections rule.Settings) (all []rule.Detector, err error) {
	for _, pack := range packs {
		if pack.Detectors != nil {
			detectors, err := pack.Detectors(sections)
			if err != nil {
				return nil, err
			}
			all = append(all, detectors...)
		}
	}
	return all, nil
}
