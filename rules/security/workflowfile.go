package security

import (
	"iter"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"github.com/vetdiff/vetdiff/review/data/yamlfile"
	"github.com/vetdiff/vetdiff/review/source"
)

// workflow is a parsed workflow or composite action.
type workflow struct {
	file *source.File
	root ast.Node
	// anchored holds the entries whose values have an anchor, by its name.
	anchored map[string]*ast.MappingValueNode
}

// readWorkflow fails only for a file that a runner reads. One in a deeper folder may be a template for other projects.
func readWorkflow(file *source.File) (workflow, error) {
	root, err := yamlfile.Parse(file.Path, file.Text)
	if !strings.HasPrefix(file.Path, ".") && strings.Contains(file.Path, "/") {
		err = nil
	}
	w := workflow{file, root, map[string]*ast.MappingValueNode{}}
	if root != nil {
		ast.Walk(w, root)
	}
	return w, err
}

// Visit gathers the anchors.
func (w workflow) Visit(node ast.Node) ast.Visitor {
	if entry, isEntry := node.(*ast.MappingValueNode); isEntry {
		if anchor, isAnchor := entry.Value.(*ast.AnchorNode); isAnchor {
			w.anchored[anchor.Name.GetToken().Value] = entry
		}
	}
	return w
}

// written returns the entry that holds the text of another, which may be an alias.
func (w workflow) written(entry *ast.MappingValueNode) *ast.MappingValueNode {
	if entry != nil {
		if alias, isAlias := entry.Value.(*ast.AliasNode); isAlias {
			return w.anchored[alias.Value.GetToken().Value]
		}
	}
	return entry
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
func (w workflow) spanOf(entry *ast.MappingValueNode) source.Span {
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
