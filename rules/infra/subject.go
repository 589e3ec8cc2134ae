package infra

import (
	"cmp"
	"context"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// subject is one file of one side, with what has been found in it.
type subject struct {
	context.Context
	shell *shellRules
	tree  source.Tree
	file  *source.File
	// base is nil unless this is the head of a comparison.
	base           source.Tree
	oldPath        string
	forDevelopment bool
	found          []finding
}

type finding struct {
	*check
	rule.Finding
}

func (s *subject) inspect(filePath string) (err error) {
	of := kindOf(filePath)
	if of == other {
		return nil
	}
	s.tree.Borrow(filePath, func(file *source.File) {
		s.file, s.forDevelopment = file, isForDevelopment(filePath, of)
		err = [...]func(*subject) error{
			actions: inspectWorkflow, gitLab: inspectGitLab, dockerfile: inspectDockerfile, terraform: inspectTerraform,
			springSettings: inspectSpring, agentSettings: inspectAgent, manifest: inspectManifest,
		}[of](s)
	})
	return err
}

// before returns the file as the base has it, or nil.
func (s *subject) before() *source.File {
	if s.base == nil || s.oldPath == "" {
		return nil
	}
	return s.base.File(s.oldPath)
}

func (s *subject) isTemplate() bool {
	return strings.Contains(s.file.Path, "{{") ||
		substring.AnyIn(strings.ReplaceAll(s.file.String(), "${{", ""), "{{", "{%", "<%")
}

// warn reports a value's entry.
func (s *subject) warn(c *check, at *data.Node, message string) {
	s.add(c, rule.Finding{Span: at.Entry(), Message: message})
}

// add reports a finding, as a warning unless it says otherwise. It stands on the first line of its span, and is
// recognised by the whole of it unless it has a Key.
func (s *subject) add(c *check, found rule.Finding) {
	text := s.file.String()[found.Start:found.End]
	first, _, _ := strings.Cut(text, "\n")
	found.File, found.End, found.Key = s.file, found.Start+len(first), cmp.Or(found.Key, text)
	found.Help, found.Severity = cmp.Or(found.Help, c.remedy), cmp.Or(found.Severity, report.Warning)
	if s.forDevelopment {
		found.Severity = report.Note
	}
	s.found = append(s.found, finding{c, found})
}

// oneOf reports whether a text is among some words, which spaces part, in any letter case.
func oneOf(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.EqualFold(text, word) {
			return true
		}
	}
	return false
}

// firstOf returns the first of some values that is among the words, or nil.
func firstOf(values []*data.Node, words string) *data.Node {
	for _, value := range values {
		if oneOf(value.Text(), words) {
			return value
		}
	}
	return nil
}
