// Package lockfile reads the files that name a project's dependencies: lockfiles, and the manifests beside them.
package lockfile

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// File is what one lockfile or manifest says.
type File struct {
	*Format
	Text     *source.File
	Packages []*Package
	// Registries are those that the file names for all its packages, such as pip's --extra-index-url.
	Registries []Registry
	// RecordsScripts says that the file tells which packages have an install script.
	RecordsScripts bool
	// Modules are the paths of other files that inherit versions from this one.
	Modules []string

	// tree is the side that holds the file.
	tree source.Tree
	links
}

// Package is one locked package, or one that a manifest asks for.
type Package struct {
	Name string
	// Version is exact. It is empty where the file gives a range, or something that cannot be resolved.
	Version string
	// Spec is what a manifest asks for, as it is written.
	Spec   string
	Source Source
	Hashes []Hash
	// Dev says that the file marks the package as only for development. Graph works that out for other files.
	Dev              bool
	HasInstallScript bool
	// Indirect says that a manifest lists the package only on behalf of another.
	Indirect bool
	Span     source.Span

	// key is the package's name within its file, where that differs from Name, and entry is its record there.
	key   string
	entry *data.Node
}

// Registry is a place that packages are looked up in.
type Registry struct {
	URL  string
	Span source.Span
}

// Hash is a digest of a package. Artifact names the download, where a version has several.
type Hash struct{ Artifact, Algorithm, Value string }

// Read returns what a file of a tree says, or nil if FormatOf does not know its path. An error names the line.
func Read(tree source.Tree, text *source.File) (*File, error) {
	file := &File{Format: FormatOf(text.Path), Text: text, tree: tree}
	if file.Format == nil {
		return nil, nil
	}
	if err := file.read(file); err != nil {
		return nil, err
	}
	file.Packages = slices.DeleteFunc(file.Packages, func(p *Package) bool { return p.Name == "" })
	return file, nil
}

func (f *File) add(p Package) *Package {
	f.Packages = append(f.Packages, &p)
	return &p
}

func (f *File) addRegistry(address *data.Node) {
	if address.Is(data.Scalar) {
		f.Registries = append(f.Registries, Registry{address.Value, address.Span})
	}
}

// table parses the file, and refuses one whose top level is not a map.
func (f *File) table(parse func(*source.File) (*data.Node, error)) (*data.Node, error) {
	root, err := parse(f.Text)
	if err == nil && !root.Is(data.Map) {
		err = f.malformed(0, "this is not a table of packages")
	}
	return root, err
}

// expect refuses a section that is there, but of another kind than its format says.
func (f *File) expect(kind data.Kind, sections ...*data.Node) error {
	for _, section := range sections {
		// PHP writes an empty list for an empty map, and the reverse.
		if section != nil && section.Kind != kind && (section.Kind == data.Scalar || len(section.Children) > 0) {
			return f.malformed(section.Entry().Start, "this is not what the format holds here")
		}
	}
	return nil
}

func (f *File) malformed(offset int, reason string) error {
	return data.ErrorAt(f.Text, offset, reason)
}

// firstLine returns the line on which a value's entry starts, without its indentation.
func (f *File) firstLine(node *data.Node) source.Span {
	const longest = 200
	span := node.Entry()
	rest := f.Text.String()[span.Start:]
	if span.End = span.Start + min(len(rest), longest); strings.Contains(rest[:span.End-span.Start], "\n") {
		span.End = span.Start + strings.IndexByte(rest, '\n')
	}
	return span
}

// lines yields each line that is not blank, without its line break, with the span of what follows its indentation.
func (f *File) lines(yield func(string, source.Span) bool) {
	offset := 0
	for line := range strings.Lines(f.Text.String()) {
		text := strings.TrimRight(line, " \t\n")
		span := source.Span{Start: offset + len(text) - len(strings.TrimLeft(text, " \t")), End: offset + len(text)}
		if offset += len(line); text != "" && !yield(text, span) {
			return
		}
	}
}

func isConflictMarker(line string) bool {
	return strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>")
}

// exact returns a version if it is one, and nothing for a range, a tag or a variable.
func exact(version string) string {
	if version == "" || version[0] < '0' || version[0] > '9' || strings.ContainsAny(version, " ,*|<>$[]()") ||
		strings.HasSuffix(version, "+") || strings.HasSuffix(version, ".x") {
		return ""
	}
	return version
}
