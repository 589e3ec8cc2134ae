package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// A finding starts at a source, at a setting, or at a sink that reports values of unknown origin. Code that spells
// none of those can start none, so a scan need not analyse it. The words are derived from the rows' patterns: for
// "hashlib.{md5,sha1}" the file must hold "hashlib", and the places where it holds "md5" or "sha1" are the triggers.

// need is what a text must hold for one pattern to match in it: a word of each group.
type need struct {
	groups [][]string
	// marks is the group whose places are the triggers. Its words count only where they fit.
	marks int
	fits  func(text string, at int) bool
	// isNear says that the first group must stand close to them.
	isNear bool
	// isSource says that the row starts input, and isAmbient that no parameter or type brings that.
	isSource, isAmbient bool
}

func isRootedInRequest(pattern string) bool {
	return strings.HasPrefix(pattern, TheRequest) || strings.HasPrefix(pattern, TheContext)
}

func (r *Row) startsInput() bool {
	return r.Effect == Source || r.Effect == Rename && (r.Name == TheRequest || r.Name == TheContext)
}

func (r *Row) reportsWithoutInput() bool {
	const suspected = SQL | Command | Argument | Code | Template | Deserialisation
	isSuspicious := r.Suspicion >= Noted || r.Suspicion != Trusting && r.Kinds&suspected != 0
	return r.Effect == Setting || r.Effect == Sink && (isSuspicious || r.needsMarkup())
}

// needsMarkup reports whether a row speaks of a caller's value only where that is built into markup.
func (r *Row) needsMarkup() bool { return r.Effect == Sink && r.Kinds == XSS && r.Suspicion == ByKind }

func deriveNeeds(family syntax.Language, rows []Row) (needs []need) {
	// What a short name stands for is spelled by the rows that give it.
	aliases := map[string][]string{}
	for _, row := range rows {
		for _, written := range row.Patterns {
			if groups, _ := wordGroups(written, nil); row.Effect == Rename && len(groups) > 0 {
				aliases[row.Name] = append(aliases[row.Name], groups[len(groups)-1]...)
			}
		}
	}
	for i := range rows {
		for _, written := range rows[i].Patterns {
			// Where a pattern starts at the request, the request itself is the trigger.
			if row := &rows[i]; row.startsInput() && !isRootedInRequest(written) || row.reportsWithoutInput() {
				needs = append(needs, needOf(family, row, written, aliases))
			}
			// The function that builds a command line may leave it to another of its file to run it.
			if groups, _ := wordGroups(written, aliases); rows[i].Kinds == Command && rows[i].Effect == Sink &&
				len(groups) > 1 && !rows[i].When.IsSet() && rows[i].Arguments != "argv" {
				needs = append(needs, need{groups: append(groups, []string{builtWordShape}), marks: len(groups)})
			}
		}
	}
	if slices.ContainsFunc(rows, func(row Row) bool { return row.Effect == Sink && row.Kinds == Path }) {
		needs = append(needs, need{groups: [][]string{{rootShape}}})
	}
	return needs
}

func needOf(family syntax.Language, row *Row, written string, aliases map[string][]string) need {
	own, spellsLast := wordGroups(written, aliases)
	made := need{groups: slices.Concat(row.When.words, own), isSource: row.startsInput()}
	if made.marks = max(0, len(made.groups)-1); spellsLast {
		made.fits = fitting(family, row, written, own)
		made.isNear = row.Effect == Setting && len(row.When.words) > 0 && row.When.words[0][0] == credentialShape
	}
	if row.needsMarkup() {
		made.groups = append(made.groups, []string{markupShape})
	}
	isType := row.Effect == Rename && strings.HasSuffix(written, "()") && len(segments(written)) > 1
	made.isAmbient = made.isSource && row.Label != Archive && row.Label != Listing &&
		written[0] != '#' && written[0] != '~' && !isType
	return made
}

// wordGroups returns, for the names in a pattern, the words of which a text must have one to spell it.
// It also reports whether the last group is that of the last name.
func wordGroups(pattern string, aliases map[string][]string) (groups [][]string, spellsLast bool) {
	names := segments(pattern)
	if pattern[0] == '#' {
		names = names[1:]
	} else if len(names) > 2 && strings.HasPrefix(names[1], "com/") {
		names = names[1:] // the host in a Go package's path says nothing
	}
	for i, name := range names {
		var group []string
		for _, spelling := range expand(name) {
			words := aliases[spelling]
			if !strings.HasPrefix(spelling, "@") {
				words = lastWholeWord(spelling)
			}
			// A name between two that are spelled need not be: it may come from a type or a result.
			if words == nil || len(groups) > 0 && i < len(names)-1 || spelling == "~self" {
				group = nil
				break
			}
			group = append(group, words...)
		}
		if spellsLast = group != nil && name[0] != '@'; group != nil {
			groups = append(groups, group)
		}
	}
	return groups, spellsLast
}

// lastWholeWord returns the last identifier in a spelling, or nil if it has none or a * may extend it.
func lastWholeWord(spelling string) []string {
	spelling = strings.TrimRight(spelling, "()=!?")
	// A * after a module's name stands for its submodules and versions.
	if trimmed := strings.TrimSuffix(spelling, "*"); !strings.HasPrefix(trimmed, "*") &&
		!strings.HasPrefix(trimmed, "~") {
		spelling = strings.TrimRight(trimmed, "()")
	}
	if parts := strings.Split(spelling, "-"); len(parts) > 1 && !strings.Contains(spelling, "/") {
		spelling = slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	}
	start := len(spelling)
	for start > 0 && source.IsNamePart(spelling[start-1]) {
		start--
	}
	if start == len(spelling) || strings.HasSuffix(spelling, "_") || start > 0 && spelling[start-1] == '*' {
		return nil
	}
	return []string{spelling[start:]}
}
