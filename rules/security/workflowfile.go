package security

import (
	"iter"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/yamlfile"
)

// workflow is a parsed workflow or composite action.
type workflow struct {
	file *rule.File
	root ast.Node
}

// readWorkflow gives a file that is not valid YAML no steps: no runner would start it.
func readWorkflow(file *rule.File) workflow {
	root, _ := yamlfile.Parse(file.Path, file.Text)
	return workflow{file, root}
}

func unwrapped(node ast.Node) ast.Node {
	if anchor, isAnchor := node.(*ast.AnchorNode); isAnchor {
		return anchor.Value
	}
	return node
}

func entriesOf(node ast.Node) []*ast.MappingValueNode {
	if mapping, isMapping := unwrapped(node).(*ast.MappingNode); isMapping {
		return mapping.Values
	}
	return nil
}

func entryOf(node ast.Node, key string) *ast.MappingValueNode {
	for _, entry := range entriesOf(node) {
		if entry.Key.GetToken().Value == key {
			return entry
		}
	}
	return nil
}

func valueOf(node ast.Node, key string) ast.Node {
	if entry := entryOf(node, key); entry != nil {
		return unwrapped(entry.Value)
	}
	return nil
}

func textOf(node ast.Node, key string) string {
	if value := valueOf(node, key); value != nil {
		return strings.Trim(value.String(), `"'`)
	}
	return ""
}

func (w workflow) startsOn(events ...string) bool {
	named := strings.FieldsFunc(textOf(w.root, "on"), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') })
	return slices.ContainsFunc(named, func(word string) bool { return slices.Contains(events, word) })
}

// jobs returns all that has steps.
func (w workflow) jobs() []ast.Node {
	jobs := []ast.Node{valueOf(w.root, "runs")}
	for _, job := range entriesOf(valueOf(w.root, "jobs")) {
		jobs = append(jobs, job.Value)
	}
	return jobs
}

func steps(job ast.Node) iter.Seq[ast.Node] {
	if list, isList := valueOf(job, "steps").(*ast.SequenceNode); isList {
		return slices.Values(list.Values)
	}
	return slices.Values([]ast.Node(nil))
}

// spanOf returns an entry's text: from its key to the last line that is indented under it.
func (w workflow) spanOf(entry *ast.MappingValueNode) rule.Span {
	at := entry.Key.GetToken().Position
	span := w.file.Line(at.Line)
	span.Start = min(span.Start+at.Column-1, span.End)
	for number := at.Line + 1; w.file.Line(number).Start < len(w.file.Text); number++ {
		line := w.file.Line(number)
		if content := strings.TrimLeft(w.file.Source(line), " "); content == "" {
			continue
		} else if line.End-line.Start-len(content) < at.Column {
			break
		}
		span.End = line.End
	}
	return span
}
