// Package render writes a report in each output format.
package render

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Options are what a format may need besides the report.
type Options struct {
	Color bool
	// Notes shows notes in the formats that otherwise only count them.
	Notes bool
	// Version is vetdiff's own.
	Version string
}

// Format writes a report.
type Format func(io.Writer, *report.Report, Options) error

var formats = map[string]Format{
	"github":              GitHub,
	"gitlab-codequality":  CodeQuality,
	"gitlab-dependencies": DependencyScanning,
	"gitlab-sast":         SAST,
	"gitlab-secrets":      SecretDetection,
	"json":                JSON,
	"markdown":            Markdown,
	"rdjsonl":             Rdjsonl,
	"sarif":               SARIF,
	"text":                Text,
}

// Names lists the formats.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Lookup finds a format by name.
func Lookup(name string) (Format, error) {
	if format, ok := formats[strings.ToLower(name)]; ok {
		return format, nil
	}
	return nil, fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(Names(), ", "))
}
