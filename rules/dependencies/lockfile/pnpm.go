package lockfile

import (
	"cmp"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
)

func readPNPM(f *File) error {
	// A first document may lock pnpm itself.
	documents, err := generatedYAML(f.Text)
	if err = cmp.Or(err, f.expect(data.Map, documents...)); err != nil {
		return err
	}
	for _, root := range documents {
		if len(root.Entries()) > 0 && root.At("lockfileVersion") == nil {
			return f.malformed(root.Span.Start, "lockfileVersion is missing")
		} else if err := f.expect(data.Map, root.At("packages")); err != nil {
			return err
		}
		format := root.Text("lockfileVersion")
		f.RecordsScripts = hasAnyPrefix(format, "5", "6")
		for _, entry := range root.At("packages").Entries() {
			f.addPNPM(entry, strings.HasPrefix(format, "5"))
		}
	}
	f.linkPNPM(documents)
	return nil
}

func (f *File) addPNPM(entry *data.Node, slashed bool) {
	resolution := entry.At("resolution")
	p := f.add(Package{
		Hashes: integrityHashes(resolution.Text("integrity")), Span: f.firstLine(entry), key: entry.Key, entry: entry,
		Dev: entry.At("dev").IsTrue(), HasInstallScript: entry.At("requiresBuild").IsTrue(),
	})
	// Keys are /name/1.0.0_peers in format 5, /name@1.0.0(peers) in 6, and name@1.0.0 since 9.
	key := withoutPeers(strings.TrimPrefix(entry.Key, "/"))
	name, version := splitNPMName(key)
	if cut := strings.LastIndexByte(key, '/'); slashed && cut > 0 {
		name = key[:cut]
		version, _, _ = strings.Cut(key[cut+1:], "_")
	}
	p.Name, p.Version = cmp.Or(entry.Text("name"), name), exact(cmp.Or(entry.Text("version"), version))
	switch {
	case resolution.At("directory") != nil:
		p.Source = pathSource(resolution.Text("directory"))
	case resolution.At("repo") != nil:
		p.Source = Source{FromGit, resolution.Text("repo"), resolution.Text("commit")}
	default:
		p.Source = resolvedSource(resolution.Text("tarball"))
	}
}

func withoutPeers(key string) string {
	key, _, _ = strings.Cut(key, "(")
	return key
}

func (f *File) linkPNPM(documents []*data.Node) {
	find := f.byKey(ownKey)
	f.locate = func(ref reference) *Package {
		// An alias gives the whole key.
		return cmp.Or(find(ref.name+"@"+withoutPeers(ref.detail)), find("/"+ref.name+"@"+ref.detail),
			find("/"+ref.name+"/"+ref.detail), find(ref.detail), find(withoutPeers(ref.detail)))
	}
	// Since format 9 a package's needs stand apart, once for each set of peers.
	snapshots := sync.OnceValue(func() map[string][]reference {
		needs := map[string][]reference{}
		for _, root := range documents {
			for _, entry := range root.At("snapshots").Entries() {
				needs[withoutPeers(entry.Key)] = append(needs[withoutPeers(entry.Key)], pnpmNeeds(entry)...)
			}
		}
		return needs
	})
	f.needs = func(p *Package) []reference { return append(pnpmNeeds(p.entry), snapshots()[p.key]...) }
	f.roots = func() (refs []reference) {
		for _, root := range documents {
			for _, project := range append(root.All("importers", "*"), root) {
				refs = append(refs, npmRoots(project)...)
			}
		}
		return refs
	}
}

func pnpmNeeds(entry *data.Node) []reference {
	return referencesIn(entry, false, "dependencies", "optionalDependencies")
}
