package lockfile

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

const modulesFolder = "node_modules/"

func readPackageJSON(f *File) error {
	root, err := f.table(data.JSON)
	for _, section := range []string{"dependencies", "optionalDependencies", "devDependencies"} {
		for _, entry := range root.At(section).Entries() {
			p := f.add(Package{Name: entry.Key, Spec: entry.Value, Dev: section == "devDependencies", key: entry.Key})
			p.Span = entry.Entry()
			p.setNPMSpec(entry.Value)
		}
	}
	return err
}

// setNPMSpec reads what npm takes after a package's name: a version, a range, an alias, a URL or a path.
func (p *Package) setNPMSpec(spec string) {
	if target, isAlias := strings.CutPrefix(spec, "npm:"); isAlias {
		if spec = target; strings.Contains(target[min(1, len(target)):], "@") {
			p.Name, spec = splitNPMName(target)
		}
	}
	if p.Source = npmSource(spec); p.Source.Kind == FromRegistry && strings.Count(spec, ".") >= 2 {
		p.Version = exact(strings.TrimLeft(spec, "=v"))
	}
}

func npmSource(spec string) Source {
	if !strings.ContainsAny(spec, ":/") {
		return Source{}
	}
	protocol, rest, hasProtocol := strings.Cut(spec, ":")
	location, revision, _ := strings.Cut(spec, "#")
	revision = revision[strings.LastIndexByte(revision, '=')+1:]
	switch {
	case isPath(spec):
		return pathSource(location)
	case protocol == "link" || protocol == "portal":
		return pathSource(rest)
	case protocol == "workspace":
		return Source{Kind: FromPath}
	case protocol == "github" || protocol == "gitlab" || protocol == "bitbucket" || protocol == "gist":
		return Source{FromGit, location, revision}
	case !hasProtocol:
		return Source{FromGit, "github:" + location, revision}
	case strings.HasPrefix(spec, "git") || protocol == "ssh" || strings.HasSuffix(location, ".git"):
		return Source{FromGit, location, revision}
	case strings.HasPrefix(rest, "//"):
		return Source{Kind: FromURL, Location: spec}
	}
	return Source{}
}

// resolvedSource tells a registry's tarball from one at an address of its own. Mirrors use /download/ too.
func resolvedSource(resolved string) Source {
	isMirrored := strings.Contains(resolved, "/download/") && !strings.Contains(resolved, "/releases/download/")
	if strings.HasPrefix(resolved, "http") && (strings.Contains(resolved, "/-/") || isMirrored) {
		return Source{Location: resolved}
	}
	return npmSource(resolved)
}

// splitNPMName cuts "@scope/name@rest" at the "@" that ends the name.
func splitNPMName(text string) (name, rest string) {
	if at := strings.IndexByte(text[min(1, len(text)):], '@'); at >= 0 {
		return text[:at+1], text[at+2:]
	}
	return text, ""
}

func integrityHashes(integrity string) (hashes []Hash) {
	for each := range strings.FieldsSeq(integrity) {
		hashes = append(hashes, parseHash("", each, "-")...)
	}
	return hashes
}

func readNPM(f *File) error {
	root, err := f.table(data.JSON)
	installed := root.At("packages")
	if err = cmp.Or(err, f.expect(data.Map, installed, root.At("dependencies")),
		f.expect(data.Map, installed.Entries()...)); err != nil {
		return err
	}
	f.locate = nestedLookup(f.byKey(ownKey), "/"+modulesFolder, modulesFolder)
	if installed == nil {
		f.needs = func(p *Package) []reference { return neededIn(p.key, referencesIn(p.entry, false, "requires")) }
		f.addNestedNPM(root, "")
		return nil
	}
	f.RecordsScripts = true
	f.needs = func(p *Package) []reference { return neededIn(p.key, npmNeeds(p.entry)) }
	f.roots = func() (refs []reference) {
		for _, entry := range installed.Entries() {
			if !strings.Contains(entry.Key, modulesFolder) {
				refs = append(refs, neededIn(entry.Key, npmRoots(entry))...)
			}
		}
		return refs
	}
	for _, entry := range installed.Entries() {
		if at := strings.LastIndex(entry.Key, modulesFolder); at >= 0 {
			p := f.addNPM(entry, cmp.Or(entry.Text("name"), entry.Key[at+len(modulesFolder):]), entry.Key)
			p.Version, p.HasInstallScript = exact(entry.Text("version")), entry.At("hasInstallScript").IsTrue()
			if entry.At("link").IsTrue() {
				p.Source = pathSource(entry.Text("resolved"))
			}
		}
	}
	return nil
}

func npmNeeds(entry *data.Node) []reference {
	return referencesIn(entry, false, "dependencies", "optionalDependencies", "peerDependencies")
}

func npmRoots(project *data.Node) []reference {
	return append(referencesIn(project, false, "dependencies", "optionalDependencies"),
		referencesIn(project, true, "devDependencies")...)
}

func (f *File) addNPM(entry *data.Node, name, folder string) *Package {
	return f.add(Package{
		Name: name, Source: resolvedSource(entry.Text("resolved")), Hashes: integrityHashes(entry.Text("integrity")),
		Dev: entry.At("dev").IsTrue(), Span: f.firstLine(entry), key: folder, entry: entry,
	})
}

// addNestedNPM reads version 1 of the format, where a package holds those that are installed below it.
func (f *File) addNestedNPM(parent *data.Node, prefix string) {
	for _, entry := range parent.At("dependencies").Entries() {
		p := f.addNPM(entry, entry.Key, prefix+modulesFolder+entry.Key)
		resolved := p.Source
		if p.setNPMSpec(entry.Text("version")); p.Source.Kind == FromRegistry {
			p.Source = resolved
		}
		f.addNestedNPM(entry, p.key+"/")
	}
}

// nestedLookup finds a package as Node.js does: below the one that needs it, then in each folder further out.
func nestedLookup(find func(string) *Package, separator, topLevel string) func(reference) *Package {
	return func(ref reference) *Package {
		for folder := ref.detail; folder != ""; folder = folder[:max(strings.LastIndexByte(folder, '/'), 0)] {
			if p := find(folder + separator + ref.name); p != nil {
				return p
			}
		}
		return find(topLevel + ref.name)
	}
}

// neededIn gives references the detail that nestedLookup reads: the folder of the package that makes them.
func neededIn(folder string, refs []reference) []reference {
	for i := range refs {
		refs[i].detail = folder
	}
	return refs
}
