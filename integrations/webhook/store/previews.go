package store

import (
	"context"
	"encoding/json"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Preview is what silent mode would have posted on a request.
type Preview struct {
	Status   forge.Status
	Comments []forge.NewThread
}

// SetPreview replaces that of the request.
func (q Queries) SetPreview(ctx context.Context, request forge.Ref, preview Preview) error {
	content, err := json.Marshal(preview)
	if err != nil {
		return err
	}
	return q.exec(ctx, `
INSERT INTO vetdiff_previews VALUES ($1, $2, $3, $4) ON CONFLICT (repo, number)
DO UPDATE SET made_at = $3, content = $4`,
		request.Repo, request.Number, now(), string(content))
}

// Preview returns that of the request, and whether there is one.
func (q Queries) Preview(ctx context.Context, request forge.Ref) (preview Preview, exists bool, err error) {
	exists, err = found(q.db.QueryRowContext(ctx,
		`SELECT content FROM vetdiff_previews WHERE repo = $1 AND number = $2`,
		Text(request.Repo), request.Number).Scan(encoded{&preview}))
	return preview, exists, err
}
