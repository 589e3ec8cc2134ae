package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/program/modules"
)

// The standard library's modules: those of every supported Python, and those that some versions lack.
const (
	pythonStandard = " __main__ _thread abc antigravity argparse array ast asyncio atexit base64 bdb binascii bisect " +
		"builtins bz2 cProfile calendar cmath cmd code codecs codeop collections colorsys compileall concurrent " +
		"configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses datetime dbm decimal difflib " +
		"dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp fileinput fnmatch fractions " +
		"ftplib functools gc genericpath getopt getpass gettext glob grp gzip hashlib heapq hmac html http idlelib " +
		"imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma mailbox marshal " +
		"math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path numbers opcode operator " +
		"optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix posixpath pprint profile " +
		"pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib resource " +
		"rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtplib socket " +
		"socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct " +
		"subprocess symtable sys sysconfig syslog tabnanny tarfile tempfile termios textwrap this threading time " +
		"timeit tkinter token tokenize trace traceback tracemalloc tty turtle turtledemo types typing unicodedata " +
		"unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp " +
		"zipfile zipimport zlib "
	pythonVersioned = " aifc annotationlib asynchat asyncore audioop binhex cgi cgitb chunk compression crypt " +
		"distutils dummy_threading formatter graphlib imghdr imp lib2to3 mailcap msilib nis nntplib ossaudiodev " +
		"parser pipes profiling smtpd sndhdr spwd sunau symbol telnetlib test tomllib uu xdrlib zoneinfo "
)

// The sections, named as sectionName spells them.
const (
	futureSection   = "future"
	standardSection = "stdlib"
	thirdParty      = "thirdparty"
	firstParty      = "firstparty"
	localSection    = "localfolder"
)

// sectionName makes one name of ruff's "first-party", and isort's "FIRSTPARTY" and "first_party".
func sectionName(name string) string {
	name = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	return cmp.Or(map[string]string{"standardlibrary": standardSection, "futurelibrary": futureSection}[name], name)
}

// sections sorts modules into a sorter's sections. It serves one file.
type sections struct {
	site
	*pythonSorter
	order []string
	// known maps the patterns that the options list to their section.
	known map[string]string
	seen  map[string]placement
}

type placement struct {
	section string
	unsure  bool
}

func (p *pythonSorter) sections(s site) *sections {
	all := &sections{site: s, pythonSorter: p, known: map[string]string{}, seen: map[string]placement{}}
	list := func(section string, patterns []string) {
		for _, pattern := range patterns {
			all.known[pattern] = sectionName(section)
		}
	}
	for option, patterns := range p.options {
		if section, found := strings.CutPrefix(option, "known_"); found {
			list(section, patterns.Words())
		}
	}
	list(standardSection, p.options["extra_standard_library"].Words())
	order := p.options["sections"]
	if p.isRuff {
		for _, section := range order.Keys() {
			list(section, order.At(section).Words())
		}
		order = p.options["section_order"]
	}
	for _, section := range order.Words() {
		all.order = append(all.order, sectionName(section))
	}
	if len(all.order) == 0 {
		all.order = []string{futureSection, standardSection, thirdParty, firstParty, localSection}
	}
	return all
}

func (s *sections) group(i *Import) int   { return slices.Index(s.order, s.of(i)) }
func (s *sections) of(i *Import) string   { return s.place(i.Module).section }
func (s *sections) unsure(i *Import) bool { return s.place(i.Module).unsure }

func (s *sections) place(module string) placement {
	found, seen := s.seen[module]
	if !seen {
		found = s.classify(module)
		if found.section != futureSection && s.options["no_sections"].Flag(false) {
			found = placement{section: thirdParty}
		}
		found.unsure = found.unsure || !slices.Contains(s.order, found.section)
		s.seen[module] = found
	}
	return found
}

func (s *sections) classify(module string) placement {
	root, _, _ := strings.Cut(module, ".")
	if root == "" {
		return placement{section: localSection}
	}
	for prefix := module; prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '.'))] {
		if section, listed := s.known[prefix]; listed {
			return placement{section: section}
		}
		for pattern, section := range s.known {
			if matches, _ := path.Match(pattern, prefix); matches {
				return placement{section: section}
			}
		}
	}
	switch {
	case root == "__future__":
		return placement{section: futureSection}
	case isListed(pythonStandard, root):
		return placement{section: standardSection, unsure: root == "__main__"}
	case isListed(pythonVersioned, root):
		return placement{section: standardSection, unsure: true}
	}
	if own, unsure := s.isOwn(module, root); own {
		return placement{section: firstParty, unsure: unsure}
	}
	// A private name may be one of the standard library's own.
	return placement{
		section: sectionName(cmp.Or(s.options["default_section"].Text(), thirdParty)), unsure: root[0] == '_',
	}
}

// isOwn looks for a module in the tree. Versions of ruff disagree about one of which only the root is there.
func (s *sections) isOwn(module, root string) (own, unsure bool) {
	exists := func(name string) bool {
		return modules.IsDir(s.tree, name) || modules.FirstFile(s.tree, name+".py", name+".pyi") != ""
	}
	if s.isRuff && s.options["detect_same_package"].Flag(true) && path.Base(packageRoot(s.site)) == root {
		return true, false
	}
	for _, dir := range s.roots {
		if exists(path.Join(dir, root)) {
			return true, s.isRuff && !exists(path.Join(dir, strings.ReplaceAll(module, ".", "/")))
		}
	}
	return false, false
}

// packageRoot returns the outermost folder of the package that holds the file, or nothing.
func packageRoot(s site) (root string) {
	for dir := range modules.Ancestors(s.path) {
		if modules.FirstFile(s.tree, path.Join(dir, "__init__.py")) == "" {
			break
		}
		root = dir
	}
	return root
}

// usualRoots guesses where first-party modules are, for a project that does not say.
func usualRoots(s site) []string {
	return []string{".", "src", path.Dir(cmp.Or(packageRoot(s), s.path))}
}

// rootsOf resolves the source folders that a configuration file lists.
func rootsOf(s site, config string, listed []string) (roots []string) {
	if len(listed) == 0 {
		listed = []string{".", "src"}
	}
	for _, pattern := range listed {
		dirs := []string{path.Dir(config)}
		for segment := range strings.SplitSeq(pattern, "/") {
			var below []string
			for _, dir := range dirs {
				if !strings.Contains(segment, "*") {
					below = append(below, path.Join(dir, segment))
					continue
				}
				for _, entry := range s.tree.List(dir) {
					if matches, _ := path.Match(segment, entry.Name); matches && entry.IsDir {
						below = append(below, path.Join(dir, entry.Name))
					}
				}
			}
			dirs = below
		}
		roots = append(roots, dirs...)
	}
	return roots
}
