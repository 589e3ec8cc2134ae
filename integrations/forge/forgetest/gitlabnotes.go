package forgetest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// validGitLabBody refuses a quick action, which the real one would run, so that tests notice.
func validGitLabBody(body string) bool {
	quickAction, _ := regexp.MatchString(`(?im)^/[a-z]`, strings.ReplaceAll(body, "\r", ""))
	return body != "" && len(body) <= gitLabMaxBody && !quickAction
}

func gitLabDiscussions(c call) any {
	discussions := []object{
		{"id": "s", "individual_note": true, "notes": []object{{"id": 1, "system": true, "author": gitLabUser(Bot)}}},
	}
	for _, n := range c.pull.notes {
		entry := object{"id": n.ID, "body": n.Body, "author": gitLabUser(n.Author), "resolved": n.ResolvedBy != ""}
		if n.ResolvedBy != "" {
			entry["resolved_by"] = gitLabUser(n.ResolvedBy)
		}
		thread := slices.IndexFunc(discussions, func(d object) bool { return d["id"] == fmt.Sprint("d", n.ReplyTo) })
		if thread >= 0 {
			discussions[thread]["notes"] = append(discussions[thread]["notes"].([]object), entry)
		} else if !n.draft {
			discussions = append(discussions, object{
				"id": fmt.Sprint("d", n.ID), "individual_note": n.Path == "", "notes": []object{entry},
			})
		}
	}
	return c.page(discussions, gitLabPage)
}

func (f *Fake) gitLabResolve(c call) any {
	var change struct{ Resolved *bool }
	n := f.note(strings.TrimPrefix(c.PathValue("id"), "d"))
	switch {
	case n == nil:
		return notFound
	case !c.read(&change) || change.Resolved == nil:
		return badRequest("resolved is missing")
	case f.options.CannotResolve:
		return refusal{http.StatusForbidden, "403 Forbidden"}
	}
	n.setResolved(*change.Resolved)
	return object{}
}

func (f *Fake) gitLabNote(c call) any {
	var sent struct{ Body string }
	if !c.read(&sent) || !validGitLabBody(sent.Body) {
		return badRequest("body is blank, too long or a quick action")
	}
	if c.Method == http.MethodPost {
		return object{"id": f.add(c.pull, Note{Author: Bot, Body: sent.Body}, false).ID}
	}
	n := f.note(c.PathValue("id"))
	if n == nil || n.Author != Bot {
		return refusal{http.StatusForbidden, "403 Forbidden"}
	}
	n.Body = strings.TrimSpace(sent.Body)
	return object{"id": n.ID}
}

func gitLabDrafts(c call) any {
	var drafts []object
	for _, n := range c.pull.notes {
		if n.draft {
			drafts = append(drafts, object{"id": n.ID, "note": n.Body})
		}
	}
	return c.page(drafts, gitLabPage)
}

func (f *Fake) gitLabDraft(c call) any {
	var draft struct {
		Note     string
		Position struct {
			Type    string `json:"position_type"`
			Base    string `json:"base_sha"`
			Start   string `json:"start_sha"`
			Head    string `json:"head_sha"`
			OldPath string `json:"old_path"`
			NewPath string `json:"new_path"`
			OldLine int    `json:"old_line"`
			NewLine int    `json:"new_line"`
		}
	}
	if !c.read(&draft) || !validGitLabBody(draft.Note) {
		return badRequest("note is blank, too long or a quick action")
	}
	at, diff := draft.Position, f.commits(c.pull)
	file, line, shown := diff.shown(at.NewPath, at.NewLine, gitLabMaxFiles)
	if !shown || at.Type != "text" || at.OldPath != file.oldPath || at.OldLine != line.old ||
		at.Base != diff.base || at.Start != diff.start || at.Head != c.pull.head {
		return badRequest("line_code can't be blank")
	}
	return object{"id": f.add(c.pull, Note{Author: Bot, Body: draft.Note, Path: at.NewPath, Line: at.NewLine}, true).ID}
}

func (f *Fake) gitLabPublish(c call) any {
	id := c.PathValue("id")
	if id != "" && f.note(id) == nil {
		return notFound
	}
	if slices.ContainsFunc(c.pull.notes, func(n *note) bool {
		return n.draft && n.Path != "" && n.Path == f.options.FaultyPath && (id == "" || id == fmt.Sprint(n.ID))
	}) {
		return gitLabCrash
	}
	c.pull.reviews++
	c.pull.notes = slices.DeleteFunc(c.pull.notes, func(n *note) bool {
		if !n.draft || id != "" && id != fmt.Sprint(n.ID) {
			return false
		}
		n.draft = false
		return n.Path != "" && n.Path == f.options.VanishingPath
	})
	return object{}
}
