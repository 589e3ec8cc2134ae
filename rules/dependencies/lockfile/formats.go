package lockfile

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// Role says what a kind of file is for.
type Role uint8

const (
	// Lock files list every package with its version.
	Lock Role = iota
	// Manifest files list what the project asks for, and leave the versions to a Lock if there is one.
	Manifest
	// Pins are written by hand, yet settle their versions themselves, as go.mod and pom.xml do.
	Pins
	// Checksums list hashes, also of versions that are not in use.
	Checksums
)

// Format is a kind of file.
type Format struct {
	// Pattern matches the file's name in lower case, or its folder and name if it has a slash.
	Pattern   string
	Ecosystem ecosystem.Ecosystem
	Role      Role
	// Manifest is the name of the file that a Lock is made from.
	Manifest string
	read     func(*File) error
}

var formats = []Format{
	{"package-lock.json", ecosystem.NPM, Lock, "package.json", readNPM},
	{"npm-shrinkwrap.json", ecosystem.NPM, Lock, "package.json", readNPM},
	{"pnpm-lock.yaml", ecosystem.NPM, Lock, "package.json", readPNPM},
	{"yarn.lock", ecosystem.NPM, Lock, "package.json", readYarn},
	{"bun.lock", ecosystem.NPM, Lock, "package.json", readBun},
	// This one is binary. It is listed so that a review says that it was not checked.
	{"bun.lockb", ecosystem.NPM, Lock, "package.json", readBun},
	{"package.json", ecosystem.NPM, Manifest, "", readPackageJSON},

	{"uv.lock", ecosystem.PyPI, Lock, "pyproject.toml", readUV},
	{"poetry.lock", ecosystem.PyPI, Lock, "pyproject.toml", readPoetry},
	{"pdm.lock", ecosystem.PyPI, Lock, "pyproject.toml", readPDM},
	{"pylock.toml", ecosystem.PyPI, Lock, "pyproject.toml", readPylock},
	{"pylock.*.toml", ecosystem.PyPI, Lock, "pyproject.toml", readPylock},
	{"pipfile.lock", ecosystem.PyPI, Lock, "Pipfile", readPipfileLock},
	{"pyproject.toml", ecosystem.PyPI, Manifest, "", readPyproject},
	{"pipfile", ecosystem.PyPI, Manifest, "", readPipfile},
	{"*requirements*.txt", ecosystem.PyPI, Pins, "", readRequirements},
	{"requirements/*.txt", ecosystem.PyPI, Pins, "", readRequirements},
	{"constraints*.txt", ecosystem.PyPI, Pins, "", readRequirements},

	{"go.mod", ecosystem.Go, Pins, "", readGoMod},
	{"go.sum", ecosystem.Go, Checksums, "", readGoSum},

	{"cargo.lock", ecosystem.Cargo, Lock, "Cargo.toml", readCargoLock},
	{"cargo.toml", ecosystem.Cargo, Manifest, "", readCargoManifest},

	{"gemfile.lock", ecosystem.RubyGems, Lock, "Gemfile", readGemfileLock},
	{"gems.locked", ecosystem.RubyGems, Lock, "gems.rb", readGemfileLock},
	{"gemfile", ecosystem.RubyGems, Manifest, "", readGemfile},
	{"gems.rb", ecosystem.RubyGems, Manifest, "", readGemfile},

	{"composer.lock", ecosystem.Packagist, Lock, "composer.json", readComposerLock},
	{"composer.json", ecosystem.Packagist, Manifest, "", readComposerJSON},

	{"pom.xml", ecosystem.Maven, Pins, "", readPOM},
	{"*gradle.lockfile", ecosystem.Maven, Lock, "", readGradleLock},
	{"dependency-locks/*.lockfile", ecosystem.Maven, Lock, "", readGradleLock},
	{"*.versions.toml", ecosystem.Maven, Pins, "", readVersionCatalog},

	{"packages.lock.json", ecosystem.NuGet, Lock, "", readNuGetLock},
	{"packages.config", ecosystem.NuGet, Pins, "", readPackagesConfig},
	{"*.csproj", ecosystem.NuGet, Manifest, "", readMSBuild},
	{"*.fsproj", ecosystem.NuGet, Manifest, "", readMSBuild},
	{"*.vbproj", ecosystem.NuGet, Manifest, "", readMSBuild},
	{"directory.*.props", ecosystem.NuGet, Manifest, "", readMSBuild},
}

// FormatOf recognises a file by its path, and returns nil for any other.
func FormatOf(filePath string) *Format {
	filePath = strings.ToLower(filePath)
	dir, name := path.Split(filePath)
	for i := range formats {
		pattern := formats[i].Pattern
		// Most files of a change are none of these, and their last letters tell.
		if !strings.HasSuffix(name, pattern[len(pattern)-3:]) {
			continue
		}
		subject := name
		if strings.Contains(pattern, "/") {
			subject = path.Join(path.Base(dir), name)
		}
		if matches, _ := path.Match(pattern, subject); matches {
			return &formats[i]
		}
	}
	return nil
}
