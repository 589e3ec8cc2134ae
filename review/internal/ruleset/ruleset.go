// Package ruleset opens the packs that a review has switched on.
package ruleset

import (
	"context"
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Set is the rules that are switched on.
type Set struct {
	// Packs are in an order in which each follows those that it runs after.
	Packs []Pack
	// Detects is true if one of the rules is a detector's.
	Detects bool

	byID     map[string]*rule.Rule
	triggers *keyword.Matcher
	// triggered holds the rules of each of the matcher's words.
	triggered [][]*rule.Rule
}

// Pack is an open pack with those of its rules that are on.
type Pack struct {
	rule.Pack
	// Rules look at one file, and ChangeRules at the whole change.
	Rules, ChangeRules []*rule.Rule
	// Named says that a list of rules asks for the pack, or for one of its rules.
	Named bool
	close func() error
}

// Open opens the packs that the requested names pick, or else the settings. Even after an error, close the set.
func Open(
	ctx context.Context, packs []rule.Pack, requested []string, c *config.Config, setup rule.Setup,
) (*Set, error) {
	set := &Set{byID: map[string]*rule.Rule{}}
	ordered, err := inDependencyOrder(packs)
	if err != nil {
		return set, err
	}
	picked, err := pickedNames(requested, c, ordered)
	if err != nil {
		return set, err
	}
	// known holds every valid name, and for a pack whether its rules' names are there too.
	known := map[string]bool{report.ModelPack: false}
	for _, pack := range ordered {
		name := config.Normal(pack.Name)
		if known[name] = false; !picksFrom(picked, pack) {
			continue
		}
		opened, err := pack.Open(ctx, setup)
		if err != nil {
			return set, err
		}
		known[name] = !opened.Varies
		for _, each := range opened.Rules {
			known[config.Normal(each.ID)] = true
		}
		set.addPack(Pack{Pack: pack, Named: picksFrom(namedIn(requested, c), pack), close: opened.Close}, opened,
			picked)
	}
	set.indexTriggers()
	return set, checkNames(slices.Concat(picked, c.Rules, c.Mentioned()), known, c)
}

func (s *Set) addPack(on Pack, opened rule.Set, picked []string) {
	for _, each := range opened.Rules {
		if !config.Picks(picked, each.ID) {
			continue
		}
		switch s.Add(each); {
		case each.Check != nil:
			on.Rules = append(on.Rules, each)
		case each.CheckStored != nil:
			on.Rules, s.Detects = append(on.Rules, each), s.Detects || each.CWE == report.SecretCWE
		case each.CheckChange != nil:
			on.ChangeRules = append(on.ChangeRules, each)
		default:
			s.Detects = true
		}
	}
	s.Packs = append(s.Packs, on)
}

// Add lists a rule without running it.
func (s *Set) Add(listed *rule.Rule) { s.byID[listed.ID] = listed }

// Rule returns the rule with an id, or nil if it is off.
func (s *Set) Rule(id string) *rule.Rule { return s.byID[id] }

// MayRead reports whether any rule could speak of a file.
func (s *Set) MayRead(path string) bool {
	accepts := func(each *rule.Rule) bool { return each.Paths == nil || each.Paths(path) }
	return s.Detects || slices.ContainsFunc(s.Packs, func(pack Pack) bool {
		return slices.ContainsFunc(pack.Rules, accepts) || slices.ContainsFunc(pack.ChangeRules, accepts)
	})
}

// Close closes the packs, last first.
func (s *Set) Close(failures *ledger.Ledger) {
	for _, pack := range slices.Backward(s.Packs) {
		if pack.close != nil {
			failures.Attempt("", pack.Name, pack.close)
		}
	}
}

// KeepFixers switches off the rules that `vetdiff fix` has no use for.
func (s *Set) KeepFixers() {
	for i, pack := range s.Packs {
		if s.Packs[i].ChangeRules = nil; pack.NeverFixes {
			s.Packs[i].Rules = nil
		}
		maps.DeleteFunc(s.byID, func(id string, each *rule.Rule) bool {
			return each.CheckChange != nil || pack.NeverFixes && report.PackOf(id) == pack.Name
		})
	}
}

// Describe lists the rules in order of id.
func (s *Set) Describe() (rules []report.Rule) {
	for _, id := range slices.Sorted(maps.Keys(s.byID)) {
		each := s.byID[id]
		rules = append(rules, report.Rule{
			ID: id, Severity: each.Severity, CWE: each.CWE,
			Summary: each.Doc.Summary, Explanation: each.Doc.Explanation,
		})
	}
	return rules
}
