// Package secretformat turns a team's own secret formats into rules and detectors of the custom pack.
package secretformat

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/allowlist"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// RuleID is the id under which a format reports.
func RuleID(formatID string) string { return "custom/" + formatID }

// Rules describes each format.
func Rules(settings rule.Settings) (rules []*rule.Rule) {
	for _, f := range rule.SettingsOf[secretconfig.Settings](settings).Formats {
		f = withDefaults(f)
		rules = append(rules, &rule.Rule{
			ID: RuleID(f.ID), Severity: f.Severity, CWE: report.SecretCWE, EveryFile: true,
			Doc: rule.Doc{Summary: f.Message, Explanation: f.Help},
		})
	}
	return rules
}

func withDefaults(f secretconfig.Format) secretconfig.Format {
	f.Severity = cmp.Or(f.Severity, report.Error)
	f.Message = cmp.Or(f.Message, "a secret of the format "+f.ID+" is written here")
	f.Help = cmp.Or(f.Help, "revoke it, then read the new one from the environment or a secret store")
	return f
}

// Detectors finds the formats.
func Detectors(settings rule.Settings) ([]rule.Detector, error) {
	own := rule.SettingsOf[secretconfig.Settings](settings)
	if len(own.Formats) == 0 {
		return nil, nil
	}
	var set formatSet
	for _, f := range own.Formats {
		if err := set.add(withDefaults(f)); err != nil {
			return nil, fmt.Errorf("secrets.formats, %q: %w", f.ID, err)
		}
	}
	set.matcher = keyword.New(set.keywords)
	allowed, err := allowlist.New(own.Allow)
	return []rule.Detector{allowed.Around(set.detect)}, err
}

// Check says what is wrong with a format, if anything is.
func Check(f secretconfig.Format) error { return new(formatSet).add(f) }

type format struct {
	secretconfig.Format
	paths *regexp.Regexp
	// pattern is compiled when a file first needs it.
	pattern func() *regexp.Regexp
	// gated formats are tried only on a text with one of their keywords.
	gated bool
}

type formatSet struct {
	formats  []format
	keywords []string
	// owners holds the index of each keyword's format.
	owners  []int
	matcher *keyword.Matcher
}

func (set *formatSet) add(f secretconfig.Format) error {
	switch {
	case f.ID == "" || strings.Trim(f.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New("the id must be lower-case letters, digits and hyphens")
	case slices.ContainsFunc(set.formats, func(other format) bool { return other.ID == f.ID }):
		return errors.New("the id is used twice")
	case f.Severity == report.Never:
		return errors.New("the severity must be note, warning or error")
	}
	required, err := checkPattern(f)
	if err != nil {
		return err
	}
	paths, err := regexp.Compile(f.PathPattern)
	if err != nil {
		return err
	}
	keywords := f.Keywords
	if len(keywords) == 0 || slices.ContainsFunc(keywords,
		func(word string) bool { return len(word) < keyword.MinLength }) {
		keywords = required
	}
	for _, word := range keywords {
		set.keywords, set.owners = append(set.keywords, word), append(set.owners, len(set.formats))
	}
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(f.Pattern) })
	set.formats = append(set.formats, format{f, paths, compile, len(keywords) > 0})
	return nil
}

func (set *formatSet) detect(path string, text []byte) (secrets []rule.Secret) {
	hit := make([]bool, len(set.formats))
	for _, word := range set.matcher.All(text) {
		hit[set.owners[word]] = true
	}
	for i := range set.formats {
		if f := &set.formats[i]; (hit[i] || !f.gated) && f.paths.MatchString(path) {
			secrets = append(secrets, f.find(text)...)
		}
	}
	return secrets
}

func (f *format) find(text []byte) (secrets []rule.Secret) {
	for _, groups := range f.pattern().FindAllSubmatchIndex(text, -1) {
		if span := f.secretIn(groups); span.Start < span.End &&
			(f.Entropy == 0 || entropy(text[span.Start:span.End]) > f.Entropy) {
			secrets = append(secrets, rule.Secret{
				Span: span, Rule: RuleID(f.ID), Severity: f.Severity, Confidence: report.High, Message: f.Message,
				Help: f.Help,
			})
		}
	}
	return secrets
}

// secretIn returns the group that the format names, or else the first that is not empty, or else the whole match.
func (f *format) secretIn(groups []int) source.Span {
	chosen := f.Group
	for group := 1; chosen == 0 && 2*group < len(groups); group++ {
		if groups[2*group] < groups[2*group+1] {
			chosen = group
		}
	}
	return source.Span{Start: groups[2*chosen], End: groups[2*chosen+1]}
}

func entropy(value []byte) (bits float64) {
	var counts [256]int
	for _, c := range value {
		counts[c]++
	}
	for _, count := range counts {
		if share := float64(count) / float64(len(value)); count > 0 {
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
