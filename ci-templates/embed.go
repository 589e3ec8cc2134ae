// Package citemplates holds the pipeline files that users include or copy.
package citemplates

import "embed"

// Files holds github/, gitlab/ and gitea/, each with a workflow.yml that users copy.
// The other files there are what those include.
//
//go:embed github gitlab gitea
var Files embed.FS

// The placeholders that a user replaces in a workflow.yml.
const (
	// Source stands for the repository that holds the user's copy of vetdiff.
	Source = "YOUR_ORG/vetdiff"
	// Image stands for the image that the user built from it.
	Image = "registry.example.com/vetdiff:latest"
)
