package classify

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/source"
)

// Lister lists a folder of the tree that a file belongs to.
type Lister func(dir string) []source.Entry

var (
	// plainFolders say beyond doubt what they hold.
	plainFolders = []string{"vendored", "_vendor"}
	// doubtfulFolders may as well hold the team's code about vendors, integrations or Kubernetes.
	doubtfulFolders = []string{"vendor", "third_party", "third-party", "thirdparty", "3rdparty"}
	assetFolders    = []string{"static", "assets", "public", "wwwroot", "www", "scripts", "js"}
	manifests       = []string{"go.mod", "composer.json", "gemfile", "cargo.toml", "package.json", "cmakelists.txt"}
	// appFiles make a folder a web framework's application.
	appFiles = []string{"apps.py", "models.py", "views.py", "urls.py"}
)

func isVendored(filePath string, text []byte, list Lister) bool {
	folders := strings.Split(path.Dir(filePath), "/")
	for i, folder := range folders {
		switch lower := strings.ToLower(folder); {
		case source.IsInstalledFolder(lower), slices.Contains(plainFolders, lower):
			return true
		case folder == "Pods" && holds(list, path.Join(folders[:i]...), "podfile"):
			return true
		case path.Ext(filePath) == ".php" && source.IsComposerPackage(path.Join(folders[:i+1]...), list):
			return true
		case slices.Contains(doubtfulFolders, lower) && holdsCopies(folders, i, text, list):
			return true
		}
	}
	return slices.ContainsFunc(folders, isAssetFolder) && isReleasedScript(filePath, text)
}

func isAssetFolder(name string) bool { return slices.Contains(assetFolders, strings.ToLower(name)) }

var versionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+\.\d+\.\d+`) })

// isReleasedScript reports whether a file is a large script whose opening comment has a version and a claim of rights,
// as a library's build does. A team's own sources seldom have all three.
func isReleasedScript(filePath string, text []byte) bool {
	const smallest = 50 << 10
	if len(text) < smallest || !strings.EqualFold(path.Ext(filePath), ".js") {
		return false
	}
	banner := ""
	switch opening := strings.ToLower(strings.TrimSpace(string(text[:headerBytes]))); {
	case strings.HasPrefix(opening, "/*"):
		banner, _, _ = strings.Cut(opening, "*/")
	case strings.HasPrefix(opening, "//"):
		banner, _, _ = strings.Cut(opening, "\n")
	}
	isInBanner := func(sign string) bool { return strings.Contains(banner, sign) }
	return slices.ContainsFunc([]string{"/*!", "copyright", "(c)", "licen"}, isInBanner) &&
		versionNumber().MatchString(banner)
}

// holdsCopies looks for evidence that the folder at an index holds other people's libraries.
func holdsCopies(folders []string, index int, text []byte, list Lister) bool {
	parent, folder := path.Join(folders[:index]...), path.Join(folders[:index+1]...)
	if holds(list, folder, appFiles...) {
		return false
	}
	inLibrary := index+1 < len(folders)
	if index == 0 || slices.ContainsFunc(folders[:index], isAssetFolder) ||
		inLibrary && holds(list, parent, manifests...) {
		return true
	}
	for end := index + 1; end <= len(folders); end++ {
		if holds(list, path.Join(folders[:end]...), "license", "licence", "copying") {
			return true
		}
	}
	opening := bytes.ToLower(text[:min(len(text), headerBytes)])
	return bytes.Contains(opening, []byte("copyright")) || bytes.Contains(opening, []byte("license"))
}

// holds reports whether a folder has an entry whose name starts with one of some lower-case names.
func holds(list Lister, dir string, names ...string) bool {
	return slices.ContainsFunc(list(dir), func(entry source.Entry) bool {
		lower := strings.ToLower(entry.Name)
		return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(lower, name) })
	})
}
