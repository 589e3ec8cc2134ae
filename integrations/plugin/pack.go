package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
)

const defaultTimeLimit = 15 * time.Second

// Host is how plugins are run.
type Host struct {
	// Version is vetdiff's own.
	Version string
	// TimeLimit is the most time for one answer. It has a default.
	TimeLimit time.Duration
	// Stderr, if set, is given a plugin's own when the plugin has ended.
	Stderr io.Writer
}

func (h Host) timeLimit() time.Duration { return cmp.Or(h.TimeLimit, defaultTimeLimit) }

// Pack makes a plugin a pack, which is off until the settings or a list of rules name it.
func (h Host) Pack(p Plugin) rule.Pack {
	return rule.Pack{Name: p.Name, When: rule.OnRequest, After: p.DependsOn,
		Open: func(ctx context.Context, setup rule.Setup) (rule.Set, error) {
			s, err := h.open(p, setup)
			if err != nil {
				return rule.Set{}, err
			}
			set := rule.Set{Close: func() error { return s.close(ctx) }}
			for _, each := range p.Rules {
				set.Rules = append(set.Rules, s.rule(each))
			}
			return set, nil
		}}
}

// open fails only for a fault in the settings. The plugin's own faults leave the other rules to report.
func (h Host) open(p Plugin, setup rule.Setup) (*session, error) {
	s := &session{Plugin: p, host: h, mask: setup.Mask, fatal: p.Broken}
	stated, isStated := rule.SettingsOf[config.Plugins](setup.Settings)[p.Name]
	configured, err := p.configure(stated)
	if err != nil && isStated {
		return nil, p.blame(err)
	}
	if s.fatal = cmp.Or(s.fatal, p.checkCompatible(h.Version), err); s.fatal == nil {
		s.config, s.fatal = json.Marshal(masked("", configured, setup.Mask))
	}
	return s, nil
}

func (s *session) rule(declared Rule) *rule.Rule {
	type answer struct {
		issues []issue
		err    error
	}
	return &rule.Rule{
		ID: s.Name + "/" + declared.ID, Severity: declared.Severity, CWE: declared.CWE,
		Doc:   rule.Doc{Summary: declared.Summary, Explanation: declared.Explanation},
		Paths: func(path string) bool { return len(s.Files) == 0 || glob.Any(s.Files, path) },
		// On the base, the engine runs only some rules, so the earlier issues would differ.
		HeadOnly: len(s.DependsOn) > 0,
		Check: func(pass *rule.Pass) error {
			// One answer serves all the plugin's rules.
			got := source.Remember(&pass.File.Memo, s, func() (a answer) {
				a.issues, a.err = s.execute(pass)
				return a
			})
			for _, each := range got.issues {
				if got.err == nil && each.Rule == declared.ID {
					pass.Report(each.finding(pass.File))
				}
			}
			return got.err
		},
	}
}
