package webhook

import (
	"context"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

// Advisories is what the service needs to know of the data that dependencies are checked against.
type Advisories interface {
	// EcosystemOf returns that of a lockfile or manifest, and nothing for any other file.
	EcosystemOf(path string) string
	// Update brings an ecosystem's advisories up to date, unless that was done within the period.
	Update(ctx context.Context, ecosystem string, unless time.Duration) error
	// Newest is when the ecosystem's latest advisory was modified. It is zero if there are none at hand.
	Newest(ecosystem string) time.Time
}

// advisoryNews updates each ecosystem at most once in a catch-up, and only if a repository uses it.
type advisoryNews struct {
	*service
	newest map[string]time.Time
}

// since reports whether there are advisories that a repository's last scan did not have.
func (n advisoryNews) since(ctx context.Context, last store.Progress) (news bool) {
	for ecosystem, checked := range last.Advisories {
		if _, updated := n.newest[ecosystem]; !updated && n.Advisories != nil {
			if err := n.Advisories.Update(ctx, ecosystem, n.Timing.CatchUp/2); err != nil {
				n.Log.Warn("updating the advisories failed", "ecosystem", ecosystem, "error", err)
			}
			n.newest[ecosystem] = n.Advisories.Newest(ecosystem)
		}
		news = news || n.newest[ecosystem].After(checked)
	}
	return news
}

// dependencyFiles lists the default branch's lockfiles and manifests, and notes which advisories
// there are for them. That comes before the check, so an update during it leads to another.
func (s *scan) dependencyFiles(ctx context.Context) (paths []string, news bool, _ error) {
	if s.Advisories == nil {
		return nil, false, nil
	}
	listing, err := s.clone.Output(ctx, "ls-tree", "-r", "-z", "--name-only", s.next.Head)
	s.next.Advisories = map[string]time.Time{}
	for path := range strings.SplitSeq(listing, "\x00") {
		ecosystem := s.Advisories.EcosystemOf(path)
		if ecosystem == "" {
			continue
		}
		paths = append(paths, path)
		if _, noted := s.next.Advisories[ecosystem]; !noted {
			s.next.Advisories[ecosystem] = s.Advisories.Newest(ecosystem)
			news = news || s.next.Advisories[ecosystem].After(s.last.Advisories[ecosystem])
		}
	}
	return paths, news, err
}
