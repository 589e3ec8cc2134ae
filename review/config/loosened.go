package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Loosened says in words what after lets through that before did not. Where it cannot tell, it names the edit.
func (s Schema) Loosened(before, after *Config) (sentences []string) {
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	for _, name := range s.picks(before) {
		if !Picks(s.picks(after), name) {
			kept := slices.DeleteFunc(s.picks(after), func(id string) bool { return report.PackOf(id) != name })
			if len(kept) > 0 {
				say("of `%s`, only %s will run", name, quoted(kept))
			} else {
				say("`%s` will no longer run", name)
			}
		}
	}
	if was, now := before.Threshold(), after.Threshold(); now == report.Never && now > was {
		say("no issue will block any more")
	} else if now > was {
		say("a %s will no longer block", was)
	}
	sentences = append(sentences, lowered(before.Severity, after.Severity, "")...)
	for _, pattern := range after.Exclude {
		if !slices.Contains(before.Exclude, pattern) {
			say("`%s` is excluded from all rules but the secret scan", pattern)
		}
	}
	sentences = append(sentences, loweredByOverrides(before.Overrides, after.Overrides)...)
	if after.AllowsSuppressions() && !before.AllowsSuppressions() {
		say("a change may suppress its own issues")
	}
	was, now := before.Dismissers(), after.Dismissers()
	if added := slices.DeleteFunc(slices.Clone(now.Approvers), was.Include); len(added) > 0 {
		say("%s may dismiss issues by comment", quoted(added))
	} else if was.Restricted && !now.Restricted {
		say("anyone with write access may dismiss issues by comment")
	}
	if was.BarAuthors && !now.BarAuthors {
		say("authors may dismiss their own secrets and errors by comment")
	}
	if after.Comments() < before.Comments() {
		say("a request gets at most %s, down from %d", report.Counted(after.Comments(), "inline comment"),
			before.Comments())
	}
	for _, key := range changedKeys("llm", plain(before.LLM), plain(after.LLM)) {
		say("`%s` changes what the second review sees or is told", key)
	}
	return append(sentences, s.loosenedSections(before, after)...)
}

// picks lists the packs and rules that the file switches on.
func (s Schema) picks(c *Config) []string {
	picked := slices.Concat(c.Rules, c.EnabledPlugins())
	for _, pack := range s.packs {
		if pack.When == rule.ByDefault && len(c.Rules) == 0 {
			picked = append(picked, pack.Name)
		}
	}
	return picked
}

// lowered compares levels. A rule without one has its own, which may be error, so only error is surely no lower.
func lowered(before, after Levels, where string) (sentences []string) {
	const own = report.Never
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		switch was, now := before.apply(name, own), after.apply(name, own); {
		case now == was, now == report.Error, was == 0:
		case now == 0:
			sentences = append(sentences, fmt.Sprintf("`%s` is switched off%s", name, where))
		case now == own:
			sentences = append(sentences, fmt.Sprintf("`%s` is no longer set to %s%s", name, was, where))
		case was == own:
			sentences = append(sentences, fmt.Sprintf("`%s` is held to a %s%s", name, now, where))
		case now < was:
			sentences = append(sentences, fmt.Sprintf("`%s` is lowered from %s to %s%s", name, was, now, where))
		}
	}
	return sentences
}

func loweredByOverrides(before, after []Override) (sentences []string) {
	was, now := levelsByPattern(before), levelsByPattern(after)
	patterns := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	for _, pattern := range slices.Compact(slices.Sorted(slices.Values(patterns))) {
		sentences = append(sentences, lowered(was[pattern], now[pattern], " in `"+pattern+"`")...)
	}
	common := func(these, those []Override) []Override {
		return slices.DeleteFunc(slices.Clone(these), func(a Override) bool {
			return !slices.ContainsFunc(those, func(b Override) bool { return reflect.DeepEqual(a, b) })
		})
	}
	if len(before) > 1 && len(after) > 1 && !reflect.DeepEqual(common(before, after), common(after, before)) {
		sentences = append(sentences, "`overrides` is in another order, so another entry may win")
	}
	return sentences
}

func levelsByPattern(overrides []Override) map[string]Levels {
	levels := map[string]Levels{}
	for _, override := range overrides {
		for _, pattern := range override.Paths {
			if levels[pattern] == nil {
				levels[pattern] = Levels{}
			}
			maps.Copy(levels[pattern], override.Severity)
		}
	}
	return levels
}

func quoted(names []string) string { return "`" + strings.Join(names, "`, `") + "`" }
