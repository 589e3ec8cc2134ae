package webhook

import (
	"context"
	"slices"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
)

// place identifies an issue in its repository.
type place struct{ stem, path string }

func placesOf(sightings []store.Sighting) map[place]bool {
	places := map[place]bool{}
	for _, each := range sightings {
		places[place{report.Stem(each.Fingerprint), each.Path}] = true
	}
	return places
}

// vanished returns the earlier issues that a survey would count as fixed. Secrets are left to the scan of commits.
func vanished(survey store.Survey, earlier []store.Seen) []store.Seen {
	found := placesOf(survey.Sightings)
	return slices.DeleteFunc(earlier, func(each store.Seen) bool {
		return found[place{each.Stem, each.Path}] || each.InHistory || !survey.Covers(each.Rule, each.Path) ||
			survey.Unexamined[each.Subject] != ""
	})
}

// unsought returns the ids of the vanished issues that are still in the code, as when a team takes a sink out of
// `taint` or narrows one of its rules. To tell, it checks their files under the settings that last found them.
func (s *scan) unsought(ctx context.Context, vanished []store.Seen) (map[int64]bool, error) {
	if len(vanished) == 0 {
		return nil, nil
	}
	present, err := settingsAt(ctx, s.clone.Repo, s.next.Head)
	if err != nil {
		return nil, err
	}
	ids := map[int64]bool{}
	for settings, issues := range s.bySettings(ctx, vanished) {
		if settings == present {
			continue
		}
		tree := review.Tree{Commit: s.next.Head}
		for _, each := range issues {
			tree.Only = append(tree.Only, each.Path)
		}
		then, err := s.inBackground(ctx, Order{
			Tree: &tree, SettingsFrom: issues[0].SeenAt, Watched: watchedAmong(issues),
		})
		if err != nil {
			return nil, err
		}
		found := placesOf(sightingsOf(then))
		for _, each := range issues {
			ids[each.ID] = found[place{each.Stem, each.Path}]
		}
	}
	return ids, ctx.Err()
}

// bySettings groups issues by the settings that last found them. It leaves out those whose commit the clone has
// dropped, which then count as fixed.
func (s *scan) bySettings(ctx context.Context, issues []store.Seen) map[string][]store.Seen {
	byCommit, grouped := map[string][]store.Seen{}, map[string][]store.Seen{}
	for _, each := range issues {
		byCommit[each.SeenAt] = append(byCommit[each.SeenAt], each)
	}
	for commit, seen := range byCommit {
		if settings, err := settingsAt(ctx, s.clone.Repo, commit); err == nil {
			grouped[settings] = append(grouped[settings], seen...)
		}
	}
	return grouped
}
