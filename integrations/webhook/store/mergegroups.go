package store

import (
	"context"
	"encoding/json"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// InQueue returns the key of a request's entry in a merge queue, which is its number negated.
// The entry has a row among the requests, so that it is leased, retried and resumed as they are.
func InQueue(request forge.Ref) forge.Ref {
	return forge.Ref{Repo: request.Repo, Number: -request.Number}
}

// IsQueueEntry reports whether the key came from InQueue.
func IsQueueEntry(key forge.Ref) bool { return key.Number < 0 }

// SetMergeGroup notes the commit that an entry's next review is of.
func (q Queries) SetMergeGroup(ctx context.Context, entry forge.Ref, group forge.MergeGroup) error {
	encoded, err := json.Marshal(group)
	if err != nil {
		return err
	}
	return q.exec(ctx, `UPDATE vetdiff_requests SET merge_group = $3 WHERE repo = $1 AND number = $2`,
		entry.Repo, entry.Number, string(encoded))
}

// MergeGroup returns what SetMergeGroup noted last.
func (q Queries) MergeGroup(ctx context.Context, entry forge.Ref) (group forge.MergeGroup, _ error) {
	var encoded []byte
	err := q.db.QueryRowContext(ctx, `SELECT merge_group FROM vetdiff_requests WHERE repo = $1 AND number = $2`,
		entry.Repo, entry.Number).Scan(&encoded)
	if err != nil {
		return group, err
	}
	return group, json.Unmarshal(encoded, &group)
}
