// Package release knows which version of vetdiff this is.
package release

// Version is set by the release build.
var Version = "0.1.0"
