package main

import (
	"testing"

	"github.com/vetdiff/vetdiff/integrations/webhook/webhooktest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

func TestShortLoadLosesAndDoublesNothing(t *testing.T) {
	binary := buildVetdiff(t)
	for name, database := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"postgres": func(t *testing.T) string { return webhooktest.StartPostgres(t, testtool.Require(t, "initdb")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, address := &bench{ctx: t.Context(), vetdiff: binary, dir: t.TempDir()}, database(t)
			if err := b.onStage(func(s *stage) { runLoad(s, 24, address) }); err != nil {
				t.Fatal(err)
			}
		})
	}
}
