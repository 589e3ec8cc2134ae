package scaffold

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// suffix keeps linters away from a template's file, and is dropped from its name.
const suffix = ".j2"

// File is a file that a template made.
type File struct {
	// Path is slash-separated, and stays below the folder that it is written to.
	Path       string
	Content    []byte
	Executable bool
}

// Render makes the template's files, in order of path, and writes nothing.
func (t Template) Render(ctx context.Context, given map[string]any) (files []File, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("template %s: %w", t.ID, err)
		}
	}()
	if t.Broken != nil {
		return nil, t.Broken
	}
	sources, err := t.sources()
	if err != nil {
		return nil, err
	}
	if t.IsTeams {
		return renderInChild(ctx, order{t.Manifest, sources, given})
	}
	return t.renderSources(ctx, sources, given)
}

func (t Template) renderSources(
	ctx context.Context, sources map[string]source, given map[string]any,
) (files []File, err error) {
	engine := newJinja(ctx, sources)
	values, err := t.values(engine, given)
	if err != nil {
		return nil, err
	}
	origins := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if glob.Any(t.Partials, name) {
			continue
		}
		file, err := t.renderFile(engine, name, sources[name], values)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case origins[file.Path] != "":
			return nil, fmt.Errorf("both %s and %s become %s", origins[file.Path], name, file.Path)
		case file.Path != "":
			files, origins[file.Path] = append(files, file), name
		}
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, nil
}

// renderFile returns no path for a file whose name, or whose folder's name, comes to nothing.
func (t Template) renderFile(engine *jinja, name string, from source, values map[string]any) (File, error) {
	var parts []string
	for part := range strings.SplitSeq(strings.TrimSuffix(name, suffix), "/") {
		part, err := engine.render(part, values)
		if part == "" || err != nil {
			return File{}, err
		}
		parts = append(parts, part)
	}
	file := File{Path: path.Clean(strings.Join(parts, "/")), Content: from.Content, Executable: from.Executable}
	if !filepath.IsLocal(file.Path) || file.Path == "." || strings.ContainsAny(file.Path, "\\\n\x00") {
		return File{}, fmt.Errorf("its path comes to %q, which is not a file inside the output folder", file.Path)
	}
	if text := textfile.Decode(from.Content); !glob.Any(t.Verbatim, name) && bytes.IndexByte(text, 0) < 0 {
		content, err := engine.render(string(text), values)
		file.Content = []byte(content)
		return file, err
	}
	return file, nil
}

func (t Template) values(engine *jinja, given map[string]any) (values map[string]any, err error) {
	var names []string
	for _, each := range t.Variables {
		names = append(names, each.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if len(names) > 0 && !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no variable %q; it has %s", name, strings.Join(names, ", "))
		}
	}
	values = map[string]any{}
	for name, value := range given {
		values[name] = withIntegers(value)
	}
	for _, each := range t.Variables {
		if values[each.Name], err = each.value(engine, values); err != nil {
			return nil, fmt.Errorf("the variable %q %w", each.Name, err)
		}
	}
	return values, nil
}

func (v Variable) value(engine *jinja, values map[string]any) (value any, err error) {
	value = values[v.Name]
	text, isText := value.(string)
	defaultText, defaultIsText := v.Default.(string)
	switch {
	case value == nil && v.Default == nil:
		return nil, fmt.Errorf("needs a value. %s", v.Description)
	case value == nil && defaultIsText:
		value, err = engine.render(defaultText, values)
	case value == nil:
		value = v.Default
	case isText && !defaultIsText && v.Default != nil:
		// The command line gives only text, in which "false" would be true.
		err = yaml.Unmarshal([]byte(text), &value)
		if _, stillText := value.(string); stillText || err != nil {
			return nil, fmt.Errorf("is %q, and must be like %v", text, v.Default)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("has a faulty default: %w", err)
	}
	if v.Pattern != "" {
		if matches, err := regexp.MatchString(`^(?:`+v.Pattern+`)$`, fmt.Sprint(value)); !matches {
			return nil, cmp.Or(err, fmt.Errorf("is %q, and must match %s", fmt.Sprint(value), v.Pattern))
		}
	}
	return withIntegers(value), nil
}

// withIntegers gives whole numbers the type that Jinja counts with. JSON makes them floats, and YAML unsigned.
func withIntegers(value any) any {
	switch typed := value.(type) {
	case float64:
		if whole := int(typed); float64(whole) == typed {
			return whole
		}
	case uint64:
		return int(typed)
	case []any:
		for i, item := range typed {
			typed[i] = withIntegers(item)
		}
	case map[string]any:
		for key, item := range typed {
			typed[key] = withIntegers(item)
		}
	}
	return value
}
