package review

import (
	"io"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Request says what to review, and with what.
type Request struct {
	// Repo may be bare if the target is a Branch with a Head.
	Repo   git.Repo
	Target Target
	// Paths, if set, narrows the review to these files and folders, given relative to Repo.Dir.
	Paths []string

	// Packs are all that are available. Rules picks among them by pack or rule id, overriding the settings.
	Packs []rule.Pack
	Rules []string
	// FailOn, if set, overrides the settings' threshold.
	FailOn report.Severity

	// SettingsFrom is the commit whose settings and team rules govern the review. Pipelines
	// and the service name the target branch; if empty, the reviewed tree's own apply.
	SettingsFrom string
	// ConfigFile, if set, is read instead of the tree's .vetdiff.yml.
	ConfigFile string
	// Policy is the operator's say.
	Policy Policy

	// NamesDir, if set, is a cache folder for the index of names. It serves a repository that is reviewed often.
	NamesDir string

	// Texts are what people wrote about the change, by name. The report holds each one masked, with its secrets.
	Texts map[string]string

	// Watched are the subjects of earlier issues. The report lists those that were not looked at as Unexamined,
	// and their issues that only an exemption in the settings hides as Exempted.
	Watched []report.Subject

	// About is what a pull request says of itself. Only the Agent reads it, masked.
	About About
	// Agent, if set, reviews the hot files again.
	Agent agent.Reviewer
	// Progress, if set, is called concurrently as files are finished.
	Progress func(done, total int)

	// dropsExemptions is set for the second run that finds the Exempted issues.
	dropsExemptions bool
}

// About is a pull request's own account of its change.
type About struct{ Title, Description string }

// Policy holds two YAML documents in the form of .vetdiff.yml. Either may be empty.
type Policy struct {
	// Defaults apply where the repository says nothing.
	Defaults []byte
	// Enforced cannot be weakened by the repository.
	Enforced []byte
}

// Target is one of Branch, Staged, Push, Files, Tree, History, Commits and Stream.
type Target interface{ isTarget() }

// Branch is a branch since its merge base, with the secrets of all its commits.
type Branch struct {
	// Base defaults to the repository's default branch.
	Base string
	// Head defaults to the work tree, uncommitted work included.
	Head string
	// FromRoot reviews all of Head, for a branch that has no base.
	FromRoot bool
	// AsStored ignores `git replace`, as a push does.
	AsStored bool
}

// Staged is exactly what would be committed.
type Staged struct{}

// Push is what a pushed ref adds to all that the repository's remotes are known to have.
type Push struct {
	// Local is the id of the pushed commit or tag, and Remote that of what the ref held before.
	Local, Remote string
}

// Files is whole files on disk, in a repository or not.
type Files struct{}

// History is the secrets of all commits.
type History struct{}

// Commits is the secrets of the commits that Heads lead to and Known do not. All are full ids.
type Commits struct {
	Heads, Known []string
	// Settings is the commit that holds the settings and the ignore file. If empty, there are none.
	Settings string
}

// Tree is the whole files of a commit, as Files would find them in a checkout of it.
type Tree struct {
	Commit string
	// Only, if set, holds the paths to check. Unlike a request's Paths, they need not exist.
	Only []string
}

// Stream is one file's content.
type Stream struct {
	Name   string
	Reader io.Reader
}

func (Branch) isTarget()  {}
func (Staged) isTarget()  {}
func (Push) isTarget()    {}
func (Files) isTarget()   {}
func (History) isTarget() {}
func (Commits) isTarget() {}
func (Tree) isTarget()    {}
func (Stream) isTarget()  {}

// SecretPacks are the Rules of a request that looks for secrets whatever packs the settings pick.
func SecretPacks() []string { return []string{"secret-scan", "custom"} }
