package review

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/nearest"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// ruleSet is the rules that are switched on.
type ruleSet struct {
	// packs are in an order in which each follows those that it runs after.
	packs []openPack
	byID  map[string]*rule.Rule
	// detects is true if one of the rules is a detector's.
	detects bool

	triggers *keyword.Matcher
	// triggered holds the rules of each of the matcher's words.
	triggered [][]*rule.Rule
}

type openPack struct {
	rule.Pack
	rule.Set
}

func (r *run) openPacks(c *config.Config, setup rule.Setup) (_ *ruleSet, err error) {
	ordered, err := inDependencyOrder(r.request.Packs)
	if err != nil {
		return nil, err
	}
	picked, err := pickedNames(r.request.Rules, c, ordered)
	if err != nil {
		return nil, err
	}
	set := &ruleSet{byID: map[string]*rule.Rule{}}
	defer func() {
		if err != nil {
			r.closePacks(set)
		}
	}()
	// known holds every valid name, and for a pack whether its rules' names are there too.
	known := map[string]bool{report.ModelPack: false}
	for _, pack := range ordered {
		name := config.Normal(pack.Name)
		known[name] = picksFrom(picked, pack)
		if !known[name] {
			continue
		}
		opened, err := pack.Open(r.ctx, setup)
		if err != nil {
			return nil, err
		}
		known[name] = !opened.Varies
		on := openPack{pack, rule.Set{Close: opened.Close}}
		for _, each := range opened.Rules {
			known[config.Normal(each.ID)] = true
			if config.Picks(picked, each.ID) {
				set.byID[each.ID], set.detects = each, set.detects || each.Check == nil
				if each.Check != nil {
					on.Rules = append(on.Rules, each)
				}
			}
		}
		set.packs = append(set.packs, on)
	}
	set.indexTriggers()
	return set, checkNames(slices.Concat(picked, c.Rules, c.Mentioned()), known, c)
}

// pickedNames lists the packs and rules that are on. The packs are in dependency order.
func pickedNames(requested []string, c *config.Config, packs []rule.Pack) (picked []string, err error) {
	for _, name := range requested {
		picked = append(picked, config.Normal(name))
	}
	for _, name := range c.EnabledPlugins() {
		if !slices.ContainsFunc(packs, func(pack rule.Pack) bool { return pack.Name == name }) {
			return nil, fmt.Errorf("the settings switch on the plugin %q, which is not installed here; install it with `vetdiff plugin add`", name)
		}
	}
	if len(requested) == 0 {
		picked = slices.Concat(c.Rules, c.EnabledPlugins())
	}
	picked = append(picked, c.Required()...)
	for _, pack := range slices.Backward(packs) {
		if pack.When == rule.Always || pack.When == rule.ByDefault && len(requested)+len(c.Rules) == 0 {
			picked = append(picked, config.Normal(pack.Name))
		} else if pack.When == rule.OnRequest && picksFrom(picked, pack) {
			picked = append(picked, pack.After...)
		}
	}
	return picked, nil
}

func picksFrom(picked []string, pack rule.Pack) bool {
	return slices.ContainsFunc(picked, func(name string) bool { return report.PackOf(name) == config.Normal(pack.Name) })
}

func checkNames(names []string, known map[string]bool, c *config.Config) error {
	for _, name := range names {
		_, found := known[name]
		if listed, packFound := known[report.PackOf(name)]; found || !listed && packFound {
			continue
		}
		problem := fmt.Sprintf("unknown rule or pack %q;", name)
		// A secret that was pasted there can be masked only in its own spelling.
		if written := c.Written(name); written != "" {
			problem = fmt.Sprintf("the settings name an unknown rule or pack %q;", written)
		}
		if meant := nearest.Near(name, slices.Sorted(maps.Keys(known))); meant != "" {
			problem += fmt.Sprintf(" did you mean %q?", meant)
		}
		return fmt.Errorf("%s `vetdiff rules` lists them", problem)
	}
	return nil
}

func inDependencyOrder(packs []rule.Pack) (ordered []rule.Pack, err error) {
	for waiting := slices.Clone(packs); len(waiting) > 0; {
		ready := slices.IndexFunc(waiting, func(pack rule.Pack) bool {
			return !slices.ContainsFunc(waiting, func(other rule.Pack) bool { return slices.Contains(pack.After, other.Name) })
		})
		if ready < 0 {
			return nil, fmt.Errorf("the pack %s is part of a circle of packs that run after each other", waiting[0].Name)
		}
		ordered = append(ordered, waiting[ready])
		waiting = slices.Delete(waiting, ready, ready+1)
	}
	return ordered, nil
}

func (r *run) closePacks(set *ruleSet) {
	for _, pack := range slices.Backward(set.packs) {
		if pack.Close != nil {
			r.attempt("", pack.Name, pack.Close)
		}
	}
}

// keepFixers switches off the packs that never offer a fix.
func (s *ruleSet) keepFixers() {
	for i, pack := range s.packs {
		if pack.NeverFixes {
			s.packs[i].Rules = nil
			maps.DeleteFunc(s.byID, func(id string, _ *rule.Rule) bool { return report.PackOf(id) == pack.Name })
		}
	}
}

func (s *ruleSet) indexTriggers() {
	var words []string
	position := map[string]int{}
	for _, pack := range s.packs {
		for _, each := range pack.Rules {
			for _, word := range each.Triggers {
				if _, found := position[word]; !found && len(word) >= keyword.MinLength {
					position[word], words, s.triggered = len(words), append(words, word), append(s.triggered, nil)
				}
				if len(word) >= keyword.MinLength {
					s.triggered[position[word]] = append(s.triggered[position[word]], each)
				}
			}
		}
	}
	s.triggers = keyword.New(words)
}

// firing returns a test of whether a rule can fire on the text. The text is searched once, at the first need.
func (s *ruleSet) firing(text []byte) func(*rule.Rule) bool {
	var fired map[*rule.Rule]bool
	return func(candidate *rule.Rule) bool {
		if len(candidate.Triggers) == 0 || slices.ContainsFunc(candidate.Triggers, func(w string) bool { return len(w) < keyword.MinLength }) {
			return true
		}
		if fired == nil {
			fired = map[*rule.Rule]bool{}
			seen := make([]bool, len(s.triggered))
			for _, word := range s.triggers.All(text) {
				if !seen[word] {
					seen[word] = true
					for _, each := range s.triggered[word] {
						fired[each] = true
					}
				}
			}
		}
		return fired[candidate]
	}
}
