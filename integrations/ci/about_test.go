package ci_test

import (
	"context"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review/agent"
)

// listener is a second reviewer that only keeps what it is told of the request.
type listener struct{ title, description string }

func (l *listener) Review(_ context.Context, change *agent.Change) agent.Opinion {
	l.title, l.description = change.Title, change.Description
	return agent.Opinion{}
}

func TestTheModelGetsTheRequestsOwnWordsMasked(t *testing.T) {
	eachFake(t, func(t *testing.T, fake *forgetest.Fake) {
		w, leak := newWorld(t, fake, files{"a.txt": "fine\n"}), forgetest.Secret()
		fake.Describe(w.ref, "Try it with "+leak)
		// A pipeline's job knows its head and its target already, and must still ask the forge for the title.
		jobs := map[string]ci.Job{
			"pr": {Server: fake.Server(), Ref: w.ref},
			"ci": {Server: fake.Server(), Ref: w.ref, Head: w.work.Git("rev-parse", "feature"), Target: "main"},
		}
		for name, job := range jobs {
			heard, options := &listener{}, w.options(forgetest.Env(fake))
			options.Post, options.Agent = false, func(agent.Options) (agent.Reviewer, error) { return heard, nil }
			if _, err := ci.Run(t.Context(), job, options); err != nil {
				t.Fatal(err)
			}
			if heard.title != "feature" || !strings.HasPrefix(heard.description, "Try it with **") {
				t.Errorf("%s: the model got %+v", name, heard)
			}
		}
	})
}
