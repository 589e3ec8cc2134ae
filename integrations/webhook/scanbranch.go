package webhook

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
)

// surveyDefaultBranch checks all of its files, or those whose issues may have changed since the last scan.
func (s *scan) surveyDefaultBranch(ctx context.Context) error {
	dependencyFiles, news, err := s.dependencyFiles(ctx)
	if err != nil {
		return err
	}
	survey := store.Survey{Repo: s.repo, Source: store.DefaultBranch, Reason: "the default branch no longer has it"}
	// affected is nil if all files are.
	var affected map[string]bool
	if s.next.Basis == s.last.Basis && s.isAncestor(ctx, s.last.Head, s.next.Head) {
		if affected, err = s.affectedPaths(ctx); err != nil {
			return err
		}
		// The scan of a merge may have come before the news that its request was merged.
		for _, each := range s.merged {
			affected[each.Path] = true
		}
		// A lockfile's issues may stand on its manifest, so these files are checked together.
		if news || slices.ContainsFunc(slices.Collect(maps.Keys(affected)), s.isDependencyFile) {
			for _, path := range dependencyFiles {
				affected[path] = true
			}
		} else {
			s.next.Unchecked = s.last.Unchecked
		}
		if len(affected) == 0 {
			return nil
		}
		// If several people pushed since the last scan, the latest stands for them.
		survey.By, _ = s.clone.Output(ctx, "log", "-1", "--no-merges", "--format=%aN", s.next.Head, "^"+s.last.Head)
	}
	earlier, err := s.store.Sightings(ctx, s.repo, store.DefaultBranch)
	if err != nil {
		return err
	}
	found, err := s.check(ctx, Order{
		Tree:    &review.Tree{Commit: s.next.Head, Only: slices.Sorted(maps.Keys(affected))},
		Watched: watchedAmong(slices.Concat(earlier, s.merged)),
	})
	if err != nil {
		return err
	}
	for _, gap := range found.Gaps {
		if gap.Rules != nil {
			s.next.Unchecked = storable(gap.Path + ": " + gap.Detail)
		}
	}
	covered := coveredBy(found)
	survey.Sightings, survey.Unexamined = sightingsOf(found), map[report.Subject]string{}
	maps.Copy(survey.Unexamined, found.Unexamined)
	for _, each := range s.merged {
		// No scan could ever close these.
		if report.PackOf(each.Rule) == report.ModelPack {
			survey.Unexamined[each.Subject] = "its request was merged, and no model reviews the default branch"
		}
	}
	survey.Covers = func(rule, path string) bool { return (affected == nil || affected[path]) && covered(rule, path) }
	if survey.Unsought, err = s.unsought(ctx, vanished(survey, slices.Concat(earlier, s.merged))); err != nil {
		return err
	}
	s.blame(ctx, survey.Sightings, earlier)
	for i, sighting := range survey.Sightings {
		// A secret has alerted with its commit, so renaming its file raises no second alert.
		if !sighting.Secret {
			s.alert(&survey.Sightings[i])
		}
	}
	if err := s.store.Record(ctx, survey); err != nil {
		return err
	}
	return s.store.HandOver(ctx, survey, s.merged)
}

func (s *scan) isDependencyFile(path string) bool {
	return s.Advisories != nil && s.Advisories.EcosystemOf(path) != ""
}

func (s *scan) isAncestor(ctx context.Context, earlier, later string) bool {
	_, err := s.clone.Output(ctx, "merge-base", "--is-ancestor", earlier, later)
	return err == nil
}

// affectedPaths returns the changed files, those in which the change introduced an issue,
// and those with an issue whose flow passes through a changed one.
func (s *scan) affectedPaths(ctx context.Context) (map[string]bool, error) {
	if s.last.Head == s.next.Head {
		return map[string]bool{}, nil
	}
	change, err := s.check(ctx, Order{
		Branch: &review.Branch{Base: s.last.Head, Head: s.next.Head}, SettingsFrom: s.next.Head,
	})
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, file := range change.Files {
		changed[file.Path], changed[file.OldPath] = true, true
	}
	affected := maps.Clone(changed)
	for _, sighting := range sightingsOf(change) {
		affected[sighting.Path] = true
	}
	flows, err := s.store.FlowsOnDefaultBranch(ctx, s.repo)
	for _, flow := range flows {
		if slices.ContainsFunc(flow.Trace, func(step report.Step) bool { return changed[step.Path] }) {
			affected[flow.Path] = true
		}
	}
	delete(affected, "")
	return affected, err
}

// creditCommits gives each secret the author of its commit, and puts the newest first.
func (s *scan) creditCommits(ctx context.Context, sightings []store.Sighting) error {
	if len(sightings) == 0 {
		return nil
	}
	var commits strings.Builder
	for _, each := range sightings {
		commits.WriteString(each.Commit + "\n")
	}
	log := s.clone.Command(ctx, "log", "--no-walk=sorted", "--format=%H %aN", "--stdin")
	log.Stdin = strings.NewReader(commits.String())
	listing, err := log.Output()
	if err != nil {
		return fmt.Errorf("reading the commits' authors: %w", err)
	}
	authors, age := map[string]string{}, map[string]int{}
	for line := range strings.Lines(string(listing)) {
		commit, author, _ := strings.Cut(strings.TrimSpace(line), " ")
		authors[commit], age[commit] = author, len(age)
	}
	for i, each := range sightings {
		sightings[i].Author = authors[each.Commit]
	}
	slices.SortStableFunc(sightings, func(a, b store.Sighting) int { return age[a.Commit] - age[b.Commit] })
	return nil
}

// maxBlamedFiles bounds a first scan, since blaming a file can take seconds in a long history.
const maxBlamedFiles = 200

// blame gives the issues that are new to the default branch the author of their line, the worst first.
func (s *scan) blame(ctx context.Context, sightings []store.Sighting, earlier []store.Seen) {
	known := map[place]bool{}
	for _, each := range earlier {
		known[place{each.Stem, each.Path}] = true
	}
	slices.SortStableFunc(sightings, func(a, b store.Sighting) int { return int(b.Severity) - int(a.Severity) })
	var paths []string
	inFile := map[string][]*store.Sighting{}
	for i, each := range sightings {
		if !known[place{report.Stem(each.Fingerprint), each.Path}] {
			if inFile[each.Path] = append(inFile[each.Path], &sightings[i]); len(inFile[each.Path]) == 1 {
				paths = append(paths, each.Path)
			}
		}
	}
	for _, path := range paths[:min(len(paths), maxBlamedFiles)] {
		var lines []int
		for _, each := range inFile[path] {
			lines = append(lines, each.Line)
		}
		authors := s.clone.Authors(ctx, s.next.Head, path, lines)
		for _, each := range inFile[path] {
			each.Author = authors[each.Line]
		}
	}
}
