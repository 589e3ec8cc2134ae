package data

import (
	"strings"

	"gopkg.in/ini.v1"

	"github.com/vetdiff/vetdiff/review/source"
)

// Unsectioned is the key under which INI returns what comes before the first section, as all of a .properties file
// does.
const Unsectioned = "DEFAULT"

// INI returns a Map of sections, with keys in lower case. A value's span is the line of its key.
func INI(file *source.File) (*Node, error) {
	options := ini.LoadOptions{AllowPythonMultilineValues: true, InsensitiveKeys: true, SkipUnrecognizableLines: true}
	parsed, err := ini.LoadSources(options, file.Text)
	if err != nil {
		return nil, &Error{Line: 1, Reason: "this is not a valid INI file"}
	}
	lines := linesOfKeys(file)
	root := &Node{Kind: Map, Span: source.Span{End: len(file.Text)}}
	for _, section := range parsed.Sections() {
		header := lines[[2]string{section.Name(), ""}]
		table := &Node{Kind: Map, Key: section.Name(), KeyStart: header.Start, Span: header}
		for _, key := range section.Keys() {
			line := lines[[2]string{section.Name(), key.Name()}]
			table.Children = append(table.Children, &Node{
				Kind: Scalar, Key: key.Name(), KeyStart: line.Start, Value: strings.TrimSpace(key.Value()), Span: line,
			})
		}
		root.Children = append(root.Children, table)
	}
	return root, nil
}

// linesOfKeys finds each section and key, because the parser keeps no positions.
func linesOfKeys(file *source.File) map[[2]string]source.Span {
	lines, section, offset := map[[2]string]source.Span{}, Unsectioned, 0
	for line := range strings.Lines(file.String()) {
		content := strings.TrimSpace(line)
		start := offset + strings.Index(line, content)
		span := source.Span{Start: start, End: start + len(content)}
		if header, isHeader := strings.CutPrefix(content, "["); isHeader {
			section, _, _ = strings.Cut(header, "]")
			lines[[2]string{section, ""}] = span
		} else if end := strings.IndexAny(content, "=:"); end > 0 {
			lines[[2]string{section, strings.ToLower(strings.TrimSpace(content[:end]))}] = span
		}
		offset += len(line)
	}
	return lines
}
