package semgrep

import (
	"fmt"
	"strconv"

	"github.com/goccy/go-yaml/ast"

	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// reader walks a rule file. It keeps the first problem, and goes on with empty values.
type reader struct {
	file, rule string
	anchors    map[string]ast.Node
	err        error
	// operators counts those that the rule has so far.
	operators int
	// These hold the rule's options.
	matching     pattern.Options
	ellipsisSpan int
	unifies      bool
}

// entry is a key with its value. An item of a list has the list's key.
type entry struct {
	key   string
	line  int
	value ast.Node
}

func (r *reader) refuse(line int, format string, args ...any) {
	if r.err != nil {
		return
	}
	subject := ""
	if r.rule != "" {
		subject = fmt.Sprintf("rule %q: ", r.rule)
	}
	r.err = fmt.Errorf("%s:%d: %s%s", r.file, line, subject, fmt.Sprintf(format, args...))
}

// Visit gathers the anchors. One counts only after its value, so that none can hold itself.
func (r *reader) Visit(node ast.Node) ast.Visitor {
	switch node := node.(type) {
	case *ast.AnchorNode:
		ast.Walk(r, node.Value)
		r.anchors[node.Name.GetToken().Value] = node.Value
		return nil
	case *ast.AliasNode:
		// The alias is replaced by its value here, while the name still means that.
		if value := r.anchors[node.Value.GetToken().Value]; value != nil {
			node.Value = value
		} else {
			r.refuse(node.GetToken().Position.Line, "the alias %s has no anchor before it", node)
		}
		return nil
	}
	return r
}

func (r *reader) resolve(node ast.Node) ast.Node {
	switch node := node.(type) {
	case *ast.AnchorNode:
		return r.resolve(node.Value)
	case *ast.AliasNode:
		return r.resolve(node.Value)
	}
	return node
}

func (r *reader) entries(holder entry) (entries []entry) {
	mapping, isMapping := r.resolve(holder.value).(*ast.MappingNode)
	if !isMapping {
		r.refuse(holder.line, "%q must hold keys with values", holder.key)
		return nil
	}
	for _, pair := range mapping.Values {
		entries = append(entries, entry{pair.Key.GetToken().Value, pair.Key.GetToken().Position.Line, pair.Value})
	}
	return entries
}

func (r *reader) items(holder entry) (items []entry) {
	list, isList := r.resolve(holder.value).(*ast.SequenceNode)
	if !isList {
		r.refuse(holder.line, "%q must be a list", holder.key)
		return nil
	}
	for _, item := range list.Values {
		items = append(items, entry{holder.key, item.GetToken().Position.Line, item})
	}
	return items
}

func (r *reader) text(holder entry) string {
	switch node := r.resolve(holder.value).(type) {
	case *ast.LiteralNode:
		return node.Value.Value
	case *ast.NullNode:
	case ast.ScalarNode:
		return node.GetToken().Value
	}
	r.refuse(holder.line, "%q must be text", holder.key)
	return ""
}

// texts reads one text or a list of them.
func (r *reader) texts(holder entry) (texts []string) {
	if _, isList := r.resolve(holder.value).(*ast.SequenceNode); !isList {
		return []string{r.text(holder)}
	}
	for _, item := range r.items(holder) {
		texts = append(texts, r.text(item))
	}
	return texts
}

func (r *reader) number(holder entry) int {
	number, err := strconv.Atoi(r.text(holder))
	if err != nil {
		r.refuse(holder.line, "%q must be a whole number", holder.key)
	}
	return number
}
