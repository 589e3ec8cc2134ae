package lockfile

import (
	"slices"
	"strings"
)

// SourceKind says how a package is fetched.
type SourceKind uint8

const (
	// FromRegistry is a published version.
	FromRegistry SourceKind = iota
	FromGit
	// FromURL is an archive at an address of its own.
	FromURL
	// FromPath is a folder or an archive on disk, such as another member of the workspace.
	FromPath
)

// Source is where a package comes from.
type Source struct {
	Kind SourceKind
	// Location is a URL or a path. It is empty where the file leaves it to the package manager.
	Location string
	// Revision is the commit, tag or branch of a git source.
	Revision string
}

// Address splits a URL, or git's user@host:path, into its scheme and host. Both are empty for anything else.
// It is far quicker than net/url, and ends the host where browsers and package managers do.
func Address(location string) (scheme, host string) {
	scheme, rest, isURL := strings.Cut(location, "://")
	if !isURL {
		if rest, isSSH := strings.CutPrefix(location, "git@"); isSSH {
			return Address("ssh://" + rest)
		}
		return "", ""
	}
	end := 0
	for end < len(rest) && rest[end] != '/' && rest[end] != '?' && rest[end] != '#' && rest[end] != '\\' {
		end++
	}
	host = rest[strings.LastIndexByte(rest[:end], '@')+1 : end]
	if port := strings.LastIndexByte(host, ':'); port >= 0 && !strings.HasSuffix(host, "]") {
		host = host[:port]
	}
	return strings.ToLower(scheme[strings.LastIndexByte(scheme, '+')+1:]), strings.ToLower(host)
}

// IsAbsolute reports whether a path starts at a root, a drive or a home folder, on any system.
func IsAbsolute(path string) bool {
	hasDrive := len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
	return hasDrive || strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `\\`)
}

func isPath(text string) bool {
	return IsAbsolute(text) || text == "." || text == ".." || hasAnyPrefix(text, "./", "../", `.\`, `..\`, "file:")
}

func pathSource(location string) Source {
	return Source{Kind: FromPath, Location: strings.TrimPrefix(strings.TrimPrefix(location, "file:"), "//")}
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// parseHash reads "sha256:value" and its like.
func parseHash(artifact, text, separator string) []Hash {
	algorithm, value, found := strings.Cut(text, separator)
	if !found {
		return nil
	}
	return []Hash{{artifact, algorithm, value}}
}

func hashOf(algorithm, value string) []Hash {
	if value == "" {
		return nil
	}
	return []Hash{{Algorithm: algorithm, Value: value}}
}
