// Package suppress reads the comments that dismiss issues: vetdiff's own, and other linters'.
package suppress

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// Comments are the suppressions of one file.
type Comments struct {
	byLine map[int][]*directive
	// wide holds those that cover more than a line, in order of their first.
	wide   []*directive
	byRule source.Memo
}

type directive struct {
	*dialect
	first, last int
	names       []string
	reason      string
}

// markers finds the dialects' markers, and after them in its list of words the end markers.
var markers = sync.OnceValues(func() (*keyword.Matcher, []string) {
	var starts, ends []string
	for _, d := range dialects {
		starts = append(starts, d.marker)
		if d.end != "" {
			ends = append(ends, d.end)
		}
	}
	return keyword.New(append(starts, ends...)), ends
})

// Read finds the suppressions in a file.
func Read(file *source.File) *Comments {
	comments := &Comments{byLine: map[int][]*directive{}}
	open := map[string][]*directive{}
	covered := 0
	matcher, endMarkers := markers()
	for offset, word := range matcher.All(file.Text) {
		if word >= len(dialects) {
			end := endMarkers[word-len(dialects)]
			for _, d := range open[end] {
				d.last = file.LineOf(offset)
			}
			delete(open, end)
			continue
		}
		if offset < covered {
			continue
		}
		d := readDirective(file, offset, &dialects[word])
		if d == nil {
			continue
		}
		covered = offset + len(d.marker)
		if d.last-d.first > 1 {
			comments.wide, open[d.end] = append(comments.wide, d), append(open[d.end], d)
			continue
		}
		for line := d.first; line <= d.last; line++ {
			comments.byLine[line] = append(comments.byLine[line], d)
		}
	}
	slices.SortStableFunc(comments.wide, func(a, b *directive) int { return a.first - b.first })
	return comments
}

func readDirective(file *source.File, offset int, style *dialect) *directive {
	// A long line is read only near the marker.
	const context = 2000
	number := file.LineOf(offset)
	line, end := file.Line(number), offset+len(style.marker)
	before, after := string(file.Text[max(line.Start, offset-context):offset]),
		string(file.Text[end:min(line.End, end+context)])
	code, inComment := cutComment(before)
	if !inComment && !style.inCode || joinsWord(before, after) {
		return nil
	}
	d := &directive{dialect: style, first: number, last: number}
	alone := strings.Trim(code, " \t{") == ""
	switch {
	case style.reach == nextLine, style.reach == ownOrNext && alone:
		d.first, d.last = number, number+1
	case style.reach == ownOrOnward && alone:
		d.last = math.MaxInt
	case style.reach == wholeFile:
		d.first, d.last = 1, math.MaxInt
	case style.reach == nextItem, (style.reach == ownItem || style.reach == ownStep) && alone:
		d.last = endOfItem(file, number)
	case style.reach == ownItem:
		d.last = endOfIndented(file, number)
	case style.reach == ownStep:
		d.first = cmp.Or(startOfEnclosing(file, number, opensListItem), number)
		d.last = endOfIndented(file, d.first)
	case style.reach == ownBlock && strings.HasPrefix(before, "#"):
		d.first, d.last = 1, math.MaxInt
	case style.reach == ownBlock:
		d.first = cmp.Or(startOfEnclosing(file, number, isUnindented), number)
		d.last = endOfIndented(file, d.first)
	}
	d.names, d.reason = splitArguments(after)
	return d
}

func joinsWord(before, after string) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || r == '_' }
	return strings.TrimRightFunc(before, isWord) != before || strings.TrimLeftFunc(after, isWord) != after
}

// splitArguments separates "a, b -- why" into its names and its reason.
func splitArguments(text string) (names []string, reason string) {
	for _, closer := range []string{"*/", "-->", "#}", "%>"} {
		text, _, _ = strings.Cut(text, closer)
	}
	for _, separator := range []string{" --", " //", " #", " - "} {
		if before, after, found := strings.Cut(text, separator); found {
			text, reason = before, after+reason
		}
	}
	names = strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return strings.ContainsRune(" \t,:=()[]{}\"'", r)
	})
	return names, strings.TrimSpace(reason)
}

// Own is a vetdiff:ignore comment: the lines that it covers, and the packs and rules that it names.
type Own struct {
	First, Last int
	Names       []string
}

// Own lists the comments that are not another linter's, in no order.
func (c *Comments) Own() (all []Own) {
	for line, directives := range c.byLine {
		for _, d := range directives {
			if d.marker == ownMarker && d.first == line {
				own := Own{First: d.first, Last: d.last}
				for _, name := range d.names {
					own.Names = append(own.Names, config.Normal(name))
				}
				all = append(all, own)
			}
		}
	}
	return all
}

// Dismiss returns the reason if a comment dismisses a rule's issue on the lines first to last.
func (c *Comments) Dismiss(r *rule.Rule, isSecret bool, first, last int) (reason string, dismissed bool) {
	reaching := source.Remember(&c.byRule, r, func() []*directive { return c.reaching(r, isSecret) })
	begun := sort.Search(len(reaching), func(i int) bool { return reaching[i].first > last })
	for _, d := range slices.Concat(c.byLine[first], c.byLine[last], reaching[max(begun-1, 0):begun]) {
		if d.first > last || d.last < first || !d.dismisses(r, isSecret) {
			continue
		}
		if d.marker != ownMarker {
			return strings.TrimSpace("allowed by " + strings.Trim(d.marker, "#![@") + " " + d.reason), true
		} else if d.reason == "" {
			return "no reason given", true
		}
		return d.reason, true
	}
	return "", false
}

// reaching lists the wide directives for a rule, less those that lie within another.
func (c *Comments) reaching(r *rule.Rule, isSecret bool) (kept []*directive) {
	for _, d := range c.wide {
		if d.dismisses(r, isSecret) && (len(kept) == 0 || d.last > kept[len(kept)-1].last) {
			kept = append(kept, d)
		}
	}
	return kept
}

func (d *directive) dismisses(r *rule.Rule, isSecret bool) bool {
	switch {
	case d.reach == ownItem && slices.Contains(d.names, "*"):
		return report.PackOf(r.ID) == "infra"
	case d.marker == ownMarker:
		return slices.ContainsFunc(d.names, func(name string) bool {
			return config.Picks([]string{config.Normal(name)}, r.ID)
		})
	case d.audience == secrets:
		return isSecret
	case d.audience == marked:
		return slices.Contains(r.AllowedBy, d.marker)
	case d.audience == linted && (len(d.names) == 0 || d.names[0] == "all" || d.marker == "nosonar"):
		// Whoever switches a linter off for a whole file or region has not judged the flaws written there later.
		isBlanket := d.last > d.first+1
		return len(r.AllowedBy) > 0 && !isSecret && (!isBlanket || report.PackOf(r.ID) != "security")
	}
	return slices.ContainsFunc(r.AllowedBy, func(known string) bool {
		known = strings.ToLower(known)
		return slices.ContainsFunc(d.names, func(name string) bool {
			return name == known || strings.HasSuffix(name, "/"+known)
		})
	})
}
