package gitlab

import (
	"context"
	"fmt"
	"net/http"

	gl "github.com/xanzy/go-gitlab"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func (c *client) AllComments(ctx context.Context, ref forge.Ref) (comments []forge.Comment, _ error) {
	self, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	discussions, err := allPages(func(page gl.ListOptions) ([]*gl.Discussion, *gl.Response, error) {
		options := gl.ListMergeRequestDiscussionsOptions(page)
		return c.api.Discussions.ListMergeRequestDiscussions(ref.Repo, ref.Number, &options, gl.WithContext(ctx))
	})
	for _, discussion := range discussions {
		for i, note := range discussion.Notes {
			// GitLab lets nobody edit another's comment, so none counts as edited.
			comment := forge.Comment{
				ID:               int64(note.ID),
				Body:             note.Body,
				URL:              fmt.Sprintf("%s#note_%d", c.server.RequestURL(ref), note.ID),
				Author:           forge.User{ID: int64(note.Author.ID), Name: note.Author.Username},
				Ours:             note.Author.ID == self.ID,
				Resolved:         note.Resolved,
				ResolvedByOthers: note.Resolved && note.ResolvedBy.ID != self.ID,
			}
			if !discussion.IndividualNote {
				comment.Thread = discussion.ID
			}
			if i > 0 {
				comment.RepliesTo = []int64{int64(discussion.Notes[0].ID)}
			}
			if !note.System {
				comments = append(comments, comment)
			}
		}
	}
	return comments, err
}

func (c *client) Reply(ctx context.Context, ref forge.Ref, to forge.Comment, body string) error {
	if to.Thread == "" {
		return c.PostComment(ctx, ref, body)
	}
	options := &gl.AddMergeRequestDiscussionNoteOptions{Body: &body}
	_, _, err := c.api.Discussions.AddMergeRequestDiscussionNote(ref.Repo, ref.Number, to.Thread, options,
		gl.WithContext(ctx))
	return err
}

// PostReview writes drafts and publishes them together. GitLab may drop a draft without a word,
// which forge.Publish finds when it reads back.
func (c *client) PostReview(ctx context.Context, request forge.PullRequest, review forge.Review) error {
	foreign, err := c.clearDrafts(ctx, request.Ref)
	if err != nil {
		return err
	}
	var drafts []int
	for _, thread := range review.Threads {
		options := &gl.CreateDraftNoteOptions{Note: &thread.Body, Position: position(request, review.Diff, thread)}
		draft, _, err := c.api.DraftNotes.CreateDraftNote(request.Repo, request.Number, options, gl.WithContext(ctx))
		if err == nil {
			drafts = append(drafts, draft.ID)
		} else if !forge.Rejected(err) {
			return err
		}
	}
	if !foreign && len(drafts) > 0 {
		_, err = c.api.DraftNotes.PublishAllDraftNotes(request.Repo, request.Number, gl.WithContext(ctx))
		if !forge.HasStatus(err, http.StatusInternalServerError) {
			return err
		}
	}
	// GitLab answers 500 for a draft that it finds fault with. That one must not keep the others and the summary back.
	for _, draft := range drafts {
		_, err := c.api.DraftNotes.PublishDraftNote(request.Repo, request.Number, draft, gl.WithContext(ctx))
		if err != nil && !forge.HasStatus(err, http.StatusInternalServerError, http.StatusNotFound) {
			return err
		}
	}
	return nil
}

// clearDrafts deletes what a failed run left. foreign says that the token's owner
// has drafts of their own, which publishing all would make public.
func (c *client) clearDrafts(ctx context.Context, ref forge.Ref) (foreign bool, _ error) {
	drafts, err := allPages(func(page gl.ListOptions) ([]*gl.DraftNote, *gl.Response, error) {
		return c.api.DraftNotes.ListDraftNotes(ref.Repo, ref.Number, &gl.ListDraftNotesOptions{ListOptions: page},
			gl.WithContext(ctx))
	})
	for _, draft := range drafts {
		if !forge.Marked(draft.Note) {
			foreign = true
			continue
		}
		// A 404 is the answer to a deletion that was sent again.
		_, err := c.api.DraftNotes.DeleteDraftNote(ref.Repo, ref.Number, draft.ID, gl.WithContext(ctx))
		if err != nil && !forge.Denied(err) {
			return foreign, err
		}
	}
	return foreign, err
}

func position(request forge.PullRequest, diff *forge.Diff, thread forge.NewThread) *gl.PositionOptions {
	file := diff.Files[thread.Path]
	at := &gl.PositionOptions{
		PositionType: new("text"),
		BaseSHA:      &diff.Base, StartSHA: &diff.Start, HeadSHA: &request.Head,
		OldPath: &file.OldPath, NewPath: &thread.Path, NewLine: &thread.Line,
	}
	if old := file.OldLine(thread.Line); old != 0 {
		at.OldLine = &old
	}
	return at
}

func (c *client) PostComment(ctx context.Context, ref forge.Ref, body string) error {
	_, _, err := c.api.Notes.CreateMergeRequestNote(ref.Repo, ref.Number,
		&gl.CreateMergeRequestNoteOptions{Body: &body}, gl.WithContext(ctx))
	return err
}

func (c *client) EditComment(ctx context.Context, ref forge.Ref, comment forge.Comment, body string) error {
	options := &gl.UpdateMergeRequestNoteOptions{Body: &body}
	_, _, err := c.api.Notes.UpdateMergeRequestNote(ref.Repo, ref.Number, int(comment.ID), options, gl.WithContext(ctx))
	return err
}

func (c *client) SetResolved(ctx context.Context, ref forge.Ref, comment forge.Comment, resolved bool) error {
	options := &gl.ResolveMergeRequestDiscussionOptions{Resolved: &resolved}
	_, _, err := c.api.Discussions.ResolveMergeRequestDiscussion(ref.Repo, ref.Number, comment.Thread, options,
		gl.WithContext(ctx))
	return err
}
