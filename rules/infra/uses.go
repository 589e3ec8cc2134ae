package infra

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

func isCommit(revision string) bool {
	const fullID = 40
	return len(revision) >= fullID && strings.Trim(strings.ToLower(revision), "0123456789abcdef") == ""
}

// isBranch tells the usual names of branches. Only the forge could tell any other from a tag.
func isBranch(revision string) bool {
	return oneOf(revision, "main master develop dev trunk head latest ~latest next edge")
}

// pinnedBefore returns the actions that the base used, and only by commit.
func (w actionsFile) pinnedBefore() map[string]bool {
	root, _ := data.Read(w.before()) // A base that does not parse pinned nothing.
	pinned := map[string]bool{}
	for node := range root.Walk() {
		if action, revision, _ := strings.Cut(node.Value, "@"); node.Key == "uses" {
			was, seen := pinned[action]
			pinned[action] = isCommit(revision) && (was || !seen)
		}
	}
	return pinned
}

func (w actionsFile) inspectUses(uses *data.Node, pinnedBefore func() map[string]bool) {
	action, revision, found := strings.Cut(uses.Text(), "@")
	owner, _, _ := strings.Cut(action, "/")
	switch {
	case !found || isCommit(revision) || strings.HasPrefix(action, "docker:") || owner == ".":
	case pinnedBefore()[action]:
		w.warn(&unpinnedAction, uses, action+" was pinned to a commit, and now follows "+revision)
	case isBranch(revision) && !oneOf(owner, "actions github") && !w.isOwnOrganisation(owner):
		w.warn(&unpinnedAction, uses, "whatever is pushed to "+revision+" of "+action+" runs here")
	}
}

type ownersKey struct{}

// isOwnOrganisation reports whether the project's own files give the account as its home.
func (w actionsFile) isOwnOrganisation(owner string) bool {
	declared := source.Remember(w.tree.Memo(), ownersKey{}, func() (lines string) {
		for _, name := range []string{"go.mod", "package.json", "pyproject.toml", "Cargo.toml", "composer.json",
			"pom.xml"} {
			w.tree.Borrow(name, func(file *source.File) {
				for line := range strings.Lines(strings.ToLower(file.String())) {
					key := strings.TrimLeft(line, " \t\"<")
					if slices.ContainsFunc([]string{"module ", "repository", "homepage", "source", "url", "connection"},
						func(start string) bool { return strings.HasPrefix(key, start) }) {
						lines += line
					}
				}
			})
		}
		w.tree.Borrow("README.md", func(file *source.File) {
			// The badge of a pipeline names the repository.
			for word := range strings.FieldsFuncSeq(strings.ToLower(file.String()), func(r rune) bool {
				return strings.ContainsRune(" \n()\"", r)
			}) {
				if strings.Contains(word, "/workflows/") && strings.Contains(word, "badge") {
					lines += word + "\n"
				}
			}
		})
		return lines
	})
	owner = strings.ToLower(owner)
	return substring.AnyIn(declared, "github.com/"+owner+"/", "github.com:"+owner+"/") ||
		w.testedOwners()[owner]
}

type testedOwnersKey struct{}

// testedOwners returns the accounts that the workflow's conditions compare the repository with, in lower case.
func (w actionsFile) testedOwners() map[string]bool {
	return source.Remember(&w.file.Memo, testedOwnersKey{}, func() map[string]bool {
		text, owners := strings.ToLower(w.file.String()), map[string]bool{}
		for _, test := range []string{"repository == '", "repository_owner == '"} {
			for _, rest := range strings.Split(text, test)[1:] {
				owners[rest[:max(strings.IndexAny(rest, "/'"), 0)]] = true
			}
		}
		return owners
	})
}

func (w actionsFile) inspectInheritance(job *data.Node) {
	owner, _, _ := strings.Cut(job.Text("uses"), "/")
	if job.Text("secrets") == "inherit" && owner != "." && owner != "" && !w.isOwnOrganisation(owner) {
		w.add(&inheritedSecrets, rule.Finding{
			Span: job.At("secrets").Entry(), Key: owner,
			Message: "a workflow of " + owner + " gets every secret of this repository",
		})
	}
}
