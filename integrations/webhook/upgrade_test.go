package webhook_test

import (
	"compress/gzip"
	"database/sql"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func (r *rig) unzipped(name string) []byte {
	file, err := os.Open(filepath.Join("testdata", name))
	r.must(err)
	defer func() { _ = file.Close() }()
	reader, err := gzip.NewReader(file)
	r.must(err)
	content, err := io.ReadAll(reader)
	r.must(err)
	return content
}

// Release 0.1.0 made both databases. It had reviewed request 1 of team/shop, and was stopped
// during an outage, with a review of request 2 and a `/vetdiff review` on request 1 still queued.
func TestDatabasesOfTheFirstRelease(t *testing.T) {
	for name, restore := range map[string]func(*rig){
		"sqlite": func(r *rig) {
			r.must(os.WriteFile(filepath.Join(r.config.Data, "vetdiff.db"), r.unzipped("0.1.0.sqlite.gz"), 0o600))
		},
		"postgres": func(r *rig) {
			r.config.Database = webhooktest.StartPostgres(r, testtool.Require(r, "initdb"))
			db, err := sql.Open("pgx", r.config.Database)
			r.must(err)
			_, err = db.ExecContext(r.Context(), string(r.unzipped("0.1.0.postgres.sql.gz")))
			r.must(err)
			r.must(db.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := watch(t, forgetest.NewGitHub(t), "").rig
			restore(r)
			// The service prunes by the clock, so the old records are read before it starts.
			db, err := store.Connect(t.Context(), r.config.Data, r.config.Database)
			r.must(err)
			reviews, err := db.RecentReviews(t.Context(), 9)
			r.must(err)
			owed, _, err := db.Owed(t.Context())
			r.must(errors.Join(err, db.DB.Close()))
			if len(reviews) != 1 || reviews[0].Summary != "1 error in 1 file" || owed != 1 {
				t.Errorf("%d owed, and the reviews %+v", owed, reviews)
			}

			r.open("one", files{"a.txt": "halt(1)\n"})
			two, _ := r.open("two", files{"b.txt": "fine\n"})
			r.start().awaitStatus(two, forge.Success)
			r.issueAt("a.txt", store.Open)
			r.logged("msg=scanned", 1)
			r.logged("rerun asked for", 1)
		})
	}
}
