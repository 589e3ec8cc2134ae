package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// appleLibraries are those that Go's standard library calls on macOS and that zig knows nothing of.
var appleLibraries = []struct{ stub, importedIn string }{
	{"CoreFoundation.framework/CoreFoundation.tbd", "crypto/x509/internal/macos/corefoundation.go"},
	{"Security.framework/Security.tbd", "crypto/x509/internal/macos/security.go"},
	{"libresolv.tbd", "internal/syscall/unix/net_darwin.go"},
}

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ x86_64-macos, arm64-macos ]
install-name: '%s'
exports:
  - targets: [ x86_64-macos, arm64-macos ]
    symbols: [ %s ]
...
`

// writeAppleStubs stands in for Apple's SDK. The linker needs only each library's path and
// the names of its functions, and Go's own source states both.
func writeAppleStubs(goroot, dir string) error {
	imports := regexp.MustCompile(`(?m)^//go:cgo_import_dynamic \S+ (\S+) "([^"]+)"`)
	for _, library := range appleLibraries {
		source, err := os.ReadFile(filepath.Join(goroot, "src", library.importedIn))
		if err != nil {
			return err
		}
		var installedAt string
		var symbols []string
		for _, match := range imports.FindAllStringSubmatch(string(source), -1) {
			if strings.Contains(match[2], strings.TrimSuffix(filepath.Base(library.stub), ".tbd")) {
				installedAt, symbols = match[2], append(symbols, "_"+match[1])
			}
		}
		if symbols == nil {
			return fmt.Errorf("this Go's %s imports nothing for %s", library.importedIn, library.stub)
		}
		stub := filepath.Join(dir, library.stub)
		if err := os.MkdirAll(filepath.Dir(stub), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(stub, fmt.Appendf(nil, stubFormat, installedAt, strings.Join(symbols, ", ")),
			0o644); err != nil {
			return err
		}
	}
	return nil
}
