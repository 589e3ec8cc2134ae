package ruleset

import (
	"fmt"
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/nearest"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// pickedNames lists the packs and rules that are on. The packs are in dependency order.
func pickedNames(requested []string, c *config.Config, packs []rule.Pack) (picked []string, err error) {
	for _, name := range c.EnabledPlugins() {
		if !slices.ContainsFunc(packs, func(pack rule.Pack) bool { return pack.Name == name }) {
			return nil, fmt.Errorf("the settings switch on the plugin %q, which is not installed here; "+
				"install it with `vetdiff plugin add`", name)
		}
	}
	picked = namedIn(requested, c)
	for _, pack := range slices.Backward(packs) {
		if pack.When == rule.Always || pack.When == rule.ByDefault && len(requested)+len(c.Rules) == 0 {
			picked = append(picked, config.Normal(pack.Name))
		} else if pack.When == rule.OnRequest && picksFrom(picked, pack) {
			picked = append(picked, pack.After...)
		}
	}
	return picked, nil
}

// namedIn lists what the request, or else the settings, ask for by name, and what the operator requires.
func namedIn(requested []string, c *config.Config) (named []string) {
	for _, name := range requested {
		named = append(named, config.Normal(name))
	}
	if len(requested) == 0 {
		named = slices.Concat(c.Rules, c.EnabledPlugins())
	}
	return append(named, c.Required()...)
}

func picksFrom(picked []string, pack rule.Pack) bool {
	return slices.ContainsFunc(picked, func(name string) bool {
		return report.PackOf(name) == config.Normal(pack.Name)
	})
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
			return !slices.ContainsFunc(waiting, func(other rule.Pack) bool {
				return slices.Contains(pack.After, other.Name)
			})
		})
		if ready < 0 {
			return nil, fmt.Errorf("the pack %s is part of a circle of packs that run after each other",
				waiting[0].Name)
		}
		ordered = append(ordered, waiting[ready])
		waiting = slices.Delete(waiting, ready, ready+1)
	}
	return ordered, nil
}
