package lockfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// readGoMod reads only the syntax, so that a directive of a later Go release is no fault.
func readGoMod(f *File) error {
	parsed, err := modfile.ParseLax("go.mod", f.Text.Text, func(_, version string) (string, error) {
		return cmp.Or(module.CanonicalVersion(version), "v0.0.0-"+unresolved), nil
	})
	if problems, located := errors.AsType[modfile.ErrorList](err); located {
		return &data.Error{Line: problems[0].Pos.Line, Reason: "this is not valid in go.mod"}
	} else if err != nil {
		return err
	}
	for line, span := range f.lines {
		if isConflictMarker(line) {
			return f.malformed(span.Start, "a merge conflict is not resolved")
		}
	}
	required := map[string]*Package{}
	for _, each := range parsed.Require {
		p := Package{Name: each.Mod.Path, Spec: each.Mod.Version, Indirect: each.Indirect,
			Span: spanOfLine(each.Syntax)}
		if !strings.HasSuffix(p.Spec, unresolved) {
			p.Version = strings.TrimPrefix(p.Spec, "v")
		}
		required[p.Name] = f.add(p)
	}
	for _, statement := range parsed.Syntax.Stmt {
		switch statement := statement.(type) {
		case *modfile.Line:
			if statement.Token[0] == "replace" {
				f.replace(required, statement.Token[1:], spanOfLine(statement))
			}
		case *modfile.LineBlock:
			for _, line := range statement.Line {
				if statement.Token[0] == "replace" {
					f.replace(required, line.Token, spanOfLine(line))
				}
			}
		}
	}
	return nil
}

// unresolved marks a version that is a branch or a commit, which the go command has not yet turned into a number.
const unresolved = "unresolved"

func spanOfLine(line *modfile.Line) source.Span {
	return source.Span{Start: line.Start.Byte, End: line.End.Byte}
}

// replace applies "old [version] => new [version]".
func (f *File) replace(required map[string]*Package, words []string, span source.Span) {
	arrow := slices.Index(words, "=>")
	if arrow < 1 || arrow == len(words)-1 {
		return
	}
	name, target := strings.Trim(words[0], `"`), strings.Trim(words[arrow+1], "\"`")
	p, isFolder := required[name], arrow == len(words)-2
	if p == nil || arrow == 2 && p.Spec != words[1] {
		// The replacement is not in use. A folder is still worth a look, since it is meant to be.
		if isFolder {
			f.add(Package{Name: name, Source: pathSource(target), Span: span})
		}
	} else if isFolder {
		p.Source, p.Version, p.Span = pathSource(target), "", span
	} else {
		p.Name, p.Version, p.Span = target, exact(strings.TrimPrefix(words[arrow+2], "v")), span
	}
}

func readGoSum(f *File) error {
	for line, span := range f.lines {
		name, rest, _ := strings.Cut(line, " ")
		version, hash, found := strings.Cut(rest, " ")
		if !found || isConflictMarker(line) {
			return f.malformed(span.Start, "this is not a module, a version and a hash")
		}
		version, artifact, _ := strings.Cut(strings.TrimPrefix(version, "v"), "/")
		f.add(Package{Name: name, Version: version, Hashes: parseHash(artifact, hash, ":"), Span: span})
	}
	return nil
}
