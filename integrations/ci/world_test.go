package ci_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan"
)

type files = map[string]string

// world is a request on a host, with its author's clone.
type world struct {
	*testing.T
	host forgetest.Host
	work *forgetest.Work
	ref  forge.Ref
	log  []string
}

func filler(name string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "%s_%d = %d\n", name, i, i)
	}
	return text.String()
}

func newWorld(t *testing.T, host forgetest.Host, change files) *world {
	w := &world{T: t, host: host, work: forgetest.NewWork(t)}
	w.work.Commit(files{"orders.txt": filler("order"), "cart.txt": filler("cart")})
	host.Push(w.work, "main")
	w.work.Git("switch", "--quiet", "--create", "feature")
	w.push(change)
	w.ref = host.Open("feature")
	return w
}

func (w *world) push(change files) {
	w.work.Commit(change)
	w.host.Push(w.work, "feature")
}

func (w *world) options(variables files) ci.Options {
	return ci.Options{
		Env:      func(name string) string { return variables[name] },
		Request:  review.Request{Packs: []rule.Pack{forgetest.Pack(), secretscan.Pack()}},
		Post:     true,
		Log:      func(line string) { w.log = append(w.log, line) },
		Patience: &forge.Patience{FirstRetry: time.Millisecond, LongestWait: time.Second},
	}
}

// attempt does what `vetdiff pr URL --post` does.
func (w *world) attempt() ci.Result {
	w.Helper()
	variables := files{"VETDIFF_CA_FILE": w.host.Server().CAFile}
	maps.Copy(variables, forgetest.Env(w.host))
	options := w.options(variables)
	server, ref, err := options.Env.Request(w.host.Server().RequestURL(w.ref), "")
	if err != nil {
		w.Fatal(err)
	}
	result, err := ci.Run(w.Context(), ci.Job{Server: server, Ref: ref}, options)
	if err != nil {
		w.Fatal(err)
	}
	return result
}

func (w *world) review() forgetest.View {
	w.Helper()
	if result := w.attempt(); !result.Posted || result.PostErr != nil || len(result.Report.Failures) > 0 {
		w.Fatalf("review: %+v, failures %v", result, result.Report.Failures)
	}
	if fake, ok := w.host.(*forgetest.Fake); ok && len(fake.Refusals()) > 0 {
		w.Fatalf("the forge refused %q", fake.Refusals())
	}
	return w.host.View(w.ref)
}

// expect reviews, and checks the counts of threads and of those marked fixed, and that there is one summary.
func (w *world) expect(step string, threads, fixed int) forgetest.View {
	w.Helper()
	view := w.review()
	marked, summaries := 0, 0
	for _, thread := range view.Threads {
		if strings.HasPrefix(thread.Body, "Fixed") {
			marked++
		}
	}
	for _, comment := range view.Comments {
		if comment.Author == forgetest.Bot {
			summaries++
		}
	}
	if len(view.Threads) != threads || marked != fixed || summaries != 1 {
		w.Fatalf("%s: %d threads, %d fixed, %d summaries; want %d, %d, 1\n%+v", step, len(view.Threads), marked,
			summaries, threads, fixed, view)
	}
	return view
}

func (w *world) expectNoWrites() {
	w.Helper()
	before := w.host.Gate().Writes()
	if w.review(); w.host.Gate().Writes() != before {
		w.Fatalf("an unchanged rerun wrote %d times", w.host.Gate().Writes()-before)
	}
}

func (w *world) contains(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("missing %q in:\n%.3000s", part, text)
		}
	}
}

func eachFake(t *testing.T, test func(*testing.T, *forgetest.Fake)) {
	t.Run("github", func(t *testing.T) { test(t, forgetest.NewGitHub(t)) })
	t.Run("gitlab", func(t *testing.T) { test(t, forgetest.NewGitLab(t)) })
}
