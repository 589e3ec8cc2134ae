package settings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/report"
)

// loosening is what a change takes away from the reviews that follow its merge. The target's settings
// govern the change itself, so without this it could switch a check off and pass in silence.
type loosening struct {
	sentences []string
	// entries are those that the change adds to the ignore file.
	entries []ignorefile.Entry
}

// Loosened returns the sentences. It leaves out the ignore entries that are listed already, as suppressions.
func (s *Settings) Loosened(listed []report.Suppression) []string {
	sentences, isListed := slices.Clone(s.loosening.sentences), map[[2]string]bool{}
	for _, each := range listed {
		isListed[[2]string{each.Fingerprint, each.Path}] = true
	}
	for _, entry := range s.loosening.entries {
		if !isListed[[2]string{entry.Fingerprint, entry.Path}] {
			sentences = append(sentences, fmt.Sprintf("the issue `%s` in `%s` will be ignored: %s",
				entry.Fingerprint, cmp.Or(entry.Path, "a commit message"), cmp.Or(entry.Reason, "no reason is given")))
		}
	}
	return sentences
}

// findLoosening compares the head with the merge base, so that the target's later edits are not put down to the change.
// A file that is broken at the base counts as missing there. The head's have been checked.
func (l loader) findLoosening(s *Settings) (found loosening) {
	base, head := l.change.Parents[0].Side, l.change.Head
	if l.edits(func(path string) bool { return slices.Contains(config.Names, path) }) {
		schema := config.SchemaOf(l.Packs)
		found.sentences = schema.Loosened(l.configOf(schema, base), l.configOf(schema, head))
	}
	for _, file := range l.change.Files {
		switch {
		case !strings.HasPrefix(file.OldPath, teamFolder):
		case !strings.HasPrefix(file.Path, teamFolder):
			found.sentences = append(found.sentences, fmt.Sprintf("the team rules lose `%s`", file.OldPath))
		case file.Path != file.OldPath:
			found.sentences = append(found.sentences,
				fmt.Sprintf("`%s` becomes `%s`, so the team rules may find less", file.OldPath, file.Path))
		default:
			found.sentences = append(found.sentences,
				fmt.Sprintf("`%s` is edited, so the team rules may find less", file.Path))
		}
	}
	if l.edits(func(path string) bool { return path == ".gitattributes" }) {
		before, _ := readOrigins(base)
		after, _ := readOrigins(head)
		found.sentences = append(found.sentences, after.LoosenedSince(before)...)
	}
	if l.edits(func(path string) bool { return path == ignorefile.Name }) {
		before, _ := readIgnored(base)
		text, _ := readSmall(head, ignorefile.Name)
		entries, _ := ignorefile.Parse(text)
		for _, entry := range entries {
			place := ignorefile.Entry{Fingerprint: entry.Fingerprint, Path: entry.Path}
			_, old := before[place]
			if _, accepted := s.ignoredOnTarget[place]; !old && !accepted {
				found.entries = append(found.entries, entry)
			}
		}
	}
	return found
}

// configOf lays the operator's defaults under a side's file, since deleting a key brings its default back.
func (l loader) configOf(schema config.Schema, side change.Side) *config.Config {
	stated, err := readConfig(schema, "", side)
	if err == nil {
		stated, err = schema.Under(stated, l.Defaults, nil)
	}
	if err != nil {
		return schema.Defaults()
	}
	return stated
}
