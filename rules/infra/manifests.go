package infra

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// manifestTriggers holds words of which every dangerous value in a compose file or a manifest has one.
var manifestTriggers = []string{
	"rivilege", "host", ".sock", "apabilities", "cap_add", "nconfined", "Unmasked", "security_opt", "volumes", "ports",
	"rules", "roleRef",
}

func inspectManifest(s *subject) error {
	text, name := s.file.String(), strings.ToLower(path.Base(s.file.Path))
	isCompose := strings.Contains(name, "compose") || strings.HasPrefix(text, "services:") ||
		strings.Contains(text, "\nservices:")
	isKubernetes := strings.Contains(text, "apiVersion") && strings.Contains(text, "kind")
	isValues := strings.Contains(name, "values")
	if !isCompose && !isKubernetes && !isValues || !substring.AnyIn(text, manifestTriggers...) {
		return nil
	}
	var documents []*data.Node
	var err error
	if strings.Contains(text, "{{") {
		documents, err = templateDocuments(s.file)
	} else {
		documents, err = data.Documents(s.file)
	}
	for _, root := range documents {
		switch kind := root.Text("kind"); {
		case kind != "" && root.At("apiVersion") != nil:
			s.inspectObject(root)
		case isValues && kind == "":
			s.inspectPods(root)
		case isCompose:
			s.inspectCompose(root)
		}
	}
	return err
}

// templateDocuments reads the literals of a Helm template. Its documents are read singly, since both arms of
// a condition together may make one invalid.
func templateDocuments(file *source.File) (documents []*data.Node, err error) {
	text := withoutActions(file.Text)
	for start := 0; start < len(text); {
		end := len(text)
		if next := bytes.Index(text[start:], []byte("\n---")); next >= 0 {
			end = start + next + 1
		}
		roots, failed := data.YAML(source.NewFile(file.Path, text[start:end]))
		for _, root := range roots {
			documents = append(documents, shifted(root, start))
		}
		if start = end; err == nil || data.IsPastLimit(failed) {
			err = failed
		}
	}
	return documents, err
}

func shifted(node *data.Node, by int) *data.Node {
	moved := *node
	moved.KeyStart, moved.Span, moved.Children = node.KeyStart+by,
		source.Span{Start: node.Span.Start + by, End: node.Span.End + by}, nil
	for _, child := range node.Children {
		moved.Children = append(moved.Children, shifted(child, by))
	}
	return &moved
}

// withoutActions keeps every offset. An action that writes lines of its own, or nothing, becomes spaces, and one that
// writes a value becomes a word.
func withoutActions(template []byte) []byte {
	text := bytes.Clone(template)
	lineStart := 0
	for at := 0; ; {
		before, rest, opened := bytes.Cut(text[at:], []byte("{{"))
		action, after, closed := bytes.Cut(rest, []byte("}}"))
		if !opened || !closed {
			return text
		}
		if last := bytes.LastIndexByte(before, '\n'); last >= 0 {
			lineStart = at + last + 1
		}
		start, end := at+len(before), len(text)-len(after)
		words := strings.Fields(strings.Trim(string(action), "-"))
		isAlone := len(bytes.TrimSpace(text[lineStart:start])) == 0 && !bytes.HasPrefix(after, []byte(":"))
		filler := byte('x')
		if len(words) == 0 || isAlone || oneOf(words[0], "if else end range with define") ||
			strings.HasPrefix(words[0], "/*") ||
			slices.Contains(words, "nindent") || slices.Contains(words, ":=") {
			filler = ' '
		}
		for i := start; i < end; i++ {
			if text[i] == '\n' {
				filler = ' '
			} else {
				text[i] = filler
			}
		}
		at = end
	}
}
