package main

import (
	"context"
	"time"

	"github.com/vetdiff/vetdiff/rules/dependencies"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// serviceAdvisories implements webhook.Advisories over the indexes that the service's reviews use.
type serviceAdvisories struct{ store advisory.Store }

func (serviceAdvisories) EcosystemOf(path string) string {
	if found := dependencies.Ecosystems([]string{path}); len(found) > 0 {
		return string(found[0])
	}
	return ""
}

func (a serviceAdvisories) Update(ctx context.Context, name string, unless time.Duration) error {
	_, err := a.store.Update(ctx, advisory.Update{Ecosystem: ecosystem.Ecosystem(name), Unless: unless})
	return err
}

func (a serviceAdvisories) Newest(name string) time.Time {
	index, err := a.store.Open(ecosystem.Ecosystem(name))
	if err != nil {
		return time.Time{}
	}
	defer index.Close()
	return index.Newest
}
