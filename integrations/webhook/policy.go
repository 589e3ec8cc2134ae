package webhook

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/goccy/go-yaml"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/data/yamlfile"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Mode says how much of a review reaches the request.
type Mode string

// The modes.
const (
	Enforce Mode = "enforce"
	// ReportOnly comments, but its commit status always passes.
	ReportOnly Mode = "report-only"
	// Silent writes nothing to the forge.
	Silent Mode = "silent"
)

// UnmarshalText reads a mode in any letter case.
func (m *Mode) UnmarshalText(text []byte) error {
	if *m = Mode(config.Normal(string(text))); !slices.Contains([]Mode{Enforce, ReportOnly, Silent}, *m) {
		return fmt.Errorf("%q is not one of %s, %s, %s", text, Enforce, ReportOnly, Silent)
	}
	return nil
}

// Policy is the operator's file.
type Policy struct {
	Mode Mode `json:"mode"`
	// Waves give some repositories another mode. The last that matches wins.
	Waves []Wave `json:"modes"`
	// Repositories is the allow-list. Without it, all that the token can read are reviewed.
	Repositories []string `json:"repositories"`
	Drafts       bool     `json:"drafts"`
	LLM          Spending `json:"llm"`
	// RuleFolders hold team rules for every repository.
	RuleFolders []string `json:"rule-folders"`
	// Defaults and Enforced have the form of .vetdiff.yml.
	Defaults any `json:"defaults"`
	Enforced any `json:"enforced"`

	// settings holds Defaults and Enforced as the engine takes them.
	settings review.Policy
}

// Wave is a mode for the repositories that its patterns name.
type Wave struct {
	Repositories []string `json:"repositories"`
	Mode         Mode     `json:"mode"`
}

// Spending says who gets a second review by the model, and how much of it.
type Spending struct {
	// DailyTokens is 0 for no second review at all.
	DailyTokens  int `json:"daily-tokens"`
	ReviewTokens int `json:"review-tokens"`
	// Repositories and Authors each allow all if they are missing.
	Repositories []string `json:"repositories"`
	Authors      []string `json:"authors"`
	Forks        bool     `json:"forks"`
}

// LoadPolicy reads the operator's file. Without a path it returns the defaults.
func LoadPolicy(path string, schema config.Schema) (Policy, error) {
	policy := Policy{Mode: Enforce, Drafts: true, LLM: Spending{ReviewTokens: agent.DefaultMaxTokens}}
	if path == "" {
		return policy, nil
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return policy, fmt.Errorf("reading the policy: %w", err)
	}
	if err := yamlfile.Decode(path, saved, &policy); err != nil {
		return policy, err
	}
	for _, key := range []string{"defaults", "enforced"} {
		if err := yamlfile.CheckKey(path, saved, key, schema.Type()); err != nil {
			return policy, err
		}
	}
	for i, folder := range policy.RuleFolders {
		if !filepath.IsAbs(folder) {
			policy.RuleFolders[i] = filepath.Join(filepath.Dir(path), folder)
		}
	}
	if err := policy.check(saved, schema); err != nil {
		return policy, fmt.Errorf("%s: %w", path, err)
	}
	return policy, nil
}

// check finds at start what would otherwise fail every review.
func (p *Policy) check(saved []byte, schema config.Schema) (err error) {
	patterns := slices.Concat(p.Repositories, p.LLM.Repositories, p.LLM.Authors)
	for _, wave := range p.Waves {
		if patterns = append(patterns, wave.Repositories...); len(wave.Repositories) == 0 || wave.Mode == "" {
			return errors.New(`each entry of "modes" needs "repositories" and a "mode"`)
		}
	}
	for _, pattern := range patterns {
		if !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q is not a pattern", pattern)
		}
	}
	if p.LLM.ReviewTokens <= 0 || p.LLM.DailyTokens != 0 && p.LLM.DailyTokens < p.LLM.ReviewTokens {
		return fmt.Errorf(`"daily-tokens" must be 0, or at least "review-tokens" (%d), which must be above 0`,
			p.LLM.ReviewTokens)
	}
	var documents map[string]any
	if err := yaml.Unmarshal(textfile.Decode(saved), &documents); err != nil {
		return err
	}
	for key, document := range map[string]*[]byte{"defaults": &p.settings.Defaults, "enforced": &p.settings.Enforced} {
		if documents[key] != nil {
			if *document, err = yaml.MarshalWithOptions(documents[key], yaml.JSON()); err != nil {
				return err
			}
		}
	}
	_, err = schema.Under(schema.Defaults(), p.settings.Defaults, p.settings.Enforced)
	return err
}

// Settings is the engine's part of the policy.
func (p Policy) Settings() review.Policy { return p.settings }

// Allows reports whether the repository is on the allow-list.
func (p Policy) Allows(repo string) bool { return listed(p.Repositories, repo) }

// ModeOf returns the repository's mode.
func (p Policy) ModeOf(repo string) Mode {
	for _, wave := range slices.Backward(p.Waves) {
		if listed(wave.Repositories, repo) {
			return wave.Mode
		}
	}
	return p.Mode
}

// version changes with the policy too, so that a stricter one reaches the requests that passed under the last.
func (p Policy) version(repo, head, target string) store.Version {
	digest := sha256.Sum256(fmt.Append(nil, p.ModeOf(repo), p.settings, p.RuleFolders))
	return store.Version{Head: head, Basis: fmt.Sprintf("%s %.8x", target, digest)}
}

func (p Policy) reviews(request forge.PullRequest) bool {
	return request.Open && (p.Drafts || !request.Draft)
}

// withdraws reports whether a status that we posted stops a merge although the mode no longer may.
func (p Policy) withdraws(repo string, posted forge.Status) bool {
	return p.ModeOf(repo) != Enforce && posted.State != "" && posted.State != forge.Success
}

func (s Spending) allows(request forge.PullRequest) bool {
	return s.DailyTokens > 0 && (s.Forks || !request.Fork) && listed(s.Repositories, request.Repo) &&
		listed(s.Authors, request.Author)
}

// listed reports whether a pattern names the name or a group above it. A missing list holds everything.
func listed(patterns []string, name string) bool {
	name = strings.ToLower(name)
	return patterns == nil || slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.ToLower(strings.Trim(pattern, "/"))
		return pattern == name || doublestar.MatchUnvalidated(pattern, name) ||
			doublestar.MatchUnvalidated(pattern+"/**", name)
	})
}
